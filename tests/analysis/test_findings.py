import re
from dataclasses import replace

import pytest
from analysis.made import (
    BARBELL,
    HALVES,
    LOPSIDED,
    PAIRS,
    WHOLE,
    cut,
    everything,
    network,
    problem,
    results,
    said,
)
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from rich.cells import cell_len

from support import graph_of


def test_the_main_finding():
    text = said(results(problem({"louvain": [HALVES, PAIRS, PAIRS, WHOLE]})))
    assert "The optimum is Q = 0.357143, with 2 groups (sizes 3 and 3), proven by exact." in text
    assert (
        "louvain reached the optimum in 1 of 4 trials (25.0%; 95% interval 0–81%), and two of its "
        "runs disagree 83% of the time."
    ) in text
    assert "a 99% chance of the optimum takes 728 runs of louvain (364 s)" in text


def test_nothing_unproven_is_called_an_optimum():
    answers = {"a": [HALVES, HALVES, PAIRS], "b": [LOPSIDED], "c": ["error"]}
    found = results(problem(answers, network(truth="001111"), proven=False))
    assert "a matched the best known Q in 2 of 3" in said(found)
    assert not [name for name, text in everything(found).items() if "optimum" in text]


@pytest.mark.parametrize(
    ("by", "bound", "best", "mean"),
    [
        (None, 0.4, "11%", "46%"),
        (cut.on(BARBELL), 3.0, "8.4%", "38%"),
        (None, 0.3572, "0.016%", "39%"),
    ],
)
def test_a_bound_gives_a_share_that_is_rounded_up(by, bound, best, mean):
    scored = problem({"a": [HALVES, PAIRS]}, proven=False, by=by)
    bounded = replace(scored, solver="exact", q_upper=bound)
    assert 100 * abs(1 - scored.q_reference / bound) <= float(best[:-1])
    text = said(results(bounded))
    assert f"So it is within {best} of the best possible." in text
    assert f"The mean run of a is within {mean}." in text
    other = replace(bounded, network=network(label="h"))
    assert f"is within {best} of the best possible on each" in said(results(bounded, other))
    assert "best possible" not in said(results(bounded, replace(other, solver="")))


@pytest.mark.parametrize("answer", [WHOLE, "012345"])
def test_a_value_that_is_not_on_its_bounds_side_of_zero_is_no_share_of_it(answer):
    scored = replace(problem({"a": [answer]}, proven=False), solver="exact")
    assert "within" not in said(results(scored))


def test_a_single_trial_claims_no_steadiness():
    text = said(results(problem({"a": [HALVES]})))
    assert "a reached the optimum in its one trial." in text
    assert not re.search("disagree|second answer|consensus|steadily|99%", text)


def test_shortfalls_are_named():
    answers = {"a": [HALVES, "error", "timeout", "not_run"], "b": [], "c": [HALVES]}
    text = said(results(problem(answers, c={"ignored": ["weights", "direction"]})))
    assert "a failed in 2 of 3 trials (error 1, timeout 1): =boom, twice." in text
    assert "a has 1 trial not run" in text
    assert "b was skipped: needs k." in text
    assert "c ignored weights and direction." in text


def test_a_problem_with_no_partition():
    found = results(problem({"a": ["error"], "b": []}, network(truth="000111"), proven=False))
    assert said(found).startswith("Neither the solver nor any trial gave a partition. a failed")
    assert everything(found)["nodes.csv"].splitlines()[1] == "g,modularity,1.0,a,t0,,,,"


def test_a_lower_q_can_be_closer_to_the_truth():
    text = said(results(problem({"a": [HALVES], "b": [LOPSIDED]}, network(truth="001111"))))
    assert "b averages Q = 0.1224 and ARI 1.00, against ARI 0.32 at the optimum" in text
    assert "Usually placed apart from their true group: c by a." in text


def test_truth_that_ties_is_not_called_worse():
    ring = network(graph_of("ab bc cd de ef fa"), truth="001122")
    text = said(results(problem({"a": [HALVES], "b": [PAIRS]}, ring)))
    assert "At least 2 different partitions reach" in text
    assert "differs from the 3 true groups, but they score the same" in text
    assert "closer to the truth" not in text


def test_partial_truth_says_so():
    text = said(results(problem({"a": [HALVES]}, network(truth="0??111"))))
    assert "is exactly the 2 true groups, on the 4 of 6 nodes that have one" in text


def test_a_survey_names_who_was_not_chosen():
    graph = graph_of("ab ba bc cb ca da", directed=True, nodes="abcde")
    text = said(results(problem({"a": ["00001"]}, network(graph, survey=True))))
    assert (
        "making 2 mutual pairs. Chosen by nobody: d and e. Chose nobody, or did not answer: e."
        in text
    )


def test_a_mean_over_some_of_the_problems_says_so():
    graphs = [network(truth=HALVES if n else None, label=f"g[k=1,n={n}]") for n in range(4)]
    text = everything(results(*(problem({"a": [HALVES]}, on) for on in graphs)))["terminal"]
    assert "Means against the true groups are over the 3 problems with any." in text
    assert re.search(r"ARI with the true groups, on g\[k=1,...\]\n +n=1 +n=2 +n=3\n", text)


def test_the_peak_of_a_sweep():
    answers = {f"a[n={n}]": [answer] for n, answer in ((3, WHOLE), (1, PAIRS), (2, HALVES))}
    assert (
        "For a on g, as n goes from 1 to 3, mean Q goes from 0.082 to 0.000, with a peak of 0.357 "
        "at 2."
    ) in said(results(problem(answers)))


CELLS = st.sampled_from([HALVES, PAIRS, WHOLE, "012345", "error", "timeout", "not_run"])
GRIDS = st.integers(1, 2).flatmap(
    lambda seeds: st.lists(
        st.lists(CELLS, min_size=seeds, max_size=seeds).map(" ".join), max_size=2
    )
)
LABELS = st.sampled_from(["louvain", "floor", "김민준" * 20, "a[n=1]", "a[n=2]", "a[n=3]"])
PROBLEMS = st.tuples(
    st.dictionaries(LABELS, GRIDS, min_size=1),
    st.sampled_from([None, "000111", "0?????", "012345"]),
    st.booleans(),
    st.sampled_from([1.0, 2.0, None]),
)


@settings(derandomize=True, deadline=None, max_examples=30, phases=[Phase.generate])
@given(st.lists(PROBLEMS, min_size=1, max_size=5))
def test_any_mix_of_outcomes_is_reported_within_80_columns(drawn):
    roles = {f"a[n={n}]": {"parameters": {"n": n}} for n in (1, 2, 3)} | {
        "floor": {"baseline": True}
    }
    problems = [
        problem(
            answers,
            network(truth=truth, label=f"g[size={size}]", parameters={"size": size}),
            proven and HALVES in str(answers),
            resolution or 1.0,
            None if resolution else cut.on(BARBELL),
            **roles,
        )
        for size, (answers, truth, proven, resolution) in enumerate(drawn)
    ]
    outputs = everything(results(*problems))
    assert max(map(cell_len, outputs["terminal"].splitlines())) <= 80
    for text in outputs.values():
        assert not re.search(r"\b(nan|None|inf)\b|<NA>", text)


def test_a_best_that_no_listed_algorithm_found_is_credited():
    scored = problem({"a": [PAIRS], "b": [HALVES]}, network(truth=HALVES), proven=False)
    text = said(results(replace(scored, series=scored.series[:1], finder="the true groups")))
    assert "No listed algorithm matched it: it comes from the true groups." in text


def test_where_no_run_repeats_the_gap_and_similarity_lead():
    answers = {"near": [HALVES, LOPSIDED, "000011"], "far": ["010101", "011001", "012012"]}
    found = results(problem(answers, proven=False))
    headings = everything(found)["terminal"].splitlines()[2].split()
    assert headings == ["algorithm", "trials", "mean", "Q", "gap", "alike", "groups", "time"]
    assert (
        "near comes closest: it has a mean gap of 0.1565, and two of its runs are 0.19 alike"
        in said(found)
    )
    assert not re.search("disagree|1 of 3", said(found))


@pytest.mark.parametrize(
    ("settings", "where"),
    [({"machines": {"there"}}, "on another machine"), ({"reused": 1}, "in an earlier run")],
)
def test_times_taken_elsewhere_are_marked(settings, where):
    answers = dict.fromkeys("abc", (HALVES,))
    outputs = everything(results(problem(answers, c=settings)))
    assert re.findall(r"~?500 ms", outputs["terminal"]) == ["500 ms", "500 ms", "~500 ms"]
    assert f"timed {where}" in outputs["leaderboard.tex"]
    assert (
        "~"
        not in everything(results(problem(answers, a=settings, b=settings, c=settings)))["terminal"]
    )
    across = (problem(answers, network(label=f"g{n}"), c=settings) for n in range(4))
    assert "~500 ms" in everything(results(*across))["terminal"]
