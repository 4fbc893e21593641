"""Quick forms of the simulations in benchmarks/significance.py, and the verdict's rules."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from analysis import chance
from analysis.made import HALVES, WHOLE, network, problem, results, said

from benchbench import Graph
from benchbench.analysis.groups.verdict import Significance, Verdict
from benchbench.analysis.scored import ChanceTrials
from support import graph_of


@pytest.mark.parametrize(
    "name",
    [
        "classes that return half their choices",
        "choices ranked 3, 2, 1",
        "choices ranked 3, 2, 1, summed",
    ],
)
def test_classes_without_groups_are_seldom_significant(name):
    # A true 5% gives more than 11 of 100 less than once in a hundred times.
    assert chance.share_significant(chance.NULLS[name], graphs=100) <= 0.11


def test_classes_with_groups_are_significant():
    assert chance.share_significant(chance.with_five_groups, graphs=20) >= 0.85


@pytest.mark.parametrize(
    "noise",
    [
        partial(chance.correlations, observations=30),
        partial(chance.neighbours, dimensions=5),
        partial(chance.neighbours, dimensions=30),
    ],
)
def test_noise_that_beats_its_rewirings_is_not_distinct(noise):
    assert [verdict.word for verdict in chance.verdicts(noise, 3)] == ["unclear"] * 3


@pytest.mark.parametrize(
    "make",
    [
        partial(chance.planted, groups=4, size=32, degree=16, mu=0.3),
        partial(chance.neighbours, dimensions=10, blobs=4),
    ],
)
def test_planted_groups_are_distinct(make):
    assert [verdict.word for verdict in chance.verdicts(make, 3)] == ["distinct"] * 3


def test_slices_of_one_cloud_are_not_distinct_though_they_survive():
    found = list(chance.verdicts(partial(chance.correlations, observations=5), 20, rewirings=0))
    assert sum(each.resampled >= each.SURVIVES for each in found) >= 5
    assert sum(each.resampled >= each.needed for each in found) <= 2


def test_blend_is_the_weight_to_the_next_closest_group_over_that_to_ones_own():
    ends = [0, 2, 4, 1, 1, 1, 0, 0], [1, 3, 5, 2, 3, 4, 0, 5]
    graph = Graph.from_edges(6, *ends, [4, 4, 4, 1, 2, 2, 9, -7], signed=True)
    verdict = replace(judged("001122", "001122"), graph=graph)
    assert verdict.blend == pytest.approx((3 + 1 + 2 + 2) / 24)


def judged(best, *draws, as_high=0):
    labels = [[-1 if digit == "-" else int(digit) for digit in text] for text in (best, *draws)]
    trials = ChanceTrials(0.5, (np.arange(19) < as_high) * 1.0, np.array(labels[1:]))
    return Verdict(Graph.from_edges(len(best), [0], [1]), np.array(labels[0]), trials, 1)


def test_a_group_is_matched_by_jaccards_index_on_the_nodes_that_are_left():
    verdict = judged("00001122", "-0011122", "000-11--")
    assert verdict.by_group == pytest.approx([(2 / 3 + 1) / 2, (2 / 3 + 1) / 2, 1])
    assert verdict.resampled == pytest.approx((6 * 5 / 6 + 2) / 8)


def test_distinct_takes_both_tests():
    assert judged("000111", "00-111").word == "distinct"
    assert judged("000111", "01-011").word == "unclear"
    assert judged("000111", "00-111", as_high=1).word == "chance"


def test_neither_lone_nodes_nor_one_huge_group_carry_the_verdict():
    assert judged("001123456789", "010123456789").word == "unclear"
    assert judged("0" * 30 + "11", "0" * 32).word == "unclear"
    assert judged("000000", "00000-").word == ""


@pytest.mark.parametrize("unit", [1, 1e-12, 1e12])
@pytest.mark.parametrize("sign", [1, -1])
def test_ties_count_against_the_graph_in_any_unit_and_direction(sign, unit):
    rewired = sign * unit * np.array([0.1, 0.2, 0.3 - 1e-12, 0.4])
    assert Significance(sign * unit * 0.3, rewired, sign).p_value == 3 / 5


@pytest.mark.parametrize("edges", ["ab ac ad ae af", "aa bb cc dd ee ff"])
def test_a_graph_that_cannot_be_rewired_is_not_significant(edges):
    found = results(problem({"a": [HALVES]}, network(graph_of(edges)), rewirings=19))
    assert found.overview[["p_value", "verdict"]].values.tolist() == [[1, "chance"]]


@pytest.mark.parametrize(
    ("answer", "rewirings", "words"),
    [
        (HALVES, 0, "Not tested against chance: it is made up."),
        (HALVES, 5, "No verdict on the groups: it takes at least 19 rewirings, not 5."),
        (WHOLE, 19, "No verdict on the groups: the best partition has no two groups"),
    ],
)
def test_a_missing_verdict_has_its_reason(answer, rewirings, words):
    scored = problem({"a": [answer]}, rewirings=rewirings)
    found = results(scored)
    assert (found.overview.verdict[0], words in said(found)) == ("", True)
    several = results(scored, replace(scored, network=network(label="h")))
    assert f"of any problem: {found.overview.verdict_reason[0]}." in said(several)
