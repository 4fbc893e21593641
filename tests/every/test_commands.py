"""Ties, cores and ranges through `bench optimum`, a run and `bench verify`."""

import json
import sqlite3
from contextlib import closing
from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import benchbench
from benchbench import InputError, Listing, Result, Sweep, algorithm, objective, terms
from benchbench.errors import Contradiction
from benchbench_plugins.reports.findings import run_findings

KARATE_TURNS = "1/10 10/39 39/62 52/63 104/121 52/41 208/135 104/55 208/105 2"
FEW = {"algorithms": ["leiden"], "seeds": 5, "orders": 2, "significance": 0, "quiet": True}


def said(results):
    return {finding.topic: finding.text for finding in run_findings(results)}


def test_the_three_rotations_of_a_ring_and_its_triangles_as_cores(bench):
    found = json.loads(bench("optimum", "ring_of_cliques[cliques=30]", "--all", "--json").out)
    assert (found["count"], found["complete"], "pieces" in found) == (3, True, False)
    assert [each["q"] for each in found["partitions"]] == [49 / 60] * 3
    assert len({str(each["communities"]) for each in found["partitions"]}) == 3
    assert 0 < found["runner_up_gap"] < 0.01
    assert [len(core) for core in found["cores"]] == [3] * 30
    cut_short = bench("optimum", "ring_of_cliques[cliques=30]", "--most=2").out
    assert "At least 2 partitions at the optimum" in cut_short and "30 cores" in cut_short


def test_a_margin_and_a_range_on_karate(bench):
    found = benchbench.optimum("karate", within=0.001, resolution_range=(0.1, 2))
    assert [round(each["q"], 6) for each in found.partitions] == [0.41979, 0.418803]
    assert found.complete and ["10"] in found.cores and len(found.cores) == 5
    turns = KARATE_TURNS.split()
    assert [(each["from_exact"], each["to"]) for each in found.pieces] == [
        (low, float(Fraction(high))) for low, high in pairwise(turns)
    ]
    assert [len(each["communities"]) for each in found.pieces] == [1, 2, 3, 4, 4, 5, 6, 6, 7]
    assert all(each["proven"] for each in found.pieces)
    shown = bench("optimum", "karate", "--within=0.001", "--resolution-range", 0.1, 2).out
    assert "Exactly 2 partitions" in shown and "move 10" in shown and "has 9 pieces" in shown
    assert "9 pieces, each optimal" in bench("verify", "results/karate").out


@pytest.mark.parametrize(
    "change",
    [
        "found = replace(found, '52/41', '53/41')",
        "found = json_set(found, '$.partitions[0]', json_extract(found, '$.partitions[1]'))",
        "certificate = substr(certificate, 1, length(certificate) - 9)",
        # The pieces still meet, but the last one is carried past where it is optimal.
        "found = replace(found, '\"3/2\"', '\"2\"')",
    ],
)
def test_verify_refuses_a_changed_range(bench, change):
    bench("optimum", "karate", "--resolution-range", 1, 1.5)
    with closing(sqlite3.connect("results/karate/store.sqlite")) as connection, connection:
        connection.execute(f"UPDATE blocks SET {change} WHERE found != ''")
    assert [each.outcome for each in benchbench.verify("results/karate")] == ["verified", "FAILED"]


def test_nothing_is_listed_or_proven_without_a_proof(workdir):
    asked = {"all": True, "resolution_range": [0.9, 1.1], "time_limit": 0.1}
    found = benchbench.optimum("erdos_renyi[n=300]", **asked)
    assert (found.proven, found.count, found.complete, found.cores) == (False, 1, False, None)
    assert not any(each["proven"] for each in found.pieces)
    assert (found.pieces[0]["from"], found.pieces[-1]["to"]) == (0.9, 1.1)


@objective
def squared(graph, labels, resolution=1.0):
    inside = (labels[graph.sources] == labels[graph.targets]).sum()
    return inside - resolution**2 * (np.bincount(labels) ** 2).sum()


@squared.pair_sum
def _(graph, resolution):
    return terms.inside(graph.weights) - terms.product(np.ones(graph.n_nodes)) * resolution**2


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"within": -1}, "a margin from 0 up"),
        ({"most": 0}, "from 1 to 100,000"),
        ({"resolution_range": (2, 1)}, "the lower first"),
        ({"resolution_range": (0, 1)}, "resolution"),
        ({"all": True, "solver": "ilp"}, "ilp cannot list"),
        ({"all": True, "objective": "map_equation"}, "no pair sum"),
        ({"resolution_range": (1, 2), "objective": "map_equation"}, "no resolution"),
        ({"resolution_range": (0.1, 1), "objective": squared}, "not linear"),
    ],
)
def test_what_cannot_be_answered_is_refused(workdir, options, complaint):
    with pytest.raises(InputError, match=complaint):
        benchbench.optimum("barbell", **options)


def test_a_default_run_has_ties_cores_and_the_resolutions_that_agree(workdir):
    results = benchbench.run("karate", **FEW)
    [row] = results.overview.itertuples()
    assert (row.tied_partitions, row.ties_complete, row.core_margin) == (1, True, 0.001)
    assert row.runner_up_gap == pytest.approx(0.419790 - 0.418803, abs=1e-6)
    assert results.nodes.groupby("core").filter(lambda core: len(core) == 1).node.tolist() == ["10"]
    assert "0.00099 behind, and differs in node 10" in said(results)["ties"]
    assert "optimal from resolution 0.86 to 1.26" in said(results)["resolution"]

    hidden = benchbench.run("karate", anonymize=True, **FEW)
    assert (hidden.nodes.groupby("core").best.nunique() == 1).all()
    assert hidden.nodes.core.drop_duplicates().is_monotonic_increasing
    assert hidden.resolutions.moved.equals(results.resolutions.moved)


def test_ties_that_no_trial_met_are_counted(workdir):
    graph = nx.cycle_graph(16)
    graph.add_nodes_from([16, 17])
    results = benchbench.run(graph, **FEW | {"algorithms": ["fast_greedy"], "orders": 1})
    assert results.overview.loc[0, ["tied_partitions", "ties_complete"]].tolist() == [4, True]
    assert said(results)["ties"].startswith("Exactly 4 ")
    unproven = benchbench.run(graph, optimum=False, **FEW)
    assert not unproven.overview.ties_complete[0] and unproven.nodes.core.isna().all()


def test_a_range_in_a_config_runs_the_trials_on_its_widest_plateaus(workdir):
    keys = FEW | {"resolution": {"from": 0.1, "to": 2}, "significance": 19}
    results = benchbench.run("karate", **keys)
    assert results.overview.resolution.tolist() == [0.4, 0.7, 1, 1.7]
    assert results.overview.communities.tolist() == [2, 3, 4, 6]
    table = pd.read_csv(results.folder / "resolutions.csv", dtype={"from_exact": str})
    assert table.from_exact.tolist() == KARATE_TURNS.split()[:-1] and table.proven.all()
    assert (results.splits.groupby("plateau").nodes.sum() == 34).all()
    assert "Prefer a resolution from 0.257 to 0.629, such as 0.4" in said(results)["range"]
    assert benchbench.rebuild(results.folder).plateaus.equals(results.plateaus)


def test_no_resolution_is_recommended_for_a_random_graph(workdir):
    keys = FEW | {"resolution": {"from": 0.8, "to": 1.2}, "significance": 19}
    results = benchbench.run(nx.gnm_random_graph(20, 50, seed=1), **keys)
    assert "No resolution is recommended" in said(results)["range"]


def solver_that_says(listing=None, sweep=None):
    @algorithm(exact=True)
    def sure(graph):
        return Result([0, 0, 1, 1], proven=True)

    sure.lister(lambda *_: listing or Listing([[0, 0, 1, 1]]))
    if sweep:
        sure.sweeper(lambda *_: sweep)
    return {"plugins": [sure], "optimum": {"solver": "sure"}}


@pytest.mark.parametrize(
    ("claims", "complaint"),
    [
        ({"listing": Listing([[0, 0, 1, 1], [0, 1, 0, 1]])}, "outside the margin"),
        ({"listing": Listing([[0, 0, 1, 1]], complete=True)}, "a trial found one more"),
        ({"listing": Listing([[0, 0, 1, 1]], cores=[0, 0, 1, 1])}, "a core"),
        ({"sweep": Sweep([0.5, 2], [[0, 1, 2, 3]], [True, True])}, "beats a piece"),
    ],
)
def test_a_false_claim_stops_the_report(workdir, claims, complaint):
    """A square has three optima: one group, and two ways to cut it in half."""
    with pytest.raises(Contradiction, match=complaint):
        benchbench.run(nx.cycle_graph(4), **FEW, **solver_that_says(**claims))
