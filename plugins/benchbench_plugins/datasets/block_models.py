"""Random graphs in which every pair of nodes is linked independently."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import Floats, GraphData, InputError, Ints, dataset, limits
from benchbench_plugins.datasets._made import Degree, Seed, Share, TwoOrMore, check_size, numbered

_DRAWS_AT_ONCE = 1_000_000


@dataset
def erdos_renyi(
    n: TwoOrMore = 100, degree: Degree | None = None, p: Share | None = None, seed: Seed = 0
) -> GraphData:
    """A graph with no groups at all: each pair is linked with the same probability.

    Give that probability `p` or the mean `degree`, which is 8 if neither is given.
    """
    if degree is not None and p is not None:
        raise InputError(f"degree: {degree:g} and p: {p:g} set the same thing; give only one")
    limits.NODES.check(n)
    degree = (degree or 8) if p is None else p * (n - 1)
    if degree > n - 1:
        raise InputError(f"degree: {degree:g} is too high for {n} nodes; use at most {n - 1}")
    check_size(n, degree)
    nodes = np.arange(n)
    edges = _random_links(np.random.default_rng(seed), nodes, nodes + 1, n, degree / (n - 1))
    return numbered(n, edges, degree=degree)


@dataset
def planted_partition(
    groups: TwoOrMore = 4,
    size: TwoOrMore = 32,
    degree: Degree = 16,
    mu: Share = 0.25,
    seed: Seed = 0,
) -> GraphData:
    """Equal groups, with a share `mu` of the edges between them.

    The default is the 128-node benchmark of Girvan and Newman (2002), whose z_out is 16 × `mu`.

    >>> round(planted_partition(groups=100, mu=0.3).facts["realised_mu"], 1)
    0.3
    """
    n = groups * size
    check_size(n, degree)
    inside, outside = degree * (1 - mu), degree * mu
    for wanted, room, where in ((inside, size - 1, "inside"), (outside, n - size, "outside")):
        if not wanted <= room + 1e-9:
            raise InputError(
                f"degree: {degree:g} with mu: {mu:g} gives each node {wanted:g} neighbours {where} "
                f"its group, where there are only {room}; lower degree or raise size"
            )
    rng, nodes = np.random.default_rng(seed), np.arange(n)
    group_ends = (nodes // size + 1) * size
    edges = _joined(
        [
            _random_links(rng, nodes, nodes + 1, group_ends, inside / (size - 1)),
            _random_links(rng, nodes, group_ends, n, outside / (n - size)),
        ]
    )
    return numbered(n, edges, nodes // size, mu=mu, degree=degree)


@dataset
def signed_partition(
    groups: TwoOrMore = 3,
    size: TwoOrMore = 15,
    degree: Degree = 12,
    noise: Share = 0.1,
    seed: Seed = 0,
) -> GraphData:
    """Equal groups of friends, who are foes of the rest, with a share `noise` of the signs wrong.

    Every pair is equally likely to be linked, so only the signs, 1 and -1, tell the groups apart.

    >>> sorted(set(signed_partition().weights.tolist()))
    [-1, 1]
    """
    n = groups * size
    plain = erdos_renyi(n, degree, seed=seed)
    edges, group = (plain.sources, plain.targets), np.arange(n) // size
    wrong = np.random.default_rng([seed, 1]).random(len(edges[0])) < noise
    data = numbered(n, edges, group, degree=degree)
    data.weights = np.where((group[edges[0]] == group[edges[1]]) != wrong, 1, -1)
    data.facts |= {
        "requested_noise": noise,
        "realised_noise": int(wrong.sum()) / max(1, len(wrong)),
    }
    return data


@dataset
def sbm(
    sizes: Sequence[Annotated[int, Ge(1)]] = (20, 30, 50),
    p: Sequence[Sequence[Share]] = ((0.5, 0.05, 0.02), (0.05, 0.3, 0.02), (0.02, 0.02, 0.2)),
    seed: Seed = 0,
) -> GraphData:
    """A stochastic block model: groups a and b are linked with the probability `p[a][b]`.

    `sizes` lists the groups' sizes, and `p` is a symmetric matrix with a row for each.
    """
    n = sum(sizes)
    limits.NODES.check(n)
    chances = _symmetric(p, len(sizes))
    expected = chances * (np.outer(sizes, sizes) - np.diag(sizes)) / 2
    if not expected.any():
        raise InputError("p: no pair of nodes has a chance of an edge; raise a probability above 0")
    degree = 2 * expected.sum() / n
    check_size(n, degree)
    rng, bounds = np.random.default_rng(seed), np.cumsum([0, *sizes])
    parts = []
    for a, b in np.argwhere(np.triu(chances)):
        nodes = np.arange(bounds[a], bounds[a + 1])
        firsts = np.maximum(nodes + 1, bounds[b])
        parts.append(_random_links(rng, nodes, firsts, bounds[b + 1], chances[a, b]))
    groups = np.repeat(np.arange(len(sizes)), sizes)
    mu = 1 - expected.trace() / expected.sum()
    return numbered(n, _joined(parts), groups, mu=mu, degree=degree)


def _symmetric(p: Sequence[Sequence[float]], count: int) -> Floats:
    if not count:
        raise InputError("sizes: [] has no group; list at least one size")
    if [len(row) for row in p] != [count] * count:
        raise InputError(
            f"p: its {len(p)} rows do not fit the {count} sizes; give {count} rows of {count} "
            "probabilities"
        )
    chances = np.array(p, np.float64)
    for a, b in np.argwhere(chances != chances.T):
        raise InputError(
            f"p: row {a + 1}, column {b + 1} is {p[a][b]:g} but row {b + 1}, column {a + 1} is "
            f"{p[b][a]:g}; edges have no direction, so make them equal"
        )
    return chances


def _random_links(
    rng: np.random.Generator, nodes: Ints, firsts: Ints, ends: Ints | int, p: float
) -> tuple[Ints, Ints]:
    """Link each node to each of `first..end-1` with probability p.

    The candidate pairs are counted in one sequence, and geometric jumps go from one edge to the
    next, so the cost follows the edges and not the pairs (Batagelj and Brandes 2005).
    """
    bounds = np.r_[0, np.cumsum(ends - firsts)]
    n_pairs, reached = int(bounds[-1]), -1
    parts = [(nodes[:0], nodes[:0])]
    while p > 0 and reached < n_pairs:
        draws = min(_DRAWS_AT_ONCE, int((n_pairs - reached) * p) + 16)
        jumps = rng.geometric(min(p, 1), draws).clip(1, n_pairs + 1)
        pairs = reached + np.cumsum(jumps)
        reached, pairs = int(pairs[-1]), pairs[pairs < n_pairs]
        rows = np.searchsorted(bounds, pairs, side="right") - 1
        partners = firsts[rows] + pairs - bounds[rows]
        parts.append((nodes[rows].astype(np.int32), partners.astype(np.int32)))
    return _joined(parts)


def _joined(parts: list[tuple[Ints, Ints]]) -> tuple[Ints, Ints]:
    sources, targets = (np.concatenate(ends, dtype=np.int32) for ends in zip(*parts, strict=True))
    return sources, targets
