"""Writes a proof down, in the format that docs/exact-solver.md describes."""

import math
import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from benchbench import Floats, Ints

from ._rows import Rows

_HEADER = b"benchbench exact certificate 3\n"

Path = tuple[tuple[int, int, int], ...]
"""The choices that lead to a branch: nodes i < j, then 1 for together or 0 for apart."""


class Multipliers(NamedTuple):
    """What proves a bound: rows with their duals, and a nodes × rank factor of a PSD matrix."""

    rows: Rows
    factor: Floats


class Shrinking(NamedTuple):
    """Pairs to merge in turn, and the multipliers that allow it, whose factor is `axes.T @ lower`.

    Once the earlier pairs are merged, pair k's column, the kth from the end, is 0 at other nodes.
    """

    pairs: Ints
    multipliers: Multipliers
    lower: Floats
    axes: Floats


def write_leaf(
    path: Path, multipliers: Multipliers, names: Ints, size: int, scale: float
) -> tuple[bytes, Multipliers]:
    """A leaf's record, and the multipliers as it has them after rounding to whole numbers.

    Their node i is node `names[i]` of the part's `size`.
    """
    bits = _bits(multipliers, scale)
    roots = np.rint(multipliers.factor / math.sqrt(scale * 2.0**-bits))
    record, rounded = _written(multipliers.rows, roots, bits, names, size, scale)
    return _arrays((path, "<u2")) + record, rounded


def write_shrinking(shrinking: Shrinking, scale: float) -> tuple[bytes, Multipliers, float]:
    """Its record, its rounded multipliers, and the least that parting one of its pairs costs."""
    pairs, multipliers, lower, axes = shrinking
    bits, size = _bits(multipliers, scale), len(lower)
    unit = math.sqrt(scale * 2.0**-bits)
    lower = np.rint(lower / unit)  # Before the product, so that the zeros stay exact.
    record, rounded = _written(multipliers.rows, axes.T @ lower, bits, np.arange(size), size, scale)
    cost = (unit * lower.diagonal()[-len(pairs) :].min()) ** 2
    return _arrays((pairs, "<u2")) + record, rounded, float(cost)


def _bits(multipliers: Multipliers, scale: float) -> int:
    """As fine a grid as leaves the checker's sums room in 64 bits."""
    rows, factor = multipliers
    squares = np.repeat(rows.duals, rows.sizes) * rows.numbers * rows.numbers
    diagonal = np.bincount(rows.nodes, squares, len(factor)) + (factor**2).sum(axis=1)
    return min(100, 60 - math.frexp(diagonal.max() / scale)[1])


def _written(
    rows: Rows, roots: Floats, bits: int, names: Ints, size: int, scale: float
) -> tuple[bytes, Multipliers]:
    rows, grid = rows.active(), scale * 2.0**-bits
    duals = np.rint(rows.duals / grid)
    columns = np.zeros((roots.shape[1], size))
    columns[:, names] = roots.T
    record = _arrays(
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


def write_tree(shrinkings: list[bytes], leaves: list[bytes]) -> list[bytes]:
    """The records of a search. Its leaves are in path order."""
    return [_arrays(([len(leaves), len(shrinkings)], "<u4")), *shrinkings, *leaves]


def write_part(members: Ints, merges: Ints, ratios: Floats, tree: list[bytes]) -> list[bytes]:
    """The records of the part with these nodes."""
    return [_arrays((members, "<u4"), (merges, "<u4"), (ratios, "<f8")), *tree]


def write_certificate(records: list[bytes]) -> bytes:
    checksum = 0
    for record in records:
        checksum = zlib.crc32(record, checksum)
    return b"".join([_HEADER, checksum.to_bytes(4, "little"), *records])


def _arrays(*typed: tuple[ArrayLike, str]) -> bytes:
    arrays = (np.asarray(values).astype(kind) for values, kind in typed)
    return b"".join(array.size.to_bytes(4, "little") + array.tobytes() for array in arrays)
