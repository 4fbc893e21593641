"""Made-up grids of hits, orders × seeds, for checking the interval and the count of restarts."""

import numpy as np
from scipy.stats import binom

from benchbench.analysis.runs import rates

DEFAULT_DESIGNS = ((20, 10), (5, 5), (4, 4), (3, 3), (2, 2))


def around(rng, rate, size):
    """Rates that differ widely: at 0.02, a few are lucky and most hardly ever hit."""
    return rng.beta(8 * rate, 8 * (1 - rate), size)


KINDS = {
    "independent": lambda rng, rate, shape: rng.random(shape) < rate,
    "ignores the order": lambda rng, rate, shape: np.broadcast_to(
        rng.random(shape[1]) < rate, shape
    ),
    "ignores the seed": lambda rng, rate, shape: np.broadcast_to(
        rng.random((shape[0], 1)) < rate, shape
    ),
    "some orders are better": lambda rng, rate, shape: (
        rng.random(shape) < around(rng, rate, (shape[0], 1))
    ),
    "some seeds are better": lambda rng, rate, shape: (
        rng.random(shape) < around(rng, rate, shape[1])
    ),
}


def interval(hits, seeded=True, partition=None):
    count = rates.effective_trials(hits, np.ones_like(hits), seeded, partition)
    return rates.interval(hits.mean(), count)


def coverage(kind, rate, shape, draws):
    """The share of so many seeded grids whose interval holds the true rate."""
    rng = np.random.default_rng(0)
    grids = (KINDS[kind](rng, rate, shape) for _ in range(draws))
    blind = kind == "ignores the order"  # Then its partitions repeat as its hits do.
    low, high = np.array([interval(hits, partition=hits if blind else None) for hits in grids]).T
    return np.mean((low <= rate) & (rate <= high))


def chance_after_restarts(rate, trials):
    """The true chance of a hit in the advised number of runs, over the samples that give advice."""
    hits = np.arange(1, trials + 1)
    runs = [rates.restarts_for_99(rates.interval(each / trials, trials)[0]) for each in hits]
    return np.average(1 - (1 - rate) ** np.array(runs), weights=binom.pmf(hits, trials, rate))
