"""Reads a nomination survey: one row per person, with the people they named."""

import difflib
import re
from collections.abc import Sequence
from reprlib import repr as brief

from benchbench import GraphData, InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import (
    MOST_COLUMNS,
    Layout,
    is_word,
    numbered,
    refuse_spreadsheet_errors,
)
from benchbench_plugins.readers.tables._survey_columns import (
    NOBODY,
    as_options,
    choice_columns,
    nominees,
    person_column,
)
from benchbench_plugins.readers.tables._table import HEAD_ROWS

_MOST_LISTED = 50


def read_survey(layout: Layout, columns: Sequence[str | int] | None, insisted: bool) -> GraphData:
    """The arcs from each person to their nominees, with nodes in the order of the rows.

    Unless the user has `insisted` on this reading, most nominees must have a row.
    """
    rows = list(layout.table.rows(layout.after))
    layout.sample = rows or layout.sample
    width = len(layout.header or max((row.cells for row in rows), key=len))
    MOST_COLUMNS.check(width)
    if columns is not None:
        person, *choices = (layout.column("columns", each) for each in columns)
    else:
        person = person_column(layout)
        choices = choice_columns(layout, person, width)
    if not choices or person in choices:
        raise InputError(
            "no column of nominations was found; set `columns` to the column of names and then "
            "those of the nominations"
        )
    people = _people(layout, person, width, may_be_edges=not layout.header or len(choices) == 1)
    position = {name: number for number, name in enumerate(people)}
    answers = [nominees([row.cell(at) for row in rows], set(people)) for at in choices]
    sources, targets, blanks = [], [], set()
    for source in range(len(rows)):
        for name in (name for column in answers for name in column[source]):
            if name not in position and name.casefold() in NOBODY:
                blanks.add(name)
            else:
                sources.append(source)
                targets.append(position.setdefault(name, len(position)))
    refuse_spreadsheet_errors(layout.table, position)
    strangers = list(position)[len(rows) :]
    if not insisted and 2 * sum(target >= len(rows) for target in targets) > len(targets):
        raise InputError(
            f"most nominees, such as {brief(strangers[0])}, have no row in "
            f"{layout.named([person])}; spell each name as it is there, with ; between names. "
            f"If they are right, and just did not answer, set {as_options(person, choices)}"
        )
    data = GraphData(list(position), sources, targets, directed=True)
    named = _names_beside_numbers(layout, person, choices, strangers)
    data.notices = [
        f"Read as a survey{'' if layout.header else ' with no header'}: people in "
        f"{numbered([person])}, their nominations in {numbered(choices)}.",
        *layout.notices([person, *choices, person if named is None else named]),
    ]
    data.named_notices = layout.named_notices()
    if any(len(answer) > 1 for column in answers for answer in column):
        data.notices.append("Cells that list several people were split.")
    if blanks:
        data.notices.append(f"Read as no nomination: {', '.join(map(repr, sorted(blanks)))}.")
    if named is not None:
        data.names = layout.values(named) + strangers
        data.notices.append(f"Numbered people take their names from column {named + 1}.")
    data.attributes = {
        heading: [*(row.cell(at) for row in rows), *[None] * len(strangers)]
        for at, heading in enumerate(layout.header or [])
        if heading and at != person and at not in choices
    }
    _list_strangers(data, strangers, people)
    return data


def _people(layout: Layout, person: int, width: int, may_be_edges: bool) -> list[str]:
    """Whom each row is for."""
    table = layout.table
    line_of: dict[str, int] = {}
    for row in layout.sample:
        table.check_width(row, width)
        if row.cells == layout.header:
            raise InputError(f"{table.place(row.line)} repeats the header; delete it")
        if not (name := row.cell(person)):
            raise InputError(
                f"{table.place(row.line)} has no name in {layout.named([person])}; add it"
            )
        if line_of.setdefault(name, row.line) != row.line:
            raise InputError(
                f"{table.place(line_of[name])} and {table.place(row.line)} are both for "
                f"{brief(name)}; keep one row each and tell namesakes apart"
                + (". If each row is one edge, set `format: edges`" if may_be_edges else "")
            )
    return list(line_of)


def _names_beside_numbers(
    layout: Layout, person: int, choices: list[int], strangers: list[str]
) -> int | None:
    """The column that gives each numbered person a name of their own."""
    if not layout.header or not layout.is_numeric(person):
        return None
    headed = [at for at, heading in enumerate(layout.header) if headings.names_nodes(heading)]
    for at in (*headed, person + 1):
        names = set(filter(is_word, layout.values(at))).difference(strangers)
        if at not in choices and len(names) == len(layout.sample):
            return at
    return None


def _list_strangers(data: GraphData, strangers: list[str], people: list[str]) -> None:
    if not strangers:
        return
    data.notices.append(f"Nominees with no row of their own, kept as nodes: {len(strangers):,}.")
    folded = {name.casefold(): name for name in people[:HEAD_ROWS]}
    for name in strangers[:_MOST_LISTED]:
        key = name.casefold()
        nearest = [each for each in folded if key in re.split(r"[\s,]+", each)]
        if not is_number(name):
            # One slip changes much of a short name, and little of a long one.
            nearest += difflib.get_close_matches(key, folded, 1, 0.5 if len(key) < 4 else 0.7)
        hint = f"; did you mean {folded[nearest[0]]!r}?" if nearest else "."
        data.named_notices.append(f"{name!r} was named but has no row{hint}")
