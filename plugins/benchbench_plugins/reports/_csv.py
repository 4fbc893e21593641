"""Writes tables as CSV that a spreadsheet opens safely, formatting each distinct value once.

A million trials take 0.2 s this way, against 30 s in pandas and 20 s in the `csv` module.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchbench import Ints, printable

Pieces = tuple[NDArray[np.object_], Ints]
"""Texts, and which of them each row has."""

_ROWS_AT_ONCE = 20_000
_FORMULA = re.compile(r"(?!-\d+(\.\d+)?\Z)(\s*[-=+@\uff0d\uff1d\uff0b\uff20]|[\t\r\n])")
_WITHIN_A_LINE = re.compile(r"[^\t\r\n]+")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def cell(value: Any) -> str:
    """Spell one value. An apostrophe keeps text that starts like a formula from being run.

    Control characters but tabs and line breaks are spelt out, since a terminal would obey them.

    >>> cell("=1+1"), cell(-0.25), cell("-3"), cell('say "a,b"')
    ("'=1+1", '-0.25', '-3', '"say ""a,b\"""')
    """
    if isinstance(value, float):
        return repr(float(f"{value:.12g}"))
    if isinstance(value, int):
        return str(value)
    text = str(value)
    if not text.isprintable():
        text = _WITHIN_A_LINE.sub(lambda part: printable(part[0]), text)
    if _FORMULA.match(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def table_csv(table: pd.DataFrame) -> Iterator[str]:
    """A table's CSV, in pieces."""
    return _document(list(table), [[_column(column) for _, column in table.items()]])


def factored_csv(columns: list[str], blocks: Iterable[Sequence[Any]]) -> Iterator[str]:
    """The CSV of `Results.factored_trials()`, in pieces."""
    joined = [[(_rows(factor.values), factor.codes) for factor in block] for block in blocks]
    return _document(columns, joined)


def _column(column: pd.Series) -> Pieces:
    if column.dtype == object and pd.api.types.infer_dtype(column) not in ("string", "empty"):
        # Hashing would refuse a list, and take True for 1.
        cells = column.map(cell, na_action="ignore").fillna("")
        return cells.to_numpy(object), np.arange(len(column))
    codes, distinct = pd.factorize(column)
    # A missing value has the code -1.
    return np.array([*map(cell, distinct.tolist()), ""], object), codes


def _rows(table: pd.DataFrame) -> NDArray[np.object_]:
    cells = [texts[codes].tolist() for texts, codes in (_column(c) for _, c in table.items())]
    return np.array(list(map(",".join, zip(*cells, strict=True))), object)


def _document(columns: list[str], blocks: list[list[Pieces]]) -> Iterator[str]:
    header = ",".join(map(cell, columns)) + "\n"
    vocabulary: list[Any] = [[header], *(texts for block in blocks for texts, _ in block)]
    # Excel reads UTF-8 only after this mark; other tools are best spared it.
    yield header if all(all(map(str.isascii, texts)) for texts in vocabulary) else "\ufeff" + header
    for block in blocks:
        endings = [","] * (len(block) - 1) + ["\n"]
        ended = [(texts + end, codes) for (texts, codes), end in zip(block, endings, strict=True)]
        for start in range(0, len(block[0][1]), _ROWS_AT_ONCE):
            pieces = [texts[codes[start : start + _ROWS_AT_ONCE]] for texts, codes in ended]
            yield "".join(np.stack(pieces, axis=1).ravel().tolist())
