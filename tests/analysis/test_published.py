"""Whole runs, against figures known from elsewhere."""

import pandas as pd
import pytest
from analysis.made import said

import benchbench

HEURISTICS = [
    "louvain",
    "louvain_ordered",
    "leiden",
    "fast_greedy",
    "girvan_newman",
    "walktrap",
    "infomap",
]
MORE = ["leading_eigenvector", "label_propagation", "random"]


@pytest.fixture(scope="module")
def karate(tmp_path_factory):
    options = {"output": tmp_path_factory.mktemp("karate"), "workers": 1, "quiet": True}
    return benchbench.run("karate", algorithms=HEURISTICS + MORE, seeds=5, orders=8, **options)


def test_member_10_is_the_least_steady(karate):
    assert karate.overview.pool[0] == "louvain, louvain_ordered, leiden"
    assert karate.nodes.nsmallest(1, "stability").node.item() == "10"
    assert karate.nodes.stability.min() < 0.8 < karate.nodes.stability.quantile(0.1)


def test_karate_has_real_groups(karate):
    row = karate.overview.iloc[0]
    assert row.q_searched == pytest.approx(0.42, abs=0.002)
    assert row.q_rewired_mean == pytest.approx(0.303, abs=0.005)
    assert row.q_rewired_std == pytest.approx(0.015, abs=0.003)
    assert row.q_rewired_max == pytest.approx(0.344, abs=0.02)
    assert row.p_value == 1 / 200
    assert row.verdict == "distinct"
    assert 0.74 < row.resampled < 0.86
    groups = pd.read_csv(karate.folder / "groups.csv")
    assert sorted(groups["size"]) == [5, 6, 11, 12]
    assert (groups.main_truth_share == 1).all()


def test_football_has_real_groups(tmp_path):
    found = benchbench.run(
        "football", algorithms=["leiden"], seeds=5, orders=1, optimum=False, significance=19,
        output=tmp_path, workers=1, quiet=True,
    )  # fmt: skip
    assert found.overview.verdict[0] == "distinct"


def test_who_is_placed_with_the_other_faction(karate):
    wrong = karate.placements.query("misplaced > 0.5").groupby("algorithm").node.agg(list)
    assert wrong[["fast_greedy", "infomap", "girvan_newman", "walktrap"]].tolist() == [
        ["10"],
        ["10"],
        ["3", "10"],
        ["3", "14"],
    ]
    assert (
        karate.placements.query("algorithm == 'girvan_newman' and alone == 1").node.item() == "10"
    )
    assert "only subdivides the 2 true groups" in said(karate)
    assert "one cause twice" in said(karate)


def test_partitions_can_be_read_after_the_run(karate):
    trials = pd.read_csv(karate.folder / "trials.csv")
    groups = karate.partition(trials.query("hit").partition.iloc[0])
    assert groups.index[groups == groups["5"]].tolist() == ["5", "6", "7", "11", "17"]


def test_the_resolution_limit_begins_after_eight_triangles(tmp_path):
    rings = {"dataset": "ring_of_cliques", "cliques": [7, 8, 9]}
    found = benchbench.run(
        graphs=[rings], algorithms=["louvain"], resolution=[1, 2], seeds=2, orders=1,
        significance=0, output=tmp_path, workers=1, quiet=True,
    )  # fmt: skip
    assert found.overview.query("resolution == 1").true_groups_below_limit.tolist() == [0, 0, 9]
    assert "cliques = 7 to 8 at resolution 1; for cliques = 7 to 9 at resolution 2" in said(found)
