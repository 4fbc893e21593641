"""What all generated graphs share: the size limits, node names and realised figures."""

from benchbench import GraphData, Ints, limits


def check_size(n_nodes: int, n_edges: float) -> None:
    """Refuse a graph past the stated limits, before any of it is made."""
    limits.NODES.check(n_nodes)
    limits.EDGES.check(round(n_edges))


def numbered(n_nodes: int, sources: Ints, targets: Ints, groups: Ints | None = None) -> GraphData:
    """A graph whose nodes and true groups are named from 1, with its mean degree and mixing."""
    data = GraphData(list(map(str, range(1, n_nodes + 1))), sources, targets)
    data.facts["realised_degree"] = 2 * len(sources) / n_nodes
    if groups is not None:
        data.attributes, data.truth = {"group": (groups + 1).tolist()}, "group"
        crossing = int((groups[sources] != groups[targets]).sum())
        data.facts["realised_mu"] = crossing / max(1, len(sources))
    return data
