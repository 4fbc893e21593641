"""The statistical claims of docs/comparing.md. The time is that of one estimate or test.

- Equal time: 10 estimates from 200 trials each, against restarts that use up 4,000 other trials.
- The paired test: how often it tells equally good versions apart, of 2,000 grids of each kind.
"""

import tempfile
from functools import partial

import numpy as np
from analysis.test_paired import differences
from scipy.stats import ttest_1samp

import benchbench
from benchbench.analysis.runs.budgets import restarts
from benchbench.analysis.runs.paired import paired_change
from benchmarks.measure import Row, best_time
from support import QUICK

STORED, ESTIMATES, FURTHER, GRIDS = 200, 10, 4000, 2000
EFFECTS = {
    "independent trials": (0, 0, 1),
    "the order ignored": (0, 1, 0),
    "mostly the order": (1, 0, 0.3),
    "both matter": (1, 1, 1),
}


def restarted(gaps, seconds, budget):
    """The best gap of each stretch of consecutive trials that ends within the budget."""
    best, spent = np.inf, 0
    for gap, time in zip(gaps, seconds, strict=True):
        if (spent := spent + time) <= budget:
            best = min(best, gap)
        else:
            yield best
            best, spent = np.inf, 0


def equal_time(graph, algorithm):
    with tempfile.TemporaryDirectory() as folder:
        seeds = STORED * ESTIMATES + FURTHER
        run = benchbench.run(
            graph, algorithms=algorithm, seeds=seeds, orders=1, output=folder, workers=1, **QUICK
        )
        trials = run.trials.sample(frac=1, random_state=0)
    gaps, seconds = trials["gap"].to_numpy(), trials["cpu_seconds"].to_numpy()
    for runs in (3, 20):
        budget, estimates = runs * seconds.mean(), []
        for stored in np.arange(FURTHER, seeds).reshape(ESTIMATES, STORED):
            stored = stored[np.argsort(gaps[stored], kind="stable")]
            time, (_, chances) = best_time(partial(restarts, seconds[stored], budget), 1)
            estimates.append(
                (chances @ gaps[stored] / chances.sum(), chances @ (gaps[stored] == 0))
            )
        real = np.array(list(restarted(gaps[:FURTHER], seconds[:FURTHER], budget)))
        (gap, hits), (gap_sd, hits_sd) = np.mean(estimates, 0), np.std(estimates, 0, ddof=1)
        note = (
            f"gap {gap:.5f} ± {gap_sd:.5f}, really {real[real < np.inf].mean():.5f}; "
            f"hits {hits:.0%} ± {hits_sd:.0%}, really {(real == 0).mean():.0%}"
        )
        yield Row(f"{algorithm} on {graph}, the time of {runs} runs", time, note=note)


def level(name, effects):
    rng, ours, plain = np.random.default_rng(0), [], []
    for shape in ((20, 10), (5, 5), (20, 2)):
        for rare in (False, True):
            grids = np.array([differences(rng, shape, *effects, rare) for _ in range(GRIDS)])
            ours.append(np.mean([paired_change(grid, True).p <= 0.05 for grid in grids]))
            plain.append((ttest_1samp(grids.reshape(GRIDS, -1), 0, axis=1).pvalue <= 0.05).mean())
    time, _ = best_time(partial(paired_change, grids[0], True))
    note = (
        f"{min(ours):.1%} to {max(ours):.1%}; a plain t-test {min(plain):.0%} to {max(plain):.0%}"
    )
    return Row(f"False alarms: {name}", time, note=note)


def measure():
    for graph, algorithm in (("dolphins", "louvain_igraph"), ("dolphins", "leiden")):
        yield from equal_time(graph, algorithm)
    for name, effects in EFFECTS.items():
        yield level(name, effects)
