"""Objectives from the config to the tables, and users' own objectives through every command."""

import json
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import benchbench
from benchbench.plugin.registry import Registry
from benchbench.testing import check
from support import QUICK, all_partitions, graph_of

OWN = """
import numpy as np
from benchbench import algorithm, objective, terms

@objective(lower_is_better=True)
def cut_and_size(graph, labels, price=0.1):
    cut = graph.weights[labels[graph.sources] != labels[graph.targets]].sum()
    return cut + price * np.bincount(labels).max() ** 2

@objective(lower_is_better=True, signed=True)
def cut_and_squares(graph, labels, price=0.1):
    cut = graph.weights[labels[graph.sources] != labels[graph.targets]].sum()
    return cut + price * (np.bincount(labels) ** 2).sum()

@cut_and_squares.pair_sum
def _(graph, price):
    squares = terms.product(np.ones(graph.n_nodes))
    return terms.total(graph.weights) - terms.inside(graph.weights) + price * squares

@algorithm
def best_cut_in_two(graph, objective):
    halves = [np.arange(graph.n_nodes) < size for size in range(1, graph.n_nodes)]
    return (min if objective.lower_is_better else max)(halves, key=objective.score)

@algorithm
def own_parameter(graph, objective="pairs"):
    return [node // {"pairs": 2, "threes": 3}[objective] for node in range(graph.n_nodes)]
"""
SIGNED = "a b 2\nc d 2\nb c -3\n"


@pytest.fixture
def own(write):
    return write("plugins/own.py", OWN)


def test_a_plain_function_is_scored_proven_and_ranked_with_lower_as_better(own):
    results = benchbench.run(
        "barbell",
        objective=["cut_and_size", "cut_and_squares"],
        algorithms=["best_cut_in_two", "louvain", "random", "own_parameter[objective=threes]"],
        seeds=3,
        orders=2,
        significance=19,
    )
    assert results.overview.proven.all()
    assert results.overview.q_reference.tolist() == pytest.approx([1.9, 2.8])
    assert results.overview.rewirings.tolist() == [0, 19]
    trials = results.trials
    best = trials.objective.map({"cut_and_size": 1.9, "cut_and_squares": 2.8})
    assert trials.gap.tolist() == pytest.approx((trials.quality - best).tolist())
    assert trials.gap.min() == 0 < trials.gap.max()
    assert trials[trials.hit].modularity.tolist() == pytest.approx([5 / 14] * trials.hit.sum())
    marked = results.summary[results.summary.algorithm != "random"].ignored.tolist()
    assert marked == ["", "objective", "objective", "", "", "objective"]
    assert [verdict.outcome for verdict in benchbench.verify(results.folder)] == ["verified"] * 2


def test_an_edited_objective_reruns_and_is_never_mixed_with_old_results(own, write, bench):
    def optimum():
        return json.loads(bench("optimum", "barbell", "--objective=cut_and_squares", "--json").out)

    assert optimum()["q"] == pytest.approx(2.8)
    write(own, OWN.replace("price=0.1", "price=0.01"))
    assert "has changed" in bench("verify", "results/barbell").out
    assert optimum()["q"] == pytest.approx(0.36)


def test_an_objective_from_a_notebook_reaches_the_solver(workdir):
    @benchbench.objective
    def kept_less_pairs(graph, labels):
        inside = labels[graph.sources] == labels[graph.targets]
        return graph.weights[inside].sum() - 0.4 * (np.bincount(labels) ** 2).sum()

    kept_less_pairs.pair_sum(
        lambda graph: (
            benchbench.terms.inside(graph.weights)
            - 0.4 * benchbench.terms.product(np.ones(graph.n_nodes))
        )
    )
    graph = graph_of("ab:3 bc cd:2 de ea:2 bd fa")
    best = max(kept_less_pairs(graph, np.array(labels)) for labels in all_partitions(6))
    for solver in ("exact", "ilp"):
        found = benchbench.optimum(graph, objective=kept_less_pairs, solver=solver)
        assert (found.proven, found.q) == (True, pytest.approx(best))


def test_bench_check_finds_a_wrong_pair_sum_and_a_run_refuses_it(own, write, bench):
    assert [each.failed for each in check("cut_and_squares") + check("cpm")] == [[], []]
    write(own, OWN.replace("+ price * squares", "+ 2 * price * squares"))
    assert check("cut_and_squares")[0].failed == ["pair_sum"]
    refused = bench("run", "barbell", "--objective=cut_and_squares")
    assert (refused.status, "make the two agree" in refused.err) == (2, True)


def test_negative_weights_name_the_objectives_that_take_them(write, bench):
    refused = bench("run", write("signed.txt", SIGNED))
    assert refused.status == 2
    assert all(word in refused.err for word in ("line 3", "-3", "cpm", "signed_modularity"))
    keys = {"algorithms": ["louvain", "walktrap"], "seeds": 1, "orders": 1}
    results = benchbench.run("signed.txt", objective="cpm", resolution=0, **QUICK | keys)
    assert results.summary.skipped.tolist() == ["", "takes no negative weights"]
    assert results.trials.quality.tolist() == [4]
    assert results.trials.modularity.isna().all()


def test_a_two_mode_graph_defaults_to_bipartite_modularity(workdir):
    found = benchbench.optimum(nx.davis_southern_women_graph())
    assert (found.objective, round(found.q, 6)) == ("bipartite_modularity", 0.345537)
    assert benchbench.verify("results/graph")[0].outcome == "verified"


def test_the_resolution_goes_to_the_objectives_that_have_one(workdir):
    objectives = ["modularity", {"name": "cpm", "resolution": 0.25}, "map_equation"]
    keys = {"algorithms": ["random"], "seeds": 1, "orders": 1, "resolution": [1, 2]}
    overview = benchbench.run("barbell", objective=objectives, **QUICK | keys).overview
    assert overview.objective.tolist() == ["modularity", "modularity", "cpm", "map_equation"]
    assert overview.resolution.fillna(-1).tolist() == [1, 2, 0.25, -1]
    for objective, resolution, fault in [("map_equation", 1, "has no resolution"), (None, 0, "0")]:
        with pytest.raises(benchbench.InputError, match=fault):
            benchbench.run("barbell", objective=objective, resolution=resolution)


def test_the_best_known_counts_the_truth_and_the_search_against_chance(workdir):
    keys = {"algorithms": ["random"], "seeds": 3, "orders": 1, "optimum": False}
    for more, finder in [
        ({"significance": 0}, "the true groups"),
        ({"significance": 1, "truth": False}, "the test against chance"),
    ]:
        results = benchbench.run("ring_of_cliques[cliques=4]", **keys | more)
        assert results.problems[0].scored.finder == finder
        assert (results.summary.q_reference[0], results.summary.hits[0]) == (0.5, 0)
    assert pd.read_csv(results.folder / "nodes.csv").best.nunique() == 4


def test_a_users_plugin_takes_the_place_of_a_built_in(write, bench):
    write(
        "plugins/mine.py", "from benchbench import objective\n@objective\ndef cpm(g, l): return 1"
    )
    registry = Registry.discover()
    assert [plugin.name for plugin in registry.replacing] == ["cpm"]
    assert "In place of built-in plugins" in bench("list").out
    assert Path(str(registry.source_of(registry.replacing[0]))).name == "mine.py"


def test_too_many_trials_are_refused_before_any_graph_is_made(workdir):
    @benchbench.dataset
    def huge(seed=0):
        raise AssertionError("it was loaded")

    with pytest.raises(benchbench.InputError, match="planned trials"):
        benchbench.run(graphs=[{"dataset": huge, "seed": range(200)}], seeds=1_000_000)


def test_a_swept_solver_is_refused(bench):
    refused = bench("optimum", "barbell", "--solver=exact[time_limit=[1,2]]")
    assert (refused.status, "makes 2 solvers" in refused.err) == (2, True)


def test_results_are_not_rescored_by_another_objective_of_their_name(write):
    source = """
        from pathlib import Path
        from benchbench import objective

        @objective
        def cpm(graph, labels, table: Path):
            return -float(table.read_text()) * labels.max()
        """
    write("mine.py", source), write("price.txt", "2")
    keys = {"algorithms": ["random"], "seeds": 1, "orders": 1, "plugins": ["mine.py"]}
    results = benchbench.run("barbell", objective="cpm[table=price.txt]", **QUICK | keys)
    assert results.overview.objective[0] == "cpm[table=price.txt]"
    write("price.txt", "3")
    with pytest.raises(benchbench.InputError, match="has changed"):
        benchbench.rebuild(results.folder)
    assert (results.folder / "summary.csv").exists()


def test_the_best_known_counts_the_other_problems_on_the_graph(workdir):
    @benchbench.algorithm
    def right_only_at_two(graph, resolution):
        return [node // 3 if resolution == 2 else 0 for node in range(6)]

    keys = {"algorithms": [right_only_at_two], "orders": 1, "resolution": [1, 2], "truth": False}
    summary = benchbench.run("barbell", **QUICK | keys).summary
    assert (summary.q_reference[0], summary.hits.tolist()) == (5 / 14, [0, 1])
