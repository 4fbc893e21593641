"""Refuses a matrix whose numbers may be ranks, or codes for a missing answer, and no weights."""

import re

import numpy as np

from benchbench.errors import InputError
from benchbench.graphs.data import GraphData
from benchbench.graphs.graph import Floats, Ints

# Statistics packages write 9, 99 or 998, Pajek 9999998, and UCINET 1e38.
_MISSING = re.compile(r"9+|9+8|1(\.0+\d*)?e\+3[78]")


def refuse_codes(data: GraphData, weight: bool | int | str | None) -> None:
    """Refuse such a matrix, unless the option `weight` says what its numbers are."""
    if not data.is_matrix or data.weights is None or weight is True:
        return
    edges, size = np.flatnonzero(data.weights), len(data.names)
    sources, targets, weights = (
        np.asarray(x)[edges] for x in (data.sources, data.targets, data.weights)
    )
    values = np.unique(weights)
    if not np.isfinite(values).all():
        return
    whole, one_sided = not (values % 1).any(), data.directed or data.sides is not None
    if weight is None and whole and one_sided and _are_ranks(sources, weights):
        raise InputError(
            "the rows hold 1, 2 and so on once each, like ranks, and as weights those would make "
            "a first choice the weakest; set `weight` to false to count all choices alike, or to "
            "true if a larger number is a stronger tie"
        )
    # The entries of a row and of a column, off the diagonal.
    width = size - 1 if data.sides is None else int(np.sum(data.sides))
    height, inside = width if data.sides is None else size - width, sources != targets
    if min(width, height) < 3 + (data.sides is not None) or len(values) < 2:
        return
    if whole and one_sided and inside.sum() == width * (height + (data.sides is None)):
        used = np.unique(weights[inside])
        if len(used) == 2 and used[0] > 0:
            raise InputError(
                f"every entry is {used[0]:g} or {used[1]:g}, which may stand for yes and no; "
                "write 1 for a tie and 0 for none, or set `weight: true` if they are weights"
            )
    suspect = np.isin(weights, [code for code in _far_out(values) if one_sided or code != 9])
    for code in {values[0], values[-1]} - {1} if whole else ():
        found = (weights == code) & inside
        rows, columns = (np.bincount(ends[found], minlength=size) for ends in (sources, targets))
        if not one_sided:
            rows = columns = rows + columns
        in_row = (rows == width)[sources]
        in_line = in_row | (columns == height)[targets]
        if (rows == width).any() and in_line[found].all():
            suspect |= found & (in_row if one_sided else in_line)
    if suspect.any():
        edge = int(suspect.argmax())
        place = data.place_of_edge(int(edges[edge])) if data.place_of_edge else ""
        raise InputError(
            f"{place or f'the row of {data.names[sources[edge]]!r}'}: {weights[edge]:.10g} is "
            "unlike the other entries, and may stand for a missing answer; write 0 in its place, "
            "or set `weight: true` if it is a weight"
        )


def _far_out(values: Floats) -> list[float]:
    """The usual codes for a missing value, if they are over twice as large as all the others."""
    codes: list[float] = []
    for value in values[np.abs(values).argsort()[::-1]]:
        if not _MISSING.fullmatch(f"{abs(value):.10g}"):
            return [code for code in codes if abs(code) > 2 * abs(value)]
        codes.append(value)
    return []


def _are_ranks(sources: Ints, weights: Floats) -> bool:
    """Whether most rows with several entries count from 1, which allows for a few slips."""
    counts = np.bincount(sources)
    # Those that do have the sums, and the sums of squares, of 1 to their count.
    sums, squares = np.bincount(sources, weights), np.bincount(sources, weights.clip(0, 1e9) ** 2)
    ranked = (2 * sums == counts * (counts + 1)) & (3 * squares == sums * (2 * counts + 1))
    return bool(2 * ranked[counts > 1].sum() > max((counts > 1).sum(), 2))
