"""Matches a matrix's columns to its rows by name. What matches nothing is no node."""

import re
from collections import Counter
from reprlib import repr as brief

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables._grid import LOOKED_AT, Grid, no_column, not_square, once
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._marks import is_entry, roughly
from benchbench_plugins.readers.tables._roster import Roster
from benchbench_plugins.readers.tables._table import Row
from benchbench_plugins.readers.tables._totals import (
    are_totals_both_ways,
    is_column_of_totals,
    is_row_of_totals,
)

_MOST_NAME_COLUMN = 25
# A form's "Your friends [Ann]" or "Your friends - Ann", and R's X7 for 7.
_NAME_IN_HEADING = re.compile(r"(?s)(.*\[)(.+)\]|(.* - )(.+)|(X)(\d.*)")


def with_corner(header: Row, body: list[Row]) -> Row:
    """The header, with the blank corner that R leaves out."""
    short = header.cells[0] and any(row.cells[0] == header.cells[0] for row in body)
    if short and max(len(row.cells) for row in body) == len(header.cells) + 1:
        return Row(header.line, ["", *header.cells])
    return header


def names_in_headings(header: Row, body: list[Row]) -> tuple[int, dict[int, str]] | None:
    """The column of names that the headings repeat, and whom each such heading is for."""
    cells = with_corner(header, body).cells
    for key, corner in enumerate(cells[: min(_MOST_NAME_COLUMN, len(cells) - 2)]):
        if is_number(corner):
            break
        names = [name for row in body if (name := row.cell(key))]
        if 2 * len(cells) <= len(names) or 4 * len(set(names)) <= 3 * len(names):
            continue
        roster = Roster(names)
        people = (roster.find(heading) or roster.find(_split(heading)[1]) for heading in cells)
        found = {at: name for at, name in enumerate(people) if name and at > key}
        left = roster.names.keys() - found.values()
        # Two countings overlap wherever they start, so numbers must all be matched.
        if (
            len(set(found.values())) < 2
            or 2 * len(found) <= len(names)
            or any(map(is_number, left))
        ):
            continue
        under = [cell for row in body[:LOOKED_AT] for at in found if (cell := row.cell(at))]
        words = Counter(cell for cell in under if not is_number(cell))
        marks = [
            n for word, n in words.most_common(5) if word not in roster.names and word != corner
        ]
        entries = 10 * (words.total() - sum(marks)) <= 3 * len(under)
        if entries and (len(found) > 2 or not corner or words):
            return key, found
    return None


def grid_by_name(layout: Layout, key: int, found: dict[int, str]) -> Grid:
    """The grid, given what `names_in_headings` found."""
    column = {name: at for at, name in found.items()}
    for at, name in found.items():
        if column[name] != at:
            raise InputError(
                f"{layout.named([at, column[name]])} are both for {brief(name)}; keep one column "
                "for each node, and so one question"
            )
    rows = [row for row in layout.sample if row.cell(key) in column]
    grid = Grid(layout, rows, [], [], key=key)
    for row in (each for each in layout.sample if each.cell(key) not in column):
        entries = row.cells != layout.header and any(
            map(is_entry, filter(None, map(row.cell, found)))
        )
        if entries and not is_row_of_totals(row, rows, found):
            raise no_column(layout, row, key)
        grid.skipped.append(row)
    *above, bottom = rows
    inner = [at for at in found if at != column[bottom.cell(key)]]
    if len(above) > 2 and are_totals_both_ways(bottom, column[bottom.cell(key)], above, inner):
        grid.skipped.append(rows.pop())
    layout.sample = rows
    grid.columns = [column[row.cell(key)] for row in rows]
    absent = _columns_with_no_row(grid, key, found)
    grid.names = once([*(row.cell(key) for row in rows), *absent.values()])
    grid.columns += absent
    return grid


def _split(heading: str) -> tuple[str, str]:
    """What a heading asks, and of whom."""
    found = _NAME_IN_HEADING.fullmatch(heading)
    question, name = filter(None, found.groups()) if found else ("", heading)
    return question, name


def _columns_with_no_row(grid: Grid, key: int, found: dict[int, str]) -> dict[int, str]:
    """Amid the others, such a column is someone's who was absent. Beside them, it may be."""
    layout, header, rows = grid.layout, grid.layout.header or [], grid.rows
    usual = {row.cell(at) for row in rows[:LOOKED_AT] for at in grid.columns}
    ticks = all(roughly(cell) in (0, 1) for cell in usual)
    asked = _split(header[min(found)])[0]
    absent = {}
    for at in (each for each in range(key + 1, len(header)) if header[each] and each not in found):
        values, (question, name) = layout.values(at), _split(header[at])
        fits = usual.issuperset(values) or (layout.is_numeric(at) and not ticks)
        if (asked and question == asked) or (fits and min(found) < at < max(found)):
            absent[at] = name
        elif fits and values and not is_column_of_totals(at, rows, grid.columns):
            absent[at] = name
            grid.unmatched.append(name)
    if any(map(is_number, grid.unmatched)):
        raise not_square(layout, len(grid.columns) + len(absent))
    return absent
