"""What a partition looks like on its graph. These need no ground truth and ignore direction.

Each function takes a partitions × nodes array and returns a score per row.
"""

import numpy as np

from benchbench import Floats, Graph, Ints, connected, metric
from benchbench_plugins.metrics._blocks import groups_of, once_per_block, x_log_x


@metric(batch=True, title="coverage", lower_is_better=False)
def coverage(labels: Ints, graph: Graph) -> Floats:
    """The share of the edges' weight that lies inside groups. Signed graphs have none."""
    if graph.signed:
        return np.full(len(labels), np.nan)
    cut, volume = _cut_and_volume(labels, graph)
    groups = groups_of(labels)
    return np.maximum(0, 1 - groups.total(cut) / groups.total(volume))


@metric(batch=True, title="conductance", lower_is_better=True)
def conductance(labels: Ints, graph: Graph) -> Floats:
    """How leaky the mean group is: the weight leaving it over its volume, or the rest's if less.

    Lower is better. Groups without edges are left out, and a group that nothing leaves scores 0.
    Signed graphs have none.
    """
    if graph.signed:
        return np.full(len(labels), np.nan)
    cut, volume = _cut_and_volume(labels, graph)
    groups = groups_of(labels)
    rest = groups.total(volume)[groups.partition] - volume
    smaller = np.maximum(cut, np.minimum(volume, rest))
    leaks = np.divide(cut, smaller, out=np.zeros(len(cut)), where=cut > 0)
    return groups.total(leaks) / groups.total(np.sign(volume))


@metric(batch=True, title="balance of sizes", lower_is_better=False)
def balance(labels: Ints) -> Floats:
    """How even the group sizes are: their entropy over its most, so 1 if all are equal.

    >>> balance(np.array([[0, 0, 1, 1], [0, 1, 1, 1]])).round(2).tolist()
    [1.0, 0.81]
    """
    groups = groups_of(labels)
    n = groups.n_nodes
    entropy = np.log(n) - groups.total(x_log_x(groups.sizes)) / n
    uneven = groups.total(groups.sizes * groups.count[groups.partition] != n) > 0
    return np.asarray(
        np.divide(entropy, np.log(groups.count), out=np.ones(len(labels)), where=uneven)
    )


@metric(batch=True, title="disconnected groups", lower_is_better=True, flaw="a disconnected group")
def disconnected(labels: Ints, graph: Graph) -> Ints:
    """The number of groups that fall into pieces with no positive edge between them."""
    groups = groups_of(labels)
    index = np.int32 if labels.size < 2**31 else np.int64
    offsets: Ints = np.arange(0, labels.size, graph.n_nodes, dtype=index)
    inside = groups.inside(graph) & (graph.weights > 0)
    ends = [(offsets[:, None] + end)[inside] for end in (graph.sources, graph.targets)]
    piece = connected(labels.size, *ends)
    group_of_piece = np.empty(piece.max() + 1, np.int64)
    group_of_piece[piece] = groups.of_node.ravel()
    return np.bincount(groups.partition[np.bincount(group_of_piece) > 1], minlength=len(labels))


@once_per_block
def _cut_and_volume(labels: Ints, graph: Graph) -> tuple[Floats, Floats]:
    """For each group, the weight of the edges that leave it and its nodes' total strength."""
    groups = groups_of(labels)
    weights = graph.weights / graph.weights.max()
    edges, tails, heads = groups.between(graph)
    cut = groups.add_up(tails, weights[edges]) + groups.add_up(heads, weights[edges])
    outs, ins = (np.bincount(end, weights, graph.n_nodes) for end in (graph.sources, graph.targets))
    return cut, groups.of_nodes(outs + ins)
