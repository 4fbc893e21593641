"""The LFR benchmark. We draw the degrees and group sizes, and NetworKit wires them up."""

import sys
from itertools import chain
from typing import Annotated

import numpy as np
from annotated_types import Interval

from benchbench import Floats, GraphData, InputError, Ints, dataset
from benchbench_plugins.datasets._made import Seed, Share, TwoOrMore, check_size, numbered
from benchbench_plugins.datasets._wiring import Wired, check_figures, wired

Exponent = Annotated[float, Interval(ge=0, le=10)]

_FIX = "use more nodes, lower degree and max_degree, or change the group sizes"
_SIZE_DRAWS = 20
_NETWORKIT_EXTRAS = ("matplotlib", "pandas", "plotly", "seaborn", "sklearn")
"""NetworKit imports these if it can, which takes 1.7 s, and has no switch for it. None in
`sys.modules` is the language's way to make an import fail."""


@dataset(requires="networkit")
def lfr(
    n: TwoOrMore = 1000,
    mu: Share = 0.3,
    degree: Annotated[float, Interval(ge=1)] = 20,
    max_degree: TwoOrMore = 50,
    min_size: TwoOrMore = 20,
    max_size: TwoOrMore = 100,
    degree_exponent: Exponent = 2,
    size_exponent: Exponent = 1,
    seed: Seed = 0,
) -> GraphData:
    """Power-law degrees and group sizes, with a share `mu` of each node's edges leaving its group.

    Lancichinetti, Fortunato and Radicchi (2008). No group holds over half the nodes. A graph whose
    mixing is more than 0.03 from `mu`, or whose mean degree is more than 5% from `degree`, is
    refused.
    """
    check_size(n, degree)
    if not degree <= max_degree < n:
        raise InputError(
            f"max_degree: {max_degree} must be at least degree: {degree:g} and below n: {n}; "
            "change one of them"
        )
    if 2 * min_size > n:
        raise InputError(f"min_size: {min_size} leaves no room for two groups in n: {n}; lower it")
    # The edges that leave a group of more than half the nodes would find too few other ends.
    max_size = min(max_size, (n + 1) // 2)
    rng = np.random.default_rng(seed)
    degrees = _degrees(rng, n, degree, max_degree, degree_exponent)
    # Rounding a running total keeps the overall mixing exact; NetworKit's own runs 0.02 high.
    outside = np.diff(np.floor(rng.random() + mu * np.cumsum(np.r_[0, degrees]))).astype(np.int64)
    sizes = _sizes_that_hold(rng, degrees - outside, min_size, max_size, size_exponent)
    plan = degrees, outside, sizes, int(rng.integers(2**63))
    edges, groups = wired("NetworKit", _wire, *plan, n_edges=n * degree / 2, fix=_FIX)
    data = numbered(n, edges, groups, mu=mu, degree=degree)
    check_figures(data, ["mu", "degree"], _FIX)
    return data


def _power_law(low: int, high: int, exponent: float) -> tuple[Ints, Floats]:
    values = np.arange(low, high + 1)
    return values, (values / low) ** -exponent


def _degrees(rng: np.random.Generator, n: int, mean: float, most: int, exponent: float) -> Ints:
    """Degrees from a power law that is cut off below at the point that gives this mean."""
    values, weights = _power_law(1, most, exponent)
    excess_from = np.cumsum(((values - mean) * weights)[::-1])[::-1]
    if excess_from[0] > 0:
        raise InputError(
            f"degree: {mean:g} is below the {np.average(values, weights=weights):.3g} that "
            f"degree_exponent: {exponent:g} and max_degree: {most} give at the least; raise degree "
            "or lower max_degree"
        )
    if mean == most:
        return np.full(n, most)
    lowest = np.flatnonzero(excess_from <= 0)[-1]
    weights[:lowest] = 0
    weights[lowest] = excess_from[lowest + 1] / (mean - values[lowest])
    # One draw from each of n equally likely slices, so that small graphs keep the mean too.
    slices = (rng.permutation(n) + rng.random(n)) / n
    cumulative = np.cumsum(weights)
    return np.asarray(values[np.searchsorted(cumulative, slices * cumulative[-1])])


def _sizes_that_hold(
    rng: np.random.Generator, inside: Ints, least: int, most: int, exponent: float
) -> Ints:
    """Group sizes with room for every node in a group larger than its internal degree."""
    n = len(inside)
    if least > most or n // least * most < n:
        raise InputError(
            f"no groups of {least} to {most} nodes add up to n: {n}; lower min_size or raise "
            "max_size"
        )
    needs = np.sort(inside)
    for _ in range(_SIZE_DRAWS):
        sizes = np.sort(_sizes(rng, n, least, min(most, n), exponent))
        if (np.repeat(sizes, sizes) > needs).all():
            return sizes
    raise InputError(
        f"nodes need {needs[0]} to {needs[-1]} neighbours inside their group, and groups of "
        f"{least} to {most} have no room for that; raise min_size, max_size or n, or lower degree "
        "and max_degree"
    )


def _sizes(rng: np.random.Generator, n: int, least: int, most: int, exponent: float) -> Ints:
    """Power-law sizes, with the remainder spread so that they add up to n and stay in range."""
    values, weights = _power_law(least, most, exponent)
    sizes: Ints = rng.choice(values, n // least, p=weights / weights.sum())
    count = max(int(np.abs(np.cumsum(sizes) - n).argmin()) + 1, -(-n // most))
    sizes = sizes[:count]
    missing = n - int(sizes.sum())
    slack = most - sizes if missing > 0 else sizes - least
    changed = rng.choice(np.repeat(np.arange(count), slack), abs(missing), replace=False)
    return sizes + int(np.sign(missing)) * np.bincount(changed, minlength=count)


def _wire(degrees: Ints, outside: Ints, sizes: Ints, seed: int) -> Wired:
    unwanted = [name for name in _NETWORKIT_EXTRAS if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        import networkit
    except Exception as error:  # A build that does not fit NumPy or the system fails in many ways.
        raise InputError(
            f"NetworKit is installed but does not import ({type(error).__name__}: {error}); "
            "run `pip install --upgrade networkit`"
        ) from None
    finally:
        for name in unwanted:
            del sys.modules[name]

    networkit.setNumberOfThreads(1)  # The graph depends on the number of threads.
    networkit.setSeed(seed, False)
    networkit.setLogLevel("FATAL")
    generator = networkit.generators.LFRGenerator(len(degrees))
    generator.setDegreeSequence(degrees.tolist())
    generator.setCommunitySizeSequence(sizes.tolist())
    generator.setMu((outside / degrees).tolist())
    generator.run()
    graph = generator.getGraph()
    edges = np.fromiter(chain.from_iterable(graph.iterEdges()), np.int32)
    groups = np.unique(generator.getPartition().getVector(), return_inverse=True)[1]
    return (edges[::2], edges[1::2]), groups
