"""Every built-in keeps the contract, and each check catches the fault that it is for."""

import itertools
import random
from contextlib import suppress

import numpy as np
import pytest

from benchbench import Algorithm, Result, Skip, Step, algorithm
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import installed_sources
from benchbench.testing import contract_tests
from benchbench.testing.contract import CHECKS
from benchbench.testing.subject import Broken, Subject
from benchbench_plugins.algorithms.louvain import louvain
from benchbench_plugins.objectives.modularity import modularity as modularity_objective
from support import ROOT

# In a worker, because networkx's Louvain can hang. The rest run here, which is quicker.
test_in_a_worker = contract_tests("louvain_networkx", ROOT / "plugins" / "example.py")
TESTED_ELSEWHERE = {"louvain_networkx", "cdlib", "command"}
BUILT_IN = [
    pytest.param(each, marks=[pytest.mark.slow] * each.takes("time_limit"))
    for each in Registry(installed_sources()).all(Algorithm)
    if each.name not in TESTED_ELSEWHERE
]


def faults(plugin, **arguments):
    found = {}
    for name, check in CHECKS.items():
        try:
            with suppress(Skip):
                check(Subject(plugin, arguments, 60, modularity_objective))
        except Broken as fault:
            found[name] = str(fault)
    return found


@pytest.mark.parametrize("plugin", BUILT_IN, ids=lambda plugin: plugin.name)
def test_built_in(plugin):
    as_in_a_run = {"time_limit": 30.0, "patient": False}
    assert faults(plugin, **{k: v for k, v in as_in_a_run.items() if plugin.takes(k)}) == {}


def greedy(graph):
    return graph.undirected().igraph.community_fastgreedy().as_clustering().membership


@algorithm
def forgets_its_seed(graph, seed):
    return np.random.default_rng().integers(3, size=graph.n_nodes)


calls = itertools.count()


@algorithm
def keeps_state(graph, seed):
    return np.random.default_rng(next(calls)).integers(3, size=graph.n_nodes)


@algorithm
def hides_igraphs_randomness(graph):
    return graph.igraph.community_multilevel().membership


@algorithm(weighted=True)
def drops_weights(graph):
    return greedy(graph)


@algorithm(directed=True)
def drops_direction(graph):
    return greedy(graph)


@algorithm(weighted=True, directed=True)
def walks_both_ways(graph):
    return graph.igraph.community_walktrap("weight").as_clustering().membership


@algorithm(weighted=True, directed=True)
def is_swayed_by_the_order_of_arcs(graph, seed):
    """As igraph 1.0's Infomap is, which also drops direction."""
    random.seed(seed + int(graph.sources @ graph.weights))
    return graph.undirected().igraph.community_infomap("weight", trials=1).membership


@algorithm
def drops_resolution(graph, resolution=1):
    return greedy(graph)


@algorithm
def loses_isolated_nodes(graph):
    return [{*graph.sources.tolist(), *graph.targets.tolist()}]


@algorithm
def needs_one_component(graph):
    if sum(size > 1 for size in graph.igraph.components().sizes()) > 1:
        raise ValueError("not connected")
    return greedy(graph)


@algorithm
def trips_on_loops(graph):
    assert not graph.igraph.has_multiple() and not any(graph.igraph.is_loop())
    return greedy(graph)


@algorithm
def batch_ignores_orders(graph, seed):
    return louvain(graph, seed)


@batch_ignores_orders.batch
def _(graph, seeds, orders):
    return [louvain(graph, seed) for seed in seeds]


@algorithm
def explains_something_else(graph, explain=False):
    labels = [0] * graph.n_nodes if explain else greedy(graph)
    return Result(labels, steps=[Step(labels, "done")])


@algorithm
def has_a_short_step(graph, explain=False):
    return Result(greedy(graph), steps=[Step([0], "start")])


@algorithm(exact=True)
def claims_a_proof(graph):
    return Result([0] * graph.n_nodes, proven=True)


@algorithm(exact=True)
def bounds_too_low(graph):
    return Result([0] * graph.n_nodes, upper_bound=0.1)


FAULTY = [
    (forgets_its_seed, "same_seed", "default_rng(seed)"),
    (keeps_state, "same_seed", "keep nothing between calls"),
    (hides_igraphs_randomness, "hidden_randomness", "add a `seed` argument"),
    (drops_weights, "weights", "remove weighted=True"),
    (drops_direction, "direction", "remove directed=True"),
    (walks_both_ways, "direction", "remove directed=True"),
    (is_swayed_by_the_order_of_arcs, "direction", "the order of the nodes"),
    (drops_resolution, "resolution", "remove the argument"),
    (loses_isolated_nodes, "isolated_nodes", "node 0 is in no group"),
    (needs_one_component, "components", "ValueError: not connected (test_contract.py, line"),
    (trips_on_loops, "self_loops", "raise benchbench.Skip"),
    (batch_ignores_orders, "batch", "graph.reordered(orders[t])"),
    (explains_something_else, "steps", "explain=True changes the partition"),
    (has_a_short_step, "steps", "step 0: returned 1 labels"),
    (claims_a_proof, "proof", "a partition has 0.357143"),
    (bounds_too_low, "proof", "give a valid bound"),
]


@pytest.mark.parametrize(("plugin", "check", "advice"), FAULTY, ids=[it.name for it, *_ in FAULTY])
def test_a_fault_fails_its_own_check_and_no_other(plugin, check, advice):
    found = faults(plugin)
    assert list(found) == [check]
    assert advice in found[check]


def test_every_check_has_a_faulty_plugin():
    assert "overlap" in faults(algorithm(lambda graph: [range(graph.n_nodes), [0]]))["partition"]
    assert {check for _, check, _ in FAULTY} == set(CHECKS) - {"partition"}


def test_the_global_generators_count_as_seeded():
    assert faults(algorithm(lambda graph, seed: random.choices("ab", k=graph.n_nodes))) == {}


def test_direction_shows_through_much_randomness():
    @algorithm(weighted=True, directed=True)
    def one_sweep(graph, seed):
        labels, arcs = list(range(graph.n_nodes)), graph.networkx
        for node in random.sample(labels, len(labels)):
            if weights := [arc["weight"] for arc in arcs[node].values()]:
                labels[node] = labels[random.choices(list(arcs[node]), weights)[0]]
        return labels

    assert faults(one_sweep) == {}


def test_declining_a_graph_is_no_fault():
    @algorithm(max_nodes=12)
    def choosy(graph):
        if not graph.igraph.is_connected():
            raise Skip("needs a connected graph")
        assert graph.n_nodes <= 12
        return greedy(graph)

    assert faults(choosy) == {}
    with pytest.raises(Skip, match="declines the graph: needs a connected graph"):
        CHECKS["components"](Subject(choosy, {}, 60, modularity_objective))
