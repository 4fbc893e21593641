"""A solver hands in its best at Ctrl-C, goes on from it, and knows whether its limit was set."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import benchbench
from support import QUICK, wait_until

SOLVER = """
import time
from pathlib import Path
from benchbench import Result, algorithm, interrupted, progress

@algorithm(exact=True, warm_up=lambda: progress("about the warm-up's graph"))
def waiting(graph, time_limit=60, incumbent=None, patient=None):
    Path("asked").write_text(f"{None if incumbent is None else incumbent.tolist()} {patient}")
    while Path("wait").exists() and not interrupted():
        time.sleep(0.02)
    return Result([0, 0, 1, 1, 2, 2], upper_bound=0.5)
"""
COMMAND = ["optimum", "barbell", "--solver=waiting", "--json"]


def test_ctrl_c_prints_and_stores_the_best_and_the_next_solve_starts_from_it(write, bench):
    write("plugins/waiting.py", SOLVER), write("wait", "")
    solve = subprocess.Popen(
        [sys.executable, "-m", "benchbench", *COMMAND],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_until(Path("asked").exists)
    solve.send_signal(signal.SIGINT)
    found = json.loads(solve.communicate()[0])
    assert (solve.returncode, len(found["communities"]), found["upper_bound"]) == (130, 3, 0.5)

    Path("wait").unlink()
    for limit, asked in ([], "False"), (["--time-limit=60"], "True"):
        assert bench(*COMMAND, *limit).status == 0
        assert Path("asked").read_text() == f"[0, 0, 1, 1, 2, 2] {asked}"


def test_a_warm_up_shows_no_progress(write, monkeypatch):
    notes = []
    monkeypatch.setattr(
        "benchbench.workflows.terminal.Terminal.note", lambda *all: notes.append(all[2])
    )
    write("plugins/waiting.py", SOLVER.replace("    while", "    progress('solving')\n    while"))
    benchbench.optimum("barbell", solver="waiting")
    assert list(filter(None, notes)) == ["solving"]


def test_the_manifest_has_the_versions_that_datasets_and_metrics_require(workdir):
    made = benchbench.dataset(
        lambda: benchbench.Graph.from_edges(2, [0], [1]), name="made", requires="yaml"
    )
    one = benchbench.metric(lambda labels: 1, name="one", requires="jinja2")
    results = benchbench.run(made, plugins=[one], algorithms=["random"], seeds=1, orders=1, **QUICK)
    assert all(results.manifest["versions"][name][0].isdecimal() for name in ("yaml", "jinja2"))
