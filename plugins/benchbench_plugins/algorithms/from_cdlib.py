"""Any of CDlib's methods for non-overlapping groups, by name."""

import inspect
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib.util import find_spec
from typing import Any

import numpy as np

from benchbench import Graph, InputError, Skip, algorithm, did_you_mean

from ._igraph import seed_igraph
from ._weights import without_unit

# What CDlib's methods call the things that the framework supplies.
_WEIGHTS = ("weight", "weights")
_SEEDS = ("seed", "random_seed")
_COUNTS = ("k", "number_communities", "cluster_count", "n_clusters")
_RESOLUTION = "resolution_parameter"

# No signature tells these. Other methods have a resolution too, but not modularity's.
_WITH_RESOLUTION = {"leiden", "rb_pots"}
_DIRECTED = {"greedy_modularity", "infomap", "leiden", "rb_pots", "siblinarity_antichain"}
_WEIGHTED_UNASKED = {"markov_clustering", "paris", "threshold_clustering"}
_WITH_A_PARAMETER_IN_THE_WEIGHTS_UNIT = {"cpm"}


@algorithm(requires="cdlib")
def cdlib(
    graph: Graph,
    method: str,
    seed: int = 0,
    resolution: float = 1.0,
    k: int | None = None,
    **options: Any,
) -> list[list[int]]:
    """Run the CDlib method of this name, such as `paris`.

    Other parameters go to the method; add `_` to one whose name is taken here, as in `method_`.
    A node that it leaves out, as an outlier, becomes a group of its own.

    Rossetti, Milli and Cazabet (2019), CDlib: a Python library to extract, compare and evaluate
    communities from complex networks.
    """
    function, arguments = _function(method), _arguments(method, k, options, seed, resolution)
    if method == "siblinarity_antichain" and not graph.igraph.is_dag():
        raise Skip(f"CDlib's {method} takes only a directed graph with no cycle")
    seed_igraph(seed)
    np.random.seed(seed)
    if "graph_tool" in sys.modules:
        sys.modules["graph_tool"].seed_rng(seed + 1)  # It takes 0 for "no seed".
    if method not in _WITH_A_PARAMETER_IN_THE_WEIGHTS_UNIT:
        graph = without_unit(graph)
    try:
        found = function(graph.networkx, **arguments)
    except ModuleNotFoundError as error:
        raise Skip(f"CDlib's {method} needs another package: {error}") from None
    groups = [[int(node) for node in group] for group in found.communities]
    left_out = set(range(graph.n_nodes)).difference(*groups)
    return groups + [[node] for node in sorted(left_out)]


@cdlib.capabilities
def _capabilities(method: str, **_: Any) -> set[str]:
    if not find_spec("cdlib"):
        return set()
    accepted = inspect.signature(_function(method)).parameters
    can = {
        "seed": True,
        "weighted": method in _WEIGHTED_UNASKED or any(name in accepted for name in _WEIGHTS),
        "directed": method in _DIRECTED,
        "resolution": method in _WITH_RESOLUTION,
    }
    return {name for name, able in can.items() if able}


@cdlib.depends_on
def _check_before_the_run(
    method: str, k: int | None = None, resolution: float = 1.0, **options: Any
) -> list[str]:
    _arguments(method, k, options, 0, resolution)
    return []


def _function(method: str) -> Callable[..., Any]:
    with redirect_stdout(io.StringIO()):  # It lists every optional package that is missing.
        from cdlib.algorithms import crisp_partition

    local = {"lswl", "mod_m", "mod_r"}  # These find one node's group, not a partition.
    known = set(crisp_partition.__all__) - local
    if method not in known:
        raise InputError(
            f"method: {method!r} is not one of CDlib's methods that partition a graph; "
            + did_you_mean(method, known)
        )
    return getattr(crisp_partition, method)  # type: ignore[no-any-return]


def _arguments(
    method: str, k: int | None, options: dict[str, Any], seed: int, resolution: float
) -> dict[str, Any]:
    accepted = dict(list(inspect.signature(_function(method)).parameters.items())[1:])
    offered: dict[str, Any] = dict.fromkeys(_WEIGHTS, "weight") | dict.fromkeys(_SEEDS, seed)
    if method in _WITH_RESOLUTION:
        offered[_RESOLUTION] = resolution
    if k is not None:
        if accepted.keys().isdisjoint(_COUNTS):
            raise InputError(f"k: CDlib's {method} takes no number of groups; remove it")
        offered |= dict.fromkeys(_COUNTS, k)
    arguments = {name: value for name, value in offered.items() if name in accepted}
    free = accepted.keys() - arguments.keys()
    for spelt, value in options.items():
        if (name := spelt.removesuffix("_")) in arguments:
            raise InputError(f"{spelt}: the run sets this for CDlib's {method}; remove it")
        if name not in free:
            fix = did_you_mean(name, free)
            raise InputError(f"CDlib's {method} has no parameter {spelt!r}; {fix}")
        arguments[name] = value
    for name, parameter in accepted.items():
        if parameter.default is parameter.empty and name not in arguments:
            key = "k" if name in _COUNTS else name
            raise InputError(f"CDlib's {method} needs {key!r}; add `{key}: VALUE`")
    if method == "infomap":  # Its seed is a flag, counted from 1.
        arguments["flags"] = f"{arguments.get('flags', '')} --seed {seed + 1}"
    return arguments
