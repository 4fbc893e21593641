from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.stats import binom, binomtest

from benchbench.analysis import rates

RATES = (0.02, 0.25, 0.9)


def interval(hits):
    return rates.wilson(hits.mean(), rates.effective_trials(hits, np.ones_like(hits)))


def covers(hits, rate):
    low, high = interval(hits)
    return low <= rate <= high


def around(rng, rate, size):
    """Rates that differ widely: at 0.02, a few are lucky and most hardly ever hit."""
    return rng.beta(8 * rate, 8 * (1 - rate), size)


GRIDS = {
    "independent": lambda rng, rate: rng.random((100, 10)) < rate,
    "ignores order": lambda rng, rate: np.tile(rng.random(20) < rate, (50, 1)),
    "some orders are better": lambda rng, rate: rng.random((100, 10)) < around(rng, rate, (100, 1)),
    "some seeds are better": lambda rng, rate: rng.random((50, 20)) < around(rng, rate, 20),
}


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("kind", GRIDS)
def test_the_interval_covers_the_true_rate(kind, rate):
    # A known limit, stated in the docs: 20 seeds often miss the rare lucky one altogether.
    least = 0.88 if (kind, rate) == ("some seeds are better", 0.02) else 0.93
    rng = np.random.default_rng(0)
    assert np.mean([covers(GRIDS[kind](rng, rate), rate) for _ in range(1500)]) >= least


@pytest.mark.parametrize(
    ("counting", "ignored", "coverage"),
    [(10, 100, [0.9838, 0.9803, 0.9298]), (100, 10, [0.9492, 0.9513, 0.9364])],
)
def test_exact_coverage_when_one_factor_is_ignored(counting, ignored, coverage):
    outcomes = range(counting + 1)
    grids = [np.tile(np.arange(counting) < hits, (ignored, 1)) for hits in outcomes]
    exact = [binom.pmf(outcomes, counting, p) @ [covers(grid, p) for grid in grids] for p in RATES]
    assert exact == pytest.approx(coverage, abs=1e-4)


@pytest.mark.parametrize(("hits", "count"), [(0, 10), (3, 10), (30, 100), (7, 7), (1, 1)])
def test_one_varying_factor_gives_the_plain_wilson_interval(hits, count):
    expected = binomtest(hits, count).proportion_ci(method="wilson")
    column = np.arange(count)[:, None] < hits
    assert interval(column) == pytest.approx(tuple(expected))
    assert interval(column.T) == pytest.approx(tuple(expected))


def test_repeating_each_seed_adds_no_evidence():
    by_seed = np.arange(10)[None] < 3
    assert interval(np.tile(by_seed, (100, 1))) == pytest.approx(interval(by_seed))


@pytest.mark.parametrize("grid", [np.zeros((6, 4)), np.ones((6, 4)), np.indices((6, 4)).sum(0) % 2])
def test_without_variance_the_smaller_factor_counts(grid):
    assert rates.effective_trials(grid == 1, np.ones((6, 4), bool)) == 4


def test_independent_trials_are_mostly_counted():
    rng = np.random.default_rng(0)
    grids = rng.random((200, 100, 10)) < 0.25
    assert np.median([rates.effective_trials(grid, grid | True) for grid in grids]) > 600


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
