"""The partition that disagrees least with many runs, and how steadily each node keeps to it.

A partition's agreement is the sum, over the pairs of nodes it joins, of the share of runs that
join them too, less one half. The highest agreement means the fewest disputed pairs. It is counted
from tables of overlaps between groups, so nothing of size nodes × nodes is built.
"""

from dataclasses import dataclass
from itertools import accumulate, chain, islice

import numpy as np

from benchbench.analysis.ensemble import Ensemble, Overlap
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.graphs.partitions import canonical

_MOST_STARTS = 8
_MOST_ROUNDS = 50
_CELLS_OF_WORK = 8_000_000
_NOISE = 1e-7


@dataclass(frozen=True)
class Consensus:
    """A group for each node, and its stability from 0 to 1."""

    labels: Ints
    stability: Floats
    """The share of its consensus group that a node is with in the average run. For a node that
    is alone in the consensus, the share of runs that leave it alone."""


class _Candidate:
    def __init__(self, ensemble: Ensemble, labels: Ints) -> None:
        self.labels = labels
        self.sizes = np.bincount(labels)
        self.overlap = Overlap(ensemble, labels)
        self.others = self.sizes[labels] - 1
        self.mates = ensemble.shares @ self.overlap.own - 1
        self.belonging = self.mates - self.others / 2
        self.agreement = self.belonging.sum() / 2


def find_consensus(graph: Graph, ensemble: Ensemble, starts: list[Ints] | None = None) -> Consensus:
    """Take the best of `starts`, by default the commonest answers, and improve it node by node."""
    if len(ensemble.labels) == 1:
        return Consensus(ensemble.labels[0], np.ones(graph.n_nodes))
    affordable = max(3, _CELLS_OF_WORK // ensemble.labels.size)
    if starts is None:
        commonest = np.argsort(-ensemble.shares, kind="stable")
        starts = list(ensemble.labels[commonest[: min(affordable, _MOST_STARTS)]])
    # Runs on a large graph each merge different groups, which no move of one node would undo.
    shared = islice(accumulate(starts, _common_parts), 1, 3)
    candidates = (_Candidate(ensemble, labels) for labels in chain(starts, shared))
    best = max(candidates, key=lambda candidate: round(candidate.agreement, 6))
    ties = _ties_by_firmness(graph, ensemble)
    for _ in range(min(affordable, _MOST_ROUNDS)):
        if (better := _improved(ensemble, best, *ties)) is None:
            break
        best = better
    stability = np.where(best.others > 0, best.mates / best.others.clip(min=1), ensemble.alone)
    return Consensus(best.labels, stability.round(12).clip(0, 1))


def _common_parts(first: Ints, second: Ints) -> Ints:
    """Groups of the nodes that both partitions put together."""
    return canonical(first.astype(np.int64) * len(first) + second)


def _ties_by_firmness(graph: Graph, ensemble: Ensemble) -> tuple[Ints, Ints]:
    """Both directions of each edge that some runs cut and others do not, the least cut first."""
    together = ensemble.together(graph.sources, graph.targets)
    disputed = np.flatnonzero((together > _NOISE) & (together < 1 - _NOISE))
    edges = disputed[np.argsort(-together[disputed].round(9), kind="stable")]
    ends = np.stack([graph.sources[edges], graph.targets[edges]], axis=1)
    return ends.ravel(), ends[:, ::-1].ravel()


def _improved(ensemble: Ensemble, now: _Candidate, tails: Ints, heads: Ints) -> _Candidate | None:
    """Move nodes to the group of their firmest neighbour elsewhere, or out on their own."""
    n_nodes = len(now.labels)
    crossing = np.flatnonzero(now.labels[tails] != now.labels[heads])
    nodes, firmest = np.unique(tails[crossing], return_index=True)
    offered = now.labels[heads[crossing[firmest]]]
    welcome = ensemble.shares @ now.overlap.with_groups(nodes, offered) - now.sizes[offered] / 2
    wanted = welcome > _NOISE
    nodes, offered, welcome = nodes[wanted], offered[wanted], welcome[wanted]
    destinations, gains = np.arange(n_nodes) + n_nodes, -now.belonging
    destinations[nodes] = offered
    gains[nodes] += welcome
    movers = np.flatnonzero(gains > _NOISE)
    movers = movers[np.argsort(-gains[movers].round(6), kind="stable")]
    # Moves made together can undo each other's gain; a single one cannot.
    while len(movers):
        labels = now.labels.astype(np.int64)
        labels[movers] = destinations[movers]
        moved = _Candidate(ensemble, canonical(labels))
        if moved.agreement > now.agreement + _NOISE / 2:
            return moved
        movers = movers[: len(movers) // 2]
    return None
