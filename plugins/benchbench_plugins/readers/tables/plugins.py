"""Edge lists, surveys, matrices and node tables, as delimited text or in a workbook."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from benchbench import GraphData, InputError, NodeTable, reader

if TYPE_CHECKING:
    from benchbench_plugins.readers.tables._table import Table

_WORKBOOKS = (".xlsx", ".xlsm")
_DELIMITERS = {"tab": "\t", "\\t": "\t", "space": " "}


def _table_reader(kind: str, summary: str, patterns: Sequence[str] = ()) -> Any:
    def read(
        path: Path,
        header: bool | int | None = None,
        weight: bool | int | str | None = None,
        directed: bool | None = None,
        sheet: str | int | None = None,
        encoding: str | None = None,
        columns: list[str | int] | str | None = None,
        delimiter: str | None = None,
        decimal: Literal[".", ","] | None = None,
    ) -> GraphData:
        from benchbench_plugins.readers.tables._graph_table import read_graph_table

        table = _open(path, sheet, encoding, delimiter, usual_sheet="edges")
        chosen = (
            [each.strip() for each in columns.split(",")] if isinstance(columns, str) else columns
        )
        data = read_graph_table(table, kind, header, chosen, weight, directed, decimal)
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


@reader(patterns=["*"], reads="nodes")
def node_table(
    path: Path, names: Sequence[str], sheet: str | None = None, encoding: str | None = None
) -> NodeTable:
    """A table with one row per node, for `nodes` and `truth`."""
    from benchbench_plugins.readers.tables._node_table import read_node_table

    return read_node_table(_open(path, sheet, encoding, None, usual_sheet="nodes"), names)


def _open(
    path: Path, sheet: str | int | None, encoding: str, delimiter: str | None, usual_sheet: str
) -> "Table":
    from benchbench_plugins.readers._files import read_text
    from benchbench_plugins.readers.tables._table import TextTable

    suffix = path.suffix.lower()
    if suffix in (".xls", ".xlsb", ".ods", ".numbers"):
        raise InputError(f"{suffix} workbooks are not read; save it as .xlsx or CSV")
    if suffix in (".zip", ".tar", ".tgz", ".bz2", ".xz", ".7z") or ".tar" in path.suffixes:
        raise InputError("only gzipped single files are unpacked; unpack this archive first")
    if suffix in _WORKBOOKS:
        from benchbench_plugins.readers.tables._workbook import read_sheet

        if delimiter is not None:
            raise InputError("`delimiter` has no effect on a workbook; remove it")
        return read_sheet(path, sheet, usual_sheet)
    if sheet is not None:
        raise InputError("`sheet` has no effect on a text file; remove it")
    if delimiter is not None:
        delimiter = _DELIMITERS.get(delimiter, delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n\0':
            raise InputError(
                f"delimiter: {delimiter!r} is not allowed; give a character, tab or space"
            )
    return TextTable(read_text(path, encoding), delimiter)
