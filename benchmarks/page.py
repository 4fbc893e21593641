"""What report.html costs to build, how large it is, and how soon it can be used.

Each run is made first, off the clock. "Build" is the page alone, with its imports, from an
analysis that is already done. "Open" is from navigation in a started, headless Chromium until
the first chart has been scrolled to and drawn; it is left out where there is no Chromium. The
aims are 0.3 s to build karate's, in under 2 MB; and under 10 MB and 3 s to open for any run.
The last row sets `bench report`'s work, which is scores, analysis and every output, against
karate's trials.
"""

import importlib
import re
import sys
import tempfile
from pathlib import Path

from page.browser import CHROMIUM, chromium, opened

import benchbench
from benchmarks.measure import Row, best_time
from support import ROOT

_FEW = ["louvain", "leiden", "label_propagation", "fast_greedy", "walktrap", "infomap"]
RUNS = {
    "a million trials": {
        "graphs": "karate",
        "algorithms": "louvain",
        "seeds": 1000,
        "orders": 1000,
    },
    "50 graphs": {
        "graphs": {"dataset": "planted_partition", "seed": list(range(50))},
        "algorithms": _FEW,
        "seeds": 2,
        "orders": 2,
        "optimum": False,
        "significance": 19,
    },
    "100,000 nodes": {
        "graphs": {"dataset": "lfr", "n": 100_000, "mu": 0.5},
        "algorithms": "louvain",
        "seeds": 2,
        "orders": 2,
        "optimum": False,
    },
    "karate": {"config": ROOT / "configs" / "karate.yaml"},
}
_PAGE, _CHARTS = "benchbench_plugins.reports.page._", "benchbench_plugins.reports._charts"


def build(results):
    for name in [name for name in sys.modules if name.startswith((_PAGE, _CHARTS, "jinja2"))]:
        del sys.modules[name]
    re.purge()
    return importlib.import_module(f"{_PAGE}document").document(results)


def seconds_to_open(browser, path):
    with opened(browser, path) as page:
        page.locator(".chart:visible").first.scroll_into_view_if_needed()
        page.locator(".chart svg").first.wait_for()
        return page.evaluate("performance.now()") / 1000


def rows_of(case, results):
    path = results.folder / "report.html"
    size = f"{path.stat().st_size / 1e6:.1f} MB"
    yield Row(f"Build: {case}", best_time(lambda: build(results))[0], note=size)
    if CHROMIUM:
        with chromium() as browser:
            yield Row(f"Open: {case}", min(seconds_to_open(browser, path) for _ in range(3)))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        for number, (case, keys) in enumerate(RUNS.items()):
            keys, output = dict(keys), Path(folder, str(number))
            results = benchbench.run(keys.pop("config", None), output=output, quiet=True, **keys)
            yield from rows_of(case, results)
        seconds, _ = best_time(lambda: benchbench.rebuild(output, quiet=True))
        trials = results.trials["seconds"].sum()
        yield Row("Analysis and reports: karate", seconds, "its trials", trials, target=1)
