"""Aligns a command's table."""

from collections.abc import Iterator, Sequence

from benchbench.phrases import printable


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """A line for each row, with its name on the left and its figures to the right."""
    from rich.cells import cell_len

    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        cells = map(str.rjust, figures, widths[1:])
        yield "  ".join([name + " " * (widths[0] - cell_len(name)), *cells]).rstrip()
