"""Groups the instances of one generator, and lines results up along each swept parameter."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from benchbench.analysis.scored import ScoredProblem
from benchbench.graphs.network import Network
from benchbench.plugin.parameters import label_of

BEST = "(best)"
"""Stands in the `algorithm` column for the best partition known."""

_KEYS = ["graph", "resolution", "algorithm"]
_COUNTS = ["trials", "failed"]


def without(label: str, parameter: str, value: Any) -> str:
    """A label with one of its settings left out.

    >>> without("lfr[n=1000,mu=0.3]", "n", 1000), without("lfr[seed=1]", "seed", 1)
    ('lfr[mu=0.3]', 'lfr')
    """
    setting = re.escape(label_of("", {parameter: value})[1:-1])
    return re.sub(rf"\[{setting}\]|(?<=\[){setting},|,{setting}(?=[,\]])", "", label, count=1)


def family_of(network: Network) -> str:
    """The label shared by graphs that differ only in their generator's seed."""
    return without(network.label, "seed", network.parameters.get("seed"))


def families(summary: pd.DataFrame, overview: pd.DataFrame, metrics: list[str]) -> pd.DataFrame:
    """A row per family, resolution and algorithm: means over the instances that have a value."""
    means = ["q_mean", "gap_mean", "hit_rate", "instability", "communities_mean"]
    means += [*(f"{metric}_mean" for metric in metrics), "seconds_mean"]
    as_mean = {f"{metric}_reference": f"{metric}_mean" for metric in metrics}
    as_mean |= {"q_reference": "q_mean", "communities": "communities_mean"}
    best = overview[["graph", "resolution", "proven", *as_mean]].rename(columns=as_mean)
    best = best.astype({"communities_mean": float})
    rows = pd.concat([best.assign(algorithm=BEST), summary[summary["trials"] > 0]])
    rows["graph"] = rows["graph"].map(dict(zip(overview["graph"], overview["family"], strict=True)))
    place = {key: at for at, key in enumerate(overview[["family", "resolution"]].itertuples(False))}
    rows["place"] = [place[key] for key in zip(rows["graph"], rows["resolution"], strict=True)]
    grouped = rows.sort_values("place", kind="stable").groupby(_KEYS, sort=False)
    parts = [
        grouped.size().rename("instances"),
        grouped["proven"].all(),
        grouped[_COUNTS].sum().astype(int),
        grouped[means].mean(),
    ]
    return pd.concat(parts, axis=1).reset_index()


def sweeps(problems: list[ScoredProblem], by_family: pd.DataFrame) -> pd.DataFrame:
    """The rows of `by_family` along each parameter that takes several values.

    A curve is the rows that share `swept` ("graph", "resolution" or "algorithm"), `parameter`,
    `graph`, `resolution` and `algorithm`, from which the parameter itself is left out.
    """
    settings = {
        "graph": {family_of(p.network): p.network.parameters for p in problems},
        "algorithm": {s.label: s.parameters for p in problems for s in p.series},
    }
    curves: dict[tuple[Any, ...], list[tuple[int, Any]]] = {}
    for row, place in enumerate(by_family[_KEYS].to_dict("records")):
        for curve, value in _curves_through(place, settings):
            curves.setdefault(curve, []).append((row, value))
    points = [
        (row, *curve[:2], value, *curve[2:])
        for curve, along in curves.items()
        if len(along) > 1
        for row, value in along
    ]
    table = pd.DataFrame(points, columns=["row", "swept", "parameter", "value", *_KEYS], dtype="O")
    figures = by_family.drop(columns=_KEYS[1:]).rename(columns={"graph": "family"})
    figures = figures.take(table.pop("row").to_numpy(int))
    return pd.concat([table.astype({"resolution": float}), figures.reset_index(drop=True)], axis=1)


def _curves_through(
    place: dict[str, Any], settings: dict[str, dict[str, dict[str, Any]]]
) -> Iterator[tuple[tuple[Any, ...], Any]]:
    yield (
        ("resolution", "resolution", *(place | {"resolution": None}).values()),
        place["resolution"],
    )
    for swept, parameters in settings.items():
        for parameter, value in parameters.get(place[swept], {}).items():
            rest = without(place[swept], parameter, value)
            if rest != place[swept]:
                yield (swept, parameter, *(place | {swept: rest}).values()), value
