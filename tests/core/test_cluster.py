"""A real Dask scheduler and two workers on 127.0.0.1."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import psutil
import pytest

import benchbench
from benchbench.planning import shipment
from support import QUICK, running, wait_until

pytest.importorskip("distributed")

ROAMING = """
import ctypes, os, random, time
from pathlib import Path
from benchbench import algorithm
from _sizes import GROUPS

@algorithm
def roaming(graph, seed, log):
    with open(log, "a") as file:
        print(os.getppid(), os.getpid(), file=file)
    if seed == 7: os._exit(1)
    if seed == 8: ctypes.PyDLL(None).sleep(600)
    time.sleep(0.01)
    return [random.randrange(GROUPS) for _ in range(graph.n_nodes)]
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    shared += ["--scheduler-file", "at.json"]

    def start(*arguments):
        command = [sys.executable, "-m", "dask", *arguments, *shared]
        return subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        from distributed import Client

        with Client(scheduler_file=folder / "at.json", timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((folder / "at.json").read_text())["address"]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def log(write, workdir):
    write("plugins/roaming.py", ROAMING)
    write("plugins/_sizes.py", "GROUPS = 3")
    return write(workdir / "log", "")


def seen(log, column):
    return [int(line.split()[column]) for line in log.read_text().splitlines()]


def test_losing_a_worker_mid_run_changes_no_partition(cluster, log):
    killed = []

    def kill_one_worker():
        wait_until(lambda: len(set(seen(log, 0))) == 2 and len(seen(log, 0)) > 60)
        killed.append(seen(log, 0)[-1])
        psutil.Process(killed[0]).kill()

    algorithms = [{"name": "roaming", "log": str(log)}, "louvain"]
    keys = {"algorithms": algorithms, "seeds": 400, "orders": 1, "timeout": 2, **QUICK}
    killer = threading.Thread(target=kill_one_worker)
    killer.start()
    remote = benchbench.run("karate", scheduler=cluster, output="remote", **keys).trials
    killer.join()
    assert not running(killed[0])
    wait_until(lambda: not any(map(running, seen(log, 1))))
    local = benchbench.run("karate", output="local", **keys).trials
    columns = ["algorithm", "seed", "status", "partition"]
    assert remote[columns].equals(local[columns])
    assert remote.status[7:9].tolist() == ["crashed", "timeout"]


def test_other_versions_are_refused_and_a_killed_run_leaves_nothing(cluster, log, monkeypatch):
    with monkeypatch.context() as here:
        here.setattr(shipment, "library_version", lambda name: "0.0")
        here.setattr(shipment, "_packed", {})
        with pytest.raises(benchbench.InputError, match="install the same versions"):
            benchbench.run("karate", algorithms=["random"], scheduler=cluster, **QUICK)

    options = ["--algorithm", f"roaming[log={log}]", "--seeds=[8]", "--orders=1", "--no-optimum"]
    command = [sys.executable, "-m", "benchbench", "run", "karate", "--scheduler", cluster]
    run = subprocess.Popen([*command, *options])
    wait_until(lambda: seen(log, 1))
    run.kill()
    run.wait()
    wait_until(lambda: not running(seen(log, 1)[0]), seconds=30)


def test_a_plugin_travels_to_a_machine_that_lacks_its_files(log):
    from benchbench.execution.unpacking import unpack_plugin
    from benchbench.plugin.registry import Registry

    packed = shipment.pack(benchbench.Algorithm, "roaming", Registry.discover())
    Path("plugins").rename("elsewhere")

    def groups_found():
        return len(
            set(unpack_plugin(packed)(benchbench.Graph.from_edges(99, [0], [1]), 0, os.devnull))
        )

    assert benchbench.isolated(groups_found, timeout=60) == 3
