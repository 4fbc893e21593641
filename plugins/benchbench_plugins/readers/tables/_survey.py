"""Reads a nomination survey: one row per person, with the people they named."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from reprlib import repr as brief

import numpy as np

from benchbench import GraphData, InputError, counted, spelling
from benchbench_plugins.readers.tables._layout import (
    MOST_COLUMNS,
    SPREADSHEET_ERRORS,
    Layout,
    listed,
    numbered,
)
from benchbench_plugins.readers.tables._roster import Roster, is_nobody
from benchbench_plugins.readers.tables._survey_columns import (
    Answers,
    choice_columns,
    likely_answers,
)
from benchbench_plugins.readers.tables._survey_rows import SKIPPED, sort_rows

_MOST_HINTS = 50


def read_survey(whole: Layout, columns: Sequence[str | int] | None) -> GraphData:
    """The arcs from each person to their nominees, with nodes in the order of the rows."""
    layout = replace(whole)
    layout.sample = list(whole.table.rows(whole.after)) or whole.sample
    layout.width = max(whole.width, *(len(row.cells) for row in layout.sample))
    MOST_COLUMNS.check(layout.width)
    if columns is not None:
        person, *choices = (layout.column("columns", each) for each in columns)
    else:
        likely = likely_answers(layout)
        person, choices = likely.person, choice_columns(likely)
    if not choices or person in choices:
        raise InputError(
            "no column of nominations was found; set `columns` to the column of names and then "
            "those of the nominations"
        )
    everyone = Answers(layout, person).roster
    ties = [
        [*filter(everyone.names.__contains__, each)] for each in _answers(layout, choices, everyone)
    ]
    verdicts = sort_rows(layout, person, choices, ties)
    skipped = [row for row in layout.sample if verdicts.get(row.line) == SKIPPED]
    layout.sample = rows = [row for row in layout.sample if verdicts.get(row.line) != SKIPPED]
    roster = Roster(_people(layout, person, may_be_edges=not layout.header or len(choices) == 1))
    data, strangers = _arcs(layout, choices, roster)
    used = layout.describe_nodes(data, person, choices)
    data.unmatched = {
        str(name): f"{layout.table.place(row.line)}, which may be {verdicts[row.line]}"
        for name, row in zip(data.names, rows, strict=False)
        if row.line in verdicts
    } | _described(strangers, roster)
    how = f"people in {numbered([person])}, their nominations in {numbered(choices)}"
    layout.note_reading(data, "a survey", how, used)
    layout.note_skipped(data, skipped)
    _note_untied(data)
    return data


def _note_untied(data: GraphData) -> None:
    """Nothing tells a pupil with no tie from a title that looks like a name, so show each."""
    tied, doubted = set(np.union1d(data.sources, data.targets)), data.unmatched or {}
    if untied := [n for at, n in enumerate(data.names) if at not in tied and n not in doubted]:
        data.named_notices.append(
            f"Read as people with no tie: {listed(map(repr, untied))}. "
            "Delete any such row that is a title or a note."
        )


def _answers(layout: Layout, choices: list[int], roster: Roster) -> list[list[str]]:
    """All that each row gives in these columns."""
    read = iter(roster.named_in([row.cell(at) for row in layout.sample for at in choices]))
    return [[name for _ in choices for name in next(read)] for _ in layout.sample]


def _arcs(layout: Layout, choices: list[int], roster: Roster) -> tuple[GraphData, Counter[str]]:
    """The graph, and how often each name with no row was given. Those are its last nodes."""
    position = {name: number for number, name in enumerate(roster.names)}
    sources, targets, blanks, strangers = [], [], set(), Counter[str]()
    first_typed: dict[str, str] = {}
    for source, answer in enumerate(_answers(layout, choices, roster)):
        for name in answer:
            if name not in roster.names:
                if is_nobody(name):
                    blanks.add(name)
                    continue
                strangers[name := first_typed.setdefault(spelling(name), name)] += 1
            sources.append(source)
            targets.append(position.setdefault(name, len(position)))
    data = GraphData(list(position), sources, targets, directed=True, survey=True)
    cells = dict.fromkeys(row.cell(at) for row in layout.sample for at in choices)
    if any(len(each) > 1 for each in roster.named_in(list(cells))):
        data.notices.append("Cells that list several people were split.")
    if blanks:
        data.notices.append(f"Read as no nomination: {', '.join(map(repr, sorted(blanks)))}.")
    respelt = [(cell, roster.find(cell)) for cell in cells if roster.find(cell) not in (None, cell)]
    if respelt:
        shown = listed(f"{cell!r} as {name!r}" for cell, name in respelt)
        data.named_notices.append(f"Matched to a row: {shown}.")
    return data, strangers


def _people(layout: Layout, person: int, may_be_edges: bool) -> list[str]:
    """Whom each row is for."""
    table = layout.table
    line_of: dict[str, int] = {}
    for row in layout.sample:
        if (name := row.cell(person)) in ("", *SPREADSHEET_ERRORS):
            raise InputError(
                f"{table.place(row.line)} has no name in {layout.named([person])}; add it"
            )
        if (first := line_of.setdefault(spelling(name) or name, row.line)) != row.line:
            raise InputError(
                f"{table.place(first)} and {table.place(row.line)} are both for "
                f"{brief(name)}; keep one row each and tell namesakes apart"
                + (". If each row is one edge, set `format: edges`" if may_be_edges else "")
            )
    return layout.values(person)


def _described(strangers: Counter[str], roster: Roster) -> dict[str, str]:
    described: dict[str, str] = {}
    for name, times in strangers.most_common():
        near = roster.near(name) if len(described) < _MOST_HINTS else []
        hint = f"; did you mean {' or '.join(map(repr, near))}?" if near else ""
        described[name] = f"named {'once' if times == 1 else counted(times, 'time')}{hint}"
    return described
