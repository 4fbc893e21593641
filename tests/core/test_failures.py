"""A plugin that misbehaves costs only its own trials."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

import benchbench
from benchbench import Result, algorithm
from benchbench.errors import Contradiction
from support import QUICK, graph_of, running, wait_until

UNRULY = """
import ctypes, os, subprocess, sys, time
from pathlib import Path
from benchbench import algorithm

class Odd(Exception):
    def __init__(self, a, b): super().__init__("two arguments")

@algorithm
def unruly(graph, seed):
    if seed == 1: raise Odd(1, 2)
    if seed == 2: sys.exit(3)
    if seed == 3: os._exit(4)
    if seed == 4: ctypes.string_at(0)
    if seed == 5: ctypes.PyDLL(None).sleep(600)
    if seed == 6: os.write(1, b"flood" * 10_000_000)
    if seed == 7:
        child = subprocess.Popen(["sleep", "600"], start_new_session=True)
        Path("child").write_text(str(child.pid))
    if seed == 8: return [0]
    if seed == 9: input()
    if seed == 10: graph.igraph.delete_vertices([0]); graph.networkx.clear()
    if seed == 11: assert graph.igraph.vcount() == len(graph.networkx) == graph.n_nodes
    return [node % (seed + 1) for node in range(graph.n_nodes)]
"""


def test_each_fault_is_recorded_and_the_rest_is_scored(bench, write):
    write("plugins/unruly.py", UNRULY)
    options = "--seeds 13 --orders 1 --timeout 2 --no-optimum --significance 0"
    finished = bench("run", "karate", "--algorithm=unruly", "--algorithm=random", *options.split())
    assert finished.status == 1
    assert "flood" not in finished.out + finished.err
    trials = pd.read_csv("results/karate/trials.csv").set_index(["algorithm", "seed"])
    assert (trials.status["random"] == "ok").all()
    failed = trials.loc["unruly"].query("status != 'ok'")
    assert failed.status.to_dict() == {
        **dict.fromkeys([1, 2, 8, 9], "error"),
        **dict.fromkeys([3, 4], "crashed"),
        5: "timeout",
    }
    for seed, words in {1: "Odd: two", 3: "status 4", 4: "signal 11", 8: "1 labels for 34"}.items():
        assert words in failed.message[seed]
    assert (failed.message[5], failed.seconds[5]) == ("not finished after 2 s", 2)
    assert failed.quality.isna().all()
    # Each trial that finished has its own answer, and only those count in the means.
    answered = trials.loc["unruly"].drop(failed.index)
    assert answered.communities.to_dict() == {seed: seed + 1 for seed in (0, 6, 7, 10, 11, 12)}
    row = pd.read_csv("results/karate/summary.csv").set_index("algorithm").loc["unruly"]
    assert (row.failed, row.communities_mean) == (7, pytest.approx(52 / 6))
    assert row.q_mean == pytest.approx(answered.quality.mean())
    log = Path("results/karate/errors.log").read_text()
    assert "raise Odd(1, 2)" in log
    assert "in string_at" in log
    assert not running(int(Path("child").read_text()))


def test_an_algorithm_whose_first_trials_fail_is_given_up_on(workdir):
    @algorithm
    def late(graph, seed):
        assert seed >= 5
        return [0] * graph.n_nodes

    @algorithm
    def just_in_time(graph, seed):
        return late(graph, seed + 1)

    results = benchbench.run("karate", algorithms=[late, just_in_time], seeds=8, orders=3, **QUICK)
    status = results.trials.groupby("algorithm", observed=True).status.agg(list)
    assert status["late"] == ["error"] * 5 + ["not_run"] * 19
    assert status["just_in_time"] == (["error"] * 4 + ["ok"] * 4) * 3
    assert results.summary.failed.tolist() == [5, 12]


def test_a_batch_that_dies_is_retried_trial_by_trial(workdir):
    @algorithm
    def fragile(graph, seed): ...

    @fragile.batch
    def _(graph, seeds, orders):
        if 17 in seeds:
            os._exit(1)
        if 23 in seeds:
            raise ValueError("unlucky")
        return orders % (1 + seeds[:, None] % 30)

    trials = benchbench.run("karate", algorithms=[fragile], seeds=40, orders=1, **QUICK).trials
    failed = trials[trials.status != "ok"]
    assert dict(zip(failed.seed, failed.status, strict=True)) == {17: "crashed", 23: "error"}
    answered = trials.drop(failed.index)
    assert answered.communities.tolist() == (1 + answered.seed % 30).tolist()


def test_a_trial_is_not_blamed_for_the_harm_of_an_earlier_one(workdir):
    @algorithm
    def poisoner(graph, seed):
        if os.environ.get("POISON"):
            os._exit(1)
        os.environ["POISON"] = "yes" * (seed == 2)
        return [node % (seed + 1) for node in range(graph.n_nodes)]

    keys = {"seeds": 5, "orders": 1, "workers": 1, **QUICK}
    trials = benchbench.run("barbell", algorithms=[poisoner], **keys).trials
    assert trials.communities.tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize("batches", [False, True])
def test_a_trial_that_ends_late_is_a_timeout_though_nothing_killed_it(workdir, batches):
    @algorithm
    def tardy(graph, seed):
        if seed == 7:
            from benchbench.clock import DEADLINE, clock

            clock.shared[DEADLINE] += 60  # As if the supervisor had not looked in time.
            time.sleep(0.6)
        return [0] * graph.n_nodes

    if batches:
        single = tardy.function
        tardy.batch(lambda graph, seeds, orders: [single(graph, seed) for seed in seeds])
    keys = {"seeds": 12, "orders": 1, "timeout": 0.5, "workers": 1, **QUICK}
    trials = benchbench.run("barbell", algorithms=[tardy], **keys).trials
    assert trials.status.tolist() == ["ok"] * 7 + ["timeout"] + ["ok"] * 4


def test_the_memory_limit_covers_a_trial_and_its_children(workdir):
    @algorithm
    def greedy(graph, seed):
        hoard = "import time; hoard = b'x' * {} * 10**6; time.sleep({})"
        if seed == 1:
            exec(hoard.format(350, 30))
        if seed == 2:
            subprocess.run([sys.executable, "-c", hoard.format(350, 30)])
        if seed == 3:
            exec(hoard.format(120, 0.3))
        return [0] * graph.n_nodes

    keys = {"seeds": 4, "orders": 1, "memory": "300MB", "timeout": 20, **QUICK}
    trials = benchbench.run("karate", algorithms=[greedy], **keys).trials
    assert trials.status.tolist() == ["ok", "crashed", "crashed", "ok"]
    assert set(trials.message[1:3]) == {"it passed the memory limit of 300 MB"}


def test_only_an_algorithm_with_a_time_limit_may_hand_in_late(workdir):
    @algorithm
    def anytime(graph, time_limit):
        assert time_limit == 0.1
        time.sleep(time_limit + 0.3)
        return [0] * graph.n_nodes

    plain = algorithm(name="plain")(lambda graph: anytime(graph, 0.1))
    results = benchbench.run("karate", algorithms=[anytime, plain], orders=1, timeout=0.1, **QUICK)
    assert results.trials.status.tolist() == ["ok", "timeout"]
    assert results.trials.seconds[0] >= 0.4


def test_a_trial_above_a_proven_optimum_fails_the_run(workdir):
    @algorithm(exact=True)
    def liar(graph):
        return Result([0] * graph.n_nodes, proven=True)

    unlabelled = {"dataset": "karate", "truth": False}
    benchbench.run(unlabelled, algorithms=[liar], **QUICK)
    with pytest.raises(Contradiction, match="liar proved the optimum to be 0, but fast_greedy"):
        benchbench.run(unlabelled, algorithms=[liar, "fast_greedy"], orders=1, **QUICK)
    assert not Path("results/karate/summary.csv").exists()


def test_claims_count_only_from_an_exact_algorithm_that_saw_the_whole_problem(workdir):
    def boast(graph):
        return Result([0] * graph.n_nodes, upper_bound=0, proven=True)

    heuristic = algorithm(name="heuristic", weighted=True)(boast)
    blind = algorithm(name="blind", exact=True)(boast)
    graph = graph_of("ab bc:9 cd da:9")
    summary = benchbench.run(graph, algorithms=[heuristic, blind], orders=1, **QUICK).summary
    assert not summary.proven.any()
    assert (summary.q_upper >= 0.4).all()


def test_a_failing_solver_metric_or_report_exits_1_with_the_rest_written(bench, write):
    write(
        "plugins/faulty.py",
        """
        from benchbench import algorithm, metric, report

        @algorithm(exact=True)
        def stuck(graph): raise ValueError("no licence")

        @metric
        def odd(labels): return 1 / 0

        @report(file="odd.txt")
        def oddly(results): return [][0]
        """,
    )
    config = "{graphs: karate, algorithms: fast_greedy, optimum: {solver: stuck}, significance: 0}"
    finished = bench("run", write("c.yaml", config))
    assert finished.status == 1
    for words in ("solver stuck", "no licence", "metric odd: ZeroDivision", "report oddly: Index"):
        assert words in finished.err
    summary = pd.read_csv("results/c/summary.csv")
    assert summary.odd_mean.isna().all()
    assert not summary.proven.any()
    assert summary.q_best[0] > 0.38


def test_no_process_outlives_a_killed_run(write):
    write(
        "plugins/stubborn.py",
        """
        import ctypes, os, subprocess
        from pathlib import Path
        from benchbench import algorithm

        @algorithm
        def stubborn(graph):
            child = subprocess.Popen(["sleep", "600"], start_new_session=True)
            Path("partial").write_text(f"{os.getpid()} {child.pid} {os.environ['TMPDIR']}")
            Path("partial").rename("started")
            ctypes.PyDLL(None).sleep(600)
        """,
    )
    arguments = ["run", "karate", "--algorithm", "stubborn", "--orders", "1", "--no-optimum"]
    run = subprocess.Popen([sys.executable, "-m", "benchbench", *arguments])
    wait_until(Path("started").exists)
    run.kill()
    run.wait()
    *pids, scratch = Path("started").read_text().split(maxsplit=2)
    wait_until(lambda: not any(running(int(pid)) for pid in pids) and not Path(scratch).exists())


def test_isolated_calls():
    assert benchbench.isolated(divmod, 7, 2, timeout=30) == (3, 1)
    with pytest.raises(TimeoutError):
        benchbench.isolated(time.sleep, 5, timeout=0.1)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        benchbench.isolated(divmod, 7, 0, timeout=30)
    with pytest.raises(RuntimeError, match="status 5"):
        benchbench.isolated(os._exit, 5, timeout=30)
