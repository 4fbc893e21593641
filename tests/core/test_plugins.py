"""Every way of handing in a plugin works, in worker processes too."""

import subprocess
import sys
import threading

import networkx as nx
import numpy as np
import pytest

import benchbench
from benchbench import InputError, Skip, algorithm, metric
from support import QUICK, graph_of

HALVES = """
from benchbench import algorithm

@algorithm
def halves(graph):
    return [2 * node // graph.n_nodes for node in range(graph.n_nodes)]
"""


def best_q(**keys):
    return benchbench.run("barbell", orders=1, **QUICK | keys).summary.q_best.tolist()


def test_a_dropped_in_file(write):
    write("plugins/random.py", HALVES)  # Its name must not hide the standard library's.
    assert best_q(algorithms=["halves"]) == pytest.approx([5 / 14])


def test_a_named_file_and_folder(write):
    write("mine/one.py", HALVES)
    for plugins in (["mine/one.py"], ["mine"], ["mine", "mine/one.py"]):
        assert best_q(algorithms=["halves"], plugins=plugins) == pytest.approx([5 / 14])


def test_an_installed_package(write, workdir):
    write("site/halving/__init__.py", "")
    write("site/halving/methods.py", HALVES)
    write("site/halving-1.0.dist-info/METADATA", "Name: halving\nVersion: 1.0")
    write("site/halving-1.0.dist-info/entry_points.txt", "[benchbench]\nhalving = halving")
    sys.path.append(str(workdir / "site"))
    assert best_q(algorithms=["halves"]) == pytest.approx([5 / 14])


def test_a_family_through_a_hook(write):
    write(
        "plugins/family.py",
        """
        from benchbench import algorithm, hookimpl

        def stripes(count):
            return algorithm(name=f"stripes{count}")(lambda g: [i * count // 6 for i in range(6)])

        @hookimpl
        def benchbench_algorithms():
            return map(stripes, (1, 2))
        """,
    )
    assert best_q(algorithms=["stripes1", "stripes2"]) == pytest.approx([0, 5 / 14])


def test_a_script_with_no_main_guard(write):
    script = HALVES + (
        "import benchbench\n"
        f"results = benchbench.run('barbell', algorithms=[halves], orders=1, **{QUICK})\n"
        "print(round(results.summary.q_best[0] * 14))"
    )
    finished = subprocess.run([sys.executable, write("s.py", script)], capture_output=True)
    assert finished.stdout.split() == [b"5"]


def test_a_redefined_function_is_not_served_stale_trials(workdir):
    def cut_at(place):
        return algorithm(name="cut")(lambda graph: [node < place for node in range(6)])

    assert best_q(algorithms=[cut_at(3)]) == pytest.approx([5 / 14])
    assert best_q(algorithms=[cut_at(0)]) == pytest.approx([0])


def test_a_function_that_cannot_travel_says_what_to_do(workdir):
    lock = threading.Lock()
    with pytest.raises(InputError, match="cannot be sent to a worker"):
        best_q(algorithms=[algorithm(name="locked")(lambda graph: lock)])


def test_a_broken_file_stops_only_a_run_that_asks_for_it(bench, write):
    write("plugins/broken.py", HALVES + "import not_installed_anywhere")
    write(
        "plugins/misspelt.py", "import benchbench\n@benchbench.hookimpl\ndef benchbench_algo(): 0"
    )
    options = ["karate", "--no-optimum", "--significance=0", "--orders=1"]
    unharmed = bench("run", *options, "--algorithm=random")
    assert unharmed.status == 0
    assert "broken.py failed to load" in unharmed.err
    assert "benchbench_algo" in unharmed.err
    asking = bench("run", *options, "--algorithm=halves")
    assert asking.status == 2
    assert "line 6: ModuleNotFoundError" in asking.err
    assert "not_installed_anywhere" in bench("list").out


@pytest.mark.parametrize("fatal", ["os._exit(3)", "def f(graph, library=os._exit(3)): ..."])
def test_a_file_that_ends_its_process_while_loading_is_only_broken(write, fatal):
    write("plugins/fatal.py", f"import os\n{fatal}")
    listed = subprocess.run([sys.executable, "-m", "benchbench", "list"], capture_output=True)
    assert listed.returncode == 0
    assert b"exited with status 3" in b" ".join((listed.stdout + listed.stderr).split())


def test_two_plugins_with_one_name_are_both_named(bench, write):
    write("plugins/a.py", HALVES)
    write("plugins/b.py", HALVES)
    finished = bench("list")
    assert finished.status == 2
    assert "a.py" in finished.err
    assert "b.py" in finished.err


def test_importing_a_plugin_from_another_file_is_no_clash(write):
    write("plugins/a.py", HALVES)
    write("plugins/b.py", "from a import halves")
    assert best_q(algorithms=["halves"]) == pytest.approx([5 / 14])


def test_reasons_to_skip(workdir):
    def declines(graph):
        raise Skip("needs a planar graph")

    algorithms = [
        algorithm(name="small", max_nodes=5)(lambda graph: 0),
        algorithm(name="needy", requires="not_installed_anywhere")(lambda graph: 0),
        algorithm(name="counted")(lambda graph, k: 0),
        algorithm(declines),
        "fast_greedy[k=truth]",
    ]
    results = benchbench.run(nx.path_graph(6), algorithms=algorithms, **QUICK)
    reasons = ["at most 5 nodes", "not_installed_anywhere", "`k: 4`", "planar", "no ground truth"]
    for reason, skipped in zip(reasons, results.summary.skipped, strict=True):
        assert reason in skipped
    assert (results.failed, len(results.trials)) == (0, 0)


@pytest.mark.parametrize(
    ("flags", "weights", "ignored"),
    [
        ({}, [1, 1], ["weights", "direction"]),
        ({"weighted": True}, [5, 1], ["direction"]),
        ({"directed": True}, [1, 1, 1], ["weights"]),
    ],
)
def test_an_algorithm_sees_only_what_it_can_use(workdir, flags, weights, ignored):
    @algorithm(**flags)
    def looks(graph):
        assert graph.weights.tolist() == weights
        return [0, 0, 1]

    graph = graph_of("ab:2 ba:3 bc", directed=True)
    results = benchbench.run(graph, algorithms=[looks], orders=1, resolution=2, **QUICK)
    assert results.summary.q_best[0] == pytest.approx(benchbench.modularity(graph, [0, 0, 1], 2))
    assert all(feature in results.summary.ignored[0] for feature in [*ignored, "resolution"])


def test_a_metric_sees_only_the_nodes_with_a_true_group(workdir):
    @metric
    def seen(labels, truth):
        return 10 * len(labels) + len(truth)

    graph = {"graph": nx.path_graph(6), "truth": {0: "x", 1: "x", 5: "y"}}
    results = benchbench.run(graph, algorithms=["random"], plugins=[seen], **QUICK)
    assert results.summary.seen_mean.tolist() == [33]


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        ("import benchbench; benchbench.run('karate')", "__main__"),
        ("import benchbench\n@benchbench.metric\ndef hit(labels): return 1", "cannot be named"),
    ],
)
def test_a_file_that_would_wreck_the_run_is_left_out(bench, write, ending, reason):
    write("plugins/wrecker.py", HALVES + ending)
    finished = bench("run", "barbell", "--algorithm=random", "--no-optimum", "--significance=0")
    assert (finished.status, reason in finished.err) == (0, True)


def test_no_metric_can_take_the_name_of_a_column(workdir):
    results = benchbench.run("barbell", algorithms=["fast_greedy"], **QUICK)
    means = [name.removesuffix("_mean") for name in results.summary if name.endswith("_mean")]
    for column in {*results.trials, *results.landscape, *means} - set(results.metrics):
        with pytest.raises(InputError, match="rename it"):
            metric(name=column)(len)


def test_a_report_cannot_replace_another(workdir):
    with pytest.raises(InputError, match=r"mine would replace summary\.csv"):
        best_q(plugins=[benchbench.report(name="mine", file="summary.csv")(repr)])


def test_a_skip_beside_successes_and_a_failed_warm_up_are_errors(workdir):
    def no_model():
        raise InputError("model missing")

    @algorithm
    def picky(graph, seed):
        if seed == 0:
            raise Skip("no")
        return [0] * 6

    cold = algorithm(name="cold", warm_up=no_model)(lambda graph: 0)
    results = benchbench.run("barbell", algorithms=[picky, cold], seeds=2, orders=1, **QUICK)
    assert results.trials.status.tolist() == ["error", "ok", "error"]


def test_numpy_values_sweep(workdir):
    entry = {"name": "walktrap", "k": np.arange(2, 4), "steps": np.int64(3)}
    assert len(best_q(algorithms=[entry])) == 2
