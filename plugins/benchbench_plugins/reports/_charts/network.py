"""The drawing of a network by its nodes or, where they are too many, by its groups."""

from collections import Counter
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from benchbench import Floats, Graph, Ints, ProblemResults, counted, printable
from benchbench_plugins.reports._charts.groupings import Grouping
from benchbench_plugins.reports._charts.layout import packed, positions, spread
from benchbench_plugins.reports._charts.lettering import lines_of, width_of
from benchbench_plugins.reports._charts.parts import dashed
from benchbench_plugins.reports._charts.styles import (
    FAINT,
    GREY,
    INK,
    MUTED,
    UNKNOWN,
    WHITE,
    Style,
    group_style,
    ink_on,
)
from benchbench_plugins.reports._charts.vega import NARROW, Axis, Chart, Layer
from benchbench_plugins.reports.wording import percent

_MOST_GROUPS = 60
BY_GROUPS = (
    f"Each circle is one of the largest groups, up to {_MOST_GROUPS}, with its number in nodes.csv "
    "and an area for its size. Lines are each one's three strongest links to the others."
)

_MOST_LABELLED, _MOST_ARROWS, _MOST_KEYS, _LINKS_A_GROUP = 60, 400, 16, 3
_FITS_INSIDE = 2
_NARROWEST = 280
"""What a phone of 320 pixels leaves for the drawing."""
_SIDES = {"circle": "First kind of node", "square": "Second kind"}
_STRONG = "#848d9a"
_UNITS = 999
_ACROSS, _DOWN = (
    Axis(domain=(0, _UNITS), look=None),
    Axis("", "linear", (0, _UNITS), True, look=None),
)
_DX, _DY = (f"(scale('{a}', datum.{a}2) - scale('{a}', datum.{a}))" for a in "xy")


class _Sheet(NamedTuple):
    """Where the nodes stand at one width. A wider drawing only parts them further."""

    places: Floats
    height: int
    size: float
    font: float


class Drawing:
    """One layout of a network, which any grouping can colour."""

    def __init__(self, problem: ProblemResults) -> None:
        assert problem.best is not None
        self.problem, self.graph = problem, problem.network.graph
        names, count = list(map(printable, problem.network.names)), self.graph.n_nodes
        labelled = count <= _MOST_LABELLED
        self.inside = labelled and max(map(len, names)) <= _FITS_INSIDE
        self.below = [lines_of(name, 12, 4) for name in names if labelled and not self.inside]
        self._charts: dict[str, Chart] = {}
        places = positions(self.graph, problem.best)
        height = min(200 + 10 * count, 520)
        if labelled:
            self.wide = self._packed(places, (NARROW - 8, height), 21 if self.inside else 14, 11)
            upright, size = places[:, ::-1], 17.0 if self.inside else 12.0
            self.narrow = self._packed(upright, (_NARROWEST, min(height, 380)), size, 10)
        else:
            size = float(np.clip(110 / np.sqrt(count), 6, 13).round())
            places = 0.02 + 0.96 * spread(places, 1.75 * size / np.array([680, height]))
            self.wide = _Sheet((_UNITS * places).round(), height, size, 0)
            self.narrow = self.wide._replace(height=320, size=0.65 * size)

    def _packed(self, places: Floats, canvas: Any, size: float, font: float) -> _Sheet:
        boxes = np.full((len(places), 2), 1.3 * size + 5)
        for box, lines in zip(boxes, self.below, strict=False):
            box[0] = max(box[0], *(width_of(line, font) + 4 for line in lines))
            box[1] += (font + 1) * len(lines)
        centres, canvas = packed(places, boxes, np.array(canvas, float))
        centres[:, 1] -= (boxes[:, 1] - 1.3 * size - 5) / 2
        return _Sheet((_UNITS * centres / canvas).round(), int(np.ceil(canvas[1])), size, font)

    def chart(self, grouping: Grouping) -> Chart:
        """The network in this grouping's colours."""
        look = repr([np.asarray(part).tolist() for part in grouping])
        if look not in self._charts:  # Many algorithms give one answer.
            narrow = self._on(self.narrow, grouping)
            self._charts[look] = replace(self._on(self.wide, grouping), narrow=narrow)
        return self._charts[look]

    def _on(self, sheet: _Sheet, grouping: Grouping) -> Chart:
        layers, tie_keys = self._ties(sheet)
        (x, y), labels = sheet.places.T, grouping.labels
        names, styles = [*grouping.names, "Not known"], [*grouping.styles, UNKNOWN]
        sizes = Counter(names[label] for label in labels)
        titles = [f"{name} ({sizes[name]})" for name in names]
        order = [*np.argsort(grouping.numbers).tolist(), -1] if len(sizes) <= _MOST_KEYS else []
        keys = {titles[at]: styles[at] for at in order if sizes[names[at]]}
        shapes = [styles[label].shape for label in labels]
        if (sides := self.graph.sides) is not None:
            shapes = np.array(list(_SIDES))[sides].tolist()
            for side, (shape, name) in enumerate(_SIDES.items()):
                keys[f"{name} ({(sides == side).sum()})"] = Style(FAINT, shape)
        nodes = {"x": x, "y": y, "key": [titles[label] for label in labels]}
        if self.below:
            text = {"text": self.below, "baseline": "top", "dy": 0.65 * sheet.size + 3}
            text |= {"fontSize": sheet.font, "lineHeight": sheet.font + 1, **nodes}
            halo = {"stroke": WHITE, "strokeWidth": 3, "strokeJoin": "round", "fill": WHITE}
            layers += [Layer("text", **text, **halo), Layer("text", **text)]
        layers.append(
            Layer(
                "symbol",
                {"name": self.problem.network.names, "note": self._notes()},
                **nodes,
                size=sheet.size,
                shape=shapes,
                fill=[styles[label].colour for label in labels],
                stroke=MUTED,
                strokeWidth=0.5,
                tooltip={"signal": "datum.name + '\\n' + datum.key + '\\n' + datum.note"},
            )
        )
        if self.inside:
            inks = [ink_on(styles[label]) for label in labels]
            names = self.problem.network.names
            layers.append(Layer("text", **nodes, text=names, fill=inks, fontSize=sheet.font, dy=1))
        if len(marked := grouping.marked):
            ring = {"size": 1.3 * sheet.size + 3, "stroke": INK, "strokeWidth": 1.5}
            layers.append(Layer("symbol", key=grouping.mark, x=x[marked], y=y[marked], **ring))
            keys[grouping.mark] = Style(INK, "ring")
        return Chart(layers, _ACROSS, _DOWN, keys | tie_keys, sheet.height)

    def _notes(self) -> list[str]:
        consensus = self.problem.consensus
        shares = consensus.stability.tolist() if consensus else [1] * self.graph.n_nodes
        return [f"Stability {percent(share, 0)}" if share < 1 else "" for share in shares]

    def _ties(self, sheet: _Sheet) -> tuple[list[Layer], dict[str, Style]]:
        graph, layers, keys = self.graph, [], dict[str, Style]()
        ends = np.stack([graph.sources, graph.targets], axis=1)
        thin = round(min(1, (_MOST_ARROWS / graph.n_edges) ** 0.6), 2)
        heavy = graph.weights > np.median(graph.weights)
        kinds = [
            ("", ends[~heavy], Style(FAINT, "line"), thin),
            ("Above the median weight", ends[heavy], Style(GREY, "line"), 2 * thin),
        ]
        if graph.signed:
            kinds = [
                ("Negative", ends[graph.weights < 0], Style("#d59a7c", "dashes"), thin),
                ("Positive", ends[graph.weights > 0], Style(_STRONG, "line"), thin),
            ]
        elif choices := self.problem.choices:
            mutual = set(map(tuple, choices.pairs.tolist()))
            single = ends[[tuple(sorted(arc)) not in mutual for arc in ends.tolist()]]
            kinds = [
                ("One way", single, Style("#b3bac4", "line"), thin),
                ("Mutual", choices.pairs, Style(_STRONG, "line"), 2 * thin),
            ]
        for key, pairs, style, width in kinds:
            if not len(pairs := pairs[pairs[:, 0] != pairs[:, 1]]):
                continue
            places = _between(sheet.places, pairs)
            dashes = dashed((3, 3)) if style.shape == "dashes" else {}
            layers.append(
                Layer("rule", key=key, **places, stroke=style.colour, strokeWidth=width, **dashes)
            )
            if graph.directed and key != "Mutual" and len(pairs) <= _MOST_ARROWS:
                layers.append(_arrowheads(key, places, 0.6 * sheet.size + 1))
            keys |= {key: style} if key else {}
        return layers, keys


def _between(places: Floats, pairs: Ints) -> dict[str, Any]:
    return dict(zip(("x", "y", "x2", "y2"), places[pairs].reshape(-1, 4).T, strict=True))


def _arrowheads(key: str, places: dict[str, Any], short: float) -> Layer:
    """Heads that stop so many pixels `short` of their nodes, whatever the drawing's shape."""
    angle = f"atan2({_DY}, {_DX})"
    return Layer(
        "symbol",
        places,
        key=key,
        x={"signal": f"scale('x', datum.x2) - {short} * cos({angle})"},
        y={"signal": f"scale('y', datum.y2) - {short} * sin({angle})"},
        angle={"signal": f"{angle} * 180 / PI"},
        shape="arrow",
        size=7,
        fill=GREY,
    )


def groups_as_nodes(problem: ProblemResults) -> Chart:
    """The largest groups of the best partition, each joined to those it has most weight with."""
    assert problem.best is not None
    graph, sizes = problem.network.graph, np.bincount(problem.best)
    largest = np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]
    count, place_of = len(largest), np.full(len(sizes), len(largest))
    place_of[largest] = np.arange(count)
    cells = (
        place_of[problem.best[graph.sources]] * (count + 1) + place_of[problem.best[graph.targets]]
    )
    weights = np.bincount(cells, graph.weights, (count + 1) ** 2).reshape(count + 1, -1)[:-1, :-1]
    weights = (weights + weights.T) * (1 - np.eye(count))
    strongest = np.zeros(weights.shape, bool)
    np.put_along_axis(strongest, np.argsort(-weights, axis=1)[:, :_LINKS_A_GROUP], True, axis=1)
    pairs = np.argwhere(np.triu((strongest | strongest.T) & (weights > 0)))
    totals = weights[pairs[:, 0], pairs[:, 1]]
    loops = np.arange(count)  # A graph needs an edge, and these change no distance.
    joined = Graph.from_edges(count, np.r_[pairs[:, 0], loops], np.r_[pairs[:, 1], loops])
    places = positions(joined, np.zeros(count, int))
    styles = [Style(group_style(group).colour) for group in largest.tolist()]

    def chart(canvas: tuple[int, int]) -> Chart:
        shares = sizes[largest] / sizes[largest].sum()
        diameters = np.sqrt(shares * min(0.14 * np.prod(canvas), 70**2 / shares[0])).clip(min=6)
        centres, (_, height) = packed(
            places, np.c_[diameters, diameters] + 6, np.array(canvas, float)
        )
        at = (_UNITS * centres / [canvas[0], height]).round()
        widths = (0.5 + 4 * totals / totals.max(initial=1e-300)).round(1)
        nodes, fits = {"x": at[:, 0], "y": at[:, 1]}, diameters >= 16
        layers = [
            Layer("rule", **_between(at, pairs), stroke=FAINT, strokeWidth=widths),
            Layer(
                "symbol",
                **nodes,
                size=diameters,
                fill=[style.colour for style in styles],
                stroke=WHITE,
                tooltip=[f"Group {g + 1}: {counted(sizes[g], 'node')}" for g in largest],
            ),
            Layer(
                "text",
                **nodes,
                text=[
                    str(group + 1) * fit for group, fit in zip(largest, fits.tolist(), strict=True)
                ],
                fill=list(map(ink_on, styles)),
                fontSize=10,
            ),
        ]
        return Chart(layers, _ACROSS, _DOWN, height=int(height))

    return replace(chart((NARROW - 8, 420)), narrow=chart((_NARROWEST, 300)))
