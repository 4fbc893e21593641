"""Tells which columns of a survey answer the same question."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from unicodedata import numeric

_ORDINALS = (
    "first|첫번?째",
    "second|(?:두번|둘)째",
    "third|(?:세번|셋)째",
    "fourth|(?:네번|넷)째",
    "fifth|다섯번?째",
    "sixth",
)
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th|[eè]r?e?|ème)(?![a-zè])")
# The last number counts the answers, unless it is a year, or names a question as in Q2 and 2a.
_NUMBER = re.compile(
    r"(?<![a-z])(?:q|question|item|wave|week|term|t|frage|pregunta|pergunta|domanda|vraag|pytanie"
    r"|вопрос|질문|문항|問|问题)\W*\d+|\d{3,}|\d+[a-z](?![a-z])|(\d+)"
)
_IDLE = re.compile(r"\((optional|required|if any)\)|best|[\s_.,:;!?#*()\[\]ºª°]")


def question(heading: str) -> tuple[str, int | None]:
    """What a heading asks, and the number of its answer.

    >>> [question(each) for each in ("2nd friend", "Q3_1", "Choice -1", "2.1", "Q2")]
    [('friend', 2), ('q3', 1), ('choice-', 1), ('2', 1), ('q2', None)]
    """
    text = "".join(f"{numeric(each):g}" if each.isnumeric() else each for each in heading)
    text = _ORDINAL_ENDING.sub(" ", re.sub(r"\s+(?=번?째)", "", text.casefold()))
    for number, words in enumerate(_ORDINALS, 1):
        text = re.sub(words, f" {number} ", text)
    if counts := [found for found in _NUMBER.finditer(text) if found[1]]:
        last = counts[-1]
        return _IDLE.sub("", text[: last.start()] + text[last.end() :]), int(last[1])
    return _IDLE.sub("", text), None


def by_question(rows: Sequence[Sequence[str]], columns: Iterable[int]) -> list[list[int]]:
    """The columns, grouped by the question that these rows of headings give them.

    A heading reaches over the blanks at its right, as a merged one does. The headings of one
    question differ in one number, and when that number comes again, another question has begun.
    """
    columns = list(columns)
    width = max(columns, default=0) + 1
    spread = [_spread(row, width) for row in rows]
    spans = [Counter(row) for row in spread]
    groups: dict[object, list[dict[int, int | None]]] = defaultdict(lambda: [{}])
    for at in columns:
        parts = [
            (row[at], None) if span[row[at]] > 1 and row is not spread[-1] else question(row[at])
            for row, span in zip(spread, spans, strict=True)
        ]
        same, count = groups[tuple(stem for stem, _ in parts)], parts[-1][1]
        if count is not None and count in same[-1].values() and any(rows[-1][at : at + 1]):
            same.append({})
        same[-1][at] = count
    return sorted(list(group) for same in groups.values() for group in same if group)


def series(rows: Sequence[Sequence[str]], width: int) -> list[list[int]]:
    """The groups of two or more columns that are headed alike, such as `friend1`, `friend2`."""
    return [group for group in by_question(rows, range(width)) if len(group) > 1]


def _spread(row: Sequence[str], width: int) -> list[str]:
    spread = [""]
    for at in range(max(width, len(row))):
        spread.append(row[at] if at < len(row) and row[at] else spread[-1])
    return spread[1:]
