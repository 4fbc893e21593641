"""The axes and marks that several charts share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchbench import Floats, Goal
from benchbench_plugins.reports._charts.lettering import lines_of
from benchbench_plugins.reports._charts.styles import INK, WHITE, Style
from benchbench_plugins.reports._charts.vega import Axis, Json, Layer
from benchbench_plugins.reports.wording import duration, named

ROW = 28
"""The height of a labelled row."""
PLAIN = {"grid": False, "domain": False}


def share_axis(title: str) -> Axis:
    """An axis from 0% to 100%."""
    return Axis(title, domain=(-0.04, 1.05), look={"format": ".0%"})


def time_axis(title: str) -> Axis:
    """A logarithmic axis of seconds."""
    return Axis(title, "log", spell=lambda seconds: duration(seconds).replace(".0 ", " "))


def gap_axis(title: str, reverse: bool = False) -> Axis:
    """An axis that tells near misses from hits."""
    return Axis(title, "gap", reverse=reverse, spell="{:g}".format)


def quality_axis(goal: Goal) -> Axis:
    """An axis of the objective's values, on which further is better."""
    return Axis(named(goal), reverse=goal.lower_is_better)


def row_axis(labels: Sequence[str], **look: Any) -> Axis:
    """An axis with a label at each of 0, 1, 2..., from the top down."""
    ticks: dict[float, Any] = {at: lines_of(label, 20, 2) for at, label in enumerate(labels)}
    look = {"labelColor": INK, "labelLineHeight": 11, "labelBaseline": "middle"} | look
    return Axis(domain=(-0.5, len(labels) - 0.5), reverse=True, ticks=ticks, look=look)


def points(label: str, style: Style, x: Any, y: Any, size: Any = 8, **more: Any) -> Layer:
    """Markers in an algorithm's style."""
    look = {"fill": style.colour, "shape": style.shape, "stroke": WHITE} | more
    return Layer("symbol", key=label, x=x, y=y, size=size, **look)


def curve(
    label: str, style: Style, x: ArrayLike, y: ArrayLike, notes: Sequence[str], **marker: Any
) -> list[Layer]:
    """A line through markers, each with a note for the pointer."""
    line = Layer("line", key=label, x=x, y=y, stroke=style.colour, strokeWidth=1.6)
    tooltip = {"signal": "datum.key + '\\n' + datum.note"}
    return [line, points(label, style, x, y, data={"note": list(notes)}, tooltip=tooltip, **marker)]


def band(label: str, style: Style, x: Floats, low: Floats, high: Floats) -> list[Layer]:
    """An interval around a curve, where it has one."""
    if not (high > low).any():
        return []
    place = {"key": label, "x": x, "y": low, "y2": high}
    return [
        Layer("area", fill=style.colour, fillOpacity=0.1, **place),
        Layer("rule", stroke=style.colour, strokeOpacity=0.7, **place),
    ]


def dashed(pattern: Sequence[int] = (5, 3)) -> Json:
    """The property that breaks a line."""
    return {"strokeDash": {"value": list(pattern)}}


def upright(label: str, x: float, colour: str = INK, tier: int = 0, **line: Any) -> list[Layer]:
    """A line from top to bottom, labelled above on the side with more room."""
    top = {"value": -4 - 14 * tier}
    align = {"signal": "scale('x', datum.x) > width / 2 ? 'right' : 'left'"}
    return [
        Layer("rule", x=x, y=top, y2={"signal": "height"}, stroke=colour, **line),
        Layer("text", x=x, y=top, text=label, align=align, baseline="bottom", fill=colour),
    ]


def level(label: str, y: float, colour: str) -> Layer:
    """A dashed line from side to side."""
    across = {"x": {"value": 0}, "x2": {"signal": "width"}}
    return Layer("rule", key=label, y=y, stroke=colour, strokeWidth=1.3, **across, **dashed())


def tiles(columns: ArrayLike, rows: ArrayLike, gap: int, **more: Any) -> Layer:
    """Rectangles centred on whole numbers, `gap` pixels apart."""
    sides = {
        size: {"signal": f"abs(scale('{axis}', 1) - scale('{axis}', 0)) - {gap}"}
        for axis, size in (("x", "width"), ("y", "height"))
    }
    centres = {f"{axis}c": {"scale": axis, "field": axis} for axis in "xy"}
    data = {"x": np.asarray(columns), "y": np.asarray(rows), **more.pop("data", {})}
    return Layer("rect", data, **sides, **centres, **more)


def bars(counts: ArrayLike, edges: Floats, colour: str, noun: str) -> Layer:
    """A histogram."""
    filled = np.flatnonzero(counts)
    heights = np.asarray(counts)[filled]
    return Layer(
        "rect",
        x=edges[filled],
        x2=edges[filled + 1],
        y=heights,
        y2=0,
        fill=colour,
        stroke=WHITE,
        strokeWidth=0.5,
        tooltip=[f"{noun}: {height:,}" for height in heights],
    )


def blend(shares: Floats, stops: dict[float, str]) -> list[str]:
    """The colour of each share, between those of the stops."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in stops.values()])
    mixed = np.stack([np.interp(shares, list(stops), each) for each in channels.T], axis=1)
    return ["#" + bytes(colour).hex() for colour in mixed.round().astype(int).tolist()]
