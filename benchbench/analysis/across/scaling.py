"""How time and memory grow with the number of edges."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from benchbench.analysis.across.sweeps import family_labels, shared_resolutions
from benchbench.analysis.scored import ScoredProblem

_CURVE = ["family", "objective", "resolution", "algorithm"]
_POINT = ["graph", "nodes", "edges", "cpu_seconds", "peak_memory_mb"]
_FIT = [
    *("measure", "sizes", "edges_from", "edges_to", "exponent", "exponent_low", "exponent_high"),
    "coefficient",
]
_LEAST = {"cpu_seconds": 1e-9, "peak_memory_mb": 1.0}
"""A worker has some memory to spare, so that less does not show."""
_FEWEST_SIZES = 3
_LEAST_SPAN = 2


def scaling(problems: Sequence[ScoredProblem], summary: pd.DataFrame) -> pd.DataFrame:
    """A row per point. Failed trials would hide the slowest, and a time limit sets its own time."""
    owners = np.arange(len(problems)).repeat([len(problem.series) for problem in problems])
    free = np.array([s.budget is None for problem in problems for s in problem.series], bool)
    rows = summary.assign(
        cpu_seconds=summary["cpu_seconds_mean"],
        resolution=np.array(shared_resolutions(problems))[owners],
    )
    sound = free & (rows["failed"] == 0) & rows["cpu_seconds"].notna()
    parts = [
        rows[sound & np.isin(owners, members)].assign(family=family)
        for family, members in _size_sweeps(problems).items()
    ]
    table = pd.concat(parts, ignore_index=True) if parts else rows.iloc[:0].assign(family="")
    return table[[*_CURVE, *_POINT]]


def _size_sweeps(problems: Sequence[ScoredProblem]) -> dict[str, list[int]]:
    """The problems along each parameter that changes the number of nodes."""
    along = defaultdict(list)
    for number, problem in enumerate(problems):
        for parameter, rest in family_labels(problem.network).items():
            along[rest, parameter].append(number)

    def grows(members: list[int], parameter: str) -> bool:
        networks = [problems[number].network for number in members]
        sizes = {network.graph.n_nodes for network in networks}
        varies = len({repr(network.shown[parameter]) for network in networks}) > 1
        return varies and len(sizes) >= _FEWEST_SIZES and max(sizes) >= _LEAST_SPAN * min(sizes)

    return {rest: members for (rest, name), members in along.items() if grows(members, name)}


def growth(points: pd.DataFrame) -> pd.DataFrame:
    """A row per curve and measure: the power of the edges that fits it, with a 95% interval."""
    rows = [
        (*curve, *fit)
        for curve, along in points.groupby(_CURVE, sort=False, dropna=False)
        for fit in _fits(along)
    ]
    return pd.DataFrame(rows, columns=[*_CURVE, *_FIT])


def _fits(points: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    for measure, least in _LEAST.items():
        shown = points[points[measure] >= least]
        if (sizes := shown["nodes"].nunique()) < _FEWEST_SIZES or shown["edges"].nunique() == 1:
            continue
        x, y = (np.log(shown[column].to_numpy(float)) for column in ("edges", measure))
        slope, intercept = np.polyfit(x, y, 1)
        freedom = len(x) - 2
        variance = np.square(y - slope * x - intercept).sum() / freedom / (len(x) * x.var())
        margin = stdtrit(freedom, 0.975) * np.sqrt(variance)
        span = shown["edges"].min(), shown["edges"].max()
        yield measure, sizes, *span, slope, slope - margin, slope + margin, np.exp(intercept)
