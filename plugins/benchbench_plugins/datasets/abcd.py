"""The ABCD benchmark, with outliers, as the package abcd-graph makes it."""

import random
from typing import Annotated, Any

import numpy as np
from annotated_types import Ge, Interval

from benchbench import GraphData, InputError, Ints, dataset
from benchbench_plugins.datasets._made import Seed, Share, TwoOrMore, check_size, numbered
from benchbench_plugins.datasets._wiring import Wired, check_figures, wired

_MOST_NODES = 100_000
"""abcd-graph's time grows with the square of the size."""
_FIX = "use more nodes, lower min_degree and max_degree, or raise min_size"


@dataset(requires="abcd_graph")
def abcd(
    n: TwoOrMore = 1000,
    xi: Share = 0.25,
    outliers: Annotated[int, Ge(0)] = 0,
    min_degree: Annotated[int, Ge(1)] = 5,
    max_degree: TwoOrMore = 30,
    min_size: TwoOrMore = 50,
    max_size: TwoOrMore = 250,
    degree_exponent: Annotated[float, Interval(ge=2, le=3)] = 2.5,
    size_exponent: Annotated[float, Interval(ge=1, le=2)] = 1.5,
    seed: Seed = 0,
) -> GraphData:
    """Power-law degrees and group sizes, with a share `xi` of each node's edges placed at random.

    Of the `n` nodes, `outliers` have all their edges at random, and no true group. A random edge
    can land inside a group, so the mixing is below `xi`. A graph whose mixing is more than 0.03
    from what the model implies is refused.

    Kamiński, Prałat and Théberge (2021), Artificial benchmark for community detection; (2023),
    Artificial benchmark for community detection with outliers.
    """
    if n > _MOST_NODES:
        raise InputError(f"n: {n:,} is past the {_MOST_NODES:,} nodes that abcd takes; use lfr")
    if not min_degree <= max_degree < n:
        raise InputError(
            f"max_degree: {max_degree} must be at least min_degree: {min_degree} and below n: {n}; "
            "change one of them"
        )
    members = n - outliers
    if min_size > min(max_size, members // 2):
        raise InputError(
            f"min_size: {min_size} must be at most max_size: {max_size}, and leave room for two "
            f"groups among the {max(members, 0)} nodes that are not outliers; lower it"
        )
    degrees = np.arange(min_degree, max_degree + 1)
    degree = float(np.average(degrees, weights=degrees**-degree_exponent))
    check_size(n, degree)
    parameters = {
        "vcount": n,
        "xi": xi,
        "num_outliers": outliers,
        "gamma": degree_exponent,
        "min_degree": min_degree,
        "max_degree": max_degree,
        "beta": size_exponent,
        "min_community_size": min_size,
        "max_community_size": min(max_size, members // 2),
    }
    edges, groups = wired("abcd-graph", _wire, parameters, seed, n_edges=n * degree / 2, fix=_FIX)
    data = numbered(n, edges, groups, mu=_implied_mixing(edges, groups, xi), degree=degree)
    # The degrees are a sample, and wiring keeps them, so their mean is reported but not checked.
    check_figures(data, ["mu"], _FIX)
    return data


def _implied_mixing(edges: tuple[Ints, Ints], groups: Ints, xi: float) -> float:
    """The share of the edges that the model expects outside groups of these volumes."""
    shares = np.bincount(groups[np.concatenate(edges)] + 1) / (2 * len(edges[0]))
    at_random, volumes = shares[0] + xi * shares[1:].sum(), shares[1:]
    return float(at_random and at_random - ((xi * volumes) ** 2).sum() / at_random)


def _wire(parameters: dict[str, Any], seed: int) -> Wired:
    from abcd_graph import ABCDGraph, ABCDParams

    # It takes no seed, and draws from both global generators.
    random.seed(seed)
    np.random.seed(random.getrandbits(32))
    graph = ABCDGraph(ABCDParams(**parameters)).build()
    edges = np.array(graph.edges, np.int32)
    return (edges[:, 0], edges[:, 1]), np.array(graph.membership_list)
