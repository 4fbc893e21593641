"""The built wheel, run outside the checkout from a place where nothing can be written."""

import ast
import os
import re
import site
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pandas as pd
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support import ROOT

TINY_KERNEL = """
from benchbench import algorithm, kernel

same = kernel()(lambda number: number)

@algorithm
def alone(graph):
    return list(range(same(graph.n_nodes)))
"""


def test_the_wheel_runs_by_itself_with_no_writable_cache(workdir, write):
    [wheel] = WheelBuilder(str(ROOT)).build(directory="dist", versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("site")
    packages = {path.name for path in Path("site").iterdir() if path.suffix != ".dist-info"}
    assert packages == {"benchbench", "benchbench_plugins"}

    # The built-in kernels are cached in the same way, but take many seconds to compile.
    plugin = write("plugins/tiny.py", TINY_KERNEL)
    # Permissions do not stop root, but a file where a folder should be stops anyone.
    for module in [plugin, *Path("site").rglob("__init__.py")]:
        module.with_name("__pycache__").touch()
    Path("blocked").touch()
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(workdir / "site"), *site.getsitepackages()]),
        "XDG_CACHE_HOME": str(workdir / "blocked"),
    }
    options = "run polbooks --algorithm fast_greedy --algorithm alone --no-optimum --significance 0"
    command = [sys.executable, "-m", "benchbench", *options.split()]
    finished = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
    assert "Compiling" in finished.stderr
    assert pd.read_csv("results/polbooks/summary.csv").q_best.max() > 0.5
    assert Path("results/polbooks/report.html").exists()


def test_every_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    for_users = [each for name in extras.keys() - {"test", "dev"} for each in extras[name]]
    declared = {
        canonicalize_name(Requirement(each).name) for each in project["dependencies"] + for_users
    }
    imported = set()
    for path in [*ROOT.glob("benchbench/**/*.py"), *ROOT.glob("plugins/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.partition(".")[0])
    # `benchbench.testing` imports pytest only inside a test run.
    outside = imported - sys.stdlib_module_names - {"benchbench", "benchbench_plugins", "pytest"}
    providers = packages_distributions()
    undeclared = {
        name
        for name in outside
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, [name])))
    }
    assert undeclared == set()


def test_every_algorithm_runs_and_its_row_reads_left_to_right(bench):
    """`.ci/versions` relies on this to reach every library that a run uses."""
    done = bench("run", ROOT / "configs" / "karate.yaml", "--seeds", 1, "--orders", 2)
    assert done.status == 0, done.err
    assert re.search(r"^ilp +1 +100% +0\.4198 ", done.out, re.MULTILINE)
