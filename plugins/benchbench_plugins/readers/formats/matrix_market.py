"""Matrix Market files.

SciPy reads only the start of a faulty entry, as 1 of the weight 1,5, so they are read here.
"""

import re
from functools import partial
from pathlib import Path

import numpy as np

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._cells import Cells
from benchbench_plugins.readers._files import (
    check_count,
    line_at,
    node_at,
    patterns,
    read_text,
)
from benchbench_plugins.readers.formats._listing import Listing

_TOP = re.compile(
    r"\s*%%?MatrixMarket +matrix +(coordinate|array) +(real|double|(?:unsigned-)?integer|pattern) +"
    r"(general|symmetric)[ \t]*\n(?:[ \t]*(?:%.*)?\n)*"
    r"[ \t]*(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+(\d{1,18}))?[ \t]*\n",
    re.I,
)


@reader(patterns=patterns("mtx", "mm"))
def matrix_market(
    path: Path, encoding: str | None = None, two_mode: bool | None = None
) -> GraphData:
    """A Matrix Market matrix: directed if `general` and square, and two-mode if not square."""
    text = read_text(path, encoding)
    if not (top := _TOP.match(text)):
        raise InputError(
            "line 1 must be like `%%MatrixMarket matrix coordinate real general`, with the size "
            "below it; complex and skew-symmetric matrices are not read"
        )
    layout, field, symmetry = (word.lower() for word in top.group(1, 2, 3))
    size, width, after = int(top[4]), int(top[5]), line_at(text, top.end()) - 1
    dense, directed, apart = layout == "array", symmetry == "general", size != width or two_mode
    if apart and not directed:
        raise InputError("line 1: a symmetric matrix is square and not two-mode; write `general`")
    limits.NODES.check(max(size, width))
    entries = size * width if directed else size * (size + 1) // 2
    limits.EDGES.check(stated := entries if dense else int(top[6] or 0))
    cells = Cells.of_text(text[top.end() :], after=after)
    wanted = 1 if dense else 2 if field == "pattern" else 3
    faulty = cells.lines[cells.widths != wanted].tolist()
    if (comma := text.find(",", top.end())) > 0:
        faulty.append(line_at(text, comma))
    if faulty:
        raise InputError(
            f"line {min(faulty)} is not an entry; give {wanted} numbers, with a point for decimals"
        )
    check_count(len(cells.lines), stated, "entries", text.count("\n"))
    if dense:  # Column by column.
        across, down = np.divmod(np.arange(entries), size) if directed else np.triu_indices(size)
        listing = Listing.of_entries(cells, ..., down, across)
    else:
        row, column = (partial(node_at, n_nodes=n) for n in (size, width))
        listing = Listing.of_rows(cells, row, column)
    data = listing.data(range(1, size + 1), directed)
    if apart:
        data.settle_matrix(range(1, width + 1), None)
    else:
        data.drop_diagonal()
    return data
