"""The tables and reports under other objectives, and on signed and two-mode graphs."""

import re
from dataclasses import replace

import numpy as np
import pytest
from analysis.made import (
    BARBELL,
    HALVES,
    LOPSIDED,
    PAIRS,
    WHOLE,
    cut,
    everything,
    network,
    problem,
    results,
    said,
)

from benchbench import Graph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.reports.graphml import graphml

ANSWERS = {"a": [HALVES, PAIRS, WHOLE], "b": [LOPSIDED]}


def by_cut(on=None, **options):
    return problem(ANSWERS, on, by=cut.on(BARBELL), **options)


def test_where_lower_is_better_the_best_is_the_least_and_gaps_are_positive():
    row = results(by_cut()).summary.iloc[0]
    assert (row.q_best, row.q_worst, row.q_reference) == (3.25, 9, 3.25)
    assert row.gap_mean == pytest.approx(row.q_mean - 3.25)


def test_every_table_names_the_objective_and_keeps_a_problem_without_a_resolution():
    found = results(by_cut(network(truth=HALVES)), problem(ANSWERS, network(truth=HALVES)))
    names = "summary trials nodes groups overview placements landscape restarts families objectives"
    for table in (getattr(found, name) for name in names.split()):
        assert list(table)[:3] == ["graph", "objective", "resolution"]
        assert table.resolution.isna().tolist() == (table.objective == "cut").tolist()
        assert set(table.objective) == {"cut", "modularity"}
    assert found.trials[["quality", "modularity"]].iloc[0].tolist() == pytest.approx([3.25, 5 / 14])
    assert list(graphml(found)) == ["g_cut.groups.graphml", "g_modularity.groups.graphml"]


def test_reports_use_the_objectives_own_words_and_claim_nothing_of_modularity():
    scored = by_cut(network(truth=LOPSIDED), proven=False)
    outputs = everything(results(replace(scored, solver="exact", q_upper=2.9999999)))
    screen = " ".join(outputs["terminal"].split())
    assert "C: cut and size; lower is better." in screen
    assert "exact showed only that C is at least 2.999999." in screen
    assert "A lower C is not always closer to the truth" in screen
    for name in ("terminal", "leaderboard.md", "leaderboard.tex"):
        assert not re.search(r"\bQ\b|modularity|resolution", outputs[name])


def test_an_algorithm_that_optimises_something_else_is_marked():
    found = results(by_cut(b={"ignored": ["objective"], "optimises": "map_equation"}))
    assert "b (made for map equation) does not optimise cut and size." in said(found)
    assert "\nb* " in everything(found)["terminal"]


def test_the_objective_closest_to_the_truth_is_named():
    on = network(truth=PAIRS)
    found = results(problem(ANSWERS, on), problem(ANSWERS, on, by=cpm.on(BARBELL, resolution=1.5)))
    assert found.objectives.closest.tolist() == [False, True]
    assert "By ARI, the best partition closest to the truth is that of cpm on g (1.00)" in said(
        found
    )
    assert re.search(r"g +cpm +3 +1.000 +yes", everything(found)["terminal"])
    assert results(problem(ANSWERS, on), problem(ANSWERS, on, resolution=2.0)).objectives.empty


def test_instances_with_their_own_default_resolutions_are_one_family():
    graphs = [BARBELL, Graph.from_edges(6, BARBELL.sources[1:], BARBELL.targets[1:])]
    instances = [
        problem(ANSWERS, network(graph, label=f"gen[mu={mu},seed={seed}]"), by=cpm.on(graph))
        for mu in (0.1, 0.2)
        for seed, graph in enumerate(graphs)
    ]
    curve = results(*instances).sweeps.query("algorithm == 'a'")
    assert curve[["parameter", "value", "instances"]].values.tolist() == [
        ["mu", 0.1, 2],
        ["mu", 0.2, 2],
    ]


def test_an_objectives_parameter_is_swept_like_any_other():
    found = results(*(problem(ANSWERS, by=cut.on(BARBELL, unit=unit)) for unit in (1, 2, 3)))
    curve = found.sweeps.query("algorithm == 'a'")
    assert curve[["swept", "objective", "value"]].values.tolist() == [
        ["objective", "cut", unit] for unit in (1, 2, 3)
    ]


@pytest.mark.parametrize(
    "kind",
    [{"weights": [1, -1, 1], "signed": True}, {"sides": np.arange(6) // 3}],
    ids=["signed", "two-mode"],
)
def test_signed_and_two_mode_arcs_are_not_read_as_choices(kind):
    graph = Graph.from_edges(6, [0, 1, 2], [3, 4, 5], directed=True, **kind)
    found = results(problem({"a": ["012012"]}, network(graph), by=cpm.on(graph)))
    assert "hose" not in said(found)
    assert "choices_made" not in found.nodes
    assert ("side" in found.nodes) == ("sides" in kind)
