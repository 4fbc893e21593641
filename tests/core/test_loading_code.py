"""Loading and compiling cost a trial nothing, and the shortcuts in them still fit the libraries."""

import os
import subprocess
import sys
from importlib.metadata import requires
from importlib.util import find_spec

import numba
import pytest
from packaging.requirements import Requirement

import benchbench
from benchbench.plugin import compiling
from support import QUICK

SLOW = "import time; time.sleep(0.7)"
LOADING = """
import importlib, importlib.util, time
from importlib.machinery import SourceFileLoader
from benchbench import algorithm

def zero(): ...

@algorithm
def loading(graph):
    import _plain, _pack.inner
    importlib.import_module("_by_name")
    assert importlib.util.find_spec("_absent") is None
    assert importlib.util.find_spec("this").loader.get_source("this")
    import colorsys
    assert type(colorsys.__loader__) is type(colorsys.__spec__.loader) is SourceFileLoader
    import numba
    numba.extending.overload(zero)(lambda: time.sleep(0.7) or (lambda: 0))  # Slow to compile.
    return [numba.njit(lambda: zero())()] * graph.n_nodes
"""


def test_imports_and_compiling_are_off_the_clock_and_leave_modules_as_they_are(write):
    for module in ("_plain", "_pack/inner", "_by_name"):
        write(f"plugins/{module}.py", SLOW)
    write("plugins/loading.py", LOADING)
    results = benchbench.run("barbell", algorithms=["loading"], orders=1, timeout=0.6, **QUICK)
    assert results.trials.status.tolist() == ["ok"], results.trials.message[0]


def test_an_import_that_fails_gives_the_clock_back(write):
    write("plugins/_broken.py", "raise ImportError")

    @benchbench.algorithm
    def stuck(graph):
        import contextlib
        import time

        with contextlib.suppress(ImportError):
            __import__("_broken")
        time.sleep(30)

    sys.path.append("plugins")
    results = benchbench.run("barbell", algorithms=[stuck], orders=1, timeout=0.2, **QUICK)
    assert results.trials.status.tolist() == ["timeout"]


def test_a_report_warms_up_before_it_is_asked(workdir):
    ready = []
    mine = benchbench.report(lambda _: repr(ready), file="r.txt", warm_up=lambda: ready.append(1))
    benchbench.run("barbell", plugins=[mine], algorithms=["random"], seeds=1, orders=1, **QUICK)
    assert (workdir / "results/barbell/r.txt").read_text() == "[1]"


CACHED = """
import sys
import llvmlite.binding
from benchbench.plugin import compiling

compiling._NEWEST_CHECKED = (99, 0)

@compiling.kernel()
def double(number):
    return 2 * number

assert double(4) == 8
if double.stats.cache_hits:
    assert "numba.np.linalg" not in sys.modules, "the shortcut saves nothing"
    missing = []
    llvmlite.binding.add_symbol = lambda name, address: missing.append(name)
    assert double(0.5) == 1, "compiling fails after the shortcut"
    assert "numba.np.linalg" in sys.modules
    assert not missing, f"cached code that uses these would crash: {missing}"
    print("loaded")
"""


def test_cached_kernels_load_without_the_compiler(write):
    command = [sys.executable, write("cached.py", CACHED)]
    environment = os.environ | {"NUMBA_CACHE_DIR": "cache"}
    printed = [subprocess.check_output(command, env=environment, text=True) for _ in range(2)]
    assert printed == ["", "loaded\n"]
    if numba.version_info.short > compiling._NEWEST_CHECKED:
        pytest.skip(f"numba {numba.__version__} passes, so raise compiling._NEWEST_CHECKED")


def test_a_later_numba_keeps_its_own_way_of_loading(monkeypatch):
    monkeypatch.setattr(compiling, "_NEWEST_CHECKED", (0, 0))
    compiled = benchbench.kernel()(lambda: 0)
    assert compiled.stats.cache_path and "load_overload" not in vars(compiled._cache)


@pytest.mark.parametrize("library", ["igraph", "networkit"])
def test_what_is_hidden_from_a_library_is_optional_to_it(library):
    if not find_spec(library):
        pytest.skip(f"needs {library}")
    needed = {each.name for each in map(Requirement, requires(library)) if not each.marker}
    assert needed.isdisjoint({"matplotlib", "pandas", "plotly", "seaborn", "scikit-learn"})


@pytest.mark.skipif(not find_spec("matplotlib"), reason="needs matplotlib")
def test_igraph_loads_without_pyplot_and_a_plugin_can_still_have_matplotlib():
    def look():
        import igraph

        assert igraph.Graph.Ring(3).ecount() == 3
        return "matplotlib" in sys.modules, bool(find_spec("matplotlib"))

    assert benchbench.isolated(look, timeout=30) == (False, True)
