"""Tells a survey's people from its totals, section titles, footnotes and spare rows.

A row that names someone, or that someone names, is a person's. So is any other that looks like
theirs, since a pupil with no tie matters most of all. What is left in doubt, the user decides.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables._layout import Layout, is_word
from benchbench_plugins.readers.tables._table import Row

_NOTE = re.compile(r"^[*†(\[]|:(\s|$)|\s=\s")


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
    if not tied or not idle:
        return sorting
    shapes = {_shape(row.cell(person)) for row in tied}
    longest = max(len(row.cell(person).split()) for row in tied)
    others = [at for at in range(layout.width) if at != person and at not in choices]
    always = [at for at in others if all(row.cell(at) for row in tied)]
    # Where every person has both a number and a name, a row with one of them is nobody's.
    twins = [at for at in always if _identifies(tied, at, by_name=numbered)]
    typed = {row.cell(at) for row in tied for at in choices}
    codes = any(map(is_number, typed))
    gaps = [below for above, below in pairwise(rows) if below.line > above.line + 1]
    broken = any("\n" in cell for cell in typed)  # Such cells make gaps in the count of lines.
    for row in idle:
        name, given = row.cell(person), [cell for at in choices if (cell := row.cell(at))]
        last, words = row.line > tied[-1].line, name.split()
        prose = len(words) > longest + 1 and 2 * sum(map(str.islower, words)) > len(words)
        totals = last and given and all(map(is_number, given)) and not codes
        if not name or prose or totals or _NOTE.search(name) or not all(map(row.cell, twins)):
            sorting.skipped.add(row.line)
        elif (
            _shape(name) not in shapes
            or len(words) > longest + 1
            or (always and len(set(filter(None, row.cells))) == 1)
            or any(re.search(r"\d", cell) for cell in set(given) - typed)
            or (last and len(gaps) == 1 and tied[-1].line < gaps[0].line <= row.line and not broken)
        ):
            sorting.doubted[row.line] = "a note or a title"
    _sort_sections(rows, tied, idle, person, sorting)
    return sorting


def _shape(name: str) -> tuple[bool, bool]:
    """Whether a name has a number for a word, and whether it is a word in capitals."""
    return bool(re.search(r"\s\d|\d\s", name)), name.isupper() and name.isalpha() and len(name) > 3


def _identifies(rows: list[Row], column: int, by_name: bool) -> bool:
    cells = [row.cell(column) for row in rows]
    if by_name:
        return len(set(cells)) == len(cells) > 2 and all(map(is_word, cells))
    return all(map(str.isdecimal, cells)) and cells[:3] == ["1", "2", "3"]


def _sort_sections(
    rows: list[Row], tied: list[Row], idle: list[Row], person: int, sorting: Sorting
) -> None:
    """Lone cells may be titles if they stand at the top and again above later people."""
    lone = {row.line for row in idle if sum(map(bool, row.cells)) == 1}
    people = {row.line for row in tied}
    titles = [
        row.line
        for at, row in enumerate(rows)
        if row.line in lone and any(below.line in people for below in rows[at + 1 : at + 3])
    ]
    if not 2 <= len(titles) <= len(tied) / 2 or titles[0] != rows[0].line:
        return
    names = {
        row.line: row.cell(person).casefold() for row in rows if row.line in people | {*titles}
    }
    if not is_word(names[titles[0]]) or list(names.values()) == sorted(names.values()):
        return
    sections: list[list[str]] = []
    for line, name in names.items():
        if line in titles:
            sections.append([])
        else:
            sections[-1].append(name)
    # Among names in the order of the alphabet, what breaks that order is no name.
    if all(len(each) > 2 and each == sorted(each) for each in sections):
        sorting.skipped.update(titles)
    for line in set(titles) - sorting.skipped:
        sorting.doubted[line] = "a section's title"
