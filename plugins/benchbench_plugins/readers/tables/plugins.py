"""Edge lists, surveys, matrices and node tables: delimited text, workbooks and DataFrames."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

from benchbench import GraphData, InputError, NodeTable, reader
from benchbench_plugins.readers._files import read_text, refusing
from benchbench_plugins.readers._foreign import refuse_by_name
from benchbench_plugins.readers.formats import (
    gexf,
    gml,
    graphml,
    lists,
    matrix_market,
    node_link,
    pajek,
    ucinet,
)
from benchbench_plugins.readers.tables._table import Asked, Table

_WORKBOOKS = (".xlsx", ".xlsm")
_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}
_OPENINGS = {
    r"(<\?xml[^>]*>|<!--.*?-->|\s)*+<graphml": graphml.graphml,
    r"(<\?xml[^>]*>|<!--.*?-->|\s)*+<gexf": gexf.gexf,
    r"([%#][^\n]*\n|\s)*+\*(vertices|network)\s": pajek.pajek,
    r"%%?MatrixMarket": matrix_market.matrix_market,
    r"((creator|version|#)[^\n]*\s+)*graph\s*\[": gml.gml,
    r"dl[\s,]+(n[rcm]?[ =]+\d|format\b)": ucinet.ucinet,
    r'\[?\s*\{\s*"': node_link.node_link,
    r"#[^\n]*\n# GMT ": lists.adjlist,
    r"(\d+ [^\d\n][^\n]*\n)+#\n\d+ \d": lists.tgf,
    r"# \S+\n([a-z]\S*)( [\d.]+)?\n([^\n]*\n)*?# \1\n": gml.lgl,
}
_Kind = Literal["table", "edges", "survey", "matrix"]


def _table_reader(kind: _Kind, summary: str, patterns: Sequence[str] = ()) -> Any:
    def read(
        path: Path,
        header: bool | int | None = None,
        weight: bool | int | str | None = None,
        directed: bool | None = None,
        two_mode: bool | None = None,
        sheet: str | int | None = None,
        encoding: str | None = None,
        columns: list[str | int] | str | None = None,
        delimiter: str | None = None,
        decimal: Literal[".", ","] | None = None,
    ) -> Any:
        from benchbench_plugins.readers.tables._graph_table import read_graph_table

        text = _text(path, sheet, encoding, by_name=kind == "table")
        if other := text and _other_format(text):
            if columns or {header, delimiter, decimal} != {None} or type(weight) in (int, str):
                raise InputError(f"this is not a table; set `format` to {other.name}")
            offered = {"encoding": encoding, "directed": directed, "two_mode": two_mode}
            return other(path, **{key: offered[key] for key in offered if other.takes(key)})
        table = _table(path, text, sheet, delimiter, usual_sheet="edges")
        del text
        asked = Asked(kind, header, columns, weight, directed, two_mode, decimal)
        data = read_graph_table(table, asked)
        beside = path.with_name(f"{Path(path.name.removesuffix('.gz')).stem}.truth.csv")
        if beside.is_file():
            data.truth = beside
        return data

    read.__doc__ = summary
    return reader(read, name=kind, patterns=patterns)


table = _table_reader("table", "An edge list, survey or matrix, whichever the file is.", ["*"])
edges = _table_reader("edges", "A table with one row per edge, as from SNAP, KONECT or Gephi.")
survey = _table_reader("survey", "A table with one row per person, and the people they named.")
matrix = _table_reader("matrix", "An adjacency matrix, with or without names.")


@reader(reads="frame")
def data_frame(
    frame: Any,
    format: _Kind = "table",
    weight: bool | int | str | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    columns: list[str | int] | str | None = None,
) -> GraphData:
    """A pandas DataFrame in memory: an edge list, a survey or a matrix."""
    from benchbench_plugins.readers.tables._frame import FrameTable, as_matrix
    from benchbench_plugins.readers.tables._graph_table import read_graph_table

    plain = columns is None and isinstance(weight, bool | None)
    if plain and frame.size and (data := as_matrix(frame, format, directed, two_mode)):
        return data
    rows = FrameTable(frame)
    asked = Asked(format, rows.header, columns, weight, directed, two_mode)
    return read_graph_table(rows, asked)


@reader(patterns=["*.parquet", "*.pq"], requires=["pyarrow"])
def parquet(
    path: Path,
    weight: bool | int | str | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    columns: list[str | int] | str | None = None,
) -> Any:
    """A Parquet file, read as its DataFrame is."""
    return data_frame(_read_parquet(path), "table", weight, directed, two_mode, columns)


@reader(patterns=["*"], reads="nodes")
def node_table(
    path: Path, names: Sequence[str], sheet: str | None = None, encoding: str | None = None
) -> NodeTable:
    """A table with a row for each node, or a row or column for each group."""
    from benchbench_plugins.readers.tables._node_table import read_node_table

    if (text := _text(path, sheet, encoding)) and (other := _other_format(text)):
        raise InputError(
            f"this is in the format {other.name}, not a table; give two columns, node and group"
        )
    return read_node_table(_table(path, text, sheet, None, usual_sheet="nodes"), names)


@reader(patterns=["*.parquet", "*.pq"], reads="nodes", requires=["pyarrow"])
def parquet_nodes(path: Path, names: Sequence[str]) -> NodeTable:
    """A node table in a Parquet file."""
    from benchbench_plugins.readers.tables._frame import FrameTable
    from benchbench_plugins.readers.tables._node_table import read_node_table

    return read_node_table(FrameTable(_read_parquet(path)), names)


def _read_parquet(path: Path) -> Any:
    import pandas

    with refusing("this is not a Parquet file, or it is damaged; save it again"):
        return pandas.read_parquet(path, engine="pyarrow")


def _text(path: Path, sheet: str | int | None, encoding: str | None, by_name: bool = True) -> str:
    """The file's text; none for a workbook."""
    if by_name:
        refuse_by_name(path)
    if path.suffix.lower() in _WORKBOOKS:
        return ""
    text = read_text(path, encoding)
    if sheet is not None:
        raise InputError("`sheet` has no effect on a text file; remove it")
    return text


def _other_format(text: str) -> Any:
    """The reader of a format that the text declares, whatever the file is called."""
    start = text[:4096].lstrip()
    for opening, other in _OPENINGS.items():
        if re.match(opening, start, re.I | re.S):
            return other
    if start.startswith("<?xml"):
        raise InputError("this XML is neither GraphML nor GEXF; save it as one of them, or as CSV")
    return None


def _table(
    path: Path, text: str, sheet: str | int | None, delimiter: str | None, usual_sheet: str
) -> Table:
    if not text:
        from benchbench_plugins.readers.tables._workbook import read_sheet

        if delimiter is not None:
            raise InputError("`delimiter` has no effect on a workbook; remove it")
        return read_sheet(path, sheet, usual_sheet)
    from benchbench_plugins.readers.tables._text import TextTable

    if delimiter is not None:
        delimiter = _DELIMITERS.get(delimiter, delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise InputError(
                f"delimiter: {delimiter!r} is not allowed; give a character, tab or space"
            )
    return TextTable(text, delimiter)
