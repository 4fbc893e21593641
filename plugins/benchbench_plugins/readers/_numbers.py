"""Reads weights as people write them, with a decimal point or a decimal comma."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from reprlib import repr as brief

import numpy as np

from benchbench import Floats, InputError
from benchbench_plugins.readers._cells import Coded

_NUMBER = re.compile(r"[-+−]?(\d[\d.,]*|[.,]\d+)([eE][-+]?\d+)?|[-+]?(nan|inf|infinity)", re.I)
# Digits in threes, for each mark that can stand between them.
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}([{mark}]\d{{3}})+([{other}]\d*)?")
    for mark, other in (".,", ",.")
}
_SPACER = re.compile(r"(?<=\d)[\s'](?=\d{3}(?!\d))")
_OTHER = {".": ",", ",": "."}
_SWAP = str.maketrans(_OTHER)


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with either decimal mark."""
    return bool(_NUMBER.fullmatch(cell))


class Numbers:
    """Parses the weights of one file. The first cells that show the decimal mark settle it."""

    def __init__(
        self,
        decimal: str | None,
        delimiter: str = "",
        place: Callable[[int], str] = "line {}".format,
    ) -> None:
        self._place = place
        self.fix = "correct it"
        self.decimal = decimal
        self._usual = "," if delimiter == ";" else "."

    def of(self, cells: Coded) -> Floats:
        """The cells as numbers. Each different text is parsed once."""
        return self.parse(cells.texts, cells.lines)[cells.codes]

    def parse(self, cells: Sequence[str], lines: Sequence[int]) -> Floats:
        """The cells as numbers. `lines` has the line of each, for an error."""
        self.decimal = self.decimal or self._decimal_mark(cells, lines)
        with suppress(ValueError):
            plain = cells if self.decimal != "," else (each.translate(_SWAP) for each in cells)
            return np.fromiter(map(float, plain), np.float64, len(cells))
        return np.array(list(map(self._one, cells, lines)), np.float64)

    def _decimal_mark(self, cells: Sequence[str], lines: Sequence[int]) -> str | None:
        unclear, marked = None, False
        for at, cell in enumerate(cells):
            if not (("." in cell or "," in cell) and is_number(_SPACER.sub("", cell))):
                continue
            marks, marked = re.findall("[.,]", cell), True
            if len(marks) > 1:
                return _OTHER[marks[0]]
            if not _GROUPED[marks[0]].fullmatch(cell):
                return str(marks[0])
            if marks[0] != self._usual and unclear is None:
                unclear = at
        if unclear is not None:
            raise InputError(
                f"{self._place(lines[unclear])}: the weight {cells[unclear]!r} may have decimals "
                "or thousands; set `decimal` to the decimal mark, '.' or ','"
            )
        return self._usual if marked else None

    def _one(self, cell: str, line: int) -> float:
        decimal = self.decimal or "."
        thousands = _OTHER[decimal]
        plain = _SPACER.sub("", unicodedata.normalize("NFKC", cell))
        if _GROUPED[thousands].fullmatch(plain):
            plain = plain.replace(thousands, "")
        if thousands not in plain:
            with suppress(ValueError):
                return float(plain.replace(decimal, ".").replace("−", "-"))
        fault = f"{brief(cell)} is not a number" if cell else "is blank"
        mark = f" with the decimal mark {decimal!r}" if is_number(cell) else ""
        raise InputError(f"{self._place(line)}: the weight {fault}{mark}; {self.fix}")
