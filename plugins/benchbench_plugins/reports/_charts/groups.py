"""Charts of one problem's groups: their sizes, their steadiness, and how they stand to chance."""

from typing import Any

import numpy as np

from benchbench import Floats, Ints, ProblemResults, counted
from benchbench_plugins.reports._charts import parts
from benchbench_plugins.reports._charts.lettering import clipped
from benchbench_plugins.reports._charts.styles import ACCENT, ALERT, BEST, FAINT, Style, group_style
from benchbench_plugins.reports._charts.vega import Axis, Chart, Layer
from benchbench_plugins.reports.wording import quality, true

_MOST_TICKS = 40
_BLUES = {0: "#f7f9fc", 0.5: "#86b6e2", 1: "#0b3f77"}
_REDS = {0: ALERT, 0.6: "#f3b78c", 0.99: "#fdf1e7", 1: "#f7f9fc"}


def sizes(problem: ProblemResults) -> Chart:
    """The groups' sizes, from the largest."""
    consensus = problem.consensus
    partitions = {
        "Best": (problem.best, BEST),
        "Consensus": (consensus.labels if consensus else None, group_style(0)),
        true(problem).title(): (problem.network.truth, group_style(1)),
    }
    layers, keys = [], {}
    for label, (labels, style) in partitions.items():
        if labels is not None:
            counts = np.sort(np.bincount(labels[labels >= 0]))[::-1]
            ranks = np.unique(np.geomspace(1, len(counts), 50).round().astype(int))
            keys[name := f"{label}: {counted(len(counts), 'group')}"] = style
            notes = [f"Rank {rank:,}: {counted(counts[rank - 1], 'node')}" for rank in ranks]
            layers += parts.curve(name, style, ranks, counts[ranks - 1], notes)
    return Chart(layers, Axis("Groups, from the largest", "log"), Axis("Nodes", "log"), keys)


def stabilities(stability: Floats) -> Chart:
    """A histogram of the nodes' stabilities."""
    counts, edges = np.histogram(stability, 20, (0, 1))
    upward = _count_axis("Nodes", counts)
    return Chart(
        [parts.bars(counts, edges, ACCENT, "Nodes")], parts.share_axis("Stability"), upward
    )


def _count_axis(title: str, counts: Any) -> Axis:
    return Axis(title, domain=(0, 1.05 * counts.max()), look={"tickMinStep": 1})


def coassignment(problem: ProblemResults, nodes: Ints) -> Chart:
    """How often each two of these nodes share a group."""
    names = [problem.network.names[node] for node in nodes.tolist()]
    shares = problem.coassignment(nodes).round(2)
    rows, columns = np.nonzero(shares)
    cells = parts.tiles(
        columns,
        rows,
        0,
        fill=parts.blend(shares[rows, columns], _BLUES),
        data={"share": (100 * shares[rows, columns]).round().astype(int)},
        tooltip={
            "signal": "yLabels[datum.y] + ' with ' + yLabels[datum.x] + ': ' + datum.share + '%'"
        },
    )
    ticks: dict[float, Any] = dict(enumerate(clipped(name, 14) for name in names))
    look = parts.PLAIN | {"labels": len(nodes) <= _MOST_TICKS, "labelFontSize": 9}
    span = -0.5, len(nodes) - 0.5
    upright = {"labelAngle": -90, "labelAlign": "right", "labelBaseline": "middle"}
    along = Axis(domain=span, ticks=ticks, look=look | upright | {"labelSeparation": 0})
    keys = {f"{share:.0%}": Style(colour, "square") for share, colour in _BLUES.items()}
    return Chart([cells], along, Axis("", "linear", span, True, ticks, look=look), keys, 380)


def least_steady(names: list[str], rows: list[str], shares: Floats) -> Chart:
    """A grid of stabilities in percent, with a column for each of these nodes."""
    shares = np.where(shares < 1, shares.clip(max=0.99), 1).round(2)  # 100 is always.
    (y, x), flat = np.indices(shares.shape).reshape(2, -1), shares.ravel()
    layers = [
        parts.tiles(x, y, 2, fill=parts.blend(flat, _REDS)),
        Layer("text", x=x, y=y, text=[f"{100 * share:.0f}" for share in flat], fontSize=9),
    ]
    look = parts.PLAIN | {"orient": "top", "labelOverlap": False}
    if max(map(len, names)) > 2:
        look |= {"labelAngle": -90, "labelAlign": "left", "labelBaseline": "middle"}
    ticks: dict[float, Any] = dict(enumerate(clipped(name, 24) for name in names))
    along = Axis(domain=(-0.5, len(names) - 0.5), ticks=ticks, look=look)
    return Chart(layers, along, parts.row_axis(rows, grid=False), height=parts.ROW * len(rows))


def against_chance(problem: ProblemResults) -> Chart:
    """The values reached on rewired graphs, and on the graph itself."""
    test = problem.significance
    assert test is not None
    low, high = min(test.rewired.min(), test.observed), max(test.rewired.max(), test.observed)
    margin = max((high - low) / 20, abs(test.observed) / 100) or 0.005
    counts, edges = np.histogram(test.rewired, 60, (low - margin, high + margin))
    layers = [
        parts.bars(counts, edges, FAINT, "Rewired graphs"),
        *parts.upright(f"this graph, {quality(test.observed, 3)}", test.observed, ACCENT),
    ]
    upward = _count_axis("Rewired graphs", counts)
    return Chart(layers, parts.quality_axis(problem.objective), upward, height=170)
