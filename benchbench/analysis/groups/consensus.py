"""The partition that many runs agree on, and how steadily each node keeps to it.

All is counted from tables of overlaps between groups, so nothing of size nodes × nodes is built.
"""

from dataclasses import dataclass
from itertools import accumulate, chain, islice

import numpy as np

from benchbench.analysis.groups.ensemble import Ensemble, Overlap
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.graphs.partitions import canonical

_MOST_STARTS = 8
_FEWEST_ROUNDS, _MOST_ROUNDS = 12, 50
_CELLS_OF_WORK = 8_000_000
_NOISE = 1e-7


@dataclass(frozen=True)
class Consensus:
    """A group for each node, and its `stability` in that group."""

    labels: Ints
    stability: Floats


def stability(ensemble: Ensemble, labels: Ints) -> Floats:
    """How well each node's group in the average run matches its group in `labels`, from 0 to 1.

    Two groups match by the nodes that they share, over their mean size (Dice's coefficient).
    """
    return _Candidate(ensemble, labels).stability


class _Candidate:
    def __init__(self, ensemble: Ensemble, labels: Ints) -> None:
        self.labels = labels
        self.sizes = np.bincount(labels)
        self.overlap = Overlap(ensemble, labels)
        matches = 2 * self.overlap.own / (ensemble.sizes + self.sizes[labels])
        self.stability: Floats = (ensemble.shares @ matches).round(12)
        self.total = round(self.stability.sum(), 6)
        mates = ensemble.shares @ self.overlap.own - 1
        self.agreement = round((mates - (self.sizes[labels] - 1) / 2).sum(), 6)
        """Higher the fewer pairs of nodes it and the average run disagree on."""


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
    best = max(candidates, key=lambda candidate: candidate.agreement)
    ties = _ties(graph, ensemble)
    for _ in range(np.clip(affordable, _FEWEST_ROUNDS, _MOST_ROUNDS)):
        if (better := _improved(ensemble, best, *ties)) is None:
            break
        best = better
    return Consensus(best.labels, best.stability)


def _common_parts(first: Ints, second: Ints) -> Ints:
    """Groups of the nodes that both partitions put together."""
    return canonical(first.astype(np.int64) * len(first) + second)


def _ties(graph: Graph, ensemble: Ensemble) -> tuple[Ints, Ints, Floats]:
    """Both directions of each edge that some run keeps inside a group, and the share that do."""
    together = ensemble.together(graph.sources, graph.targets)
    # Those that no run cuts count too: a leaf must be able to follow its neighbour.
    kept = np.flatnonzero(together > _NOISE)
    ends = np.stack([graph.sources[kept], graph.targets[kept]])
    return ends.ravel(), ends[::-1].ravel(), np.tile(together[kept], 2)


def _improved(
    ensemble: Ensemble, now: _Candidate, tails: Ints, heads: Ints, together: Floats
) -> _Candidate | None:
    """Move nodes to where they are steadier: with their firmest neighbour elsewhere, or alone.

    Judged by disputed pairs, every node that is torn three ways would leave to stand alone.
    """
    n_nodes = len(now.labels)
    crossing = np.flatnonzero(now.labels[tails] != now.labels[heads])
    tails, heads = tails[crossing], heads[crossing]
    # A neighbour that is itself out of place is no guide.
    firmness = (together[crossing] * now.stability[heads]).round(9)
    firmest, guide = np.zeros(n_nodes), np.full(n_nodes, -1)
    np.maximum.at(firmest, tails, firmness)
    np.maximum.at(guide, tails, np.where(firmness == firmest[tails], heads, -1))
    nodes = np.flatnonzero(guide >= 0)
    offered = now.labels[guide[nodes]]
    shared = now.overlap.with_groups(nodes, offered) + 1
    there = ensemble.shares @ (2 * shared / (ensemble.sizes[:, nodes] + now.sizes[offered] + 1))
    destinations, moved_to = np.arange(n_nodes) + n_nodes, ensemble.stability_alone.copy()
    wanted = there > moved_to[nodes]
    destinations[nodes[wanted]], moved_to[nodes[wanted]] = offered[wanted], there[wanted]
    gains = moved_to - now.stability
    movers = np.flatnonzero(gains > _NOISE)
    movers = movers[np.argsort(-gains[movers].round(6), kind="stable")]
    # Moves made together can undo each other's gain.
    while len(movers):
        labels = now.labels.astype(np.int64)
        labels[movers] = destinations[movers]
        moved = _Candidate(ensemble, canonical(labels))
        if moved.total > now.total:
            return moved
        movers = movers[: len(movers) // 2]
    return None
