import random
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from every.symmetric import (
    any_problem,
    clique,
    cycle,
    every_partition,
    gaps_of,
    graph_from,
    grid,
    ring_of_cliques,
)

from benchbench import canonical
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum._every import tree
from benchbench_plugins.optimum._every.listing import list_near
from benchbench_plugins.optimum.exact import exact


def listing_of(objective, within=0.0, most=1000, limit=np.inf):
    labels = exact(objective.graph, objective=objective).labels
    return list_near(objective, labels, within, most, limit)


def together(rows):
    return (rows[:, :, None] == rows[:, None, :]).all(axis=0)


def check_against_enumeration(seed, most_nodes=8):
    objective, rng = any_problem(seed, most_nodes), random.Random(seed)
    within = round(rng.choice([0, 0, 0.01, 0.05, 0.125, 0.5]) * objective.magnitude, 4)
    most, rows = rng.choice([1, 3, 10, 200]), every_partition(objective)
    best = objective.merits(rows).max()
    losses, per_value = gaps_of(objective, rows, best)
    margin = Fraction(repr(within)) * per_value
    near = losses <= (int(margin) if objective.pair_sum.exact else float(margin) + 1e-12)
    # Any optimum will do to start from.
    found = list_near(objective, rng.choice(rows[losses == 0]), within, most, np.inf)

    listed = set(map(tuple, found.partitions.tolist()))
    assert len(listed) == len(found.partitions) == min(near.sum(), most), seed
    assert listed <= set(map(tuple, rows[near].tolist())), seed
    own = gaps_of(objective, found.partitions, best)[0]
    assert np.allclose(own, np.sort(losses)[: len(own)], rtol=0, atol=1e-8), seed
    assert found.complete == (near.sum() <= most), seed
    assert found.ties_complete == ((losses == 0).sum() <= most), seed
    assert (together(found.cores[None]) == together(rows[near])).all(), seed
    if found.runner_up is not None:
        [gap] = gaps_of(objective, found.runner_up[None], best)[0]
        assert gap == pytest.approx(losses[losses > 0].min(), abs=1e-8), seed
    return found


def test_lists_cores_and_runners_up_match_enumeration():
    found = [check_against_enumeration(seed) for seed in range(300)]
    assert sum(not each.complete for each in found) > 50
    assert sum(each.complete and len(each.partitions) > 1 for each in found) > 30
    assert sum(each.runner_up is not None for each in found) > 150


def test_branching_alone_finds_the_same(monkeypatch):
    """On so few nodes a walk would otherwise settle everything at the root."""
    monkeypatch.setattr(tree, "_WALK_WORK", 100)
    monkeypatch.setattr(tree, "_WALK_PER_NONZERO", 0)
    for seed in range(300, 340):
        check_against_enumeration(seed, most_nodes=7)


@pytest.mark.parametrize(
    ("edges", "count", "cores"),
    [
        (ring_of_cliques(30, 3), 3, 30),  # Ten groups of three triangles, in three rotations.
        (ring_of_cliques(8, 3), 47, 8),  # The matchings of a cycle of 8, which is Lucas's number.
        (cycle(36), 6, 36),
    ],
)
def test_rings_have_as_many_optima_as_counting_gives(edges, count, cores):
    found = listing_of(modularity.on(graph_from(edges)))
    assert (len(found.partitions), found.complete, found.cores.max() + 1) == (count, True, cores)


def test_cores_are_proven_where_the_optima_are_too_many_to_list():
    """At resolution 0, twenty triangles may be merged in any of 5e13 ways."""
    triangles = [(3 * k + a, 3 * k + b) for k in range(20) for a, b in clique(3)]
    found = listing_of(cpm.on(graph_from(triangles, extra=5), resolution=0), most=50)
    assert (len(found.partitions), found.complete, found.ties_complete) == (50, False, False)
    assert found.cores.tolist() == [*np.arange(60) // 3, *range(20, 25)]
    assert all(len(set(row[60:]) - set(row[:60])) == 5 for row in found.partitions.tolist())


@pytest.mark.parametrize("seed", range(4))
def test_cores_proven_without_a_list_are_those_of_the_whole_list(seed):
    """Past the reach of enumeration, where the duals and the branching do the work."""
    edges = nx.random_regular_graph(3, 26, seed).edges if seed % 2 else grid(4, 5 + seed // 2)
    objective = modularity.on(graph_from(list(edges)))
    whole, few = (listing_of(objective, 0.025, most) for most in (5000, 2))
    assert whole.complete and not few.complete
    assert (together(few.cores[None]) == together(whole.partitions)).all()
    assert (objective.merits(few.partitions) == objective.merits(whole.partitions[:2])).all()


def test_nothing_is_claimed_when_time_runs_out():
    objective = modularity.on(graph_from(cycle(36)))
    labels = canonical(np.arange(36) // 6)
    found = list_near(objective, labels, 0.001, 1000, 0)
    assert found.partitions.tolist() == [labels.tolist()]
    assert not (found.complete or found.ties_complete)
    assert found.cores is found.runner_up is None
