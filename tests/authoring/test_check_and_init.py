"""`bench check` and `bench init`, as a plugin author uses them."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from benchbench import algorithm
from benchbench.testing import check


@pytest.mark.slow
def test_the_starter_runs_as_it_is(bench, monkeypatch):
    assert "cd 'my idea'" in bench("init", "my idea").out
    monkeypatch.chdir("my idea")
    done = bench("check", "plugins/mine.py")
    assert (done.status, done.out.splitlines()[-1]) == (0, "6 passed, 0 failed, 6 skipped.")
    assert bench("run", "bench.yaml", "--seeds", 2, "--orders", 2, "--significance", 0).status == 0
    with Path("results/bench/summary.csv").open() as summary:
        rows = [row for row in csv.DictReader(summary) if row["algorithm"] == "mine[sweeps=10]"]
    assert [float(row["q_best"]) > 0.2 for row in rows] == [True, True]

    plugin = Path("plugins/mine.py")
    plugin.write_text(plugin.read_text().replace('edge["weight"]', "1"))
    tested = subprocess.run([sys.executable, "-m", "pytest"], capture_output=True, text=True)
    assert "mine: declares weights" in tested.stdout
    assert "1 failed, 5 passed, 9 skipped" in tested.stdout


def test_init_overwrites_nothing(bench, write):
    write("test_mine.py", "mine")
    done = bench("init", ".")
    assert (done.status, Path("test_mine.py").read_text()) == (2, "mine")
    assert "test_mine.py exists" in done.err
    assert not Path("bench.yaml").exists()
    assert bench("init", "test_mine.py").status == 2


def test_a_hang_or_a_crash_fails_only_its_check(bench, write):
    source = """
        import os
        from benchbench import algorithm

        @algorithm
        def fragile(graph, k):
            print("noise")
            while len(graph.isolated):
                pass
            if (graph.sources == graph.targets).any():
                os._exit(3)
            return [node % k for node in range(graph.n_nodes)]
    """
    done = bench("check", write("fragile.py", source), "--timeout", 0.3)
    words = " ".join(done.out.split())
    assert done.status == 1
    assert words.startswith("fragile[k=3] ok partition")
    assert "FAILED isolated_nodes took over 0.3 s" in words
    assert "ok components FAILED self_loops the worker exited with status 3" in words
    assert "noise" not in words


def test_a_function_that_never_works_fails_once():
    [checked] = check(algorithm(lambda graph: None, name="idle"))
    assert checked.failed == ["partition"]
    assert "returned NoneType" in checked.verdicts["partition"].message


def test_an_external_program_keeps_the_contract(write):
    write("halves.sh", "read nodes edges; seq $nodes | sed 's/.*[02468]$/even/; s/.*[0-9]$/odd/'")
    [checked] = check({"name": "command", "argv": ["sh", "halves.sh"], "weighted": True})
    assert checked.failed == ["weights"]


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("", "luvain", "did you mean 'louvain'?"),
        ("", "walktrap[step=2]", "did you mean 'steps'?"),
        ("", "absent.py", "'absent.py' is not a .py file"),
        ("", "mine.py", "mine.py defines no algorithm"),
        (
            "from benchbench import algorithm\nf = algorithm(lambda graph, size: 0, name='f')",
            "mine.py",
            "bench check 'f[size=VALUE]' --plugin mine.py",
        ),
        ("\n\nx = 1\n1 / 0", "mine.py", "line 2: ZeroDivisionError"),
        (
            "from benchbench import algorithm\nf = algorithm(lambda graph: 0, requires='absent')",
            "mine.py",
            "needs the package absent",
        ),
    ],
)
def test_check_refuses_bad_input(bench, write, source, target, message):
    write("mine.py", source)
    done = bench("check", target)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
