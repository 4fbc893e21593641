"""Restates a problem for the kernel, and gives it its buffers."""

import math

import numpy as np

from benchbench import Graph, Ints, whole_numbers
from benchbench_plugins.algorithms.louvain import _kernel
from benchbench_plugins.algorithms.louvain._kernel import Gain, Level, Scratch

_TIE = 1e-12
"""Where gains cannot be exact, those this close, relative to the node's largest, are tied."""
_WEIGHT_BITS = 58
"""Real weights are scaled to about this total, which leaves room in 64 bits for sums of them."""


def run_trials(
    graph: Graph,
    seeds: Ints | None,
    orders: Ints,
    resolution: float,
    levels: int | None,
    founding_numbers: Ints | None = None,
    log: Ints | None = None,
) -> tuple[Ints, int]:
    """Labels for each trial, and the number of moves. Without seeds nothing is shuffled.

    `founding_numbers` number each node's first group, in place of its position in the order.
    """
    orders = np.require(orders, np.int32, ["C_CONTIGUOUS", "WRITEABLE"])
    shuffled = seeds is not None
    seeds = np.zeros(len(orders), np.int64) if seeds is None else np.array(seeds, np.int64)
    # The kernel checks no index, so a wrong order would write outside its arrays.
    fits = orders.shape == (len(seeds), graph.n_nodes)
    if not (fits and _kernel.are_permutations(orders, np.zeros(graph.n_nodes, np.int64))):
        raise ValueError(f"give one permutation of the {graph.n_nodes} nodes for each seed")
    weights, gain = _in_integers(graph, resolution)
    first, *spares = (_empty_level(graph) for _ in range(3))
    sources, targets = graph.sources.astype(np.uint32), graph.targets.astype(np.uint32)
    _kernel.fill_level(sources, targets, weights, gain.directed, first)
    labels = np.empty(orders.shape, np.int32)
    moves = _kernel.run_trials(
        first,
        gain,
        seeds,
        orders,
        shuffled,
        np.array([] if founding_numbers is None else founding_numbers, np.uint32),
        min(levels or graph.n_nodes, graph.n_nodes),
        spares[0],
        spares[1],
        _scratch(graph.n_nodes),
        labels,
        np.empty((0, 3), np.int64) if log is None else log,
    )
    return labels, moves


def _in_integers(graph: Graph, resolution: float) -> tuple[Ints, Gain]:
    whole = whole_numbers(graph, resolution)
    if whole:
        weights = whole.weights
        per_pair, below = map(float, whole.resolution.as_integer_ratio())
    else:
        # Scaling by powers of two changes no weight's digits.
        relative = np.ldexp(graph.weights, -math.frexp(graph.weights.max())[1])
        scaled = np.ldexp(relative, _WEIGHT_BITS - math.frexp(relative.sum())[1])
        weights = np.maximum(np.rint(scaled), 1).astype(np.int64)
        per_pair, below = float(resolution), 1.0
    total = float(weights.sum()) * (1 if graph.directed else 2)
    largest = max(per_pair, below) * total
    exact = whole and 2 * largest * total < 2**53
    tie = 0.0 if exact else _TIE * largest
    return weights, Gain(below * total, per_pair, tie, bool(graph.directed))


def _empty_level(graph: Graph) -> Level:
    links = 2 * graph.n_edges + 1  # The kernel writes one ahead, to save a branch.
    return Level(
        np.zeros(graph.n_nodes + 1, np.uint64),
        np.empty(links, np.uint32),
        np.empty(links, np.int64),
        np.zeros(graph.n_nodes, np.int64),
        np.zeros(graph.n_nodes, np.int64),
    )


def _scratch(n_nodes: int) -> Scratch:
    sums = ("group_outs", "group_ins", "leads", "links")
    arrays = {
        name: np.zeros(n_nodes, np.int64 if name in sums else np.uint32) for name in Scratch._fields
    }
    return Scratch(**{**arrays, "gains": np.empty(2 * n_nodes)})  # Arcs can link a pair twice.
