"""Builds results from partitions written by hand, with no workers and no store."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from benchbench import Modularity, Network, ScoredProblem, Series, canonical, modularity
from benchbench.analysis.results import AnalysisOptions, analyse
from benchbench_plugins.algorithms.louvain import louvain
from benchbench_plugins.reports import leaderboards, tables
from benchbench_plugins.reports.findings import run_findings
from benchbench_plugins.reports.terminal import terminal
from support import graph_of

BARBELL = graph_of("ab ac bc cd de df ef")
HALVES, PAIRS, WHOLE, LOPSIDED = "000111", "001122", "000000", "001111"


def network(graph=BARBELL, truth=None, label="g", names=None, **more):
    """`truth` has a digit for each node, or "?" where its group is unknown."""
    groups = truth and np.array([-1 if digit == "?" else int(digit) for digit in truth])
    titles = [f"t{number}" for number in range(groups.max() + 1)] if truth else []
    names = names or [chr(ord("a") + node) for node in range(graph.n_nodes)]
    return Network(label, graph, names, groups, **{"truth_names": titles, "origin": label} | more)


def problem(answers, on=None, proven=True, resolution=1.0, **settings):
    """Score `answers`: for each label, rows (orders) of cells (seeds), a partition or a status.

    `settings` holds, by label, fields of that `Series`.
    """
    on = on or network()
    grids = {label: np.array([row.split() for row in rows]) for label, rows in answers.items()}
    texts = sorted({cell for grid in grids.values() for cell in grid.flat} - set(Series.STATUSES))
    labels = np.array([canonical(list(map(int, text))) for text in texts], np.int32)
    q = Modularity(on.graph, resolution)(labels) if texts else np.empty(0)
    ranking = np.argsort(-q, kind="stable")
    texts, labels, q = [texts[row] for row in ranking], labels[ranking], q[ranking]
    best = q[0] if texts else np.nan
    known = None if on.truth is None else on.truth >= 0
    partitions = pd.DataFrame(
        {
            "partition": [f"p{text}" for text in texts],
            "modularity": q,
            "gap": best - q,
            "hit": q == best,
            "communities": np.array([row.max() + 1 for row in labels], int),
            "ari": [
                np.nan if known is None else adjusted_rand_score(on.truth[known], row[known])
                for row in labels
            ],
        }
    )
    return ScoredProblem(
        network=on,
        resolution=resolution,
        series=[
            _series(label, grid, texts, settings.get(label, {})) for label, grid in grids.items()
        ],
        partitions=partitions,
        q_reference=best,
        q_upper=best if proven else 0.9,
        proven=proven,
        solver="exact" if proven else "",
        q_truth=None
        if known is None or not known.all()
        else modularity(on.graph, on.truth, resolution),
        labels=lambda rows: labels[rows],
    )


def _series(label, grid, texts, settings):
    grid = grid if grid.size else np.empty((0, 0), str)

    def positions(among, default):
        found = [among.index(cell) if cell in among else default for cell in grid.flat]
        return np.array(found, int).reshape(grid.shape)

    fields = {
        "label": label,
        "name": label.partition("[")[0],
        "parameters": {},
        "exact": False,
        "baseline": False,
        "ignored": [],
        "skipped": "" if grid.size else "needs k",
        "seeds": list(range(grid.shape[1])) if grid.shape[1] > 1 else None,
        "orders": list(map(str, range(len(grid)))),
        "all_orders": False,
        "status": positions(Series.STATUSES, 0),
        "partition": positions(texts, -1),
        "seconds": np.where(grid == "timeout", 5.0, 1.0),
        "messages": dict.fromkeys(np.flatnonzero(grid == "error").tolist(), "=boom, twice"),
        "hierarchy": [],
    }
    return Series(**fields | settings)


def results(*problems, rewirings=0, secret=None, store=None):
    store = {} if store is None else store

    def cached(key, compute):
        if key not in store:
            store[key] = compute()
        return store[key]

    options = AnalysisOptions(rewirings, lambda graph: louvain, cached, secret)
    return analyse(
        list(problems), name="made", folder=Path(), manifest={}, metrics=["ari"], options=options
    )


def said(found):
    """All of a run's findings as one text."""
    return " ".join(finding.text for finding in run_findings(found))


def everything(found):
    """The content of every report, by name."""
    reports = (
        tables.summary,
        tables.trials,
        tables.nodes,
        leaderboards.latex,
        leaderboards.markdown,
    )
    files = {report.file: report(found) for report in reports} | tables.details(found)
    return {name: "".join(pieces) for name, pieces in files.items()} | {"terminal": terminal(found)}
