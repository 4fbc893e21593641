"""The best partition over a range of resolutions: its number of groups, and how they split."""

from itertools import pairwise
from typing import Any

import numpy as np

from benchbench import Floats, Ints, Results, counted
from benchbench_plugins.reports._charts import parts
from benchbench_plugins.reports._charts.styles import ACCENT, FAINT, INK, Style, group_style
from benchbench_plugins.reports._charts.vega import Axis, Chart, Layer
from benchbench_plugins.reports.wording import title

STEPS = "The number of groups in the best partition at each resolution."
SPLITS = "Each column is the groups on one of the widest plateaus, and ribbons follow their nodes."

_MOST_PLATEAUS, _MOST_GROUPS = 5, 40
_GAPS = 0.15
"""The share of a column that is left between its groups."""
_X, _X2 = "scale('x', datum.left)", "scale('x', datum.left + 1)"
_MIDDLE = "scale('x', datum.left + 0.5)"


def changing(results: Results) -> dict[str, Any]:
    """Each `ResolutionRange` that was asked for or has several pieces, by its title."""
    return {
        title(results, first.network.label, first.objective.label, np.nan): each
        for each in results.ranges
        for first in each.problems[:1]
        if each.pieces.asked or len(each.pieces.labels) > 1
    }


def steps(covered: Any) -> Chart:
    """The number of groups on each piece of a `ResolutionRange`."""
    table = covered.table
    low, high, groups = (table[name].to_numpy(float) for name in ("from", "to", "communities"))
    layers, keys = [], {}
    if chosen := covered.recommended:
        keys["Recommended"] = Style("#dcebf8", "square")
        whole = {"y": {"value": 0}, "y2": {"signal": "height"}, "fill": "#dcebf8"}
        layers.append(Layer("rect", key="Recommended", x=chosen.low, x2=chosen.high, **whole))
    layers.append(Layer("rule", x=high[:-1], y=groups[:-1], y2=groups[1:], stroke=FAINT))
    for proven, rows in table.groupby("proven"):
        key, shape = ("Proven optimum", "line") if proven else ("Best known", "dashes")
        keys[key] = Style(ACCENT, shape)
        at = rows.index.to_numpy()
        notes = [f"{low[i]:.4g} to {high[i]:.4g}: {counted(groups[i], 'group')}" for i in at]
        look = {"stroke": ACCENT, "strokeWidth": 3} | ({} if proven else parts.dashed((3, 2)))
        layers.append(
            Layer("rule", key=key, x=low[at], x2=high[at], y=groups[at], tooltip=notes, **look)
        )
    tried = np.array([problem.resolution for problem in covered.problems])
    keys["Trials ran here"] = Style(INK)
    found = [problem.overview["communities"] for problem in covered.problems]
    layers.append(parts.points("Trials ran here", Style(INK), tried, found))
    along = Axis("Resolution", "log" if low[0] else "linear")
    return Chart(layers, along, Axis("Groups", look={"tickMinStep": 1}), keys, 220)


def splits(covered: Any) -> Chart | None:
    """How the groups of each of the widest plateaus pass into the next one's."""
    pieces = covered.pieces
    small = [each for each in pieces.plateaus if pieces.labels[each.widest].max() < _MOST_GROUPS]
    widest = sorted(small, key=lambda each: -each.width)[:_MOST_PLATEAUS]
    if len(plateaus := sorted(widest, key=lambda each: each.low)) < 2:
        return None
    columns = [np.asarray(pieces.labels[plateaus[0].widest], np.int64)]
    for plateau in plateaus[1:]:  # Each group stands beside those that its nodes come from.
        labels = pieces.labels[plateau.widest]
        source = np.bincount(labels, columns[-1]) / np.bincount(labels)
        columns.append(source.argsort(kind="stable").argsort()[labels])
    layers = [_ribbons(at, *pair) for at, pair in enumerate(pairwise(columns))]
    for at, labels in enumerate(columns):
        sizes, tops = np.bincount(labels), _tops(labels)
        notes = [counted(size, "node") for size in sizes]
        place = {"x": at - 0.04, "x2": at + 0.04, "y": tops, "y2": tops + sizes}
        layers.append(Layer("rect", **place, fill=INK, tooltip=notes))
    ticks: dict[float, Any] = {
        at: [f"{each.low:.3g}", f"to {each.high:.3g}"] for at, each in enumerate(plateaus)
    }
    look = parts.PLAIN | {"labelOverlap": False}
    along = Axis("Resolution", domain=(-0.25, len(plateaus) - 0.75), ticks=ticks, look=look)
    down = Axis(domain=(0, (1 + _GAPS) * len(columns[0])), reverse=True, look=None)
    return Chart(layers, along, down)


def _tops(labels: Ints) -> Floats:
    sizes = np.bincount(labels)
    gaps = (np.arange(len(sizes)) + 0.5) * _GAPS * len(labels) / len(sizes)
    return np.asarray(sizes.cumsum() - sizes + gaps)


def _ribbons(at: int, before: Ints, after: Ints) -> Layer:
    (left, right), nodes = np.unique([before, after], axis=1, return_counts=True)
    data = {"left": at, "nodes": nodes}
    for name, groups, labels in (("start", left, before), ("end", right, after)):
        order, above = np.argsort(groups, kind="stable"), np.empty(len(nodes))
        above[order] = nodes[order].cumsum() - nodes[order]
        sizes = np.bincount(labels)
        data[name] = (above + (_tops(labels) - sizes.cumsum() + sizes)[groups]).round(2)
    a, b, c, d = (
        f"scale('y', datum.{y})"
        for y in ("start", "end", "end + datum.nodes", "start + datum.nodes")
    )
    outline = (
        f"'M', {_X}, {a}, 'C', {_MIDDLE}, {a}, {_MIDDLE}, {b}, {_X2}, {b}, "
        f"'V', {c}, 'C', {_MIDDLE}, {c}, {_MIDDLE}, {d}, {_X}, {d}, 'Z'"
    )
    fills = [group_style(group).colour for group in left.tolist()]
    notes = [counted(count, "node") for count in nodes]
    path = {"signal": f"join([{outline}], ' ')"}
    return Layer("path", data, path=path, fill=fills, opacity=0.6, tooltip=notes)
