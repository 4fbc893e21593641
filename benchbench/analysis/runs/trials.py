"""The table of trials, kept as a few small tables and the positions that join them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchbench.analysis.place import PLACE, place_of
from benchbench.analysis.runs.summary import NOT_RUN
from benchbench.analysis.scored import ScoredProblem, Series
from benchbench.graphs.graph import Ints


@dataclass(frozen=True)
class Factor:
    """Some columns of the table of trials: trial t has the row `values.iloc[codes[t]]`."""

    values: pd.DataFrame
    codes: Ints


def factored_trials(problems: list[ScoredProblem], metrics: list[str]) -> Iterator[list[Factor]]:
    """Yield each problem's trials as factors, which side by side hold every column."""
    numbered = all(
        order.isdecimal() for problem in problems for s in problem.series for order in s.orders
    )
    for problem in problems:
        if ran := [series for series in problem.series if series.status.size]:
            yield [
                _seeds(problem, ran),
                _orders(ran, numbered),
                _outcomes(problem, ran, metrics),
                _times(ran, "seconds"),
                _times(ran, "cpu_seconds"),
            ]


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


def _seeds(problem: ScoredProblem, ran: list[Series]) -> Factor:
    labels: list[str] = []
    seeds: list[int | None] = []
    codes = []
    for series in ran:
        n_orders, n_seeds = series.status.shape
        codes.append(np.tile(np.arange(n_seeds) + len(seeds), n_orders))
        labels += [series.label] * n_seeds
        seeds += series.seeds or [None]
    values = pd.DataFrame(
        place_of(problem) | {"algorithm": labels, "seed": pd.array(seeds, "Int64")}
    )
    return Factor(values, np.concatenate(codes))


def _orders(ran: list[Series], numbered: bool) -> Factor:
    names = [int(order) if numbered else order for series in ran for order in series.orders]
    repeats = [np.full(len(series.orders), series.status.shape[1]) for series in ran]
    codes = np.repeat(np.arange(len(names)), np.concatenate(repeats))
    return Factor(pd.DataFrame({"order": names}), codes)


def _outcomes(problem: ScoredProblem, ran: list[Series], metrics: list[str]) -> Factor:
    """A row per partition, then one for each distinct way of giving none."""
    found = len(problem.partitions)
    failures: dict[tuple[int, str], int] = {}
    codes = []
    for series in ran:
        rows, status = series.partition.astype(np.int64).ravel(), series.status.ravel()
        for trial in np.flatnonzero(rows < 0).tolist():
            failure = int(status[trial]), series.messages.get(trial, "")
            rows[trial] = failures.setdefault(failure, found + len(failures))
        codes.append(rows)
    scores = problem.partitions[_score_columns(metrics)].reset_index(drop=True)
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
