"""Lays out plain text within the terminal's 80 columns, whatever the script."""

from collections.abc import Iterator, Mapping, Sequence

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.text import Text

from benchbench import printable
from benchbench_plugins.reports.wording import words_of

WIDTH = 80
_WIDEST_CELL = 38
_NARROWEST_NAME = 20


def paragraph(text: str, bullet: str = "") -> str:
    """Wrap text, with a hanging indent after the bullet."""
    lines = Text(printable(text)).wrap(Console(), WIDTH - len(bullet))
    return bullet + f"\n{' ' * len(bullet)}".join(line.plain.rstrip() for line in lines)


def table(columns: Mapping[str, Sequence[str]]) -> str:
    """Set columns side by side, leaving out empty ones. Those that do not fit go below."""
    names, *figures = ([header, *cells] for header, cells in columns.items())
    others = [_folded(column, _WIDEST_CELL) for column in figures if any(column[1:])]
    room = WIDTH - sum(_width(column) + 1 for column in others)
    # A long name is folded where that keeps the table in one piece.
    first = _folded(names, room if room >= _NARROWEST_NAME else _WIDEST_CELL)
    gap = 1 if 0 <= room - _width(first) < len(others) else 2
    blocks = [[first]]
    for column in others:
        if sum(_width(placed) + gap for placed in blocks[-1]) + _width(column) > WIDTH:
            blocks.append([first])
        blocks[-1].append(column)
    return "\n\n".join("\n".join(_lines(block, gap)) for block in blocks)


def _folded(column: list[str], width: int) -> list[list[str]]:
    return [_broken(printable(cell), width) for cell in column]


def _broken(text: str, width: int) -> list[str]:
    """Lines that end between words or settings. Only a word wider than a line is cut."""
    lines = [""]
    for word in words_of(text) if cell_len(text) > width else [text]:
        if cell_len((lines[-1] + word).rstrip()) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word, width)
    return [line.rstrip() for line in lines if line] or [""]


def _width(column: list[list[str]]) -> int:
    return max(cell_len(line) for cell in column for line in cell)


def _lines(columns: list[list[list[str]]], gap: int) -> Iterator[str]:
    widths = [_width(column) for column in columns]
    for number, row in enumerate(zip(*columns, strict=True)):
        for depth in range(max(map(len, row))):
            texts = [cell[depth] if depth < len(cell) else "" for cell in row]
            pads = [" " * (width - cell_len(t)) for width, t in zip(widths, texts, strict=True)]
            right = [pad + text for pad, text in zip(pads[1:], texts[1:], strict=True)]
            yield (" " * gap).join([texts[0] + pads[0], *right]).rstrip()
        if number == 0:
            yield "-" * (sum(widths) + gap * (len(widths) - 1))
