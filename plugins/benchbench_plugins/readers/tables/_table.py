"""Rows of text cells, from a sheet or from text with delimiters."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from benchbench import InputError
from benchbench_plugins.readers._files import words
from benchbench_plugins.readers._numbers import is_number

SPACES = " "
"""The delimiter that stands for any run of white space."""
HEAD_ROWS = 1000
_CHUNK = 1 << 16
_OTHER_FORMATS = {
    r"<(\?xml|graphml|gexf)": "graphml or gexf",
    r"\*(vertices|network)\s": "pajek",
    r"%%?MatrixMarket": "matrix_market",
    r"(creator.*\s+)?(version.*\s+)?graph\s*\[": "gml",
    r"dl[\s,]+n\s*=": "ucinet",
}


class Row(NamedTuple):
    """A row that is not blank, with its cells stripped and no blank cell at the end."""

    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        """One cell; blank past the end of the row."""
        return self.cells[column] if column < len(self.cells) else ""


class Block(NamedTuple):
    """Consecutive rows, by column."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]


class Table:
    """Rows that are held in memory, as a sheet's are."""

    delimiter = ""
    unit = "row"

    def __init__(self, rows: Iterable[tuple[int, list[str]]] = ()) -> None:
        self._rows = list(rows)
        self.comments: list[str] = []
        """The comment lines at the top, with their marks."""
        self.notices: list[str] = []

    def place(self, line: int) -> str:
        """A row as messages name it."""
        return f"{self.unit} {line}"

    @cached_property
    def head(self) -> list[Row]:
        """The first rows, from which the layout is worked out."""
        return list(islice(self.rows(), HEAD_ROWS))

    def last_line(self) -> int:
        """Where the last row stands."""
        return self._rows[-1][0]

    def rows(self, after: int = 0) -> Iterator[Row]:
        """The rows below a line."""
        return (row for row in _tidy(self._raw_rows(), self._margin) if row.line > after)

    def blocks(self, after: int, width: int) -> Iterator[Block]:
        """The rows below a line, padded to `width`. A longer row is an error."""
        return self._padded(self.rows(after), width)

    def check_width(self, row: Row, width: int) -> None:
        """Refuse a row with more cells than the table has columns."""
        if len(row.cells) > width:
            raise InputError(
                f"{self.place(row.line)} has {len(row.cells)} cells, but the first row has "
                f"{width}; give each column a heading, and quote any cell that holds the delimiter"
            )

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        return iter(self._rows)

    @cached_property
    def _margin(self) -> int:
        """How many columns at the left are blank."""
        rows = islice(_tidy(self._raw_rows(), 0), HEAD_ROWS)
        return min((len(list(takewhile("".__eq__, row.cells))) for row in rows), default=0)

    def _padded(self, rows: Iterator[Row], width: int) -> Iterator[Block]:
        while batch := list(islice(rows, HEAD_ROWS)):
            for row in batch:
                if len(row.cells) != width:
                    self.check_width(row, width)
                    row.cells.extend([""] * (width - len(row.cells)))
            lines, cells = zip(*batch, strict=True)
            yield Block(lines, list(zip(*cells, strict=True)))


class TextTable(Table):
    """Delimited text, which is split only as it is read."""

    unit = "line"

    def __init__(self, text: str, delimiter: str | None) -> None:
        super().__init__()
        _refuse_other_formats(text[:_CHUNK].lstrip())
        text = _without_dictionaries(text)
        if for_excel := re.match(r"sep=([;,|\t])(?=\n)", text):
            text, delimiter = text[for_excel.end() :], delimiter or for_excel[1]
        start = _top_end(text, r"[#%] .*")
        sample = [line for line in text[start : start + _CHUNK].split("\n")[:100] if line.strip()]
        uncommented = [line for line in sample if line.lstrip()[0] not in "#%"]
        self.delimiter = delimiter or _delimiter_of(uncommented or sample)
        self._text = self._without_comments(text)

    def last_line(self) -> int:
        tail = self._text[-_CHUNK:]
        return self._text.count("\n") - tail.count("\n", len(tail.rstrip())) + 1

    def split(self, line: str) -> list[str]:
        """The cells of one line."""
        return [cell.strip() for _, cells in self._parsed([line], 0) for cell in cells]

    def blocks(self, after: int, width: int) -> Iterator[Block]:
        if self._margin or self._text.find('"', self._offset(after)) >= 0:
            yield from super().blocks(after, width)
            return
        for chunk in self.chunks(after):
            lines = range(after + 1, after + 1 + chunk.count("\n"))
            if columns := self._full_columns(chunk, len(lines), width):
                yield Block(lines, columns)
            else:
                yield from self._padded(_tidy(self._parsed(chunk.split("\n"), after), 0), width)
            after += len(lines)

    def chunks(self, after: int) -> Iterator[str]:
        """The text below a line, in pieces of whole lines."""
        start = self._offset(after)
        while start < len(self._text):
            end = self._text.find("\n", start + _CHUNK) + 1 or len(self._text)
            yield self._text[start:end]
            start = end

    def _offset(self, after: int) -> int:
        start = 0
        for _ in range(after):
            start = self._text.index("\n", start) + 1
        return start

    def _full_columns(self, chunk: str, count: int, width: int) -> list[list[str]] | None:
        """Split many lines in one call, if each has `width` cells and starts with a filled one."""
        # Text holds no NUL, so one can stand as a cell for each line's end.
        marked = chunk.replace("\n", f"{self.delimiter}\0{self.delimiter}")
        cells = marked.split() if self.delimiter == SPACES else marked.split(self.delimiter)[:-1]
        if len(cells) != count * (width + 1) or cells[width :: width + 1].count("\0") != count:
            return None
        columns = [cells[column :: width + 1] for column in range(width)]
        if self.delimiter == SPACES:
            return columns
        columns = [list(map(str.strip, column)) for column in columns]
        return columns if all(columns[0]) else None

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        return self._parsed((line for each in self.chunks(0) for line in each[:-1].split("\n")), 0)

    def _parsed(self, lines: Iterable[str], after: int) -> Iterator[tuple[int, list[str]]]:
        if self.delimiter == SPACES:
            yield from enumerate(map(words, lines), after + 1)
            return
        ended = (line.rstrip(" ") + "\n" for line in lines)
        rows = csv.reader(ended, delimiter=self.delimiter, skipinitialspace=True, strict=True)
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

    def _without_comments(self, text: str) -> str:
        """Blank the comments. A name may start with # or %, so most need a space after it."""
        marks_in_names = re.search(r"(?m)^(?![#%]+\s)\S+[ \t]+[#%]\w", text[:_CHUNK])
        spaced = self.delimiter == SPACES and not marks_in_names
        comment = r"[ \t]*[#%].*" if spaced else r" *[#%]+(?: .*)?$"
        end = _top_end(text, comment)
        self.comments = [line.strip() for line in text[:end].split("\n") if line.strip()]
        if not end and "#" not in text and "%" not in text:
            return text
        text = "\n" * text.count("\n", 0, end) + text[end:]
        if "#" in text or "%" in text:
            text, count = re.subn(f"(?m)^{comment}", "", text)
            if count:
                self.notices.append(f"Lines skipped as comments among the rows: {count:,}.")
            if self.delimiter == SPACES:
                text = re.sub(r'(?m)[ \t]# [^"\n]*$', "", text)
        return text


def _top_end(text: str, comment: str) -> int:
    """Where the blank lines and comments at the top end."""
    top = re.match(rf"(?m)(?:(?:{comment}|[ \t]*)\n)*", text)
    return top.end() if top else 0


def _tidy(rows: Iterable[tuple[int, list[str]]], margin: int) -> Iterator[Row]:
    for line, raw in rows:
        cells = list(map(str.strip, raw))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Row(line, cells[margin:] if margin and not any(cells[:margin]) else cells)


def _delimiter_of(lines: list[str]) -> str:
    """The delimiter that splits the most lines. Spaces come last, as names may hold them."""
    splits = dict.fromkeys("\t;,|", 0)
    for line in lines:
        for delimiter in splits:
            with suppress(csv.Error):
                cells = next(csv.reader([line.strip(" ")], delimiter=delimiter))
                first = cells[0].split()
                # Neither "1 2<tab>3" nor "a b 0,5" has a name with a space in it.
                spaced = len(first) > 1 and all(map(is_number, first))
                decimal = delimiter == "," and re.fullmatch(r"([^\s,]+\s+){2}\d+,\d+", line)
                splits[delimiter] += len(cells) > 1 and not spaced and not decimal
    best = max(splits, key=splits.__getitem__)
    by_spaces = sum(len(line.split()) > 1 for line in lines)
    return best if 2 * splits[best] >= max(by_spaces, 1) else SPACES


def _without_dictionaries(text: str) -> str:
    """Reduce the `{'weight': 2}` that ends each line from networkx to its weight."""
    if not re.match(r"(?:#.*\n)*.+[ ,;\t]\{('.*)?\}\n", text[:_CHUNK]):
        return text
    unweighted = "1" if "'weight':" in text else ""

    def weight(dictionary: re.Match[str]) -> str:
        found = re.search(r"'weight': (?:np\.\w+\()?([^,})]*)", dictionary[0])
        return found[1] if found else unweighted

    return re.sub(r"(?m)\{('.*)?\}$", weight, text)


def _refuse_other_formats(start: str) -> None:
    for opening, name in _OTHER_FORMATS.items():
        if re.match(opening, start, re.I):
            raise InputError(f"this is not a table; set `format` to {name}")
    if re.match(r'\{\s*"|\[\s*[\[{]|<!doctype|<html|(di)?graph\b.*\{', start, re.I):
        raise InputError("this is JSON, DOT or a web page; save the graph as an edge list")
