"""The statistical claims of docs/figures.md, by seeded simulation. The time is that of one case.

- The test against rewirings: 1,000 graphs of 25 nodes of each kind, against 19 rewirings. Where
  there are no groups, a true 5% shows as 3.6% to 6.4%.
- The verdict: 100 graphs of each kind, and 100 renumberings of each real one.
- The interval: the least coverage over twelve true rates, in 1,000 grids of each kind.
"""

from collections import Counter
from functools import partial

import numpy as np
from analysis import chance, grids

from benchbench import Graph
from benchbench_plugins.datasets import real
from benchbench_plugins.objectives.bipartite_modularity import bipartite_modularity
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.objectives.signed_modularity import signed_modularity
from benchmarks.measure import Row, best_time

GRAPHS, VERDICTS, GRIDS = 1000, 100, 1000
RATES = (0.005, 0.02, 0.05, 0.1, 0.2, 0.25, 0.32, 0.5, 0.7, 0.8, 0.9, 0.97)
RANKS = np.tile([3, 2, 1], chance.PUPILS)

TESTED = {
    **{f"No groups: {name}": (make, modularity) for name, make in chance.NULLS.items()},
    "No groups: undirected, by CPM": (chance.contacts, cpm),
    "No groups: signed": (chance.friends_and_foes, signed_modularity),
    "No groups: two-mode": (chance.attendance, bipartite_modularity),
    "Classes with five groups": (chance.with_five_groups, modularity),
    "The same, ranked": (partial(chance.with_five_groups, weights=RANKS), modularity),
}


def renumbered(dataset):
    data = dataset()
    graph = Graph.from_edges(len(data.names), data.sources, data.targets)
    return lambda rng: graph.reordered(rng.permutation(graph.n_nodes))


def judged():
    for count in (3, 5, 10, 30, 200):
        yield (
            f"Noise: correlations, {count} observations",
            partial(chance.correlations, observations=count),
            modularity,
        )
    for count in (10, 30):
        make = partial(chance.correlations, observations=count, factors=4)
        yield f"Four factors: correlations, {count} observations", make, modularity
    for count in (5, 10, 30):
        signed = partial(chance.correlations, observations=count, signed=True)
        yield f"Noise: signed correlations, {count} observations", signed, signed_modularity
    for points in (100, 300):
        for dimensions in (2, 5, 10, 30):
            make = partial(chance.neighbours, dimensions=dimensions, points=points)
            yield (
                f"Noise: neighbours of {points} points in {dimensions} dimensions",
                make,
                modularity,
            )
    yield (
        "Noise: neighbours of 300 points in 5 dimensions, by CPM",
        partial(chance.neighbours, dimensions=5),
        cpm,
    )
    yield (
        "Four blobs in 10 dimensions",
        partial(chance.neighbours, dimensions=10, blobs=4),
        modularity,
    )
    for groups, size, degree, mu in (
        (4, 32, 16, 0.4),
        (4, 25, 8, 0.3),
        (4, 15, 6, 0.2),
        (10, 20, 8, 0.3),
    ):
        make = partial(chance.planted, groups=groups, size=size, degree=degree, mu=mu)
        yield f"Planted: {groups} groups of {size}, degree {degree}, mu {mu}", make, modularity
    for dataset in (real.karate, real.football, real.dolphins, real.polbooks):
        yield dataset.name, renumbered(dataset), modularity


def significant():
    for case, (make, objective) in TESTED.items():
        seconds, share = best_time(partial(chance.share_significant, make, GRAPHS, objective), 1)
        yield Row(case, seconds / GRAPHS, note=f"{share:.1%} significant")


def verdicts():
    for case, make, objective in judged():
        seconds, found = best_time(partial(list, chance.verdicts(make, VERDICTS, 19, objective)), 1)
        words = Counter(verdict.word or "no verdict" for verdict in found)
        low, middle, high = np.nanquantile([each.resampled for each in found], [0.05, 0.5, 0.95])
        tally = ", ".join(f"{count} {word}" for word, count in sorted(words.items()))
        note = f"{tally}; resampled {middle:.2f} ({low:.2f} to {high:.2f})"
        yield Row(case, seconds / VERDICTS, note=note)


def intervals():
    for shape in (*grids.DEFAULT_DESIGNS, (100, 10), (100, 3)):
        for kind in grids.KINDS:
            shares = (grids.coverage(kind, rate, shape, GRIDS) for rate in RATES)
            seconds, least = best_time(partial(min, shares), 1)
            case = f"Interval: {shape[1]} seeds × {shape[0]} orders, {kind}"
            yield Row(case, seconds / GRIDS / len(RATES), note=f"covers {least:.1%}")
    for rate in (0.0001, 0.001, 0.005, 0.02, 0.25):
        seconds, reached = best_time(partial(grids.chance_after_restarts, rate, 200), 1)
        yield Row(
            f"Restarts from 200 trials at a rate of {rate}", seconds, note=f"{reached:.1%} hit"
        )


def measure():
    chance.share_significant(chance.survey, 1)  # Compiles.
    for part in (significant, verdicts, intervals):
        yield from part()
