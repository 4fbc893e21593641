"""What all generated graphs share: parameter types, size limits, node names and figures."""

from typing import Annotated

from annotated_types import Ge, Gt, Interval

from benchbench import GraphData, Ints, limits

Seed = Annotated[int, Ge(0)]
Share = Annotated[float, Interval(ge=0, le=1)]
Degree = Annotated[float, Gt(0)]
TwoOrMore = Annotated[int, Ge(2)]


def check_size(n_nodes: int, mean_degree: float) -> None:
    """Refuse a graph past the stated limits, before any of it is made."""
    limits.NODES.check(n_nodes)
    limits.EDGES.check(round(n_nodes * min(mean_degree, n_nodes) / 2))


def numbered(
    n_nodes: int, edges: tuple[Ints, Ints], groups: Ints | None = None, **requested: float
) -> GraphData:
    """A graph with nodes and true groups named from 1, and each `requested` figure as realised.

    The figures are `degree`, the mean, and `mu`, the share of edges that join different groups.
    A node in group -1 is in none, and all its edges count towards `mu`.
    """
    sources, targets = edges
    data = GraphData(list(map(str, range(1, n_nodes + 1))), sources, targets)
    realised = {"degree": 2 * len(sources) / n_nodes}
    if groups is not None:
        data.attributes = {"group": [each or None for each in (groups + 1).tolist()]}
        data.truth = "group"
        outside = (groups[sources] != groups[targets]) | (groups[sources] < 0)
        realised["mu"] = int(outside.sum()) / max(1, len(sources))
    for figure, value in requested.items():
        data.facts[f"requested_{figure}"] = float(value)
        data.facts[f"realised_{figure}"] = realised[figure]
    return data
