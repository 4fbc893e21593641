"""One sheet of an Excel workbook, as a table of text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from benchbench import InputError, did_you_mean, text_of
from benchbench_plugins.readers._files import check_unpacked, choose, refusing
from benchbench_plugins.readers.tables._table import Table

MOST_CELLS = 20_000_000
_MOST_ROWS = 1_048_576
_LONGEST_CELL = 32_767
# A formula's value that is empty text has the type str.
_UNSAVED = re.compile(
    rb'c (?![^<>]*t="str")[^<>]*?\br="(\w+)"[^<>]*>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*</[\w:]+>)??\s*'
    rb"(?:<(?:\w+:)?v(?: ?/>|></[\w:]+>)\s*)?</(?:\w+:)?c>"
)


def read_sheet(path: Path, sheet: str | int | None, usual: str) -> Table:
    """The named sheet; else the only one with a table, or the one called `usual`."""
    with refusing(
        "this is not an .xlsx workbook, or it is damaged, cut short or locked with a "
        "password; save it again as .xlsx or CSV"
    ):
        check_unpacked(path)
        book = openpyxl.load_workbook(BytesIO(path.read_bytes()), read_only=True, data_only=True)
        if not book.worksheets:  # As openpyxl sees it.
            raise InputError("this is Strict Open XML; save it as an ordinary Excel Workbook")
        title, titles = _choose(book, sheet, usual), [each.title for each in book.worksheets]
        # A sheet that is read as a stream offers neither its merged cells nor its formulas.
        with book[title]._get_source() as source:
            xml = source.read()
        if unsaved := _UNSAVED.search(xml):
            raise InputError(
                f"cell {unsaved[1].decode()} is a formula with no saved value; "
                "open the workbook in a spreadsheet program and save it"
            )
        rows = [(line, list(map(_text, cells))) for line, cells in _rows(book[title])]
        merged = re.findall(rb'mergeCell +ref="([A-Z]+\d+:[A-Z]+\d+)"', xml)
        spans = [range_boundaries(each.decode()) for each in merged]
        _fill_down(rows, spans)
    table = Table(rows)
    table.merged_across = {top for left, top, right, _ in spans if right > left + 1}
    if len(titles) > 1:  # A title may be a person's name.
        table.notices.append(f"Read sheet {titles.index(title) + 1}; `sheet` chooses another.")
    return table


def _fill_down(rows: list[tuple[int, list[str]]], merged: list[Any]) -> None:
    """Give each row the value of a cell that is merged down over it."""
    lines, filled = [line for line, _ in rows], 0
    for column, top, _, bottom in merged:
        covered = rows[bisect_left(lines, top) : bisect_right(lines, bottom)]
        if (filled := filled + len(covered)) > MOST_CELLS:
            raise InputError(f"over {MOST_CELLS:,} cells are merged; save the sheet as CSV")
        if covered and covered[0][0] == top and column <= len(covered[0][1]):
            for _, cells in (row for row in covered[1:] if any(row[1])):
                cells += [""] * (column - len(cells))
                cells[column - 1] = covered[0][1][column - 1]


def _choose(book: Any, sheet: str | int | None, usual: str) -> str:
    titles: list[str] = [each.title for each in book.worksheets]
    if sheet is not None:
        return titles[choose("sheet", titles, sheet)]
    shown = [each for each in book.worksheets if each.sheet_state == "visible"]
    tables = [each.title for each in shown if _holds_table(each)] or [shown[0].title]
    chosen = [title for title in tables if title.casefold() == usual] or tables
    if len(chosen) > 1:
        how = "add #SHEET to the file's name" if usual == "nodes" else "set `sheet`"
        raise InputError(f"several sheets hold a table; {how} and {did_you_mean('', chosen)}")
    return str(chosen[0])


def _holds_table(sheet: Any) -> bool:
    filled = (sum(cell.value is not None for cell in cells) for _, cells in _rows(sheet))
    return any(count > 1 for count in islice(filled, 50))


def _rows(sheet: Any) -> Iterator[tuple[int, Any]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    seen = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        seen += len(cells)
        if seen > MOST_CELLS or line > _MOST_ROWS:
            raise InputError(f"the sheet spans more than {MOST_CELLS:,} cells; save it as CSV")
        if any(cell.value is not None for cell in cells):
            yield line, cells


def _text(cell: Any) -> str:
    """A cell as it was typed."""
    if isinstance(value := cell.value, str):
        return _tidy(value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        digits = str(value).removesuffix(".0")
        padded = re.fullmatch("00+", cell.number_format or "")
        return digits.zfill(len(padded[0])) if padded else digits
    return "" if value is None else str(value).removesuffix(" 00:00:00")


@lru_cache(maxsize=4096)  # Many cells can share one long text, which must not be copied for each.
def _tidy(text: str) -> str:
    if len(text) > _LONGEST_CELL:
        raise InputError(f"a cell holds {len(text):,} characters, more than Excel allows; cut it")
    return text_of(text)
