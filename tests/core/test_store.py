"""Stored trials are reused exactly when they still hold, and nothing is lost."""

import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

import benchbench
from benchbench.planning import shipment
from benchbench.store.database import open_store
from support import QUICK, wait_until

COUNTING = """
import os, random, time
from benchbench import algorithm
from _groups import GROUPS

def count(name):
    with open("calls", "a") as calls:
        print(name, file=calls)

@algorithm
def first(graph, seed, spread=0):
    count("first")
    time.sleep(float(os.environ.get("PAUSE", 0)))
    assert str(seed) != os.environ.get("UNLUCKY")
    return [random.randrange(GROUPS + spread) for _ in range(graph.n_nodes)]

@algorithm
def second(graph):
    count("second")
    return [node % 2 for node in range(graph.n_nodes)]
"""
OPTIONS = ["--algorithm=first", "--no-optimum", "--significance=0", "--orders=1"]


@pytest.fixture
def calls(write):
    """Run the counting plugins, and return how often each was called."""
    write("plugins/counting.py", COUNTING)
    write("plugins/_groups.py", "GROUPS = 3")

    def run(graph="karate", **keys):
        Path("calls").write_text("")
        defaults = {"algorithms": ["first", "second"], "seeds": 2, "orders": 2, "output": "out"}
        benchbench.run(graph, **QUICK | defaults | keys)
        names = Path("calls").read_text().split()
        return names.count("first"), names.count("second")

    return run


def partitions(folder):
    trials = pd.read_csv(f"{folder}/trials.csv", usecols=["seed", "order", "status", "partition"])
    return trials.to_numpy().tolist()


def test_only_new_trials_run(calls):
    assert calls() == (4, 2)
    assert calls() == (0, 0)
    assert calls(seeds=3, orders=3) == (5, 1)
    assert calls(seeds=[2, 7], orders=["reversed", "given"]) == (3, 1)
    assert len(partitions("out")) == 6
    assert calls(fresh=True) == (4, 2)
    assert calls(seeds=3, orders=3) == (0, 0)


def test_a_change_to_the_problem_or_the_parameters_reruns(calls, write):
    assert calls(write("g.txt", "a b\nb c\nc d\nd e")) == (4, 2)
    assert calls(write("renamed.txt", "v w\nw x\nx y\ny z")) == (0, 0)
    assert calls(write("g.txt", "a b\nb c\nc d\nc e")) == (4, 2)
    assert calls("g.txt", resolution=2) == (4, 2)
    assert calls("g.txt", algorithms=["first[spread=0]", "first[spread=1]"]) == (4, 0)


def test_an_edit_reruns_only_the_plugins_that_it_touches(calls, write, monkeypatch):
    calls()
    write("plugins/counting.py", COUNTING.replace("node % 2", "node % 3") + "# A comment.")
    assert calls() == (0, 2)
    assert pd.read_csv("out/summary.csv").communities_mean[1] == 3
    write("plugins/_groups.py", "GROUPS = 1")
    assert calls() == (4, 2)
    assert pd.read_csv("out/summary.csv").communities_mean[0] == 1
    monkeypatch.setattr(shipment, "library_version", lambda name: "99")
    assert calls() == (4, 2)


def test_failures_are_kept_until_asked_and_timeouts_until_there_is_more_time(calls, monkeypatch):
    monkeypatch.setenv("UNLUCKY", "1")
    assert calls() == (4, 2)
    monkeypatch.delenv("UNLUCKY")
    assert calls() == (0, 0)
    assert Path("out/errors.log").exists()
    assert calls(retry_failed=True) == (2, 0)
    assert not Path("out/errors.log").exists()

    monkeypatch.setenv("PAUSE", "0.5")
    one = {"algorithms": ["first"], "seeds": [9], "orders": 1}
    assert [calls(timeout=timeout, **one)[0] for timeout in (0.2, 0.2, 0.1, 30, 60)] == [
        1,
        0,
        0,
        1,
        0,
    ]
    assert partitions("out")[0][2] == "ok"


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_resumes_to_the_same_partitions(calls, bench, monkeypatch, stop):
    arguments = ["run", "karate", *OPTIONS, "--seeds=2000"]
    assert bench(*arguments, "--output=whole").status == 0
    Path("calls").write_text("")
    with monkeypatch.context() as slowly:
        slowly.setenv("PAUSE", "0.02")
        run = subprocess.Popen(
            [sys.executable, "-m", "benchbench", *arguments, "--output=broken", "--workers=2"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
    wait_until(lambda: len(Path("calls").read_text().split()) > 150)
    assert "another run is using this folder" in bench(*arguments, "--output=broken").err
    run.send_signal(stop)
    assert run.wait() in (130, -signal.SIGKILL)
    partial = bench("report", "broken")
    assert (partial.status, "stopped early" in partial.err) == (1, True)
    resumed = bench(*arguments, "--output=broken")
    assert (resumed.status, "Reused" in resumed.err) == (0, True)
    assert partitions("broken") == partitions("whole")


def test_a_full_disk_is_one_message_and_the_run_resumes(calls, bench):
    arguments = ["run", "karate", *OPTIONS[1:], "--algorithm=random", "--seeds=4000"]
    full = subprocess.run(
        [sys.executable, "-m", "benchbench", *arguments, "--output=broken"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)),
        capture_output=True,
        text=True,
    )
    assert full.returncode == 2
    assert "free some space" in full.stderr
    assert "Traceback" not in full.stderr
    assert bench(*arguments, "--output=broken").status == 0
    assert bench(*arguments, "--output=whole").status == 0
    assert partitions("broken") == partitions("whole")


@pytest.mark.parametrize("name", ["summary.csv", "manifest.json", "store.sqlite"])
def test_someone_elses_file_is_never_overwritten(calls, bench, write, name):
    write(f"out/{name}", "my own notes, long enough to be mistaken for nothing else")
    finished = bench("run", "karate", *OPTIONS, "--output=out", "--fresh")
    assert finished.status == 2
    assert name in finished.err
    assert Path("out", name).read_text().startswith("my own notes")
    assert not Path("calls").exists()


def test_an_edited_output_is_never_overwritten(calls, write):
    calls()
    write("out/notes.txt", "mine")
    write("out/summary.csv", "edited")
    with pytest.raises(benchbench.InputError, match=r"summary\.csv was edited"):
        calls()
    Path("out/summary.csv").rename("out/kept.csv")
    assert calls() == (0, 0)
    assert [Path("out", name).read_text() for name in ("notes.txt", "kept.csv")] == [
        "mine",
        "edited",
    ]


def test_report_rebuilds_from_the_store_alone_with_new_metrics(calls, bench, write):
    graph = write("g.txt", "a b\nb c\nc d\nd e")
    calls(graph)
    before = pd.read_csv("out/trials.csv")
    for needless in (graph, "plugins/counting.py", "out/trials.csv"):
        Path(needless).unlink()
    write(
        "plugins/more.py",
        """
        from benchbench import metric

        @metric
        def groups(labels): return len(set(labels))
        """,
    )
    assert bench("report", "out").status == 0
    after = pd.read_csv("out/trials.csv")
    assert after.pop("groups").tolist() == before.communities.tolist()
    assert after.equals(before)


def test_report_loads_the_runs_plugins_only_where_it_was_made(calls, bench, write):
    metric = "from benchbench import metric\n@metric\ndef one(labels): return {}"
    write("mine.py", metric.format(1))
    calls(plugins=["mine.py"])
    shutil.copytree("out", "received")
    write("mine.py", metric.format(2))
    bench("report", "out")
    assert pd.read_csv("out/summary.csv").one_mean.tolist() == [2, 2]
    assert "--plugin" in bench("report", "received").err
    assert pd.read_csv("received/summary.csv").one_mean.tolist() == [1, 1]


def test_a_store_of_a_later_format_is_left_alone(calls, bench):
    calls()
    with closing(sqlite3.connect("out/store.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    finished = bench("report", "out")
    assert (finished.status, "upgrade benchbench" in finished.err) == (2, True)


def test_a_folder_with_no_store_is_named(workdir):
    with pytest.raises(benchbench.InputError, match="has no store"), open_store(workdir, "read"):
        pass


@pytest.mark.parametrize(
    ("code", "locks", "advice"),
    [
        (sqlite3.SQLITE_IOERR_LOCK, True, "cannot lock files"),
        (sqlite3.SQLITE_BUSY, False, "cannot lock files"),
        (sqlite3.SQLITE_BUSY, True, "another run"),
    ],
)
def test_a_file_system_without_locks_is_named(workdir, monkeypatch, code, locks, advice):
    class Refusing(sqlite3.Connection):
        def executescript(self, script):
            error = sqlite3.OperationalError("no lock")
            error.sqlite_errorcode = code
            raise error

    def connect(path, plain=sqlite3.connect, **options):
        refuses = not locks or Path(path).parent.name == "out"
        return plain(path, factory=Refusing if refuses else sqlite3.Connection, **options)

    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(benchbench.InputError, match=advice), open_store(workdir / "out", "create"):
        pass


def test_cpu_time_leaves_out_waiting_and_reused_trials_are_counted(calls, monkeypatch):
    def series():
        keys = {"algorithms": ["first"], "seeds": seeds, "orders": 1}
        return benchbench.run("karate", **QUICK | keys).problems[0].scored.series[0]

    monkeypatch.setenv("PAUSE", "0.2")
    seeds = 1
    assert series().reused == 0
    seeds = 2
    both = series()
    assert (both.reused, len(both.machines)) == (1, 1)
    assert (both.cpu_seconds < both.seconds - 0.15).all() and (both.cpu_seconds > 0).all()
