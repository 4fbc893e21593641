"""Delimited text as a table."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

from benchbench_plugins.readers._cells import SPACES, Cells, split_lines
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _punctuation as punctuation
from benchbench_plugins.readers.tables._table import HEAD_ROWS, Table

_CHUNK = 1 << 16


class TextTable(Table):
    """Delimited text, which is split only as it is read."""

    unit = "line"

    def __init__(self, text: str, delimiter: str | None) -> None:
        super().__init__()
        text = punctuation.without_dictionaries(text)
        if for_excel := re.match(r"sep=([;,|\t])(?=\n)", text):
            text, delimiter = text[for_excel.end() :], delimiter or for_excel[1]
        self.quoted = bool(re.match(r'(#.*\n)*"[^"\n]*"([,;\t ]"[^"\n]*")*\n', text[:_CHUNK]))
        if self.quoted and re.search(r'\n.*(")|\n[\d.]+[,;\t ]', text[:_CHUNK]):
            text = punctuation.without_bare_na(text)
        if delimiter is None:
            text, delimiter = self._without_punctuation(text)
        start = _top_end(text, r"[#%] .*")
        sample = [line for line in text[start : start + _CHUNK].split("\n")[:100] if line.strip()]
        uncommented = [line for line in sample if line.lstrip()[0] not in "#%"]
        self.delimiter = delimiter or _delimiter_of(uncommented or sample)
        self._text = self._without_comments(text)

    def split(self, line: str) -> list[str]:
        """The cells of one line."""
        return [cell.strip() for _, row in split_lines([line], self.delimiter, 0) for cell in row]

    def cells(self, after: int, weights: int | None = None) -> Cells:
        if self._margin:
            return super().cells(after)
        cells = Cells.of_text(self._text, self.delimiter)
        cells.keep(slice(cells.lines.searchsorted(after, "right"), None))
        return cells

    def holds(self, cell: str, after: int) -> bool:
        if len(self.head) < HEAD_ROWS:
            return super().holds(cell, after)
        edge = r'[\s"]' if self.delimiter == SPACES else f'[\n"{re.escape(self.delimiter)}]'
        word = re.escape(cell.replace('"', '""'))
        # The word comes first, as a search for it is quick.
        whole = re.compile(f"{word}(?:(?<={edge}{word})|(?<={edge} {word})) *{edge}")
        top = re.match(rf"(?:.*\n){{{after}}}", self._text)
        return bool(top and whole.search(self._text, top.end()))

    def _without_punctuation(self, text: str) -> tuple[str, str | None]:
        """The text with only its cells, and the delimiter if that settles it."""
        plain = punctuation.without_brackets(punctuation.without_frames(text))
        plain = punctuation.without_last_marks(plain)
        if linked := punctuation.as_columns(plain):
            plain, self.directed = linked
        if plain is not text:
            self.notices.append("The punctuation that the lines share is no part of the names.")
        return plain, "\t" if linked else None

    def _raw_rows(self) -> Iterator[tuple[int, list[str]]]:
        lines = (line[1] for line in re.finditer("(.*)\n", self._text))
        return split_lines(lines, self.delimiter, 0)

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
    # In "Lee, Ann" the comma is no delimiter, if the header does without it.
    headed = lines and "," not in lines[0] and re.search(r"[\t;]", lines[0])
    if headed and 3 * splits[headed[0]] > len(lines) and not re.search(r",\S", "".join(lines)):
        return headed[0]
    best = max(splits, key=splits.__getitem__)
    by_spaces = sum(len(line.split()) > 1 for line in lines)
    return best if 2 * splits[best] >= max(by_spaces, 1) else SPACES
