"""Reads a nomination survey: one row per person, with the people they named."""

import difflib
import re
from collections.abc import Container, Sequence
from reprlib import repr as brief

from benchbench import GraphData, InputError
from benchbench_plugins.readers import _headings as headings
from benchbench_plugins.readers._layout import MOST_COLUMNS, Layout, refuse_spreadsheet_errors
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers._table import HEAD_ROWS

_NOBODY = {
    "-",
    "--",
    "–",
    "—",
    "?",
    ".",
    "0",
    "na",
    "n/a",
    "#n/a",
    "null",
    "none",
    "nobody",
    "no one",
}
_MOST_LISTED = 50
_MOST_NAME_COLUMN = 10


def looks_like_survey(layout: Layout) -> bool:
    """Whether the rows name several people each."""
    header = layout.header or []
    if headings.edge_ends(header):
        return False
    person = _person_column(layout)
    people = set(layout.values(person))
    choices = _columns_naming(layout, person, people)
    ends = headings.numbered_ends(header)
    if ends and (len(choices) < 2 or person in ends or layout.is_numeric(person)):
        return False
    if any(len(_nominees(cell, people)) > 1 for at in choices for cell in layout.values(at)):
        return True
    if len(headed := _headed_choices(layout, person)) > 1:
        return True
    one_row_each = len(people) == len(layout.sample)
    if headed and one_row_each and not headings.weight_columns(header):
        unanswered = len(layout.values(headed[0])) < len(people)
        if unanswered or headings.plain(header[headed[0]]) != "friend":
            return True
    runs = [run for run in headings.series(header) if person not in run]
    if not layout.is_numeric(person):
        named = [at for at in choices if not all(map(is_number, layout.values(at)))]
        return len(named) > 1 or any({*run} & {*choices} for run in runs)
    # Weights can pass for people who are numbered.
    if not header and one_row_each and _may_name_two(layout, people):
        raise InputError(
            "each row may be an edge with its weight, or a person with two nominations; "
            "set `format` to edges or survey"
        )
    return any({*run} <= {*choices} for run in runs)


def _may_name_two(layout: Layout, people: set[str]) -> bool:
    rows = [set(row.cells) for row in layout.sample]
    return layout.width == 3 and all(len(row) == 3 and row <= people for row in rows)


def read_survey(layout: Layout, columns: Sequence[str | int] | None) -> GraphData:
    """The arcs from each person to their nominees, with nodes in the order of the rows."""
    table = layout.table
    rows = list(table.rows(layout.after))
    layout.sample = rows or layout.sample
    width = len(layout.header or max((row.cells for row in rows), key=len))
    MOST_COLUMNS.check(width)
    if columns is not None:
        person, *choices = (layout.column("columns", each) for each in columns)
    else:
        person = _person_column(layout)
        choices = _choice_columns(layout, person, width)
    if not choices or person in choices:
        raise InputError(
            "no column of nominations was found; set `columns` to the column of names and then "
            "those of the nominations"
        )
    row_of: dict[str, int] = {}
    for row in rows:
        table.check_width(row, width)
        if not (name := row.cell(person)):
            raise InputError(
                f"{table.place(row.line)} has no name in {layout.named([person])}; add it"
            )
        if row_of.setdefault(name, row.line) != row.line:
            raise InputError(
                f"{table.place(row_of[name])} and {table.place(row.line)} are both for "
                f"{brief(name)}; keep one row each and tell namesakes apart, or set `format: edges`"
            )
    position = {name: number for number, name in enumerate(row_of)}
    sources, targets, blanks = [], [], set()
    for source, row in enumerate(rows):
        for name in (name for at in choices for name in _nominees(row.cell(at), row_of)):
            if name not in row_of and name.casefold() in _NOBODY:
                blanks.add(name)
            else:
                sources.append(source)
                targets.append(position.setdefault(name, len(position)))
    refuse_spreadsheet_errors(table, position)
    data = GraphData(list(position), sources, targets, directed=True)
    data.notices = [
        f"Read as a survey{'' if layout.header else ' with no header'}: people in "
        f"{layout.named([person])}, their nominations in {layout.named(choices)}.",
        *layout.notices([person, *choices]),
    ]
    if any(len(_nominees(row.cell(at), row_of)) > 1 for row in rows for at in choices):
        data.notices.append("Cells that list several people were split.")
    if blanks:
        data.notices.append(f"Read as no nomination: {', '.join(map(repr, sorted(blanks)))}.")
    if layout.header:
        data.attributes = {
            heading: [
                rows[node].cell(at) if node < len(rows) else None for node in position.values()
            ]
            for at, heading in enumerate(layout.header)
            if heading and at != person and at not in choices
        }
    _list_strangers(data, list(position)[len(rows) :], list(row_of))
    return data


def _nominees(cell: str, people: Container[str]) -> list[str]:
    """The names in a cell, which a form may fill with several."""
    if cell not in people:
        for separator in ";\n,":
            parts = [part.strip() for part in cell.split(separator) if part.strip()]
            # "Lee, Ann" may be one person, even if another is called Ann.
            known = sum(part in people for part in parts)
            if len(parts) > 1 and known > (separator == ",") and not is_number(cell):
                return parts
    return [cell] if cell else []


def _share_naming(layout: Layout, column: int, people: set[str]) -> float:
    """How many of a column's answers name someone who has a row."""
    cells = [
        cell for cell in layout.values(column) if cell in people or cell.lower() not in _NOBODY
    ]
    return sum(not people.isdisjoint(_nominees(cell, people)) for cell in cells) / max(
        len(cells), 1
    )


def _columns_naming(layout: Layout, person: int, people: set[str]) -> list[int]:
    # A long table's sample holds only some of the people.
    enough = 0.5 if len(layout.sample) < HEAD_ROWS - 20 or layout.is_numeric(person) else 0.01
    return [
        at
        for at in range(layout.width)
        if layout.values(at) != layout.values(person)
        and _share_naming(layout, at, people) >= enough
    ]


def _headed_choices(layout: Layout, person: int) -> list[int]:
    """The columns headed as nominations, but for counts and ranks beside names."""
    return [
        at
        for at, heading in enumerate(layout.header or [])
        if at != person
        and headings.names_choices(heading)
        and (layout.is_numeric(at) == layout.is_numeric(person) or not layout.values(at))
    ]


def _person_column(layout: Layout) -> int:
    """The column whose values the other columns name most often."""
    if not layout.header:
        return 0
    header = layout.header
    in_series = {at for run in headings.series(header) for at in run}
    everything = [layout.values(at) for at in range(layout.width)]

    def fitness(column: int) -> tuple[bool, bool, int, bool]:
        people = set(everything[column])
        named = sum(
            not people.isdisjoint(_nominees(cell, people))
            for cells in everything
            if cells != everything[column]
            for cell in cells
        )
        nominates = column in in_series or headings.names_choices(header[column])
        distinct = 4 * len(people) > 3 * len(layout.sample)
        return not nominates, distinct or column == 0, named, headings.names_nodes(header[column])

    return max(range(min(layout.width, _MOST_NAME_COLUMN)), key=fitness)


def _choice_columns(layout: Layout, person: int, width: int) -> list[int]:
    if not layout.header:
        return list(range(1, width))
    header, people = layout.header, set(layout.values(person))
    naming, headed = _columns_naming(layout, person, people), _headed_choices(layout, person)
    runs = [run for run in headings.series(header) if {*run} & {*naming, *headed}]
    marked = {*headed, *(at for run in runs for at in run)} - {person}
    # Ages and marks can pass for people who are numbered.
    choices = marked if marked and layout.is_numeric(person) else marked | {*naming}
    partly = {
        at
        for at in range(width)
        if at not in choices
        and not layout.is_numeric(person)
        and layout.values(at) != layout.values(person)
        and _share_naming(layout, at, people)
    }
    against = [at for at in choices if headings.names_rejections(header[at])]
    if len(runs) > 1 or partly or (runs and choices - marked) or 0 < len(against) < len(choices):
        example = ", ".join(str(at + 1) for at in (person, *(runs[0] if runs else sorted(choices))))
        raise InputError(
            f"the columns {layout.named(sorted(choices | partly))} name people, and may answer "
            f"different questions; list the names and then the nominations to use, as in "
            f"`columns: [{example}]`"
        )
    return sorted(choices)


def _list_strangers(data: GraphData, strangers: list[str], people: list[str]) -> None:
    if not strangers:
        return
    data.notices.append(f"Nominees with no row of their own, kept as nodes: {len(strangers):,}.")
    folded = {name.casefold(): name for name in people[:HEAD_ROWS]}
    for name in strangers[:_MOST_LISTED]:
        key = name.casefold()
        nearest = [each for each in folded if key in re.split(r"[\s,]+", each)]
        if not is_number(name):
            nearest += difflib.get_close_matches(key, folded, n=1, cutoff=0.5)
        hint = f"; did you mean {folded[nearest[0]]!r}?" if nearest else "."
        data.named_notices.append(f"{name!r} was named but has no row{hint}")
