"""The paired test keeps its level where seeds and orders have effects of their own."""

import numpy as np
import pytest
from scipy.stats import ttest_1samp

from benchbench.analysis.runs.paired import paired_change

DRAWS = 600


def differences(rng, shape, by_order, by_seed, by_trial, rare=False):
    """Two versions that are equally good. `rare` ones mostly hit, and otherwise fall far short."""
    sizes = (2, shape[0], 1), (2, 1, shape[1]), (2, *shape)
    scales = by_order, by_seed, by_trial
    values = sum(rng.normal(0, scale, size) for scale, size in zip(scales, sizes, strict=True))
    values = -np.floor(np.maximum(0, 2 * values)) if rare else values
    return values[1] - values[0]


@pytest.mark.parametrize("rare", [False, True])
@pytest.mark.parametrize("shape", [(20, 10), (5, 5), (20, 2), (1, 10)])
@pytest.mark.parametrize("effects", [(0, 0, 1), (0, 1, 0), (1, 0, 0.3), (1, 1, 1)])
def test_its_level(effects, shape, rare):
    if shape[0] == 1:  # With one order, the claim is about that order alone.
        effects = (0, *effects[1:])
    rng = np.random.default_rng(0)
    p = [paired_change(differences(rng, shape, *effects, rare), True).p for _ in range(DRAWS)]
    assert (np.array(p) <= 0.05).mean() <= 0.07


def test_a_plain_t_test_would_fail_there_and_ours_still_has_power():
    rng = np.random.default_rng(0)
    grids = np.array([differences(rng, (20, 10), 1, 1, 1) for _ in range(DRAWS)])
    assert (ttest_1samp(grids.reshape(DRAWS, -1), 0, axis=1).pvalue <= 0.05).mean() > 0.4
    grids[rng.random(grids.shape) < 0.1] = np.nan
    _, low, high, p = np.array([paired_change(grid + 2, True) for grid in grids]).T
    assert (p <= 0.05).mean() > 0.8 and ((low < 2) & (high > 2)).mean() > 0.93


def test_one_order_gives_students_test():
    row = np.random.default_rng(0).normal(0.5, 1, 12)
    change, student = paired_change(np.tile(row, (7, 1)), True), ttest_1samp(row, 0)
    assert change[1:] == pytest.approx((*student.confidence_interval(), student.pvalue))


def test_few_seeds_that_agree_prove_nothing():
    assert np.isnan(paired_change(np.ones((50, 3)), True).p)
    assert paired_change(np.ones((50, 6)), True).p == 1 / 32
    assert paired_change(np.zeros((50, 1)), False).p == 1
