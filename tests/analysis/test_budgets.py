"""Equal time and growth: the estimates against simulated and real restarts, and known powers."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from analysis.made import (
    HALVES,
    LOPSIDED,
    METRICS,
    PAIRS,
    WHOLE,
    cut,
    everything,
    network,
    problem,
    said,
)

import benchbench
from benchbench import Graph, InputError
from benchbench.analysis.across.scaling import growth
from benchbench.analysis.results import analyse
from benchbench.analysis.runs.budgets import restarts
from benchbench.config.request import read_request
from benchbench.planning.graph_entries import graph_sources
from benchbench.planning.planner import make_plan
from benchbench.workflows.discovery import registry_for
from benchbench_plugins.reports.findings import problem_findings
from support import QUICK, ROOT


def results(*problems, **config):
    manifest = {"config": config}
    return analyse(list(problems), name="made", folder=Path(), manifest=manifest, metrics=METRICS)


def restarted(gaps, seconds, budget, rng, times=3000):
    """The plain thing: the best gap and the count of the runs that end in time."""
    drawn = rng.integers(len(gaps), size=(times, int(budget / seconds.min()) + 1))
    in_time = seconds[drawn].cumsum(axis=1) <= budget
    return np.where(in_time, gaps[drawn], np.inf).min(axis=1), in_time.sum(axis=1)


@pytest.mark.parametrize("budget", [0.7, 2, 9, 200])
@pytest.mark.parametrize("slow", ["good", "bad", "one"])
def test_the_estimate_matches_restarts_whichever_runs_are_slow(slow, budget):
    gaps, rising = np.linspace(0, 1, 300), np.linspace(0.5, 3, 300)
    seconds = {"good": rising[::-1], "bad": rising, "one": np.r_[np.full(299, 0.5), 400]}[slow]
    best, counts = restarted(gaps, seconds, budget, np.random.default_rng(1))
    runs, chances = restarts(seconds, budget)
    assert runs == pytest.approx(counts.mean(), rel=0.05, abs=0.02)
    assert chances.sum() == pytest.approx(np.isfinite(best).mean(), abs=0.025)
    expected = best[np.isfinite(best)].mean()
    assert chances @ gaps / chances.sum() == pytest.approx(expected, rel=0.1)


def test_the_estimate_foretells_real_restarts_with_other_seeds(workdir):
    found = benchbench.run("dolphins", algorithms="louvain", seeds=6000, orders=1, **QUICK)
    [scored] = (each.scored for each in found.problems)
    [series] = scored.series
    gaps, seconds = scored.partitions["gap"].to_numpy()[series.partition[0]], series.cpu_seconds[0]
    first = {name: getattr(series, name)[:, :1000] for name in ("status", "partition", "seconds")}
    few = replace(series, cpu_seconds=np.ones((1, 1000)), **first)
    [row] = results(replace(scored, series=[few]), budget=[10]).budgets.itertuples()
    real = gaps[1000:].reshape(-1, 10).min(axis=1)
    assert (row.runs, row.too_few) == (10, False) and seconds.min() > 0
    assert row.gap_mean == pytest.approx(real.mean(), rel=0.25) and real.mean() < gaps.mean() / 3
    assert row.hit_low - 0.04 <= (real == 0).mean() <= row.hit_high + 0.04  # Two standard errors.


def test_known_chances_and_too_few_trials():
    answers = {"a": [f"{HALVES} {PAIRS} {PAIRS} {PAIRS} " * 5]}
    found = results(problem(answers), budget=[0.1, 0.5, 1, 6, 100])
    table = found.budgets
    assert table["runs"].tolist() == [0, 1, 2, 12, 200]
    assert table["hit_rate"].tolist() == pytest.approx(1 - 0.75 ** table["runs"], abs=0.005)
    assert table["q_mean"][1] == pytest.approx(found.summary["q_mean"][0])
    # At 200 runs even the lowest likely hit rate makes a hit certain.
    assert table["too_few"].tolist() == [False, False, False, True, False]
    assert np.isnan(table["q_mean"][0]) and "too few" in said(found)
    assert everything(found)["budgets.csv"].count("\n") == 6


def test_orders_that_change_nothing_are_no_more_trials():
    rows = [f"{HALVES} {PAIRS} {PAIRS} {PAIRS}"] * 30
    assert results(problem({"a": rows}), budget=[2]).budgets["too_few"].all()


def test_failed_runs_cost_time_and_give_nothing():
    [row] = results(problem({"a": [f"{HALVES} timeout"]}), budget=[2]).budgets.itertuples()
    assert (row.finished, row.hit_rate, row.gap_mean) == (0.5, 0.5, 0)


def test_restarts_lower_an_objective_that_is_better_low():
    scored = problem({"a": [f"{HALVES} {WHOLE} " * 9]}, by=cut.on(network().graph))
    one, many = results(scored, budget=[0.5, 4]).budgets["q_mean"]
    assert scored.q_reference < many < one


def test_a_time_limit_is_its_own_budget_and_an_overrun_cannot_lead():
    answers = {"m[time_limit=0.1]": [HALVES], "m[time_limit=1]": [HALVES], "b": [LOPSIDED]}
    quick = {"cpu_seconds": np.full((1, 1), 0.1)}
    limits = {"m[time_limit=0.1]": {"budget": 0.1}, "m[time_limit=1]": {"budget": 1.0}, "b": quick}
    found = results(problem(answers, **limits), budget=[0.1, 1])
    rows = found.budgets.query("algorithm == 'm'")
    assert rows["overrun"].tolist() == [True, False] and rows["runs"].tolist() == [1, 1]
    text = said(found)
    assert "Within 100 ms of CPU time, b alone" in text and "m overran 100 ms" in text
    assert "Within 1.0 s of CPU time, m leads" in text


def sized(n, seconds, **more):
    on = network(Graph.from_edges(n, range(n - 1), range(1, n)), label=f"path[n={n}]")
    costs = {"cpu_seconds": np.full((1, 1), seconds), "peak_bytes": 1e6 * n}
    return problem({"a": ["0" * n]}, on, a=costs | more)


def test_growth_finds_the_power_and_its_interval_holds():
    sizes, rng = np.array([5, 9, 17, 33]), np.random.default_rng(0)
    found = results(*(sized(n, 3 * (n - 1) ** 1.5) for n in sizes.tolist()))
    time, memory = found.growth.itertuples()
    assert (time.family, time.exponent, time.coefficient) == ("path", *map(pytest.approx, (1.5, 3)))
    assert memory.measure == "peak_memory_mb" and "to the power 1.50" in said(found)

    points = found.scaling.loc[np.tile(found.scaling.index, 300)].assign(peak_memory_mb=0)
    points["family"] = np.arange(300).repeat(4)
    points["cpu_seconds"] *= rng.lognormal(0, 0.3, len(points))
    fits = growth(points)
    assert 0.91 < ((fits["exponent_low"] < 1.5) & (fits["exponent_high"] > 1.5)).mean() < 0.99


def test_two_sizes_or_a_time_limit_give_no_growth():
    assert results(sized(5, 1), sized(50, 2)).growth.empty
    assert results(*(sized(n, 1, budget=1.0) for n in (5, 10, 20))).growth.empty


def test_a_swept_focus_leads_with_its_best_setting_unless_one_is_named():
    scored = problem({"a[n=1]": [WHOLE], "a[n=2]": [HALVES], "b": [PAIRS]})
    lead = "By gap, a[n=2], the best of its 2 settings, has rank 1 of 2: 0, against 0.2755 for b"
    assert said(results(scored, focus="a")).startswith(lead)
    assert said(results(scored, focus="a[n=1]")).startswith("By gap, a[n=1] has rank 3 of 3")


def test_the_best_setting_is_the_one_that_the_ranking_puts_first():
    # The first setting wins narrowly on two of three problems that are one sample.
    path = Graph.from_edges(6, range(5), range(1, 6))
    narrow = {"a[n=1]": [HALVES], "a[n=2]": [HALVES + f" {HALVES}" * 8 + f" {PAIRS}"], "b": [WHOLE]}
    wide = {"a[n=1]": [WHOLE], "a[n=2]": [HALVES], "b": [PAIRS]}
    twins = [problem(narrow, network(label=label)) for label in "gh"]
    found = results(
        *twins,
        problem(wide, network(label="i")),
        problem(wide, network(path, label="j")),
        focus="a",
    )
    assert found.focus == found.ranking.ranks["algorithm"][0] == "a[n=2]"
    assert "a[n=2], the best of its 2 settings, has rank 1 of 3 over" in said(found)
    assert "a[n=2], one of its 2 settings," in problem_findings(found.problems[0])[0].text


def test_the_focus_leads_and_ranks_follow_a_metric_that_is_better_low():
    scored = problem({"a": [HALVES], "b": [PAIRS], "c": [WHOLE]}, network(truth=PAIRS))
    assert said(results(scored, focus="b")).startswith("By gap, b has rank 2 of 3")
    by_vi = results(scored, focus="b", rank_by="vi")
    assert said(by_vi).startswith("By VI, b has rank 1 of 3: 0.000, against")
    assert by_vi.ranking.ranks["algorithm"][0] == "b"


MINE = """
    import numpy as np
    from benchbench import algorithm, metric

    @algorithm
    def mine(graph):
        return np.arange(graph.n_nodes) % 7

    @metric(title="largest group", lower_is_better=True)
    def largest(labels):
        return np.bincount(labels).max()

    @metric
    def aimless(labels):
        return 1
"""


def test_a_users_algorithm_and_metric_reach_every_table(write, bench):
    write("plugins/mine.py", MINE)
    flags = "--algorithm leiden --algorithm mine --seeds 2 --orders 1 --no-optimum --significance 0"
    out = " ".join(bench("run", "karate", *flags.split(), "--rank-by", "largest").out.split())
    assert "- By largest group, mine has rank 1 of 2: 5.000, against 12.000 for leiden" in out
    assert "answers with a disconnected group is 100% for mine." in out and "aimless" not in out
    for table in Path("results/karate").glob("leaderboard.*"):
        assert "largest group" in table.read_text()
    for wrong, word in (("largets", "did you mean 'largest'"), ("aimless", "which way")):
        with pytest.raises(InputError, match=word):
            benchbench.run("dolphins", rank_by=wrong)
    with pytest.raises(InputError, match="no graph has them"):
        benchbench.run("lesmis", rank_by="ami")
    assert [each.name for each in Path("results").iterdir()] == ["karate"]


def test_the_paper_config_plans(workdir):
    pytest.importorskip("networkit")
    config = ROOT / "configs" / "paper.yaml"
    request = read_request(config, {"graphs": ["karate"]})  # Generating the rest takes seconds.
    registry = registry_for(request)
    [posed] = make_plan(request, registry)[0].problems
    assert {series.budget for series in posed.series} == {None, 0.01, 0.1}
    entries = read_request(config, {}).config.graphs
    assert sum(len(graph_sources(entry, registry)) for entry in entries) == 41
