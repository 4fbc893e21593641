"""What stands in a matrix in place of numbers: ticks, dashes, words and totals."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, compress
from reprlib import repr as brief

import numpy as np

from benchbench import InputError, Ints
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables._table import Row

_YES = {"x", "yes", "true"}
_NO = {"no", "false", *"-–—.☐"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "?", "\\"}


def is_entry(cell: str) -> bool:
    """Whether a cell could be in any matrix."""
    mark = _plain(cell)
    return is_number(cell) or mark in _YES or mark in _NO or mark in _MISSING or _is_symbol(mark)


@lru_cache(maxsize=4096)
def roughly(cell: str) -> float:
    """An entry's value, well enough to see a matrix's shape."""
    if (mark := _plain(cell)) in _NO or mark in _MISSING:
        return 0.0
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return 1.0


def is_mark(cell: str) -> bool:
    """Whether a cell is blank or holds no number."""
    return not cell[-1:].isdigit() and (not is_number(cell) or _plain(cell) == "nan")


def meanings(rows: Ints, texts: Sequence[str]) -> list[str]:
    """The texts of these rows, with each mark as a number, or as a blank if nothing is known.

    One mark may stand for a tie. A word is a blank only in a row with nothing else, as `absent`.

    >>> meanings(np.array([[0, 1, 2], [3, 0, 0], [1, 2, 0]]), ["", "✓", "-", "ill"])
    ['', '1', '0', '']
    """
    marked = np.array(list(map(is_mark, texts)))
    marks = [{texts[code] for code in set(row[marked[row]].tolist())} for row in rows]
    spread = Counter(word for each in marks for word in set(map(_plain, each)))
    words = [word for word, _ in spread.most_common() if word not in _NO | _MISSING]
    ticks = [word for word in words if len(word) == 1 or word in _YES]
    if any(map(roughly, compress(texts, ~marked))):
        rivals = ["numbers"]
    else:
        ticks = ticks or words[:1] + [word for word in words[1:] if 2 * spread[word] > len(rows)]
        rivals = list(map(brief, ["-"] if ticks == ["+"] and "-" in spread else ticks[1:]))
    if ticks and rivals:
        raise InputError(
            f"both {brief(ticks[0])} and {rivals[0]} stand in the matrix, and may mean different "
            "things; write numbers, with 0 for no tie, and leave the row of anyone absent blank"
        )
    known = dict.fromkeys(_MISSING, "") | dict.fromkeys(_NO, "0") | dict.fromkeys(ticks, "1")
    meant = {mark: known.get(_plain(mark), "") for mark in compress(texts, marked)}
    for each, alone in zip(marks, map(np.all, marked[rows]), strict=True):
        if not alone or any(known.get(_plain(mark)) for mark in each):
            meant |= {mark: mark for mark in each if _plain(mark) not in known}
    return list(map(meant.get, texts, texts))


def _plain(cell: str) -> str:
    return cell.casefold().replace("\ufe0f", "").replace("✔", "✓")


def _is_symbol(mark: str) -> bool:
    return len(mark) == 1 and not mark.isalnum()


def is_row_of_totals(last: Row, rows: Sequence[Row], columns: Iterable[int]) -> bool:
    """Whether a row holds the totals of these rows, in each of these columns."""
    return _adds_up((last.cell(at), [row.cell(at) for row in rows]) for at in columns)


def is_column_of_totals(last: int, rows: Sequence[Row], columns: Sequence[int]) -> bool:
    """Whether a column holds the totals of these columns, in each of these rows."""
    return _adds_up((row.cell(last), map(row.cell, columns)) for row in rows)


def are_totals_both_ways(
    bottom: Row, right: int, rows: Sequence[Row], columns: Sequence[int]
) -> bool:
    """Whether a row and a column both hold totals. With so many to go by, a few may be slips."""
    below = ((bottom.cell(at), [row.cell(at) for row in rows]) for at in columns)
    beside = ((row.cell(right), map(row.cell, columns)) for row in rows)
    return _adds_up(chain(below, beside), slips=len(rows) // 4)


def _adds_up(pairs: Iterable[tuple[str, Iterable[str]]], slips: int = 0) -> bool:
    """Whether each total is the sum or count of its cells. A hub's ties of 1 are no totals."""
    several = wrong = 0
    for total, cells in pairs:
        values = list(map(roughly, cells))
        count = sum(map(bool, values))
        if roughly(total) == count or math.isclose(roughly(total), sum(values), rel_tol=1e-3):
            several += count > 1
        elif (wrong := wrong + 1) > slips:
            return False
    return several > 2 * wrong
