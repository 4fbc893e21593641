"""Groups the instances of one generator, and lines results up along each swept parameter."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from benchbench.analysis.place import PLACE
from benchbench.analysis.runs.summary import all_machines
from benchbench.analysis.scored import ScoredProblem
from benchbench.graphs.network import Network
from benchbench.plugin.labels import label_of

BEST = "(best)"
"""Stands in the `algorithm` column for the best partition known."""

_KEYS = [*PLACE, "algorithm"]
CURVE = ["swept", "parameter", "value", *_KEYS]
_COUNTS = ["trials", "failed"]


class _Label(NamedTuple):
    """A label as the data that it spells."""

    stem: str
    shown: Mapping[str, Any]

    def without(self, parameter: str) -> "_Label":
        return _Label(self.stem, {k: v for k, v in self.shown.items() if k != parameter})

    def __str__(self) -> str:
        return label_of(self.stem, self.shown)


def _family(network: Network) -> _Label:
    return _Label(network.stem or network.label, network.shown).without("seed")


def family_of(network: Network) -> str:
    """The label shared by graphs that differ only in their generator's seed."""
    return str(_family(network))


def family_labels(network: Network) -> dict[str, str]:
    """For each of its parameters, the label shared by the graphs along that parameter."""
    family = _family(network)
    return {parameter: str(family.without(parameter)) for parameter in family.shown}


def shared_resolutions(problems: Sequence[ScoredProblem]) -> list[float]:
    """Each problem's resolution, or NaN where it is a default that differs from graph to graph."""
    defaults = defaultdict(set)
    for goal in (problem.objective for problem in problems):
        if "resolution" not in goal.parameters:
            defaults[goal.label].add(goal.resolution)
    return [
        goal.resolution
        if "resolution" in goal.parameters or len(defaults[goal.label]) == 1
        else np.nan
        for goal in (problem.objective for problem in problems)
    ]


def families(
    problems: Sequence[ScoredProblem],
    summary: pd.DataFrame,
    overview: pd.DataFrame,
    metrics: list[str],
) -> pd.DataFrame:
    """A row per family, objective, resolution and algorithm: means over the instances."""
    means = ["q_mean", "gap_mean", "hit_rate", "instability", "similarity", "communities_mean"]
    means += [*(f"{metric}_mean" for metric in metrics), "seconds_mean", "cpu_seconds_mean"]
    as_mean = {f"{metric}_reference": f"{metric}_mean" for metric in metrics}
    as_mean |= {"q_reference": "q_mean", "communities": "communities_mean"}
    best = (
        overview[["proven", *as_mean]].rename(columns=as_mean).astype({"communities_mean": float})
    )
    numbers = np.arange(len(problems))
    trials = summary.assign(problem=numbers.repeat([len(each.series) for each in problems]))
    rows = pd.concat([best.assign(algorithm=BEST, problem=numbers), trials[trials["trials"] > 0]])
    places = overview[PLACE].assign(
        graph=overview["family"], resolution=shared_resolutions(problems)
    )
    places["order"] = places.groupby(PLACE, sort=False, dropna=False).ngroup()
    rows = rows.drop(columns=PLACE).join(places, on="problem").sort_values("order", kind="stable")
    grouped = rows.groupby(["order", "algorithm"], sort=False)
    parts = [
        grouped[_KEYS].first(),
        grouped.size().rename("instances"),
        grouped["proven"].all(),
        grouped[_COUNTS].sum().astype(int),
        grouped[means].mean(),
        grouped["machines"].agg(all_machines),
        _intervals(grouped[[c for c in means if c.endswith(("_mean", "_rate"))]]),
    ]
    return pd.concat(parts, axis=1).reset_index(drop=True)


def _intervals(grouped: Any) -> pd.DataFrame:
    """Student's 95% interval for each mean, with the instances as the sample."""
    count, mean = grouped.count(), grouped.mean()
    margin = stdtrit(count - 1, 0.975) * grouped.std() / np.sqrt(count)
    ends = {"low": mean - margin, "high": mean + margin}
    for end in ends.values():
        end["hit_rate"], end["gap_mean"] = end["hit_rate"].clip(0, 1), end["gap_mean"].clip(lower=0)
    return pd.DataFrame({f"{c}_{name}": end[c] for c in mean for name, end in ends.items()})


def sweeps(problems: Sequence[ScoredProblem], by_family: pd.DataFrame) -> pd.DataFrame:
    """The rows of `by_family` along each parameter that takes several values.

    A curve is the rows that share `swept` (the column that the parameter belongs to), `parameter`,
    `graph`, `objective`, `resolution` and `algorithm`, from which the parameter itself is left out.
    """
    goals = (problem.objective for problem in problems)
    labels = {
        "graph": {family_of(p.network): _family(p.network) for p in problems},
        "objective": {g.label: _Label(g.name, g.parameters).without("resolution") for g in goals},
        "algorithm": {s.label: _Label(s.stem, s.shown) for p in problems for s in p.series},
    }
    curves: dict[tuple[Any, ...], list[tuple[int, Any]]] = {}
    for row, place in enumerate(by_family[_KEYS].to_dict("records")):
        for curve, value in _curves_through(place, labels):
            curves.setdefault(curve, []).append((row, value))
    points = [
        (row, *curve[:2], value, *curve[2:])
        for curve, along in curves.items()
        if len(along) > 1
        for row, value in along
    ]
    table = pd.DataFrame(points, columns=["row", *CURVE], dtype="O")
    figures = by_family.drop(columns=_KEYS[1:]).rename(columns={"graph": "family"})
    figures = figures.take(table.pop("row").to_numpy(int))
    return pd.concat([table.astype({"resolution": float}), figures.reset_index(drop=True)], axis=1)


def _curves_through(
    place: dict[str, Any], labels: dict[str, dict[str, _Label]]
) -> Iterator[tuple[tuple[Any, ...], Any]]:
    unset = place | {"resolution": None}
    if np.isnan(place["resolution"]):
        place = unset  # NaN equals nothing, so it cannot be part of a key.
    else:
        yield ("resolution", "resolution", *unset.values()), place["resolution"]
    for swept, known in labels.items():
        if label := known.get(place[swept]):
            for parameter, value in label.shown.items():
                rest = place | {swept: str(label.without(parameter))}
                yield (swept, parameter, *rest.values()), value
