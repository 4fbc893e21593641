"""A pandas DataFrame as a table, or as the matrix that it is."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchbench import Floats, GraphData, InputError, Ints, text_of
from benchbench_plugins.readers._cells import Cells
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Table

_MOST_EDGE_COLUMNS = 3


class FrameTable(Table):
    """The headings on line 1 and the rows below. An index that only counts rows is left out."""

    def __init__(self, frame: Any) -> None:
        super().__init__()
        index = frame.index
        labelled = any(index.names) or index.dtype.kind not in "iu"
        levels = [index.get_level_values(at) for at in range(index.nlevels * labelled)]
        self._columns = [*levels, *(values.array for _, values in frame.items())]
        self._header = _texts([*(level.name for level in levels), *frame.columns])
        self._size = len(frame)
        self.header: int | bool = 1 if labelled or not _is_counted(frame.columns) else False
        """The value for the option `header`."""

    def place(self, line: int) -> str:
        return f"the row at position {line - 2}" if line > 1 else "the headings"

    def cells(self, after: int, weights: int | None = None) -> Cells:
        if self._margin or after > 1:
            return super().cells(after)
        lines = np.arange(self._size) + 2
        held = weights is not None and self.floats(weights, lines) is not None
        ones = np.zeros(self._size, int), ["1"]
        columns = [
            ones if held and at == weights else _coded(x) for at, x in enumerate(self._columns)
        ]
        return Cells.of_columns(lines, columns)

    def floats(self, column: int, lines: Ints) -> Floats | None:
        values = np.asarray(self._columns[column + self._margin])
        return values[lines - 2] if values.dtype == float and np.isfinite(values).all() else None

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        if self.header:
            yield 1, self._header
        for start in range(0, self._size, HEAD_ROWS):
            columns = [_texts(each[start : start + HEAD_ROWS].tolist()) for each in self._columns]
            yield from enumerate(map(list, zip(*columns, strict=True)), start + 2)


def as_matrix(
    frame: Any, kind: str, directed: bool | None, two_mode: bool | None
) -> GraphData | None:
    """The graph of a frame of numbers whose labels show that it is a matrix; else None."""
    if kind not in ("table", "matrix") or any(each.kind not in "biuf" for each in frame.dtypes):
        return None
    if len(frame) != len(frame.columns) and not two_mode:
        return None
    rows, columns = _texts(frame.index), _texts(frame.columns)
    kinds = _texts([frame.index.name, frame.columns.name])
    square = len(set(rows)) == len(rows) and sorted(rows) == sorted(columns)
    apart = two_mode and (kind == "matrix" or square or all(kinds))
    if not (square or apart) or frame.isna().any(axis=None):
        return None
    if kind == "table" and len(rows) <= _MOST_EDGE_COLUMNS and _is_counted(frame.columns):
        raise InputError("the frame may be a matrix or its edges; set `format` to matrix or edges")
    different = all(kinds) and kinds[0] != kinds[1]
    if two_mode is None and different and rows[0].isdecimal() and not headings.edge_ends(kinds):
        raise InputError(
            f"{kinds[0]} {rows[0]} and {kinds[1]} {rows[0]} may be one node or two; "
            "set `two_mode` to true if they are two, or to false"
        )
    values, column = frame.to_numpy(float), {name: at for at, name in enumerate(columns)}
    if apart:
        data = GraphData.from_matrix(values, rows, columns, directed)
        data.kinds = (kinds[0], kinds[1]) if different else data.kinds
    else:
        data = GraphData.from_matrix(values[:, [*map(column.get, rows)]], rows, None, directed)
    data.notices.insert(0, "Read as a matrix.")
    return data


def _is_counted(labels: Any) -> bool:
    return list(labels) == list(range(len(labels)))


def _coded(column: Any) -> tuple[Ints, list[str]]:
    """A column as positions in its texts."""
    if column.dtype.name == "object":  # It may hold lists, or both 1 and True.
        return np.arange(len(column)), _texts(column.tolist())
    codes, values = column.factorize()
    return codes + 1, ["", *_texts(values.tolist())]


def _texts(values: Any) -> list[str]:
    return list(map(text_of, values))
