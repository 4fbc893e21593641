import numpy as np
import pandas as pd
import pytest
from analysis.made import BARBELL, HALVES, PAIRS, WHOLE, cut, network, problem, results, said
from scipy.stats import friedmanchisquare, rankdata, wilcoxon

from benchbench import Graph, InputError
from benchbench.analysis.across.rankings import rank

ORDERED = {"good": [HALVES], "fair": [PAIRS], "poor": [WHOLE]}


def variant(number, **more):
    """A barbell that differs from the others in its bridge's weight."""
    weights = np.where(BARBELL.sources == 2, 1 + number / 100, 1)
    graph = Graph.from_edges(6, BARBELL.sources, BARBELL.targets, weights)
    return network(graph, label=f"g{number}", **more)


def test_ranks_and_tests_equal_scipy():
    values = np.random.default_rng(0).random((9, 3)) + np.array([0, 0.3, 0.6])
    problems = [problem(ORDERED, variant(number)) for number in range(9)]
    ranked = rank(problems, pd.Series(values.ravel()), lower_is_better=True)
    assert ranked.ranks.mean_rank.tolist() == pytest.approx(rankdata(values, axis=1).mean(axis=0))
    assert ranked.friedman_p == pytest.approx(friedmanchisquare(*values.T).pvalue)
    plain = [wilcoxon(values[:, a], values[:, b]).pvalue for a, b in ((0, 1), (0, 2), (1, 2))]
    assert ranked.comparisons.p.tolist() == pytest.approx(plain)
    assert ranked.comparisons.p_holm.min() == pytest.approx(3 * min(plain))


def test_clear_differences_are_named():
    found = results(*(problem(ORDERED, variant(number)) for number in range(8)))
    assert "good over fair, good over poor and fair over poor" in said(found)
    assert found.rank("modal_share").friedman_p == 1


@pytest.mark.parametrize(
    ("graphs", "verdict"), [(5, "too few to test"), (6, "too few to say which of the 3 pairs")]
)
def test_too_few_graphs_are_called_so(graphs, verdict):
    assert verdict in said(results(*(problem(ORDERED, variant(n)) for n in range(graphs))))


def test_resolutions_sweeps_and_copies_are_not_more_samples():
    resolutions = [problem(ORDERED, variant(0), resolution=value) for value in (0.9, 1, 1.1)]
    sweep = [problem(ORDERED, variant(n, origin="ring", parameters={"n": n})) for n in range(1, 9)]
    copy = problem(ORDERED, network(variant(0).graph, label="copy"))
    ranked = results(*resolutions, *sweep, copy).ranking
    assert ranked.samples == 2
    assert np.isnan(ranked.friedman_p)
    assert ranked.comparisons.p.isna().all()


def test_each_generator_seed_is_a_sample():
    seeded = [variant(n, origin="gen", parameters={"seed": n // 2, "mu": n % 2}) for n in range(12)]
    assert results(*(problem(ORDERED, on) for on in seeded)).ranking.samples == 6


def test_incomplete_algorithms_baselines_and_solvers_are_not_ranked():
    roles = {"floor": {"baseline": True}, "solver": {"exact": True}}
    extra = {"floor": [WHOLE], "solver": [HALVES]}
    found = results(
        problem(ORDERED | extra, variant(0), **roles),
        problem(ORDERED | extra | {"fair": ["error"]}, variant(1), **roles),
    )
    assert found.ranking.ranks.algorithm.tolist() == ["good", "poor"]
    assert "on some problem: fair." in said(found)


def test_the_paired_test_favours_large_wins_over_many_narrow_ones():
    leads = np.r_[np.linspace(0.001, 0.002, 21), -np.linspace(0.1, 0.2, 19)]
    values = np.column_stack([1 - leads, np.ones(40)])
    problems = [problem({"a": [HALVES], "b": [PAIRS]}, variant(number)) for number in range(40)]
    [pair] = rank(problems, pd.Series(values.ravel()), True).comparisons.itertuples()
    assert (pair.algorithm, pair.wins, pair.favours) == ("a", 21, "b")
    assert pair.p < 0.05


def test_an_algorithm_that_often_fails_is_not_ranked_on_its_luck():
    answers = {"flaky": [HALVES, "error", "timeout"], "sound": [HALVES] * 19 + ["error"]}
    found = results(*(problem(answers | ORDERED, variant(number)) for number in range(3)))
    assert found.ranking.left_out == ["flaky"]
    assert "Ranked on their successful trials alone: sound." in said(found)


@pytest.mark.parametrize("by", [None, cut], ids=["higher", "lower"])
@pytest.mark.parametrize(
    "column",
    [
        "gap_mean",
        "q_mean",
        "q_best",
        "hit_rate",
        "ari_mean",
        "vi_mean",
        "seconds_mean",
        "cpu_seconds_mean",
    ],
)
def test_each_column_ranks_the_best_first(column, by):
    slow = {"poor": {name: np.full((1, 1), 9.0) for name in ("seconds", "cpu_seconds")}}
    graphs = [variant(number, truth=HALVES) for number in range(3)]
    answers = {"poor": [WHOLE], "good": [HALVES]}
    found = results(*(problem(answers, on, by=by and by.on(on.graph), **slow) for on in graphs))
    assert found.rank(column).ranks.algorithm.tolist() == ["good", "poor"]


def test_a_column_without_a_direction_needs_one():
    found = results(problem(ORDERED))
    with pytest.raises(InputError, match="pass lower_is_better"):
        found.rank("communities_mean")
    assert found.rank("communities_mean", lower_is_better=True).ranks.algorithm[0] == "poor"
    with pytest.raises(InputError, match="did you mean 'gap_mean'"):
        found.rank("gap_man")


def test_ranks_across_objectives_do_not_depend_on_their_units():
    def ranks(unit):
        on = variant(0)
        by_cut = problem({"a": [PAIRS], "b": [HALVES]}, on, by=cut.on(on.graph, unit=unit))
        by_q = [problem({"a": [HALVES], "b": [PAIRS]}, on, resolution=r) for r in (1, 1.1)]
        return results(by_cut, *by_q).ranking.ranks

    assert ranks(1e6).algorithm.tolist() == ranks(1e-12).algorithm.tolist() == ["a", "b"]
    assert ranks(1e6)["mean"].isna().all()
