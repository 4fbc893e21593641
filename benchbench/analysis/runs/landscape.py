"""The commonest answers to a problem, with tied optima told apart from misses."""

import numpy as np
import pandas as pd

from benchbench.analysis.groups.pool import pool_of
from benchbench.analysis.place import place_of
from benchbench.analysis.scored import ScoredProblem

POOLED = "(pooled)"
"""Stands in the `algorithm` column for the algorithms of the pool, with equal weight."""

_COMMONEST = 10


def landscape(problem: ScoredProblem) -> pd.DataFrame:
    """The commonest partitions of each algorithm and of the pool, which also lists the best."""
    found = len(problem.partitions)
    pool = pool_of(problem)
    pooled_trials, pooled_shares = np.zeros(found, np.int64), np.zeros(found)
    entries = []
    for series in problem.series:
        rows, counts = series.counts()
        for at in np.argsort(-counts, kind="stable")[:_COMMONEST]:
            entries.append((series.label, rows[at], counts[at], counts[at] / counts.sum()))
        if series in pool:
            pooled_trials[rows] += counts
            pooled_shares[rows] += counts / counts.sum() / len(pool)
    if pool:
        commonest = np.argsort(-pooled_shares.round(12), kind="stable")[:_COMMONEST]
        listed = dict.fromkeys([*commonest[pooled_trials[commonest] > 0].tolist(), 0])
        entries[:0] = [(POOLED, row, pooled_trials[row], pooled_shares[row]) for row in listed]
    labels, places, trials, shares = (np.array([entry[at] for entry in entries]) for at in range(4))
    places = places.astype(np.int64)
    scores = {name: column.to_numpy()[places] for name, column in problem.partitions.items()}
    sizes = {
        row: np.bincount(partition)
        for piece, block in problem.blocks(np.unique(places))
        for row, partition in zip(piece.tolist(), block, strict=True)
    }
    return pd.DataFrame(
        {
            **place_of(problem),
            "algorithm": labels,
            "partition": scores.pop("partition"),
            "kind": np.where(places == 0, "best", np.where(scores.pop("hit"), "tied", "miss")),
            "trials": trials.astype(np.int64),
            "share": shares,
            **scores,
            "largest_group": [sizes[row].max() for row in places.tolist()],
            "smallest_group": [sizes[row].min() for row in places.tolist()],
        }
    )
