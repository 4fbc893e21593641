"""Writes a proof down, in the format that docs/exact-solver.md describes."""

import math
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from benchbench import Floats, Ints

from ._rows import Rows

_HEADER = b"benchbench exact certificate 2\n"

Path = tuple[tuple[int, int, int], ...]
"""The choices that lead to a branch: nodes i < j, then 1 for together or 0 for apart."""


class Multipliers(NamedTuple):
    """What proves a bound: rows with their duals, and a nodes × rank factor of a PSD matrix."""

    rows: Rows
    factor: Floats


def write_leaf(
    path: Path, multipliers: Multipliers, names: Ints, size: int, scale: float
) -> tuple[bytes, Multipliers]:
    """A leaf's record, and the multipliers as it has them after rounding to whole numbers.

    Their node i is node `names[i]` of the part's `size`.
    """
    rows, factor = multipliers.rows.active(), multipliers.factor
    squares = np.repeat(rows.duals, rows.sizes) * rows.numbers * rows.numbers
    diagonal = np.bincount(rows.nodes, squares, len(factor)) + (factor**2).sum(axis=1)
    # As fine a grid as leaves the checker's sums room in 64 bits.
    bits = min(100, 60 - math.frexp(diagonal.max() / scale)[1])
    grid = scale * 2.0**-bits
    duals, roots = np.rint(rows.duals / grid), np.rint(factor / math.sqrt(grid))
    columns = np.zeros((factor.shape[1], size))
    columns[:, names] = roots.T
    record = _arrays(
        (path, "<u2"),
        ([bits], "<i2"),
        (rows.sizes, "u1"),
        (names[rows.nodes], "<u2"),
        (rows.numbers, "i1"),
        (duals, "<i8"),
        (columns, "<i4"),
    )
    return record, Multipliers(rows._replace(duals=duals * grid), roots * math.sqrt(grid))


def write_copy(path: Path, symmetry: Ints) -> bytes:
    """The record of a leaf that a symmetry maps into later ones."""
    return _arrays((path, "<u2"), ([], "<i2"), (symmetry, "<u2"))


def write_part(members: Ints, merges: Ints, ratios: Floats, leaves: list[bytes]) -> list[bytes]:
    """The record of the part with these nodes, and its leaves, which are in path order."""
    head = _arrays((members, "<u4"), (merges, "<u4"), (ratios, "<f8"), ([len(leaves)], "<u4"))
    return [head, *leaves]


def write_certificate(records: list[bytes]) -> bytes:
    checksum = 0
    for record in records:
        checksum = zlib.crc32(record, checksum)
    return b"".join([_HEADER, checksum.to_bytes(4, "little"), *records])


def _arrays(*typed: tuple[ArrayLike, str]) -> bytes:
    arrays = (np.asarray(values).astype(kind) for values, kind in typed)
    return b"".join(array.size.to_bytes(4, "little") + array.tobytes() for array in arrays)
