from itertools import combinations, pairwise

import numpy as np
import pytest
from analysis.grids import DEFAULT_DESIGNS, KINDS, chance_after_restarts, coverage, interval
from analysis.made import network, problem, results
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import binom, binomtest
from sklearn.metrics import adjusted_rand_score

from benchbench.analysis.runs import rates


@pytest.mark.parametrize("shape", DEFAULT_DESIGNS, ids=str)
@pytest.mark.parametrize("kind", [kind for kind in KINDS if not kind.startswith("ignores")])
def test_the_interval_covers_the_true_rate_at_every_default_design(kind, shape):
    assert min(coverage(kind, rate, shape, 300) for rate in (0.02, 0.25, 0.9)) >= 0.93


@pytest.mark.parametrize("shape", DEFAULT_DESIGNS, ids=str)
@pytest.mark.parametrize("axis", [0, 1])
def test_exact_coverage_at_every_rate_when_one_factor_is_ignored(shape, axis):
    outcomes, true = np.arange(shape[axis] + 1), np.linspace(0.001, 0.999, 999)[:, None]
    low, high = np.array([interval(np.indices(shape)[axis] < hits) for hits in outcomes]).T
    covered = binom.pmf(outcomes, shape[axis], true) * ((low <= true) & (true <= high))
    assert covered.sum(axis=1).min() >= 0.95


@pytest.mark.parametrize("rate", [0, 0.25, 1])
@pytest.mark.parametrize("growing", [0, 1], ids=["orders", "seeds"])
def test_more_trials_do_not_widen_the_interval(rate, growing):
    rng = np.random.default_rng(0)
    grids = rng.random((21, 10, 1000)) < rate
    widths = [
        np.median([np.ptp(interval(np.moveaxis(grid[:count], 0, growing))) for grid in grids])
        for count in (1, 2, 3, 5, 10)
    ]
    assert all(later <= 1.02 * earlier for earlier, later in pairwise(widths))


def test_no_hit_in_a_thousand_seeds_is_as_telling_with_two_orders_as_with_one():
    for orders in (1, 2):
        assert interval(np.zeros((orders, 1000), bool)) == pytest.approx((0, 0.0037), abs=1e-4)


@pytest.mark.parametrize(("hits", "count"), [(0, 10), (3, 10), (30, 100), (7, 7), (1, 1)])
def test_one_varying_factor_gives_the_plain_exact_interval(hits, count):
    expected = tuple(binomtest(hits, count).proportion_ci())
    column = np.arange(count)[:, None] < hits
    assert interval(column, seeded=False) == pytest.approx(expected)
    assert interval(column.T) == pytest.approx(expected)


def test_repeating_each_seed_adds_no_evidence():
    by_seed = np.arange(10)[None] < 3
    assert interval(np.tile(by_seed, (100, 1))) == pytest.approx(interval(by_seed))


@pytest.mark.parametrize("orders", [1, 2, 100])
def test_exact_coverage_with_any_number_of_orders_when_the_answers_ignore_them(orders):
    outcomes, true = np.arange(11), np.linspace(0.001, 0.999, 999)[:, None]
    rows = [" ".join(["000111"] * hits + ["001122"] * (10 - hits)) for hits in outcomes]
    answers = {str(hits): [row] * orders for hits, row in enumerate(rows)}
    low, high = results(problem(answers)).summary[["hit_low", "hit_high"]].to_numpy().T
    covered = binom.pmf(outcomes, 10, true) * ((low <= true) & (true <= high))
    assert covered.sum(axis=1).min() >= 0.95


@pytest.mark.parametrize("rate", [0.02, 0.05, 0.97])
def test_rare_outcomes_in_many_orders_cannot_hide_that_some_seeds_are_better(rate):
    assert coverage("some seeds are better", rate, (100, 10), 300) >= 0.95


def test_one_hit_among_related_trials_still_says_something():
    hits = np.arange(25).reshape(5, 5) == 0
    assert interval(hits)[0] == pytest.approx(0.025 / 25)
    assert interval(~hits)[1] == pytest.approx(1 - 0.025 / 25)


@pytest.mark.parametrize(("orders", "least"), [(20, 100), (100, 300)])
def test_independent_trials_count_for_far_more_than_their_seeds_or_orders(orders, least):
    rng = np.random.default_rng(0)
    grids = rng.random((200, orders, 10)) < 0.25
    assert np.median([rates.effective_trials(grid, grid | True, True) for grid in grids]) > least


@settings(derandomize=True, deadline=None)
@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=4), elements=st.integers(-1, 2)))
def test_instability_equals_a_count_of_pairs(grid):
    trials = [(*place, found) for place, found in np.ndenumerate(grid) if found >= 0]
    varying = [axis for axis in (0, 1) if len({trial[axis] for trial in trials}) > 1]

    def share(counts):
        differing = [a[2] != b[2] for a, b in combinations(trials, 2) if counts(a, b)]
        return np.mean(differing) if differing else np.nan

    expected = (
        share(lambda a, b: all(a[axis] != b[axis] for axis in varying)),
        share(lambda a, b: a[0] == b[0]),
        share(lambda a, b: a[1] == b[1]),
    )
    assert rates.instability(grid) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("rate", [1e-6, 0.01, 0.25, 0.5, 0.989, 0.995])
def test_restarts_are_just_enough(rate):
    runs = rates.restarts_for_99(rate)
    assert (1 - rate) ** runs <= 0.01 < (1 - rate) ** (runs - 1)


@pytest.mark.parametrize("rate", [0.001, 0.005, 0.02, 0.25, 0.9])
def test_the_advised_restarts_give_99_percent_even_when_hits_are_rare(rate):
    assert chance_after_restarts(rate, trials=200) >= 0.99


@pytest.mark.parametrize("shape", [(1, 6), (5, 1), (3, 4)])
def test_similarity_is_the_mean_rand_index_of_the_pairs_that_instability_counts(shape):
    labels = np.random.default_rng(0).integers(3, size=(*shape, 6))
    labels[0, 0] = labels[-1, -1]
    rows = [" ".join("".join(map(str, cell)) for cell in row) for row in labels]
    pairs = [
        adjusted_rand_score(labels[a], labels[b])
        for a, b in combinations(np.ndindex(shape), 2)
        if all(a[axis] != b[axis] or shape[axis] == 1 for axis in (0, 1))
    ]
    found = results(problem({"a": rows, "once": ["000111"]}, network()))
    assert found.summary.similarity.tolist() == pytest.approx([np.mean(pairs), np.nan], nan_ok=True)
