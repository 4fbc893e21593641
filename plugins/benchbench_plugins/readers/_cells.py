"""Splits text into cells with NumPy, and tells which are alike without making a string of each.

A long list repeats few names, so Python looks at each name once, and never at each line.
"""

import csv
import re
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchbench import InputError, Ints

SPACES = " "
"""The delimiter that stands for any run of white space."""
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_RARE_SPACES = [each for each in map(chr, range(0x1C, 0x3001)) if each.isspace() and each != " "]
_QUOTE, _LINE_FEED, _SPACE = b'"\n '
_WIDEST = 256
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BATCH = 1 << 14  # Cells that fit in the processor's cache.
_Bytes = NDArray[np.uint8]


class Coded(NamedTuple):
    """Cells as positions in their different texts, which come by first appearance."""

    codes: Ints
    texts: list[str]
    lines: Any
    """The line on which each text first stands."""

    def cells(self) -> list[str]:
        """The text of each cell."""
        return [self.texts[code] for code in self.codes.tolist()]

    def respelt(self, texts: list[str]) -> "Coded":
        """The cells with these texts in place of theirs. Those that become alike are merged."""
        if texts == self.texts or len(position := dict.fromkeys(texts, 0)) == len(texts):
            return Coded(self.codes, texts, self.lines)
        position.update(zip(position, range(len(position)), strict=True))
        merged = np.array([position[text] for text in texts], np.int32)
        firsts = np.unique(merged, return_index=True)[1]
        return Coded(merged[self.codes], list(position), self.lines[firsts])

    def each(self, meaning: Callable[[str, int], object]) -> NDArray[Any]:
        """The whole number that each cell stands for, given that of a text on a line."""
        meant = np.fromiter(map(meaning, self.texts, self.lines.tolist()), np.int64)
        return meant[self.codes]


@dataclass
class Cells:
    """The cells of all rows, as spans of UTF-8. A line of nothing but delimiters is no row."""

    lines: Ints
    widths: Ints
    _firsts: Ints
    """Each row's first cell."""
    _raw: _Bytes
    """With room to read past the last cell."""
    _starts: Ints
    _sizes: Ints
    _quoted: bool = False

    @classmethod
    def of_text(cls, text: str, delimiter: str = SPACES, after: int = 0) -> Self:
        """The cells of whole lines, which come after this many others."""
        spaced, quoted = delimiter == SPACES, '"' in text
        rare = any(map(text.__contains__, _RARE_SPACES)) if spaced else not delimiter.isascii()
        raw = np.empty(len(text) * (1 if text.isascii() else 4) + _WIDEST, np.uint8)
        parts = [array("i" if len(raw) < 1 << 31 else "q") for _ in range(5)]  # They grow in place.
        line, cell, byte = after + 1, 0, 0
        for chunk in _chunks(text):
            raw[byte : byte + len(chunk)] = chunk
            cuts = (chunk == ord(delimiter)) | (chunk - 9 < 5 if spaced else chunk == _LINE_FEED)
            if rare or (quoted and not _mask_quotes(chunk, cuts)):
                return cls.of_rows(split_lines(text.split("\n"), delimiter, after))
            starts, sizes = _spans(cuts)
            ends = np.flatnonzero(chunk[starts + sizes] == _LINE_FEED) + 1
            if spaced and not (filled := sizes > 0).all():
                ends = np.cumsum(filled, dtype=np.intp)[ends - 1]
                starts, sizes = starts[filled], sizes[filled]
            firsts = np.r_[0, ends[:-1]]
            rows = np.flatnonzero(ends - firsts if spaced else np.add.reduceat(sizes, firsts))
            found = rows + line, (ends - firsts)[rows], firsts[rows] + cell, starts + byte, sizes
            for part, values in zip(parts, found, strict=True):
                part.frombytes(values.astype(part.typecode).tobytes())
            line, cell, byte = line + len(ends), cell + len(starts), byte + len(chunk)
        lines, widths, firsts, starts, sizes = map(np.asarray, parts)
        return cls(lines, widths, firsts, raw, starts, sizes, quoted)

    @classmethod
    def of_rows(cls, rows: Iterable[tuple[int, list[str]]]) -> Self:
        """The cells of numbered rows."""
        filled = [row for row in rows if any(row[1])]
        lines = np.array([line for line, _ in filled], np.int64)
        widths = np.array([len(cells) for _, cells in filled], np.int64)
        spans = _joined([*chain.from_iterable(cells for _, cells in filled)])
        return cls(lines, widths, np.cumsum(widths) - widths, *spans)

    @classmethod
    def of_columns(cls, lines: Ints, columns: Sequence[tuple[Ints, list[str]]]) -> Self:
        """The cells of columns that are given as positions in their texts."""
        raw, starts, sizes = _joined([*chain.from_iterable(texts for _, texts in columns)])
        offsets = np.cumsum([0, *(len(texts) for _, texts in columns[:-1])])
        cells = (np.stack([codes for codes, _ in columns], axis=1) + offsets).ravel()
        widths = np.full(len(lines), len(columns))
        return cls(lines, widths, np.cumsum(widths) - widths, raw, starts[cells], sizes[cells])

    def keep(self, rows: Any) -> None:
        """Keep only these rows."""
        self.lines, self.widths, self._firsts = (
            each[rows] for each in (self.lines, self.widths, self._firsts)
        )

    def places(self, skipped: ArrayLike = 0) -> tuple[Ints, Ints]:
        """The row and the column of each cell, but for the first few of every row."""
        counts = np.maximum(self.widths - np.asarray(skipped), 0)
        rows = np.repeat(np.arange(len(counts)), counts)
        return rows, np.arange(len(rows)) - (np.cumsum(counts) - self.widths)[rows]

    def filled(self, skipped: int = 0) -> Ints:
        """The rows that have a cell with text in it, past the first few."""
        if self.widths.max(initial=0) <= skipped:
            return np.empty(0, np.int64)
        rows, columns = self.places(skipped)
        found = self.coded(columns, rows)
        return np.flatnonzero(np.bincount(rows, found.each(lambda text, _: bool(text))))

    def row(self, at: int) -> list[str]:
        """The cells of one row."""
        return self.coded(np.arange(self.widths[at]), np.full(self.widths[at], at)).cells()

    def column(self, at: int) -> list[str]:
        """The cells of one column."""
        return self.coded([at]).cells()

    def coded(self, columns: ArrayLike, rows: Ints | None = None) -> Coded:
        """These columns of every row, or one of each of `rows`. Past a row's end is a blank."""
        columns = np.asarray(columns)
        shape = (len(self.lines), len(columns)) if rows is None else rows.shape
        starts, sizes = np.empty((2, *shape), self._starts.dtype)
        for batch in _batches(len(starts)):
            at: Any = (batch, None) if rows is None else rows[batch]
            wanted = columns[batch] if columns.shape == shape else columns
            starts[batch] = self._starts.take(cells := self._firsts[at] + wanted, mode="clip")
            sizes[batch] = self._sizes.take(cells, mode="clip") * (wanted < self.widths[at])
        starts, sizes = starts.ravel(), sizes.ravel()
        codes, firsts = _by_first_appearance(self._raw, starts, sizes)
        typed = _decoded(self._raw, starts[firsts], sizes[firsts])
        lines = self.lines[firsts // columns.size if rows is None else rows[firsts]]
        tidy = _unquoted if self._quoted else str.strip
        return Coded(codes, typed, lines).respelt(list(map(tidy, typed)))


def split_lines(lines: Iterable[str], delimiter: str, after: int) -> Iterator[tuple[int, Any]]:
    """Numbered rows of cells, one at a time, whatever their quotes."""
    if delimiter == SPACES:
        yield from enumerate(map(words, lines), after + 1)
        return
    ended = (line.rstrip(" ") + "\n" for line in lines)
    rows = csv.reader(ended, delimiter=delimiter, skipinitialspace=True, strict=True)
    line = after + 1
    try:
        for cells in rows:
            yield line, cells
            line = after + rows.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line} has a quote that does not close at the end of its cell, or a very "
            'long cell; close the quote, and write a quote inside a cell as ""'
        ) from None


def words(line: str) -> list[str]:
    """Split at white space, except inside double quotes.

    >>> words('1 "Ann Lee"  2')
    ['1', 'Ann Lee', '2']
    """
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"').strip() for quoted, bare in _WORD.findall(line)]


def _chunks(text: str) -> Iterator[_Bytes]:
    """The text's bytes, in pieces of whole lines."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + 8 * _BATCH) + 1 or len(text)
        yield np.frombuffer(text[start:end].encode(errors="surrogatepass"), np.uint8)
        start = end


def _batches(count: int) -> list[slice]:
    return [slice(at, at + _BATCH) for at in range(0, count, _BATCH)]


def _spans(cuts: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """The start and size of what ends at each cut."""
    stops = np.flatnonzero(cuts)
    starts = np.r_[0, stops + 1][:-1]
    return starts, np.subtract(stops, starts, out=stops)


def _joined(cells: list[str]) -> tuple[_Bytes, Ints, Ints]:
    joined = "\0".join([*cells, "\0" * _WIDEST])
    raw = np.frombuffer(joined.encode(errors="surrogatepass"), np.uint8)
    starts, sizes = _spans(raw[:-_WIDEST] == 0)
    if len(starts) > len(cells):
        raise InputError("a cell holds the character NUL; remove it")
    return raw, starts, sizes


def _mask_quotes(raw: _Bytes, cuts: NDArray[np.bool_]) -> bool:
    """Undo the cuts within quotes. False unless all quotes enclose whole cells on one line."""
    quotes = raw == _QUOTE
    bounds, at = cuts | quotes, np.flatnonzero(quotes)
    inside = np.repeat(np.arange(len(at) + 1) % 2 == 1, np.diff(np.r_[0, at, len(raw)]))
    loose = at[0::2][~bounds[at[0::2] - 1]]  # One space may come first.
    opened = ((raw[loose - 1] == _SPACE) & cuts[loose - 2]).all()
    cuts &= ~inside
    return bool(opened and bounds[at[1::2] + 1].all() and not inside[raw == _LINE_FEED].any())


def _unquoted(cell: str) -> str:
    cell = cell.removeprefix(" ")
    return (cell[1:-1].replace('""', '"') if cell.startswith('"') else cell).strip()


def _by_first_appearance(raw: _Bytes, starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """A number for each span that those with the same bytes share, and the first span of each.

    One sort, of a hash above each span's position, groups them. The bytes are then compared, and a
    dictionary takes the few that are very long or only share a hash.
    """
    count, usual = len(starts), np.sort(sizes[:: len(starts) // 1000 + 1])
    width = min(int(usual[len(usual) * 99 // 100]) // 8 * 8 + 8, _WIDEST) if count else 8
    windows = np.ndarray(len(raw) - width + 1, f"V{width}", raw.data, strides=(1,))
    masks = (np.tri(width + 1, width, -1, np.uint8) * 255).view(np.uint64)

    def content(at: Any) -> NDArray[np.uint64]:
        found = windows[starts[at]].view(np.uint64).reshape(-1, width // 8)
        return np.asarray(found & masks.take(sizes[at], axis=0, mode="clip"))

    low, batches = count.bit_length(), _batches(count)
    keys = np.arange(count, dtype=np.uint64)
    for batch in batches:
        mixed: Any = 0
        for word in content(batch).T:
            mixed = (mixed >> 29 ^ mixed ^ word ^ word >> 32) * _MIXER
        keys[batch] |= mixed >> low << low
    keys.sort()
    new, positions = np.ones(count, bool), keys.view(np.int64)
    for batch in batches:
        new[1:][batch] = keys[1:][batch] ^ keys[:-1][batch] >= 1 << low
    keys &= (1 << low) - 1
    heads, codes = np.flatnonzero(new), np.empty(count, np.int32)
    order = positions[heads].argsort()
    firsts, numbers = positions[heads][order], np.empty(len(heads), np.int32)
    numbers[order] = np.arange(len(heads))
    for batch in batches:
        codes[positions[batch]] = numbers[
            new[batch].cumsum() + (heads.searchsorted(batch.start) - 1)
        ]

    known, odd = content(firsts), sizes >= width
    for batch in batches:
        for word in (content(batch) ^ known.take(codes[batch], axis=0)).T:
            odd[batch] |= word > 0
    if odd.any():
        at, seen, first = np.flatnonzero(odd), dict[str, int](), firsts[codes]
        first[at] = list(map(seen.setdefault, _decoded(raw, starts[at], sizes[at]), at.tolist()))
        is_first = first == np.arange(count)
        return (np.cumsum(is_first, dtype=np.int32) - 1)[first], np.flatnonzero(is_first)
    return codes, firsts


def _decoded(raw: _Bytes, starts: Ints, sizes: Ints) -> list[str]:
    texts = []
    for batch in _batches(len(starts)):
        stops = np.cumsum(spans := sizes[batch] + 1)
        joined = raw[np.arange(stops[-1]) + np.repeat(starts[batch] - stops + spans, spans)]
        joined[stops - 1] = 0
        texts += joined[:-1].tobytes().decode(errors="surrogatepass").split("\0")
    return texts
