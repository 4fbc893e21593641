import numpy as np
import pandas as pd
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, WHOLE, network, problem, results, said

from benchbench import Graph, InputError
from support import graph_of

MIXED = {
    "shaky": [f"{HALVES} {HALVES} {PAIRS}", f"{WHOLE} error timeout", "not_run not_run not_run"],
    "steady": [HALVES, HALVES],
    "absent": [],
}


@pytest.fixture(scope="module")
def mixed():
    return results(problem(MIXED, network(truth="000111")))


def test_summary_agrees_with_the_trials(mixed):
    row = mixed.summary.iloc[0]
    ok = mixed.trials.query("algorithm == 'shaky' and status == 'ok'")
    assert (row.trials, row.failed, row.not_run, mixed.failed) == (6, 2, 3, 2)
    assert (row.hits, row.hit_rate) == (2, 2 / 6)
    assert row.q_reference == pytest.approx(5 / 14)
    assert [row.q_best, row.q_mean, row.q_std, row.q_worst] == pytest.approx(
        ok.quality.agg(["max", "mean", "std", "min"]).tolist()
    )
    for column in ("gap", "communities", "ari", "seconds", "cpu_seconds"):
        assert row[f"{column}_mean"] == pytest.approx(ok[column].mean())
    assert (row.distinct_partitions, row.modal_share) == (3, 0.5)


def test_trials_keep_failures_and_leave_unrun_ones_out_of_hits(mixed):
    shaky = mixed.trials.query("algorithm == 'shaky'")
    assert shaky.status.tolist() == ["ok"] * 4 + ["error", "timeout"] + ["not_run"] * 3
    assert shaky.seed.tolist() == [0, 1, 2] * 3
    assert shaky.order.tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2]
    assert shaky.message.tolist()[3:6] == ["", "=boom, twice", ""]
    assert shaky.hit.mean() == mixed.summary.hit_rate[0]
    assert mixed.trials.query("algorithm == 'steady'").seed.isna().all()


def test_cost_charges_for_failed_attempts(mixed):
    row = mixed.summary.iloc[0]
    assert (1 - row.hit_low) ** row.restarts_99 <= 0.01 < (1 - row.hit_low) ** (row.restarts_99 - 1)
    assert row.seconds_99 == pytest.approx(row.restarts_99 * 10 / 6)
    assert row.cpu_seconds_99 == pytest.approx(row.restarts_99 * 7.5 / 6)
    two = mixed.restarts.query("algorithm == 'shaky' and restarts == 2").iloc[0]
    assert (two.chance, two.seconds) == pytest.approx((5 / 9, 20 / 6))
    assert two.chance_low == pytest.approx(1 - (1 - row.hit_low) ** 2)


def test_a_skipped_algorithm_has_a_reason_and_no_figures(mixed):
    row = mixed.summary.iloc[2]
    assert (row.skipped, row.trials) == ("needs k", 0)
    assert row[["q_mean", "hit_rate", "hit_low", "instability", "restarts_99"]].isna().all()


def test_unproven_problems_have_no_restarts():
    found = results(problem(MIXED, proven=False))
    assert found.summary.restarts_99.isna().all()
    assert found.restarts.empty


@pytest.mark.parametrize(
    ("rows", "settings", "exact"),
    [
        ([HALVES, PAIRS], {"all_orders": True}, True),
        ([HALVES], {"exact": True}, True),
        ([HALVES, "not_run", PAIRS], {"all_orders": True}, False),
        ([f"{HALVES} {PAIRS}"] * 2, {"all_orders": True}, False),
    ],
)
def test_only_a_complete_count_has_no_interval(rows, settings, exact):
    row = results(problem({"a": rows}, a=settings)).summary.iloc[0]
    assert (row.hit_low == row.hit_rate == row.hit_high) == exact


def test_tied_optima_are_hits_and_still_disagree():
    ring = network(graph_of("ab bc cd de ef fa"))
    found = results(problem({"a": ["000111", "001122", "001122"], "b": [WHOLE]}, ring))
    assert found.summary.hit_rate[0] == 1
    assert found.summary.instability[0] == pytest.approx(2 / 3)
    pooled = found.landscape[found.landscape.algorithm == found.POOLED]
    assert pooled.kind.tolist() == ["miss", "tied", "best"]
    assert pooled.share.tolist() == pytest.approx([1 / 2, 1 / 3, 1 / 6])
    assert pooled.largest_group.tolist() == [6, 2, 3]


def test_a_partition_comes_back_by_id_with_names(mixed):
    assert mixed.partition(f"p{PAIRS}").to_dict() == dict(
        zip("abcdef", [1, 1, 2, 2, 3, 3], strict=True)
    )
    assert mixed.problems[0].partition().tolist() == mixed.nodes.best.tolist()
    with pytest.raises(KeyError, match="no partition has the id"):
        mixed.partition("p0")


@pytest.mark.parametrize(
    ("truth", "relation"),
    [
        ("111000", "equals"),
        ("000000", "subdivides"),
        ("001222", "merges"),
        ("001111", "crosses"),
        ("00?111", "equals"),
    ],
)
def test_the_best_partition_against_the_truth(truth, relation):
    found = results(problem({"a": [HALVES]}, network(truth=truth)))
    assert found.overview.relation[0] == relation


def test_misplaced_nodes_are_outnumbered_in_their_group():
    found = results(problem({"a": [LOPSIDED, LOPSIDED, WHOLE, HALVES]}, network(truth="?00111")))
    assert found.placements.misplaced.tolist() == pytest.approx(
        [np.nan, 0.75, 0.75, 0, 0, 0], nan_ok=True
    )
    assert pd.isna(found.nodes.truth[0])


def test_splitting_everything_up_misplaces_everyone():
    ring = Graph.from_edges(16, np.arange(16), (np.arange(16) + 1) % 16)
    splits = {"halves": "0" * 8 + "1" * 8, "pairs": "0011223344556677"}
    found = results(problem({k: [v] for k, v in splits.items()}, network(ring, truth="0" * 16)))
    assert found.placements.groupby("algorithm").misplaced.mean().tolist() == [0, 1]
    alone = results(problem({"a": ["012345"]}, network(truth="000112")))
    assert alone.placements.misplaced.tolist() == [1, 1, 1, 1, 1, 0]


def test_each_group_of_the_best_partition_has_a_row():
    found = results(problem({"a": [HALVES]}, network(truth="110???")))
    assert found.groups.iloc[0].tolist()[3:] == pytest.approx(
        [1, 3, 1, np.nan, "t1", 2 / 3], nan_ok=True
    )
    assert found.groups.iloc[1][["main_truth", "main_truth_share"]].isna().all()


@pytest.mark.parametrize(
    "index",
    [None, list(range(10, 16)), [(n, n) for n in range(6)], pd.Index(list("uvwxyz"), name="cell")],
)
def test_labels_are_on_the_users_own_index(index):
    labels = results(problem({"a": [HALVES]}, network(index=index))).labels()
    assert (labels.name, labels.tolist()) == ("best", [1, 1, 1, 2, 2, 2])
    assert labels.index.tolist() == list("abcdef" if index is None else index)
    assert labels.index.names == [getattr(index, "name", "node")]


def test_labels_of_one_problem_among_several():
    found = results(problem({"a": [HALVES]}), problem({"a": [PAIRS]}, resolution=2.0))
    assert found.labels(resolution=2).max() == 3
    with pytest.raises(InputError, match=r"2 problems match.*resolution from \[1.0, 2.0\]"):
        found.labels("g")


def test_groups_against_true_groups():
    found = results(problem({"a": [HALVES]}, network(truth="01111?")))
    assert found.overlaps.iloc[:, 3:].values.tolist() == [
        [1, "t1", 2, 2 / 3, 1 / 2],
        [1, "t0", 1, 1 / 3, 1],
        [2, "t1", 2, 1, 1 / 2],
    ]


def test_given_labels_are_scored_but_are_no_algorithm():
    given = {"fixed": True, "seeks": False, "seconds": np.full((1, 1), np.nan)}
    found = results(problem({"mine": [LOPSIDED], "a": [HALVES]}, mine=given, a={"seeks": False}))
    assert (found.overview.pool[0], found.ranking.ranks.algorithm.tolist()) == ("a", ["a"])
    assert "The labels mine have Q = 0.1224, which is 0.2347 from the optimum." in said(found)
    assert "mine missed" not in said(found)


def test_choices_in_a_survey():
    graph = graph_of("ab ba bc cb ca da dd", directed=True, nodes="abcde")
    found = results(problem({"a": ["00001"]}, network(graph)))
    assert found.nodes.choices_made.tolist() == [1, 2, 2, 1, 0]
    assert found.nodes.choices_received.tolist() == [3, 2, 1, 0, 0]
    assert found.nodes.choices_mutual.tolist() == [1, 2, 1, 0, 0]
    assert found.overview.reciprocity[0] == pytest.approx(4 / 6)


def test_instances_are_averaged_along_a_sweep():
    def instance(mu, seed, answer):
        label, parameters = f"gen[mu={mu},seed={seed}]", {"mu": mu, "seed": seed}
        on = network(label=label, origin="gen", parameters=parameters)
        return problem({"a": [answer], "b": [HALVES]}, on)

    cases = [(0.1, 1, HALVES), (0.1, 11, HALVES), (0.5, 1, HALVES), (0.5, 11, PAIRS)]
    found = results(*(instance(*case) for case in cases))
    curve = found.sweeps.query("algorithm == 'a'")
    assert curve[["parameter", "value", "graph", "instances", "hit_rate"]].values.tolist() == [
        ["mu", 0.1, "gen", 2, 1.0],
        ["mu", 0.5, "gen", 2, 0.5],
    ]
    assert found.families.graph.unique().tolist() == ["gen[mu=0.1]", "gen[mu=0.5]"]


def test_an_anonymized_run_gives_no_labels_for_the_users_index():
    with pytest.raises(InputError, match=r"names\.txt"):
        results(problem({"a": [HALVES]}), secret="s").labels()


def test_a_survey_numbers_its_groups_alike_in_every_column():
    graph = Graph.from_edges(5, [1, 2, 3, 4], [2, 1, 4, 3], directed=True)
    found = results(problem({"a": ["01122 01122"]}, network(graph, survey=True)))
    for column in (found.nodes["best"], found.nodes["consensus"], found.placements["consensus"]):
        assert column.tolist() == [3, 1, 1, 2, 2]
