from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from every.symmetric import any_problem, every_partition, graph_from, ring_of_cliques

from benchbench import Result
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum._every import sweep as sweeping
from benchbench_plugins.optimum.exact import exact


def check_against_enumeration(objective, low, high):
    """Right at every turn, and never twice on one line, makes the turns the breakpoints."""
    found, rows = exact.sweep_range(objective, low, high, np.inf), every_partition(objective)
    assert all(found.proven) and (found.turns[0], found.turns[-1]) == (low, high)
    assert all(first < second for first, second in pairwise(found.turns))
    partitions = np.array(found.partitions)
    for place, turn in enumerate(found.turns):
        there = objective.at(turn)
        best = there.merits(rows).max()
        optimal = np.flatnonzero(there.merits(partitions) >= best - there.tolerance(best))
        assert optimal.tolist() == list(range(len(partitions)))[max(place - 1, 0) : place + 1]
    return found


def problems(seeds):
    return [each for each in map(any_problem, seeds) if "resolution" in each.arguments]


def test_breakpoints_match_enumeration():
    found = [
        check_against_enumeration(each, Fraction(each.name != "cpm", 10), Fraction(3))
        for each in problems(range(110))
    ]
    assert sum(len(each.partitions) > 2 for each in found) > 30


def test_proofs_correct_a_search_that_finds_nothing(monkeypatch):
    monkeypatch.setattr(sweeping, "_search", lambda o, _, e: e.add(np.arange(o.graph.n_nodes)))
    for objective in problems(range(110, 130)):
        check_against_enumeration(objective, Fraction(1, 2), Fraction(2))


def test_a_turn_is_proven_only_where_the_solver_says_so():
    objective = modularity.on(graph_from(ring_of_cliques(6, 3)))

    def solve(posed, labels, limit):
        return exact(posed.graph, objective=posed) if posed.resolution > 1 else Result(labels)

    found = sweeping.sweep(objective, Fraction(1, 10), Fraction(2), 0.3, solve)
    assert not any(found.proven[:-1]) and found.certificates[0] is None
    assert found.turns[-2] == pytest.approx(3 / 4)  # Two triangles merge below n / 8.
