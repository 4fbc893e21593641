"""Works out the bound that a certificate proves, and holds a claim against it.

docs/exact-solver.md gives the format and the argument.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from benchbench import Graph, Objective, Terms

from .branches import search_bound
from .gains import WholeTerms, decimals
from .merges import checked_merges
from .reader import Array, Reader, require

_TOLERANCE = Fraction(1, 10**9)
_MOST_ENUMERATED = 10


class Claim(NamedTuple):
    """That no partition is better than `bound`, or without one, than `labels`."""

    graph: Graph
    terms: Terms
    sign: int
    """-1 where lower is better."""
    resolution: float
    labels: Any
    bound: float | None


def check(claim: Claim, certificate: bytes) -> None:
    """Raise `CertificateError` unless the certificate proves the claim."""
    reader, graph = Reader(certificate), claim.graph
    labels = _partition(claim.labels, graph)
    whole = WholeTerms(graph, claim.terms * claim.sign)
    # Any parts that share no node will do: the pairs in none stay at their share of the ceiling.
    bound, taken = whole.gains.ceiling(), np.zeros(graph.n_nodes, bool)
    for nodes, pairs, ratios, counts in _parts(reader, graph):
        in_order = len(nodes) and (np.diff(nodes) > 0).all() and nodes[-1] < graph.n_nodes
        require(in_order and not taken[nodes].any(), "a part has wrong nodes")
        taken[nodes], part = True, whole.gains.among(nodes)
        merged = checked_merges(part, pairs, ratios)
        proven = search_bound(reader, *counts, part.merged(merged), whole.scale)
        proven += part.value(merged)
        bound -= max(part.ceiling() - proven // whole.step * whole.step, 0)

    exact = whole.exact and (reader.format > 1 or _exact_in_format_1(graph, claim.resolution))
    if claim.bound is None:
        most = whole.gains.value(labels) + (0 if exact else _TOLERANCE * whole.scale)
        require(bound <= most, "its bound does not rule out a better partition")
    else:
        require(math.isfinite(claim.bound), "the stated bound is not a finite number")
        stated = Fraction(claim.sign * claim.bound) / whole.unit
        most = stated - whole.constant + _TOLERANCE * whole.scale + abs(stated) / 10**15
        require(bound <= most, "it proves a weaker bound than the one stated")


def check_by_enumeration(objective: Objective, labels: Any, certificate: bytes) -> None:
    """Raise `CertificateError` unless `labels` scores as well as every other partition."""
    require(Reader(certificate).finished, f"{objective.name} has no pair sum to bound")
    size = objective.graph.n_nodes
    require(size <= _MOST_ENUMERATED, f"{size:,} nodes are too many to try every partition")
    partitions = [[0]]
    for _ in range(size - 1):
        partitions = [[*row, group] for row in partitions for group in range(max(row) + 2)]
    best = float(objective.merits(np.array(partitions)).max())
    merit = objective.goal.sign * objective.score(_partition(labels, objective.graph))
    require(merit >= best - 2 * objective.tolerance(best), "there is a better partition")


def _partition(labels: Any, graph: Graph) -> Array:
    require(np.shape(labels) == (graph.n_nodes,), "the partition does not have one label per node")
    return np.asarray(labels)


def _parts(reader: Reader, graph: Graph) -> Iterator[tuple[Array, Array, Array, tuple[int, int]]]:
    """Each part's nodes, merged pairs, their ratios, and its numbers of leaves and shrinkings."""
    if reader.format == 1:
        edges = np.ones(graph.n_edges), (graph.sources, graph.targets)
        component = connected_components(csr_array(edges, (graph.n_nodes,) * 2), False)[1]
    while not reader.finished:
        if reader.format == 1:
            first, n_leaves = reader.take("<u4", size=2).tolist()
            require(first < graph.n_nodes, "a part has wrong nodes")
            nodes = np.flatnonzero(component == component[first])
            yield nodes, reader.take("<u2", width=2), reader.take("<f8"), (n_leaves, 0)
        else:
            nodes = reader.take("<u4").astype(np.int64)
            merges = reader.take("<u4", width=2), reader.take("<f8")
            counts = [*reader.take("<u4", size=reader.format - 1).tolist(), 0]
            yield nodes, *merges, (counts[0], counts[1])


def _exact_in_format_1(graph: Graph, resolution: float) -> bool:
    """Format 1 is for modularity, and allows the tolerance on somewhat smaller graphs."""
    require(math.isfinite(resolution), "format 1 is for modularity")
    total = decimals(graph.weights)[0].sum() * (1 if graph.directed else 2)
    return bool(max(Fraction(repr(float(resolution))).as_integer_ratio()) * total**2 <= 10**12)
