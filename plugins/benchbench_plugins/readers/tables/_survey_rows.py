"""Tells a survey's people from its totals, section titles, footnotes and spare rows.

A row that names someone, or that someone names, is a person's. So is any other that looks like
theirs, since a pupil with no tie matters most of all. What is left in doubt, the user decides.
"""

import math
import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables._layout import Layout, is_note, is_word
from benchbench_plugins.readers.tables._table import Row

_IN_NAMES = " \u3000,.-'\u2019"
_FEWEST_FOR_A_RULE = 6
# In an unsorted list of first names, only its meaning tells a first or last row from a pupil's.
_TELLTALE = re.compile(
    r"(?i)\b(tota+le?|sum(a|me)?|somme|count|anzahl|(ins)?gesamt|итого|합계|合計|合计|e\.g|z\. ?b"
    r"|(ex|s)ample|e[xjs]emp(l[eo]|io)|beispiel|muster\w*|пример|예시|예|例)\b"
)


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
            if answer and name not in named and is_note(name):
                sorting.doubted[row.line] = "an example or a summary"
        elif answer and list(map(row.cell, choices)) != counts:  # A word among numbers.
            sorting.doubted[row.line] = "totals"
        else:
            sorting.skipped.add(row.line)
    if tied and idle:
        _sort_idle(layout, tied, idle, person, choices, sorting)
        _sort_sections(rows, answers, tied, person, sorting)
    kept = [row for row in rows if row.line not in sorting.skipped]
    for edge in (row for row in (*kept[:1], *kept[-1:]) if row.cell(person) not in named):
        if _stands_out(edge, [row for row in tied if row is not edge], person, choices):
            sorting.doubted.setdefault(edge.line, "an example, a title or a total")
    return sorting


def _stands_out(edge: Row, others: list[Row], person: int, choices: Sequence[int]) -> bool:
    """Whether a first or last row, which nobody names, breaks a rule that all the others keep."""
    name, names = edge.cell(person), [row.cell(person) for row in others]
    if _TELLTALE.search(name) or len(others) < _FEWEST_FOR_A_RULE:
        return bool(_TELLTALE.search(name))
    first = edge.line < others[0].line
    unsorted = _in_order(names) and not _in_order([name, *names] if first else [*names, name])
    if not first:  # Late answers come last, and `_sort_idle` has seen the rest.
        return unsorted and len(edge.cells) == person + 1
    lacks = (
        not edge.cell(at) and all(row.cell(at) for row in others)
        for at in range(len(others[0].cells))
        if at not in choices
    )
    lengths = {len(each.split()) for each in names}
    unlike = _traits(name).difference(*map(_traits, names)) or (
        len(lengths) == 1 and len(name.split()) not in lengths
    )
    apart = _set_apart_from([edge, *others], edge) < _set_apart_from(others, edge) == math.inf
    return bool(unsorted or any(lacks) or unlike or apart)


def _is_full_name(name: str) -> bool:
    return sum(word[0].isupper() and len(word) > 1 for word in name.split()) > 1


def _in_order(names: list[str]) -> bool:
    """Whether names go by the alphabet, as they stand or by their last word."""
    keys = ([" ".join(name.casefold().split()[at:]) for name in names] for at in (0, -1))
    return is_word(names[-1]) and any(each == sorted(each) for each in keys)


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
    usual = {trait for row in tied for trait in _traits(row.cell(person))}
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
        unlike = _traits(name) - usual or len(words) > longest + (longest > 1 or not outermost)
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


def _traits(name: str) -> set[str]:
    """How a name starts, whether it is in capitals, and what it has besides letters."""
    kinds = (unicodedata.category(each) for each in name if each not in _IN_NAMES)
    traits = {f"starts {unicodedata.category(name[:1] or ' ')}"}
    traits |= {kind for kind in kinds if kind[0] not in "LM"}
    return traits | ({"capitals"} if name.isupper() and name.isalpha() and len(name) > 3 else set())


def _identifies(rows: list[Row], column: int, by_name: bool) -> bool:
    cells = [row.cell(column) for row in rows]
    if by_name:
        return len(set(cells)) == len(cells) > 2 and all(map(is_word, cells))
    return all(map(str.isdecimal, cells)) and cells[:3] == ["1", "2", "3"]


def _sort_sections(
    rows: list[Row], answers: list[list[str]], tied: list[Row], person: int, sorting: Sorting
) -> None:
    """Lone cells above people may be titles: at the top, or where the alphabet or the ties part."""
    people = {row.line for row in tied}
    titles = {
        row.line
        for at, row in enumerate(rows)
        if row.line not in people
        and sum(map(bool, row.cells)) == 1
        and any(below.line in people for below in rows[at + 1 : at + 3])
    }
    lines, either = sorted(titles), people | titles
    names = [row.cell(person) for row in rows if row.line in either]
    if not 0 < len(titles) <= len(tied) / 2 or _in_order(names) or not is_word(names[-1]):
        return
    # Titles come in sets, and few are written as a full name is.
    if len(titles) == 1 and all(_is_full_name(name) for name in names):
        return
    section = {row.cell(person): bisect(lines, row.line) for row in tied}
    sections = [list(each) for _, each in groupby(section, section.get)]
    ordered = len(tied) > 5 and all(len(each) > 2 and _in_order(each) for each in sections)
    crossing = [
        section[name] != section.get(row.cell(person))
        for row, answer in zip(rows, answers, strict=True)
        for name in answer
        if name in section
    ]
    by_chance = 1 - sum((len(each) / len(tied)) ** 2 for each in sections)
    parted = 2 * sum(crossing) < by_chance * len(crossing)
    on_top = rows[0].line in titles
    if ordered and on_top and len(titles) > 1:
        sorting.skipped |= titles
    elif ordered or on_top or parted:
        sorting.doubted |= dict.fromkeys(titles - sorting.skipped, "a section's title")
