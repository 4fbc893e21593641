"""A chart as layers of marks between two axes, and its Vega specification.

Users' text goes into data and signals, never into an expression, so it is only ever shown.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from benchbench import Floats, printable
from benchbench_plugins.reports._charts.lettering import width_of
from benchbench_plugins.reports._charts.styles import (
    FAINT,
    HOLLOW,
    INK,
    MUTED,
    SHAPES,
    WHITE,
    Style,
)

Json = dict[str, Any]

NARROW = 560
"""Under this many pixels, a chart's `narrow` form is drawn."""

_FONT = "Arial, Helvetica, Liberation Sans, sans-serif"
_MOST_COLUMNS, _MOST_TICKS, _MOST_DECADES = 8, 6, 5
_PLACES = {"x": "x", "x2": "x", "y": "y", "y2": "y"}
_TEXT = {"labelFont": _FONT, "labelFontSize": 11, "labelColor": INK}
_CONFIG = {
    "aria": False,
    "text": {"font": _FONT, "fontSize": 11, "fill": INK, "align": "center", "baseline": "middle"},
    "symbol": {"strokeWidth": 0.75},
    "legend": _TEXT
    | {
        "symbolSize": 72,
        "symbolStrokeWidth": 1.5,
        "columnPadding": 14,
        "rowPadding": 3,
        "offset": 12,
    },
    "axis": _TEXT
    | {"titleFont": _FONT, "titleFontSize": 12, "titleFontWeight": "normal", "titleColor": INK}
    | {"titlePadding": 8, "labelPadding": 6, "labelColor": MUTED, "labelLimit": 0, "ticks": False}
    | {"domainColor": FAINT, "gridColor": "#e9ecf1", "grid": True},
}


@dataclass(frozen=True)
class Axis:
    """A scale of numbers, and how it is labelled."""

    title: str = ""
    scale: str = "linear"
    """Or "log", or "gap": logarithmic, with 0 and all that is negligible at its lowest tick."""
    domain: tuple[float, float] | None = None
    reverse: bool = False
    ticks: Mapping[float, str | list[str]] | None = None
    spell: Callable[[float], str] = "{:,.12g}".format
    """Labels a logarithmic scale."""
    look: Json | None = field(default_factory=dict)
    """Vega's properties of an axis; None for no axis."""


class Layer:
    """Marks of one of Vega's types, with Vega's properties.

    A property is one value, a sequence with a value for each mark, or Vega's own reference. Places
    are in the axes' units, `size` is a diameter, `key` is the legend's entry that hides the marks,
    and `data` holds further columns for expressions.
    """

    def __init__(self, mark: str, data: Any = None, **properties: Any) -> None:
        self.mark, self.data, self.properties = mark, data or {}, properties

    def along(self, axis: str) -> Iterator[str]:
        """Its properties that are places on this axis."""
        for name, value in self.properties.items():
            if _PLACES.get(name) == axis and not isinstance(value, dict):
                yield name


@dataclass(frozen=True)
class Chart:
    """What to draw. `height` is the plot's, without its axes and legend."""

    layers: list[Layer]
    x: Axis
    y: Axis
    keys: Mapping[str, Style] = field(default_factory=dict)
    height: int = 260
    hidden: Sequence[str] = ()
    """The keys that are off at first."""
    narrow: "Chart | None" = None

    def at(self, width: int) -> Json:
        """The specification for a drawing so many pixels wide."""
        return (self.narrow if self.narrow and width < NARROW else self).specification(width)

    def specification(self, width: int = 0) -> Json:
        """Vega's JSON. Its first signal, `room`, repeats the width."""
        rulers = {"x": _Ruler("x", self.x, self.layers), "y": _Ruler("y", self.y, self.layers)}
        keys = [_key(label, style) for label, style in self.keys.items()]
        click = {"events": "@key:click, @label:click", "update": "{key: keys[datum.value].label}"}
        hidden = [{"key": printable(label)} for label in self.hidden]
        parts = [_layer(f"layer{at}", each, rulers) for at, each in enumerate(self.layers)]
        return {
            "width": width,
            "height": self.height,
            "padding": 2,
            "autosize": {"type": "fit-x", "contains": "padding"},
            "background": "white",
            "config": _CONFIG,
            "signals": [
                {"name": "room", "value": width},
                {"name": "keys", "value": keys},
                {"name": "clicked", "value": None, "on": [click | {"force": True}]},
                *({"name": f"{name}Labels", "value": r.labels} for name, r in rulers.items()),
            ],
            "data": [
                {
                    "name": "off",
                    "values": hidden,
                    "on": [{"trigger": "clicked", "toggle": "clicked"}],
                },
                *(data for data, _ in parts),
            ],
            "scales": [
                *(ruler.scale() for ruler in rulers.values()),
                _ordinal("shape", list(SHAPES), list(SHAPES.values())),
                _ordinal("keys", list(range(len(keys))), [INK]),
            ],
            "axes": [ruler.guide() for ruler in rulers.values() if ruler.axis.look is not None],
            "marks": [marks for _, marks in parts],
            "legends": [_legend([key["label"] for key in keys])] if keys else [],
        }


class _Ruler:
    """An axis, with the ticks that suit the values along it."""

    def __init__(self, name: str, axis: Axis, layers: list[Layer]) -> None:
        self.name, self.axis, self.zero = name, axis, math.nan
        places = [(at, each, part) for at, each in enumerate(layers) for part in each.along(name)]
        self.fields = [{"data": f"layer{at}", "field": part} for at, _, part in places]
        ticks = axis.ticks
        if axis.scale != "linear":
            values = np.hstack([0.0, *(each.properties[part] for _, each, part in places)])[1:]
            above = values[values > 0] if (values > 0).any() else np.ones(1)
            low, high = above.min(), above.max()
            least = 10 ** (np.round(np.log10(high)) - _MOST_DECADES)
            if axis.scale == "gap" and (values < least).any():
                floor = max(10 ** (np.round(np.log10(low)) - 1), least)
                top = max(values.max(), floor)
                ticks = {tick: axis.spell(tick) for tick in _log_ticks(floor, top, whole=True)}
                self.zero = next(iter(ticks))
                ticks[self.zero] = "0" if low > self.zero else f"≤{axis.spell(self.zero)}"
            ticks = ticks or {tick: axis.spell(tick) for tick in _log_ticks(low, high)}
        self.ticks = self.placed(np.array(list(ticks), float)) if ticks else []
        self.labels = [_text(label) for label in (ticks or {}).values()]

    def placed(self, values: Floats) -> list[float]:
        """Values as they are drawn, with NaN for those that the scale has no place for."""
        if self.axis.scale != "linear":
            values = np.where((values <= 0) | (values < self.zero), self.zero, values)
        if (values == values.round()).all() and (abs(values) < 1e15).all():
            return list(values.astype(int).tolist())
        return [float(f"{value:.8g}") for value in values.tolist()]

    def scale(self) -> Json:
        axis = self.axis
        return {
            "name": self.name,
            "type": "linear" if axis.scale == "linear" else "log",
            "domain": list(axis.domain) if axis.domain else {"fields": self.fields},
            "range": {"x": "width", "y": "height"}[self.name],
            "reverse": axis.reverse,
            "zero": False,
            "padding": 0 if axis.domain else 14,
        }

    def guide(self) -> Json:
        across = self.name == "x"
        guide: Json = {
            "scale": self.name,
            "orient": "bottom" if across else "left",
            "title": printable(self.axis.title),
            "domain": across,
            "labelOverlap": across and "greedy",
            "labelSeparation": 6,
        }
        if self.ticks:
            text = {"signal": f"{self.name}Labels[indexof({self.ticks}, datum.value)]"}
            guide |= {"values": self.ticks, "encode": {"labels": {"update": {"text": text}}}}
        else:
            guide["tickCount"] = {"signal": "clamp(round(room / 90), 4, 8)"} if across else 5
        return guide | (self.axis.look or {})


def _log_ticks(low: float, high: float, whole: bool = False) -> list[float]:
    """The sparsest round values that put several ticks in the range."""
    powers = range(math.floor(math.log10(low) + 1e-9), math.ceil(math.log10(high)) + 1)
    for steps in ((1,), (1, 2, 5), (1, 1.5, 2, 3, 4, 5, 6, 8)):
        ticks = [float(f"{step}e{power}") for power in powers for step in steps]
        ticks = [tick for tick in ticks if low * 0.999 <= tick <= high * 1.001]
        if whole or len(ticks) > 2:
            return ticks[:: math.ceil(len(ticks) / (_MOST_TICKS + 1))]
    return sorted({float(f"{low:.3g}"), float(f"{high:.3g}")})


def _text(value: Any) -> Any:
    """Printable text, or lines of it."""
    if isinstance(value, list):
        return list(map(_text, value))
    return printable(value) if isinstance(value, str) and not value.isprintable() else value


def _layer(name: str, layer: Layer, rulers: Mapping[str, _Ruler]) -> tuple[Json, Json]:
    """A layer's data, stored by column, and its marks."""
    columns, encoding = dict(layer.data), {}
    for prop, value in layer.properties.items():
        if isinstance(value, dict):
            encoding[prop] = value
            continue
        if prop == "size":
            value = np.square(value).round().astype(int).tolist()
        scale = {"scale": _PLACES.get(prop, prop)} if prop in (*_PLACES, "shape") else {}
        if prop in _PLACES:
            placed = rulers[_PLACES[prop]].placed(np.atleast_1d(np.asarray(value, float)))
            value = placed if np.ndim(value) else placed[0]
        if prop in (*_PLACES, "key") or (isinstance(value, list | np.ndarray)):
            columns[prop], encoding[prop] = value, {"field": prop} | scale
        else:
            encoding[prop] = {"value": _text(value)} | scale
    encoding.pop("key", None)
    row, steps = _by_column(columns)
    if "key" in columns:
        steps.append({"type": "filter", "expr": "!indata('off', 'key', datum.key)"})
    marks = {"type": layer.mark, "from": {"data": name}, "encode": {"update": encoding}}
    data = {"name": name, "values": [row], "transform": steps}
    return data, marks | {"interactive": "tooltip" in encoding}


def _by_column(columns: Json) -> tuple[Json, list[Json]]:
    """One row that holds whole columns, and the steps that make it a row for each mark."""
    row: Json = {}
    lists, steps = [], []
    for name, value in columns.items():
        value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
        each = value if isinstance(value, list) else [value]
        if name in _PLACES and not all(map(math.isfinite, each)):
            each = [number if math.isfinite(number) else None for number in each]
            steps.append({"type": "filter", "expr": f"isValid(datum.{name})"})
        if not isinstance(value, list):
            row[name] = _text(each[0])
        elif each and isinstance(each[0], str) and 2 * len(set(each)) < len(each):
            codes = {text: code for code, text in enumerate(dict.fromkeys(each))}
            row |= {f"{name}_at": [codes[text] for text in each], f"{name}_of": _text(list(codes))}
            lists.append(f"{name}_at")
            steps.append(
                {"type": "formula", "as": name, "expr": f"datum.{name}_of[datum.{name}_at]"}
            )
        else:
            row[name] = _text(each) if each and isinstance(each[0], str | list) else each
            lists.append(name)
    return row, [{"type": "flatten", "fields": lists}] * bool(lists) + steps


def _ordinal(name: str, domain: list[Any], values: list[str]) -> Json:
    return {"name": name, "type": "ordinal", "domain": domain, "range": values}


def _key(label: str, style: Style) -> Json:
    hollow = style.shape in HOLLOW
    return {
        "label": printable(label),
        "shape": SHAPES[style.shape],
        "fill": "transparent" if hollow else style.colour,
        "stroke": MUTED if style.colour == WHITE else style.colour,
    }


def _legend(labels: list[str]) -> Json:
    """A legend in as many columns as there is room for, where a click hides an entry's marks."""
    widths, columns = [width_of(label, 11) + 30 for label in labels], "1"
    for count in range(2, min(len(labels), _MOST_COLUMNS) + 1):
        needed = sum(max(widths[at::count]) for at in range(count))
        columns = f"room > {needed + 30:.0f} ? {count} : {columns}"
    own = {name: {"signal": f"keys[datum.value].{name}"} for name in _key("", Style(INK))}
    shown = {"opacity": {"signal": "indata('off', 'key', keys[datum.value].label) ? 0.35 : 1"}}
    shown["cursor"] = {"value": "pointer"}
    return {
        "fill": "keys",
        "orient": "bottom",
        "direction": "horizontal",
        "columns": {"signal": columns},
        "labelLimit": {"signal": "room - 75"},
        "encode": {
            "labels": {
                "name": "label",
                "interactive": True,
                "update": {"text": own.pop("label"), **shown},
            },
            "symbols": {"name": "key", "interactive": True, "update": own | shown},
        },
    }
