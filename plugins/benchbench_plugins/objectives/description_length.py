"""The description length of the flat, degree-corrected stochastic block model."""

import numpy as np

from benchbench import Floats, Graph, InputError, Ints, objective
from benchbench_plugins.metrics._blocks import groups_of
from benchbench_plugins.metrics._overlaps import Overlaps

_MOST_EDGES = 10**9
"""Past this, rounding in the factorials would blur the differences between partitions."""


@objective(symbol="Σ", lower_is_better=True, batch=True)
def description_length(graph: Graph, labels: Ints) -> Floats:
    """The nats that describe a block model with these groups, and the graph given that model.

    The model is flat, degree-corrected and microcanonical. A weight is a number of parallel
    edges, so it must be whole. Groups need not be denser inside than between.

    >>> description_length(Graph.from_edges(2, [0], [1]), np.array([[0, 0]])).round(4).tolist()
    [1.3863]

    Peixoto (2017), Nonparametric Bayesian inference of the microcanonical stochastic block model.
    """
    from scipy.sparse import csr_array

    from ._counting import log_choose, log_factorial, log_integer_partitions

    n, counts = graph.n_nodes, _edge_counts(graph)
    outs, ins = (np.bincount(ends, counts, n) for ends in (graph.sources, graph.targets))
    groups = groups_of(labels)

    edges, tails, heads = groups.between(graph)
    within = groups.of_nodes(outs) - groups.add_up(tails, counts[edges])
    if not graph.directed:
        tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
    between = csr_array((counts[edges], (tails, heads)), (len(groups.sizes),) * 2)
    between.data = log_factorial(between.data)
    wiring = log_factorial(counts).sum() - groups.total(between.sum(axis=1) + log_factorial(within))
    if not graph.directed:  # An edge inside a group, or a self-loop, can be turned round.
        wiring += np.log(2) * (counts[graph.sources == graph.targets].sum() - groups.total(within))

    alike = groups.total(log_factorial(groups.sizes))
    model = np.log(n) + log_choose(n - 1, groups.count - 1) + log_factorial(n) - alike
    for degrees in [outs, ins] if graph.directed else [outs + ins]:
        ends = groups.of_nodes(degrees)
        wiring += groups.total(log_factorial(ends)) - log_factorial(degrees).sum()
        # How many nodes of each group have each degree, and then which nodes those are.
        model += groups.total(log_integer_partitions(ends.astype(np.int64), groups.sizes))
        table = Overlaps(labels, np.unique(degrees, return_inverse=True)[1])
        model += alike - np.bincount(table.partition, log_factorial(table.counts))

    pairs = groups.count**2 if graph.directed else groups.count * (groups.count + 1) // 2
    return np.asarray(wiring + model + log_choose(pairs + counts.sum() - 1, counts.sum()))


def _edge_counts(graph: Graph) -> Floats:
    weights = graph.weights
    if (broken := weights != np.rint(weights)).any():
        raise InputError(
            f"description_length reads a weight as a number of edges, which {weights[broken][0]} "
            "is not; give whole numbers, or set `weight: false`"
        )
    if weights.sum() > _MOST_EDGES:
        raise InputError(
            f"description_length reads a weight as a number of edges, and takes {_MOST_EDGES:,} in "
            f"all, not {weights.sum():.3g}; give smaller weights, or set `weight: false`"
        )
    return weights
