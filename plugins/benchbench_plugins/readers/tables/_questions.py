"""Tells which columns of a survey answer the same question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

_ORDINALS = (
    "first|첫번?째",
    "second|(?:두번|둘)째",
    "third|(?:세번|셋)째",
    "fourth|(?:네번|넷)째",
    "fifth|다섯번?째",
    "sixth",
)
# A number is part of the question if it is a year, follows such a word, or leads as in 2.1.
_COUNT = re.compile(
    r"((?<![a-z])(?:q|question|item|wave|week|term|t)\W*\d+|\d{3,}|\d+[._-](?=\d\d?(?!\d)))"
    r"|(\d+)(?:st|nd|rd|th|[eè]r?e?|ème)?(?![a-zè])|(\d+)"
)
_IDLE = re.compile(r"\((optional|required|if any)\)|best|[\s_.,:;!?#*()\[\]ºª°]")


def question(heading: str) -> tuple[str, tuple[int, ...]]:
    """What a heading asks, and the numbers in it that may count the answers.

    >>> [question(each) for each in ("2nd friend", "Q3_1", "Choice -1", "2.1")]
    [('friend', (2,)), ('q3', (1,)), ('choice-', (1,)), ('2', (1,))]
    """
    text, counts = heading.casefold(), []
    for number, words in enumerate(_ORDINALS, 1):
        text = re.sub(words, f" {number} ", re.sub(r"\s+(?=번?째)", "", text))

    def without_count(found: re.Match[str]) -> str:
        if not found[1]:
            counts.append(int(found[2] or found[3]))
        return found[1] or ""

    return _IDLE.sub("", _COUNT.sub(without_count, text)), tuple(counts)


def by_question(rows: Sequence[Sequence[str]], columns: Iterable[int]) -> list[list[int]]:
    """The columns, grouped by the question that these rows of headings give them.

    A heading reaches over the blanks at its right, as a merged one does. The headings of one
    question differ in one number, and when that number comes again, another question has begun.
    """
    columns = list(columns)
    width = max(columns, default=0) + 1
    spread = [_spread(row, width) for row in rows]
    spans = [Counter(row) for row in spread]
    groups: dict[object, list[dict[int, tuple[int, ...]]]] = defaultdict(lambda: [{}])
    for at in columns:
        parts = [
            (row[at], ()) if span[row[at]] > 1 and row is not spread[-1] else question(row[at])
            for row, span in zip(spread, spans, strict=True)
        ]
        counts = tuple(count for _, each in parts for count in each)
        same = groups[tuple(stem for stem, _ in parts)]
        inherited = not "".join(rows[-1][at : at + 1])
        if counts and not inherited and not _continues(counts, list(same[-1].values()), len(rows)):
            same.append({})
        same[-1][at] = counts
    return sorted(list(group) for same in groups.values() for group in same if group)


def series(header: Sequence[str]) -> list[list[int]]:
    """The groups of two or more columns that are headed alike, such as `friend1`, `friend2`."""
    return [group for group in by_question([header], range(len(header))) if len(group) > 1]


def _spread(row: Sequence[str], width: int) -> list[str]:
    spread = [""]
    for at in range(max(width, len(row))):
        spread.append(row[at] if at < len(row) and row[at] else spread[-1])
    return spread[1:]


def _continues(counts: tuple[int, ...], earlier: list[tuple[int, ...]], n_rows: int) -> bool:
    """Whether the numbers are new, and no more of them vary than one in each row of headings."""
    alike = [each for each in earlier if len(each) == len(counts)]
    varying = sum(len(set(each)) > 1 for each in zip(counts, *alike, strict=True))
    restarts = n_rows > 1 and any(each[-1] == counts[-1] for each in alike)
    return counts not in alike and varying <= n_rows and not restarts
