"""The table of trials, kept as a few small tables and the positions that join them."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import pandas as pd

from benchbench.analysis.place import PLACE, place_of, stacked
from benchbench.analysis.runs.summary import NOT_RUN
from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Ints


@dataclass(frozen=True)
class Factor:
    """Some columns of the table of trials: trial t has the row `values.iloc[codes[t]]`."""

    values: pd.DataFrame
    codes: Ints


def factored_trials(problems: list[ScoredProblem], metrics: list[str]) -> Iterator[list[Factor]]:
    """Yield the trials, if there are any, as factors that side by side hold every column."""
    if ran := [series for problem in problems for series in _ran(problem)]:
        times = (_times(ran, clock) for clock in ("seconds", "cpu_seconds"))
        yield [_seeds(problems), _orders(ran), _outcomes(problems, metrics), *times]


def _ran(problem: ScoredProblem) -> list[Series]:
    return [series for series in problem.series if series.status.size]


def joined(factors: list[Factor]) -> pd.DataFrame:
    """A row per trial."""
    parts = [factor.values.take(factor.codes).reset_index(drop=True) for factor in factors]
    return pd.concat(parts, axis=1)


def trial_columns(metrics: list[str]) -> list[str]:
    """The table's columns, in order."""
    return [
        *(*PLACE, "algorithm", "seed", "order", "status", "message"),
        *_score_columns(metrics),
        *("seconds", "cpu_seconds"),
    ]


def _score_columns(metrics: list[str]) -> list[str]:
    return ["quality", "modularity", "gap", "hit", "communities", "partition", *metrics]


def _seeds(problems: list[ScoredProblem]) -> Factor:
    rows: list[tuple[object, ...]] = []
    codes = []
    for problem in problems:
        for series in _ran(problem):
            n_orders, n_seeds = series.status.shape
            codes.append(np.tile(np.arange(n_seeds) + len(rows), n_orders))
            who = *place_of(problem).values(), series.label
            rows += [(*who, seed) for seed in series.seeds] if series.seeds else [(*who, None)]
    values = pd.DataFrame([row[:-1] for row in rows], columns=[*PLACE, "algorithm"])
    values["seed"] = pd.array([row[-1] for row in rows], "Int64")
    return Factor(values, np.concatenate(codes))


def _orders(ran: list[Series]) -> Factor:
    numbered = all(order.isdecimal() for series in ran for order in series.orders)
    names = [int(order) if numbered else order for series in ran for order in series.orders]
    repeats = [np.full(len(series.orders), series.status.shape[1]) for series in ran]
    codes = np.repeat(np.arange(len(names)), np.concatenate(repeats))
    return Factor(pd.DataFrame({"order": names}), codes)


def _outcomes(problems: list[ScoredProblem], metrics: list[str]) -> Factor:
    """A row per partition, then one for each distinct way of giving none."""
    *starts, found = accumulate((len(problem.partitions) for problem in problems), initial=0)
    failures: dict[tuple[int, str], int] = {}
    codes = []
    for problem, start in zip(problems, starts, strict=True):
        for series in _ran(problem):
            rows, status = series.partition.ravel() + np.int64(start), series.status.ravel()
            for trial in np.flatnonzero(series.partition < 0).tolist():
                failure = int(status[trial]), series.messages.get(trial, "")
                rows[trial] = failures.setdefault(failure, found + len(failures))
            codes.append(rows)
    scores = stacked(problem.partitions for problem in problems)[_score_columns(metrics)]
    values = scores.astype({"communities": "Int64"}).reindex(range(found + len(failures)))
    misses = [None if status == NOT_RUN else False for status, _ in failures]
    values["hit"] = pd.array([*scores["hit"].tolist(), *misses], "boolean")
    values.insert(0, "status", ["ok"] * found + [Series.STATUSES[status] for status, _ in failures])
    values.insert(1, "message", [""] * found + [message for _, message in failures])
    return Factor(values, np.concatenate(codes))


def _times(ran: list[Series], clock: str) -> Factor:
    seconds = [np.where(s.status == NOT_RUN, np.nan, getattr(s, clock)).ravel() for s in ran]
    codes, values = pd.factorize(np.concatenate(seconds), use_na_sentinel=False)
    return Factor(pd.DataFrame({clock: values}), codes)
