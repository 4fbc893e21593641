"""CDlib's methods through the `cdlib` plugin."""

import re
import sys
from importlib.util import find_spec

import networkx
import pytest

from benchbench import Graph, InputError, Skip, canonical
from benchbench.plugin.answers import to_labels
from benchbench.testing.contract import CHECKS
from benchbench.testing.subject import Subject
from benchbench_plugins.algorithms.from_cdlib import _function, cdlib
from benchbench_plugins.algorithms.hierarchical import walktrap
from benchbench_plugins.objectives.modularity import modularity
from support import graph_of

pytestmark = pytest.mark.skipif(not find_spec("cdlib"), reason="the extra cdlib is not installed")

KARATE = Graph.from_edges(34, *zip(*networkx.karate_club_graph().edges, strict=True))


def labels(graph, method, **arguments):
    return canonical(to_labels(cdlib(graph, method, **arguments), graph.n_nodes)).tolist()


def test_keeps_our_node_numbering():
    assert labels(KARATE, "walktrap") == canonical(walktrap(KARATE).labels).tolist()
    assert labels(graph_of("03 34 04 12 25 15"), "louvain") == [0, 1, 1, 0, 0, 1]


@pytest.mark.parametrize(
    ("method", "claims"),
    [
        ("louvain", ["weights"]),
        ("walktrap", ["weights"]),
        ("label_propagation", ["weights"]),
        ("paris", ["weights"]),
        ("markov_clustering", ["weights"]),
        ("greedy_modularity", ["weights", "direction"]),
        ("eigenvector", []),
    ],
)
def test_what_is_claimed_is_used(method, claims):
    configured = cdlib.configured({"method": method})
    for check in ("partition", "same_seed", *claims):
        CHECKS[check](Subject(configured, {"method": method}, 60, modularity))
    ignored = configured.ignored(modularity.on(graph_of("ab:2 bc", directed=True), resolution=2))
    assert set(ignored) == {"weights", "direction", "resolution"} - set(claims)


@pytest.mark.parametrize("method", ["louvain", "label_propagation"])
def test_the_seed_matters(method):
    assert len({tuple(labels(KARATE, method, seed=seed)) for seed in range(10)}) > 1


def test_parameters_reach_the_method():
    assert max(labels(KARATE, "async_fluid", k=3)) == 2
    assert max(labels(KARATE, "girvan_newman", level=3)) == 3
    assert max(labels(KARATE, "louvain", resolution_=5)) > max(labels(KARATE, "louvain"))


def test_outliers_stand_alone():
    graph = graph_of("ab ac ad bc bd cd de ef")
    assert labels(graph, "scan", epsilon=0.8, mu=3) == [0, 0, 0, 0, 1, 2]


@pytest.mark.parametrize("method", ["louvain", "walktrap", "greedy_modularity", "leiden", "paris"])
def test_the_unit_of_the_weights_changes_nothing(method):
    for unit in (1e-12, 1e160):
        barbell = graph_of("ab:w ac:w bc:w cd:w de:w df:w ef:w".replace("w", str(unit)))
        assert labels(barbell, method) == [0, 0, 0, 1, 1, 1]


def test_cpm_has_its_resolution_in_the_unit_of_the_weights():
    light = graph_of("ab:0.1 bc:0.1 ac:0.1")
    assert labels(light, "cpm", resolution_parameter=0.2) == [0, 1, 2]


def test_a_method_whose_package_is_missing_is_skipped(monkeypatch):
    monkeypatch.setitem(_function("leiden").__globals__, "leidenalg", None)
    monkeypatch.setitem(sys.modules, "leidenalg", None)
    with pytest.raises(Skip, match="leidenalg"):
        cdlib(KARATE, "leiden")


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("pariss", {}, "did you mean 'paris'?"),
        ("demon", {}, "methods that partition a graph"),
        ("scan", {"epsilon": 0.5}, "needs 'mu'"),
        ("async_fluid", {}, "needs 'k'"),
        ("paris", {"k": 2}, "takes no number of groups"),
        ("spinglass", {"spin": 2}, "did you mean 'spins'?"),
        ("walktrap", {"weights": None}, "the run sets this"),
    ],
)
def test_bad_parameters_are_named(method, arguments, message):
    with pytest.raises(InputError, match=re.escape(message)):
        cdlib(KARATE, method, **arguments)


def test_a_misspelling_stops_a_run_before_it_starts(bench, workdir):
    done = bench("run", "karate", "--algorithm", "cdlib[method=spinglass,spin=3]")
    assert (done.status, done.out) == (2, "")
    assert "did you mean 'spins'?" in done.err
    assert not (workdir / "results").exists()


def test_a_method_for_acyclic_graphs_declines_others():
    for graph in (graph_of("ab bc"), graph_of("ab bc ca", directed=True)):
        with pytest.raises(Skip, match="no cycle"):
            cdlib(graph, "siblinarity_antichain")
    assert labels(graph_of("ac bc ad bd", directed=True), "siblinarity_antichain")[:2] == [0, 0]
