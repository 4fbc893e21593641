"""The built wheel, run outside the checkout from a place where nothing can be written."""

import os
import site
import subprocess
import sys
import zipfile
from pathlib import Path

import pandas as pd
from hatchling.builders.wheel import WheelBuilder

from support import ROOT


def test_the_wheel_runs_by_itself_with_no_writable_cache(workdir):
    [wheel] = WheelBuilder(str(ROOT)).build(directory="dist", versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
    packages = {path.name for path in Path("site").iterdir() if path.suffix != ".dist-info"}
    assert packages == {"benchbench", "benchbench_plugins"}

    # Permissions do not stop root, but a file where a folder should be stops anyone.
    for package in Path("site").rglob("__init__.py"):
        package.with_name("__pycache__").touch()
    Path("blocked").touch()
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(workdir / "site"), *site.getsitepackages()]),
        "XDG_CACHE_HOME": str(workdir / "blocked"),
    }
    options = "run polbooks --algorithm louvain --no-optimum --significance 0"
    command = [sys.executable, "-m", "benchbench", *options.split()]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert "Compiling" in finished.stderr
    assert pd.read_csv("results/polbooks/summary.csv").q_best[0] > 0.52
    assert Path("results/polbooks/report.html").exists()
