"""Tells a survey's people from its totals, section titles, footnotes and spare rows.

A row that names someone, or that someone names, is a person's. So is any other that looks like
theirs, since a pupil with no tie matters most of all. What is left in doubt, the user decides.
"""

import re
import unicodedata
from bisect import bisect
from collections.abc import Sequence
from itertools import groupby, pairwise

from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables._layout import Layout, is_note, is_word
from benchbench_plugins.readers.tables._table import Row

SKIPPED = "no person"
_IN_NAMES = " \u3000,.-'\u2019"
_FEWEST_FOR_A_RULE = 6
# In an unsorted list of first names, only its meaning tells a first or last row from a pupil's.
_TELLTALE = re.compile(
    r"(?i)\b(tota+le?|sum(a|me)?|somme|count|anzahl|(ins)?gesamt|итого|합계|合計|合计|e\.g|z\. ?b"
    r"|(ex|s)ample|e[xjs]emp(l[eo]|io)|beispiel|muster\w*|пример|예시|예|例)\b"
)


def sort_rows(
    layout: Layout, person: int, choices: Sequence[int], answers: list[list[str]]
) -> dict[int, str]:
    """By line, the rows that are `SKIPPED`, and what each one in doubt may be.

    `answers` has the people that each row names.
    """
    rows, verdicts = layout.sample, {}
    named = {name for answer in answers for name in answer}
    numbered = 4 * sum(is_number(row.cell(person)) for row in rows) >= 3 * len(rows)
    counts = [str(len(layout.values(at)) - 1) for at in choices]
    tied, idle = list[Row](), list[Row]()
    for row, answer in zip(rows, answers, strict=True):
        name = row.cell(person)
        if row.cells == layout.header:
            verdicts[row.line] = SKIPPED
        elif not numbered or not name or name in named or re.search(r"\d", name):
            (tied if answer or name in named else idle).append(row)
            if answer and name not in named and is_note(name):
                verdicts[row.line] = "an example or a summary"
        else:  # A word among numbers.
            counted = list(map(row.cell, choices)) == counts
            verdicts[row.line] = "totals" if answer and not counted else SKIPPED
    if (
        len(tied) > 1
        and tied[0].cell(person) not in named
        and _is_example(layout, tied, person, choices)
    ):
        verdicts.setdefault(tied[0].line, "an example")
    if tied and idle:
        verdicts |= _idle_rows(layout, tied, idle, person, choices)
        for line, verdict in _section_titles(rows, answers, tied, person).items():
            verdicts[line] = SKIPPED if verdicts.get(line) == SKIPPED else verdict
    return verdicts


def _is_example(layout: Layout, tied: list[Row], person: int, choices: Sequence[int]) -> bool:
    """Whether the first answers, of someone whom nobody names, break a rule that the rest keep."""
    (first, *rest), (name, *names) = tied, [row.cell(person) for row in tied]
    unlike = _traits(name).difference(*map(_traits, names))
    longer = {len(name.split())}.isdisjoint(lengths := {len(each.split()) for each in names})
    lacks = not all(map(first.cell, _always_filled(layout, rest, choices)))
    apart = _after_gaps(layout.sample) == [rest[0].line]
    broken = (
        unlike or (longer and len(lengths) == 1) or lacks or apart or _breaks_order(name, names)
    )
    return bool(_TELLTALE.search(name) or (broken and len(rest) >= _FEWEST_FOR_A_RULE))


def _idle_rows(
    layout: Layout, tied: list[Row], idle: list[Row], person: int, choices: Sequence[int]
) -> dict[int, str]:
    """Compare each row that has no tie with those that have one."""
    rows, verdicts, names = layout.sample, {}, [row.cell(person) for row in tied]
    usual, longest = set[str]().union(*map(_traits, names)), max(map(len, map(str.split, names)))
    always = [at for at in _always_filled(layout, tied, choices) if at != person]
    # Where every person has both a number and a name, a row with one of them is nobody's.
    twins = [at for at in always if _identifies(tied, at, by_name=layout.is_numeric(person))]
    typed = {row.cell(at) for row in tied for at in choices}
    with_numbers, gap = any(map(is_number, typed)), min(_after_gaps(rows), default=0)
    for row in idle:
        name, given = row.cell(person), set(map(row.cell, choices)) - {""}
        words, below = name.split(), row.line > tied[-1].line
        prose = len(words) > longest + 1 and 2 * sum(map(str.islower, words)) > len(words)
        totals = below and given and all(map(is_number, given)) and not with_numbers
        marked = is_note(name) or (not given and row.line in layout.table.merged_across)
        outermost = row is rows[0] or row is rows[-1]
        unlike = _traits(name) - usual or len(words) > longest + (longest > 1 or not outermost)
        lone = len(set(row.cells) - {""}) == 1
        figures = any(re.search(r"\d", cell) for cell in given - typed)
        footer = (
            below
            and lone
            and (_TELLTALE.search(name) or (outermost and _breaks_order(name, names, last=True)))
        )
        if not name or prose or totals or marked or not all(map(row.cell, twins)):
            verdicts[row.line] = SKIPPED
        elif unlike or (lone and always) or figures or footer or tied[-1].line < gap <= row.line:
            verdicts[row.line] = "a note, a title or a total"
    return verdicts


def _always_filled(layout: Layout, rows: list[Row], choices: Sequence[int]) -> list[int]:
    others = (at for at in range(layout.width) if at not in choices)
    return [at for at in others if all(row.cell(at) for row in rows)]


def _after_gaps(rows: list[Row]) -> list[int]:
    """The lines that follow blank ones."""
    pairs = pairwise(rows)
    return [b.line for a, b in pairs if b.line > a.line + 1 + "".join(a.cells).count("\n")]


def _in_order(names: list[str]) -> bool:
    """Whether names go by the alphabet, as they stand or by their last word."""
    keys = ([" ".join(name.casefold().split()[at:]) for name in names] for at in (0, -1))
    return is_word(names[-1]) and any(each == sorted(each) for each in keys)


def _breaks_order(name: str, names: list[str], last: bool = False) -> bool:
    ordered = len(names) >= _FEWEST_FOR_A_RULE and _in_order(names)
    return ordered and not _in_order([*names, name] if last else [name, *names])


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


def _section_titles(
    rows: list[Row], answers: list[list[str]], tied: list[Row], person: int
) -> dict[int, str]:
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
    # Titles come in sets, and few are written as a full name is.
    pupil = len(titles) == 1 and all(
        sum(w[0].isupper() and len(w) > 1 for w in x.split()) > 1 for x in names
    )
    if pupil or not 0 < len(titles) <= len(tied) / 2 or _in_order(names) or not is_word(names[-1]):
        return {}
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
    verdict = SKIPPED if ordered and on_top and len(titles) > 1 else "a section's title"
    return dict.fromkeys(titles, verdict) if ordered or on_top or parted else {}
