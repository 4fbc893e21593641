"""Pieces of Plotly's JSON, as plain dicts: its Python classes take longer than the whole page."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchbench import printable
from benchbench_plugins.reports.page._blocks import Json
from benchbench_plugins.reports.page._styles import INK, Style

SHARES = {"tickformat": ".0%", "range": [-0.03, 1.05]}

_ENTITIES = str.maketrans({char: f"&#{ord(char)};" for char in "&<>%$"})
_TICK_WIDTH = 20


def literal(text: str) -> str:
    """Text that Plotly shows as it is, and never reads as tags, templates or TeX.

    >>> literal("<b>%{x}")
    '&#60;b&#62;&#37;{x}'
    """
    return printable(text).translate(_ENTITIES)


def clipped(text: str, width: int) -> str:
    """Text that loses its middle if it is longer than `width`.

    >>> clipped("Maximiliane", 8)
    'Maxi…ane'
    """
    kept = width - 1
    return text if len(text) <= width else f"{text[: kept - kept // 2]}…{text[-(kept // 2) :]}"


def numbers(values: ArrayLike, decimals: int = 4) -> list[Any]:
    """Rounded numbers for JSON, with None for NaN."""
    array = np.asarray(values, float).round(decimals)
    known = np.isfinite(array)
    rounded = np.where(known, array, 0).astype(float if decimals else int)
    return list(np.where(known, rounded, np.array(None)).tolist())


def digits(values: ArrayLike) -> list[float | None]:
    """Numbers of any size for JSON, to seven digits."""
    return [float(f"{x:.7g}") if np.isfinite(x) else None for x in np.asarray(values, float)]


def axis(title: str, **more: Any) -> Json:
    """An axis of numbers."""
    return {"title": {"text": literal(title)}, **more}


def log_axis(title: str, ticks: Sequence[float], texts: Sequence[str], **more: Any) -> Json:
    """A logarithmic axis, with ticks in our own words."""
    return axis(title, type="log", tickvals=list(ticks), ticktext=list(texts), **more)


def count_axis(title: str) -> Json:
    """A logarithmic axis of whole numbers."""
    ticks = [step * 10**power for power in range(8) for step in (1, 2, 5) if step == 1 or power < 3]
    return log_axis(title, ticks, [f"{tick:,}" for tick in ticks])


def row_axis(labels: Sequence[str]) -> Json:
    """An axis with a label at each of 0, 1, 2..., from the top down."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [_tick(label) for label in labels],
        "range": [len(labels) - 0.4, -0.6],
        "tickfont": {"color": INK},
        "showline": False,
        "fixedrange": True,
    }


def _tick(label: str) -> str:
    if len(label) <= _TICK_WIDTH:
        return literal(label)
    name, bracket, settings = label.partition("[")
    lines = [name, bracket + settings] if settings else textwrap.wrap(label, _TICK_WIDTH)
    lines[1:] = [" ".join(lines[1:])]
    return "<br>".join(literal(clipped(line, _TICK_WIDTH)) for line in lines if line)


def rows_height(count: int) -> int:
    """The height of a chart with so many labelled rows."""
    return 90 + 30 * max(count, 2)


def named(label: str) -> Json:
    """Makes a trace show in the legend, which the page's script draws from `meta`."""
    return {"name": literal(label), "meta": printable(label), "showlegend": True}


def key(label: str, style: Style) -> Json:
    """A trace that only adds a line to the legend."""
    return {"x": [None], "y": [None], "marker": style.marker(), **named(label)}


def curve(label: str, style: Style, x: list[Any], y: list[Any], hover: str) -> Json:
    """A line through markers, in an algorithm's style."""
    return {
        "x": x,
        "y": y,
        "mode": "lines+markers",
        "marker": style.marker(),
        "line": {"color": style.colour},
        "hovertemplate": f"{literal(label)}<br>{hover}<extra></extra>",
        **named(label),
    }


def rule(label: str, x: float, side: str, dash: str = "solid", colour: str = INK) -> Json:
    """A layout with a labelled upright line. The label extends to the given side."""
    line = {"color": colour, "width": 1.25, "dash": dash}
    upright = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
    above = {"x": x, "y": 1, "yref": "paper", "yanchor": "bottom", "showarrow": False}
    anchor = {"left": "right", "right": "left"}[side]
    return {
        "shapes": [{"type": "line", "line": line, **upright}],
        "annotations": [
            {"text": literal(label), "xanchor": anchor, "font": {"color": colour}, **above}
        ],
    }
