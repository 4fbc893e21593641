"""What stands in a matrix in place of numbers: ticks, dashes and words."""

from collections import Counter
from collections.abc import Sequence
from reprlib import repr as brief

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number

_YES = {"x", "yes", "true"}
_NO = {"no", "false", *"-–—.☐"}
_MISSING = {"", "na", "n/a", "#n/a", "nan", "?", "\\"}


def is_entry(cell: str) -> bool:
    """Whether a cell could be in any matrix."""
    mark = _plain(cell)
    return is_number(cell) or mark in _YES or mark in _NO or mark in _MISSING or _is_symbol(mark)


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


def meanings(rows: Sequence[Sequence[str]]) -> dict[str, str]:
    """Each mark as a number, or as a blank if it says that nothing is known.

    One mark may stand for a tie. A word is a blank only in a row with nothing else, as `absent`.

    >>> sorted(meanings([["", "✓", "-"], ["ill", "", ""], ["✓", "-", ""]]).items())
    [('', ''), ('-', '0'), ('ill', ''), ('✓', '1')]
    """
    distinct = [set(row) for row in rows]
    marks = [set(filter(is_mark, cells)) for cells in distinct]
    spread = Counter(word for each in marks for word in set(map(_plain, each)))
    words = [word for word, _ in spread.most_common() if word not in _NO | _MISSING]
    ticks = [word for word in words if len(word) == 1 or word in _YES]
    if any(any(map(roughly, a - b)) for a, b in zip(distinct, marks, strict=True)):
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
    meant, unknown = {}, set()
    for cells, each in zip(distinct, marks, strict=True):
        alone = cells == each and not any(known.get(_plain(mark)) for mark in each)
        for mark in each:
            meant[mark] = known.get(_plain(mark), "")
            if _plain(mark) not in known and not alone:
                unknown.add(mark)
    return {mark: number for mark, number in meant.items() if mark not in unknown}


def _plain(cell: str) -> str:
    return cell.casefold().replace("\ufe0f", "").replace("✔", "✓")


def _is_symbol(mark: str) -> bool:
    return len(mark) == 1 and not mark.isalnum()
