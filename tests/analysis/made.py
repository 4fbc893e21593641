"""Builds results from partitions written by hand, with no workers and no store."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from analysis.chance import chance_trials

from benchbench import Network, ScoredProblem, Series, canonical, modularity, objective
from benchbench.analysis.results import analyse
from benchbench.analysis.scored import ChanceTrials
from benchbench_plugins.metrics.agreement import ari, vi
from benchbench_plugins.objectives import modularity as built_in
from benchbench_plugins.reports import leaderboards, tables
from benchbench_plugins.reports.findings import run_findings
from benchbench_plugins.reports.terminal import terminal
from support import graph_of

BARBELL = graph_of("ab ac bc cd de df ef")
METRICS = replace(ari, headline=1), vi
HALVES, PAIRS, WHOLE, LOPSIDED = "000111", "001122", "000000", "001111"


@objective(lower_is_better=True, title="cut and size", symbol="C")
def cut(graph, labels, unit=1.0):
    """The edges between groups, and a price on the largest."""
    between = labels[graph.sources] != labels[graph.targets]
    return unit * (between.sum() + np.bincount(labels).max() ** 2 / 4)


def _parts(label):
    """A label's stem and settings, where it has numeric ones."""
    stem, settings = re.fullmatch(r"(.*?)(?:\[((?:\w+=[\d.]+,?)+)\])?", label, re.S).groups()
    pairs = (setting.split("=") for setting in settings.split(",")) if settings else ()
    return stem, {key: json.loads(value) for key, value in pairs}


def network(graph=BARBELL, truth=None, label="g", names=None, **more):
    """`truth` has a digit for each node, or "?" where its group is unknown."""
    groups = truth and np.array([-1 if digit == "?" else int(digit) for digit in truth])
    titles = [f"t{number}" for number in range(groups.max() + 1)] if truth else []
    names = names or [chr(ord("a") + node) for node in range(graph.n_nodes)]
    stem, shown = _parts(label)
    fields = {"truth_names": titles, "origin": label, "stem": stem, "shown": shown}
    return Network(label, graph, names, groups, **fields | more)


def problem(answers, on=None, proven=True, resolution=1.0, by=None, rewirings=0, **settings):
    """Score `answers`: for each label, rows (orders) of cells (seeds), a partition or a status.

    `settings` holds, by label, fields of that `Series`. `by` is an objective on the graph.
    """
    on = on or network()
    given = {} if resolution == 1 else {"resolution": resolution}
    by = by or built_in.modularity.on(on.graph, **given)
    grids = {label: np.array([row.split() for row in rows]) for label, rows in answers.items()}
    texts = sorted({cell for grid in grids.values() for cell in grid.flat} - set(Series.STATUSES))
    labels = np.array([canonical(list(map(int, text))) for text in texts], np.int32)
    q = by.score(labels) if texts else np.empty(0)
    ranking = np.argsort(-by.goal.sign * q, kind="stable")
    texts, labels, q = [texts[row] for row in ranking], labels[ranking], q[ranking]
    best = q[0] if texts else np.nan
    known = None if on.truth is None else on.truth >= 0
    scored = texts and known is not None
    partitions = pd.DataFrame(
        {
            "partition": [f"p{text}" for text in texts],
            "quality": q,
            "modularity": [np.nan if on.graph.signed else modularity(on.graph, x) for x in labels],
            "gap": abs(best - q),
            "hit": q == best,
            "communities": np.array([row.max() + 1 for row in labels], int),
            **{
                metric.name: metric(labels[:, known], on.truth[known]) if scored else np.nan
                for metric in METRICS
            },
        }
    )
    return ScoredProblem(
        network=on,
        objective=by.goal,
        series=[
            _series(label, grid, texts, settings.get(label, {})) for label, grid in grids.items()
        ],
        partitions=partitions,
        q_reference=best,
        q_upper=best if proven else 0.9,
        proven=proven,
        solver="exact" if proven else "",
        q_truth=None if known is None or not known.all() else by.score(on.truth),
        labels=lambda rows: labels[rows],
        chance=chance_trials(by, rewirings) if rewirings else ChanceTrials(reason="it is made up"),
    )


def _series(label, grid, texts, settings):
    grid = grid if grid.size else np.empty((0, 0), str)

    def positions(among, default):
        found = [among.index(cell) if cell in among else default for cell in grid.flat]
        return np.array(found, int).reshape(grid.shape)

    stem, shown = _parts(label)
    fields = {
        "label": label,
        "name": stem,
        "stem": stem,
        "shown": shown,
        "seeks": True,
        "machines": frozenset({"here"}),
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
        "cpu_seconds": np.where(grid == "timeout", np.nan, 0.5),
        "messages": dict.fromkeys(np.flatnonzero(grid == "error").tolist(), "=boom, twice"),
        "hierarchy": [],
    }
    fields |= settings
    fields["seeks"] &= not (fields["baseline"] or fields["exact"] or fields["ignored"])
    return Series(**fields)


def results(*problems, secret=None):
    return analyse(
        list(problems), name="made", folder=Path(), manifest={}, metrics=METRICS, secret=secret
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
