"""The one-to-one matching of found to known groups that covers the most nodes."""

import numpy as np

from benchbench import Floats, Ints
from benchbench_plugins.metrics._overlaps import Overlaps

_FEW_KNOWN_GROUPS = 4
_CELLS_AT_ONCE = 2000
"""A call of scipy's matching costs 0.4 ms, and beyond that grows with the square of its size."""


def matched_nodes(table: Overlaps) -> Floats:
    """How many nodes each partition's best matching covers.

    Few known groups, and plain cases, are settled without scipy. Its matching takes 0.17 s to
    import, where all of karate's partitions take 2 ms, and 15 times as long on 2,000 groups.
    """
    if len(table.known_sizes) <= _FEW_KNOWN_GROUPS:
        return _by_subsets(table)
    n_partitions = table.groups.n_partitions
    rows, counts, partition = table.found, table.counts, table.partition
    columns = partition * len(table.known_sizes) + table.known
    # A cell worth its two best rivals together can replace them in any matching.
    sure = np.flatnonzero(counts >= _best_rival(rows, counts) + _best_rival(columns, counts))
    for line in (rows, columns):
        sure = sure[np.unique(line[sure], return_index=True)[1]]
    matched = np.bincount(partition[sure], counts[sure], n_partitions).astype(np.float64)
    left = np.flatnonzero(~np.isin(rows, rows[sure]) & ~np.isin(columns, columns[sure]))
    call = np.searchsorted(partition[left], partition[left]) // _CELLS_AT_ONCE
    for cells in np.split(left, np.flatnonzero(np.diff(call)) + 1) if len(left) else []:
        taken = cells[_assigned(rows[cells], columns[cells], counts[cells])]
        np.add.at(matched, partition[taken], counts[taken])
    return matched


def _by_subsets(table: Overlaps) -> Floats:
    """Go through the found groups, keeping the best total for each subset of the known ones."""
    n_known, n_partitions = len(table.known_sizes), table.groups.n_partitions
    # A known group never needs a partner beyond its n_known largest cells.
    columns = table.partition * n_known + table.known
    ranked = np.argsort(columns * (table.groups.n_nodes + 1) - table.counts)
    useful = np.sort(ranked[_place_in_run(columns[ranked]) < n_known])
    _, firsts, rows = np.unique(table.found[useful], return_index=True, return_inverse=True)
    turns = _place_in_run(table.partition[useful[firsts]])[rows]
    gains = np.zeros((turns.max() + 1, n_known, n_partitions))
    gains[turns, table.known[useful], table.partition[useful]] = table.counts[useful]
    subsets = np.arange(2**n_known)
    best = np.zeros((len(subsets), n_partitions))
    for turn in gains:
        before = best.copy()
        for known, gain in enumerate(turn):
            holding = subsets[subsets >> known & 1 == 1]
            best[holding] = np.maximum(best[holding], before[holding - 2**known] + gain)
    return np.asarray(best[-1])


def _place_in_run(ascending: Ints) -> Ints:
    lengths = np.bincount(ascending)
    return np.asarray(np.arange(len(ascending)) - (np.cumsum(lengths) - lengths)[ascending])


def _best_rival(line: Ints, counts: Ints) -> Ints:
    """For each cell, the largest other cell in its row or column."""
    top, second = np.zeros((2, line.max() + 1), np.int64)
    np.maximum.at(top, line, counts)
    is_top = counts == top[line]
    np.maximum.at(second, line[~is_top], counts[~is_top])
    alone_on_top = is_top & (np.bincount(line, is_top)[line] == 1)
    return np.asarray(np.where(alone_on_top, second[line], top[line]))


def _assigned(rows: Ints, columns: Ints, counts: Ints) -> Ints:
    """Which of the cells a best matching takes."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    sides = [np.unique(line, return_inverse=True)[1] for line in (rows, columns)]
    fewer, more = sorted(sides, key=np.max)
    height, width = int(fewer.max()) + 1, int(more.max()) + 1
    # scipy matches every row, so each gets a spare column, worth 1 where a cell is worth 1 more.
    spare = np.arange(height)
    places = np.concatenate([fewer, spare]), np.concatenate([more, width + spare])
    worth = csr_array((np.concatenate([counts + 1.0, np.ones(height)]), places))
    _, partner = min_weight_full_bipartite_matching(worth, maximize=True)
    return np.flatnonzero(partner[fewer] == more)
