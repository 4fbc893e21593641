"""Tells a survey's people from its totals, section titles, footnotes and spare rows.

A row that names someone, or that someone names, is a person's. So is any other that looks like
theirs, since a pupil with no tie matters most of all. What is left in doubt, the user decides.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables._layout import Layout, is_date, is_note, is_word
from benchbench_plugins.readers.tables._table import Row


@dataclass
class Sorting:
    """The lines of the rows that are no person's, and of those that may be none, with why."""

    skipped: set[int] = field(default_factory=set)
    doubted: dict[int, str] = field(default_factory=dict)


def sort_rows(
    layout: Layout, person: int, choices: Sequence[int], answers: list[list[str]]
) -> Sorting:
    """Sort the rows of the sample. `answers` has the people that each row names."""
    rows, sorting = layout.sample, Sorting()
    named = {name for answer in answers for name in answer}
    numbered = 4 * sum(is_number(row.cell(person)) for row in rows) >= 3 * len(rows)
    counts = [str(len(layout.values(at)) - 1) for at in choices]
    tied, idle = list[Row](), list[Row]()
    for row, answer in zip(rows, answers, strict=True):
        name = row.cell(person)
        if row.cells == layout.header:
            sorting.skipped.add(row.line)
        elif not numbered or not name or name in named or re.search(r"\d", name):
            (tied if answer or name in named else idle).append(row)
        elif answer and list(map(row.cell, choices)) != counts:  # A word among numbers.
            sorting.doubted[row.line] = "totals"
        else:
            sorting.skipped.add(row.line)
    if tied and idle:
        _sort_idle(layout, tied, idle, person, choices, sorting)
        _sort_sections(rows, tied, idle, person, sorting)
    return sorting


def _sort_idle(
    layout: Layout,
    tied: list[Row],
    idle: list[Row],
    person: int,
    choices: Sequence[int],
    sorting: Sorting,
) -> None:
    """Compare each row that has no tie with those that have one."""
    rows = layout.sample
    shapes = {_shape(row.cell(person)) for row in tied}
    longest = max(len(row.cell(person).split()) for row in tied)
    others = [at for at in range(layout.width) if at != person and at not in choices]
    always = [at for at in others if all(row.cell(at) for row in tied)]
    # Where every person has both a number and a name, a row with one of them is nobody's.
    twins = [at for at in always if _identifies(tied, at, by_name=layout.is_numeric(person))]
    typed = {row.cell(at) for row in tied for at in choices}
    with_numbers, apart_from = any(map(is_number, typed)), _set_apart_from(rows, tied[-1])
    for row in idle:
        name, given = row.cell(person), set(map(row.cell, choices)) - {""}
        words, below = name.split(), row.line > tied[-1].line
        prose = len(words) > longest + 1 and 2 * sum(map(str.islower, words)) > len(words)
        totals = below and given and all(map(is_number, given)) and not with_numbers
        marked = is_note(name) or (not given and row.line in layout.table.merged_across)
        if not name or prose or totals or marked or not all(map(row.cell, twins)):
            sorting.skipped.add(row.line)
            continue
        outermost = row is rows[0] or row is rows[-1]
        unlike = _shape(name) not in shapes or len(words) > longest + (longest > 1 or not outermost)
        bare = always and len(set(row.cells) - {""}) == 1
        figures = any(re.search(r"\d", cell) for cell in given - typed)
        if unlike or bare or figures or row.line >= apart_from:
            sorting.doubted[row.line] = "a note or a title"


def _set_apart_from(rows: list[Row], last_tied: Row) -> float:
    """The line after the table's first blank one, if that comes below everyone with a tie."""
    for above, row in pairwise(rows):
        if row.line > above.line + 1 + "".join(above.cells).count("\n"):
            return row.line if row.line > last_tied.line else math.inf
    return math.inf


def _shape(name: str) -> tuple[bool, bool, bool]:
    """Whether a name is a date, has a number for a word, and is a word in capitals."""
    capitals = name.isupper() and name.isalpha() and len(name) > 3
    return is_date(name), bool(re.search(r"\s\d|\d\s", name)), capitals


def _identifies(rows: list[Row], column: int, by_name: bool) -> bool:
    cells = [row.cell(column) for row in rows]
    if by_name:
        return len(set(cells)) == len(cells) > 2 and all(map(is_word, cells))
    return all(map(str.isdecimal, cells)) and cells[:3] == ["1", "2", "3"]


def _sort_sections(
    rows: list[Row], tied: list[Row], idle: list[Row], person: int, sorting: Sorting
) -> None:
    """Lone cells above people may be titles, if they start at the top or break the alphabet."""
    lone = {row.line for row in idle if sum(map(bool, row.cells)) == 1}
    people = {row.line for row in tied}
    titles = {
        row.line
        for at, row in enumerate(rows)
        if row.line in lone and any(below.line in people for below in rows[at + 1 : at + 3])
    }
    if not 0 < len(titles) <= len(tied) / 2 or not is_word(tied[0].cell(person)):
        return
    names, sections = [], [list[str]()]
    for row in (each for each in rows if each.line in people or each.line in titles):
        names.append(row.cell(person).casefold())
        if row.line in people:
            sections[-1].append(names[-1])
        elif sections[-1]:
            sections.append([])
    if names == sorted(names):
        return
    ordered = len(tied) > 5 and all(len(each) > 2 and each == sorted(each) for each in sections)
    repeated = len(titles) > 1 and rows[0].line in titles
    if ordered and repeated:
        sorting.skipped |= titles
    elif ordered or repeated:
        sorting.doubted |= dict.fromkeys(titles - sorting.skipped, "a section's title")
