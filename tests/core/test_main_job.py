"""The karate config and the reference values, through the whole pipeline."""

import json
from pathlib import Path

import igraph
import networkx as nx
import pandas as pd
import pytest

import benchbench
from support import QUICK, ROOT, graph_of

ORDER_0 = {
    "exact": (0.419790, 4, 0.6873, 0.5414),
    "ilp": (0.419790, 4, 0.6873, 0.5414),
    "girvan_newman": (0.401298, 5, 0.5798, 0.4686),
    "leading_eigenvector": (0.393409, 4, 0.6771, 0.5121),
    "fast_greedy": (0.380671, 3, 0.6925, 0.6803),
    "walktrap": (0.353222, 5, 0.5042, 0.3331),
    "infomap": (0.402038, 3, 0.6995, 0.7022),
}


def test_the_karate_config(bench):
    finished = bench("run", ROOT / "configs/karate.yaml")
    assert finished.status == 0
    assert max(map(len, finished.out.splitlines())) <= 80
    assert "Q = 0.419790" in finished.out

    folder = Path("results/karate")
    summary = pd.read_csv(folder / "summary.csv").set_index("algorithm")
    assert summary.proven.all()
    assert summary.q_reference.tolist() == pytest.approx([0.419789612097] * len(summary))
    louvain = summary.loc["louvain"]
    assert louvain.trials == 1000
    assert louvain.hit_rate == pytest.approx(0.25, abs=0.06)
    assert louvain.hit_low < louvain.hit_rate < louvain.hit_high
    for rate in ("instability", "seed_instability", "order_instability"):
        assert 0.7 < louvain[rate] < 0.85

    given = pd.read_csv(folder / "trials.csv").query("order == 0")
    for name, (q, groups, nmi, ari) in ORDER_0.items():
        trials = given[given.algorithm == name]
        usual = trials[trials.partition == trials.partition.mode()[0]].iloc[0]
        assert (round(usual.modularity, 6), usual.communities) == (q, groups)
        assert (round(usual.nmi, 4), round(usual.ari, 4)) == (nmi, ari)

    manifest = json.loads((folder / "manifest.json").read_text())
    assert manifest["config"]["optimum"] == {"solver": "exact", "time_limit": 60}
    assert manifest["versions"]["igraph"] == igraph.__version__
    assert (folder / "report.html").stat().st_size > 0
    verified = bench("verify", folder)
    assert (verified.status, "1 verified" in verified.out) == (0, True)


def test_partitions_do_not_depend_on_workers_or_the_hash_seed(workdir, monkeypatch):
    @benchbench.algorithm
    def hashing(graph):
        return [hash(str(node)) % 3 for node in range(graph.n_nodes)]

    algorithms = ["louvain", "leiden", "label_propagation", "louvain_networkx", hashing]
    runs = []
    for workers in (1, 2):
        monkeypatch.setenv("PYTHONHASHSEED", str(workers))
        keys = {"seeds": 5, "orders": 20, "workers": workers, "output": str(workers), **QUICK}
        runs.append(benchbench.run("karate", algorithms=algorithms, **keys).trials.partition)
    assert runs[0].tolist() == runs[1].tolist()


def test_tied_optima_are_all_hits_and_still_disagree(workdir):
    ring = graph_of("ab bc cd de ef fa")
    [row] = benchbench.run(ring, algorithms=["louvain"], significance=0).summary.itertuples()
    assert (row.q_reference, row.hit_rate) == (pytest.approx(1 / 6), 1)
    assert row.instability > 0


def test_integer_names_are_not_positions(write):
    edges = write("g.txt", "0 3\n3 4\n0 4\n1 2\n2 5\n1 5")
    results = benchbench.run(edges, seeds=2, orders=30, significance=0)
    found = results.trials.query("algorithm != 'random' and communities == 2")
    assert found.algorithm.nunique() > 5
    assert set(found.modularity) == {0.5}
    groups = results.nodes.groupby("best").node.agg(lambda names: "".join(sorted(names)))
    assert set(groups) == {"034", "125"}


def test_an_isolated_node_is_a_singleton_whatever_the_algorithm_says(workdir):
    graph = nx.Graph([("Ann", "Bo"), ("Bo", "Cy")])
    graph.add_node("Di")
    together = benchbench.algorithm(name="together")(lambda graph: [0] * 4)
    results = benchbench.run(graph, algorithms=[together], significance=0)
    assert set(results.trials.communities) == {2}
    assert results.nodes.node.tolist() == ["Ann", "Bo", "Cy", "Di"]
    assert results.summary.q_reference[0] == 0


def test_library_graphs_keep_their_weights(workdir):
    weighted = nx.karate_club_graph()
    graphs = [weighted, igraph.Graph.Famous("Zachary")]
    summary = benchbench.run(graphs=graphs, algorithms=["louvain"], significance=0).summary
    assert summary.q_reference.round(6).tolist() == [0.444904, 0.419790]
    assert summary.graph.nunique() == 2


def test_hostile_text_does_not_reach_the_terminal(bench, write):
    write("g.csv", "source,target\n\x1b[2Ja,[bold]\n[bold],c\nc,d")
    finished = bench("optimum", "g.csv")
    assert "[bold]" in finished.out + finished.err
    assert "\x1b" not in finished.out + finished.err
