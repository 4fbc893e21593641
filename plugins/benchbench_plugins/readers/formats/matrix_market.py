"""Matrix Market files, parsed by SciPy."""

import re
from io import BytesIO
from itertools import islice
from pathlib import Path

import numpy as np

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._files import (
    check_count,
    content_lines,
    line_at,
    patterns,
    read_text,
)

_TOP = re.compile(
    r"\s*%%?MatrixMarket +matrix +(coordinate|array) +(real|double|(?:unsigned-)?integer|pattern) +"
    r"(general|symmetric)[ \t]*\n(?:[ \t]*(?:%.*)?\n)*"
    r"[ \t]*(\d{1,18})[ \t]+(\d{1,18})(?:[ \t]+(\d{1,18}))?[ \t]*\n",
    re.I,
)
_REAL = r"[-+]?(?:\d+\.?\d*|\.\d+|inf|nan)(?:e[-+]?\d+)?"


@reader(patterns=patterns("mtx", "mm"))
def matrix_market(
    path: Path, encoding: str | None = None, two_mode: bool | None = None
) -> GraphData:
    """A Matrix Market matrix: directed if `general` and square, and two-mode if not square."""
    from scipy.io import mmread

    text = read_text(path, encoding)
    if not (top := _TOP.match(text)):
        raise InputError(
            "line 1 must be like `%%MatrixMarket matrix coordinate real general`, with the size "
            "below it; complex and skew-symmetric matrices are not read"
        )
    layout, field, symmetry = (word.lower() for word in top.group(1, 2, 3))
    size, width, first = int(top[4]), int(top[5]), line_at(text, top.end())
    dense, directed, body = layout == "array", symmetry == "general", text[top.end() :]
    apart = size != width or two_mode
    if apart and not directed:
        raise InputError("line 1: a symmetric matrix is square and not two-mode; write `general`")
    limits.NODES.check(max(size, width))
    entries = size * width if directed else size * (size + 1) // 2
    stated = entries if dense else int(top[6] or 0)
    limits.EDGES.check(stated)
    _check_entries(body, first, stated, dense, field)

    # Declared general, a symmetric matrix comes back as it is listed, without its mirror image.
    kind = f"{'pattern' if field == 'pattern' else 'real'} {symmetry if dense else 'general'}"
    banner = f"%%MatrixMarket matrix {layout} {kind}" + "\n" * (first - 2)
    try:
        content = f"{banner}{size} {width} {top[6] or ''}\n{body.replace('+', '')}"
        matrix = mmread(BytesIO(content.encode()), spmatrix=False)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{str(error).lower().rstrip('.')}; fix the entry") from None

    def place(edge: int) -> str:
        return f"line {first - 1 + next(islice(content_lines(body, '%'), edge, None))[0]}"

    names = range(1, size + 1)
    if dense:
        sources, targets = np.nonzero(matrix if directed else np.triu(matrix))
        data = GraphData(names, sources, targets, matrix[sources, targets], directed)
    else:
        weights = None if field == "pattern" else matrix.data
        data = GraphData(names, matrix.row, matrix.col, weights, directed, place_of_edge=place)
    if apart:
        data.settle_matrix(range(1, width + 1), None)
    else:
        data.drop_diagonal()
    return data


def _check_entries(body: str, first: int, stated: int, dense: bool, field: str) -> None:
    """Refuse what SciPy would read only the start of, such as the weight 1,5."""
    cells = [*([] if dense else [r"\d+"] * 2), *([] if field == "pattern" else [_REAL])]
    entry = r"[ \t]+".join(cells)
    if bad := re.search(rf"(?im)^(?![ \t]*+(?:{entry}[ \t]*)?$)", body):
        raise InputError(
            f"line {first - 1 + line_at(body, bad.start())} is not an entry; "
            f"give {len(cells)} numbers, with a point for decimals"
        )
    entries = body.count("\n") - len(re.findall(r"(?m)^[ \t]*\n", body))
    check_count(entries, stated, "entries", first - 1 + body.count("\n"))
