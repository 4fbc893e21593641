"""Cuts a graph into tight little groups, which the semidefinite bound treats as wholes."""

import math
from collections.abc import Generator
from dataclasses import replace

import numpy as np

from benchbench import Floats, Ints, PairSum, canonical
from benchbench_plugins.local_search.leiden import Leiden


def cells_of(
    pair_sum: PairSum, labels: Ints, most: int
) -> Generator[None, None, tuple[Floats, Ints]]:
    """Weights whose products are near what pairs lose, and each node's cell, after some turns."""
    size, repelling = pair_sum.size, [each for each in pair_sum.products if each.repels]
    if not repelling:
        return np.zeros(size), np.zeros(size, np.int64)
    product = max(repelling, key=lambda p: p.cost * math.fsum(p.left) * math.fsum(p.right))
    totals = math.fsum(product.left), math.fsum(product.right)
    left, right = product.left / totals[0], product.right / totals[1]
    shares = (left + right) / 2
    weights = shares * math.sqrt(2 * product.cost / pair_sum.magnitude * math.prod(totals))
    if size <= most:
        return weights, np.arange(size)

    # Leiden within each group at a rising resolution, until the cells are small enough.
    inside = (labels[pair_sum.firsts] == labels[pair_sum.seconds]) & (pair_sum.links > 0)
    firsts, seconds = pair_sum.firsts[inside], pair_sum.seconds[inside]
    within = replace(pair_sum, firsts=firsts, seconds=seconds, links=pair_sum.links[inside])
    cost, cells = float(product.cost), labels
    for _ in range(12):
        ranked = np.sort(np.bincount(cells, shares))[::-1]
        if ranked[most * 3 // 4 :].sum() > 0.05 or ranked[0] < 2 / most:
            break
        cost *= np.clip(most / 2 / (np.searchsorted(ranked.cumsum(), 0.95) + 1), 1.5, 4)
        finer = replace(within, products=(product._replace(cost=cost),), exact=False)
        cells = Leiden(finer, seed=0).run(iterations=1)
        yield
    # Senders and receivers lose nothing among themselves, so they need cells of their own.
    cells = canonical(2 * cells.astype(np.int64) + (left > right))
    return weights, _fewer(cells, labels, shares, most)


def _fewer(cells: Ints, labels: Ints, shares: Floats, most: int) -> Ints:
    """Lump the lightest cells together, group by group."""
    totals, groups = np.bincount(cells, shares), np.zeros(cells.max() + 1, np.int64)
    groups[cells], lumps = labels, most // 4
    light = np.argsort(-totals, kind="stable")[most - lumps :]
    light = light[np.argsort(groups[light], kind="stable")]
    passed = totals[light].cumsum() / (totals[light].sum() or 1)
    merged = np.arange(len(totals))
    merged[light] = len(totals) + np.minimum(passed * lumps, lumps - 1).astype(np.int64)
    return canonical(merged[cells])
