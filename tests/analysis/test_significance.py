import numpy as np
import pytest
from analysis import chance
from analysis.made import HALVES, network, problem, results

from benchbench.analysis.significance import Significance
from support import graph_of


@pytest.mark.parametrize(
    "make",
    [chance.survey, chance.half_returned, chance.with_ranked_choices],
    ids=lambda f: f.__name__,
)
def test_classes_without_groups_are_seldom_significant(make):
    # A true 5% gives more than 7 of 60 once in a hundred times.
    assert chance.share_significant(make, graphs=60, rewirings=19) <= 7 / 60


def test_classes_with_groups_are_significant():
    assert chance.share_significant(chance.with_five_groups, graphs=20, rewirings=19) >= 0.85


def test_ties_count_against_the_graph():
    assert Significance(0.3, np.array([0.1, 0.3 - 1e-12, 0.4])).p_value == 3 / 4


@pytest.mark.parametrize("edges", ["ab ac ad ae af", "aa bb cc dd ee ff"])
def test_a_graph_that_cannot_be_rewired_is_not_significant(edges):
    found = results(problem({"a": [HALVES]}, network(graph_of(edges))), rewirings=19)
    assert found.overview.p_value[0] == 1


def test_the_stored_test_is_reused():
    store = {}
    results(problem({"a": [HALVES]}), rewirings=3, store=store)
    (key,) = store
    store[key] = [0.5, 0.1, 0.2, 0.3]
    assert results(problem({"a": [HALVES]}), rewirings=3, store=store).overview.p_value[0] == 1 / 4
