"""Reads a long edge list with NumPy, where that gives just what reading it row by row would."""

import re
import warnings
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench import GraphData, Ints
from benchbench_plugins.readers.tables._layout import SPREADSHEET_ERRORS, Layout
from benchbench_plugins.readers.tables._table import HEAD_ROWS, SPACES
from benchbench_plugins.readers.tables._text import TextTable

_LEADING_ZERO = re.compile(r"0(?<![\d.]0)\d")
_LONGEST_NAME = 32
_MIXER = 0x9E3779B97F4A7C15


class _Irregular(ValueError):
    """The table has something that only reading it row by row gets right, or can report."""


def read_regular_edges(
    layout: Layout, ends: tuple[int, int], weighed: int | None
) -> GraphData | None:
    """The edges, with nodes by first appearance; None if the table is short or irregular."""
    table = layout.table
    if not isinstance(table, TextTable) or len(table.head) < HEAD_ROWS:
        return None
    sample = layout.values(ends[0]) + layout.values(ends[1])
    numbered = all(map(str.isdecimal, sample))
    longest = max(map(len, sample), default=0)
    if longest > _LONGEST_NAME:
        return None
    # Text gets whole 8-byte words, with room for names a little longer than those seen.
    types = dict.fromkeys(ends, "i8" if numbered else f"S{8 * ((longest + 3) // 8 + 1)}")
    wanted = [types.get(at, "f8" if at == weighed else "S1") for at in range(max(layout.width, 2))]
    try:
        rows = _load(table, layout.after, wanted, numbered)
        weights = None if weighed is None else rows[f"f{weighed}"].copy()
        listed = np.stack([rows[f"f{at}"] for at in ends], axis=1).ravel()
        del rows
        nodes, firsts = _by_first_appearance(listed if numbered else _fingerprints(listed))
        names = list(map(str if numbered else bytes.decode, listed[firsts].tolist()))
        if not numbered:
            _check_names(names, listed, firsts[nodes], layout.header or [])
    except (ValueError, Warning):
        return None
    return GraphData(names, nodes[0::2], nodes[1::2], weights)


def _load(table: TextTable, after: int, types: list[str], numbered: bool) -> NDArray[Any]:
    digits = f"0123456789. \t\n{table.delimiter}".encode()

    def lines(chunk: str) -> list[str]:
        if not chunk.isascii() or '"' in chunk:
            raise _Irregular
        # 007, +7 and 7 are different nodes.
        if numbered and (chunk.encode().translate(None, digits) or _LEADING_ZERO.search(chunk)):
            raise _Irregular
        return chunk.split("\n")

    with warnings.catch_warnings(action="error"):  # Older NumPy cuts 1.5 to 1 and warns.
        return np.loadtxt(
            chain.from_iterable(map(lines, table.chunks(after))),
            ",".join(types),
            delimiter=None if table.delimiter == SPACES else table.delimiter,
            comments=None,
            ndmin=1,
        )


def _fingerprints(listed: NDArray[Any]) -> Ints:
    """A number for each name, which two names hardly ever share."""
    mixed = np.zeros(len(listed), np.uint64)
    for word in listed.view(np.uint64).reshape(len(listed), -1).T:
        mixed ^= word
        mixed *= np.uint64(_MIXER)
        mixed ^= mixed >> np.uint64(32)
    return mixed


def _by_first_appearance(keys: Ints) -> tuple[Ints, Ints]:
    """Each key's number in order of first appearance, and where each number first appears."""
    if keys.max() >= len(keys):
        keys = np.unique(keys, return_inverse=True)[1]
    first = np.full(int(keys.max()) + 1, len(keys), np.int32)
    np.minimum.at(first, keys, np.arange(len(keys), dtype=np.int32))
    in_order = first.argsort()[: np.count_nonzero(first < len(keys))]
    number = np.empty(len(first), np.int32)
    number[in_order] = np.arange(len(in_order))
    return number[keys], first[in_order]


def _check_names(names: list[str], listed: NDArray[Any], first: Ints, header: list[str]) -> None:
    cut_short = max(map(len, names)) == listed.itemsize
    untidy = names != list(map(str.strip, names))
    suspect = not {"", *header, *SPREADSHEET_ERRORS}.isdisjoint(names)
    if cut_short or untidy or suspect or (listed[first].view("u8") != listed.view("u8")).any():
        raise _Irregular
