"""The drawing of the network, coloured by its best, consensus or true groups."""

from typing import Any, NamedTuple

import numpy as np

from benchbench import Floats, Ints, ProblemResults
from benchbench_plugins.reports.findings._groups import UNSTEADY, pooled
from benchbench_plugins.reports.page._blocks import Block, Figure, Json
from benchbench_plugins.reports.page._layout import positions
from benchbench_plugins.reports.page._plotting import clipped, key, literal, named, numbers
from benchbench_plugins.reports.page._styles import (
    ALERT,
    FAINT,
    INK,
    MUTED,
    UNKNOWN,
    Style,
    group_style,
    ink_on,
)
from benchbench_plugins.reports.wording import percent

_MOST_LABELLED, _MOST_ARROWS, _MOST_KEYS = 60, 400, 16
_FITS_INSIDE = 2
_CANVAS = 680, 520
_SIDES = {"circle": "First kind of node", "square": "Second kind"}


class Grouping(NamedTuple):
    """A partition to show, with a name and a style for each group. Label -1 is no group."""

    labels: Ints
    names: list[str]
    styles: list[Style]


def groupings(problem: ProblemResults) -> dict[str, Grouping]:
    """The partitions that are known, coloured so that like groups look alike in each."""
    consensus, network = problem.consensus, problem.network
    partitions = {
        "Best": problem.best,
        "Consensus": consensus.labels if consensus else None,
        "True": network.truth,
    }
    known = {view: labels for view, labels in partitions.items() if labels is not None}
    found = {}
    for view, labels in known.items():
        numbered = [f"Group {number + 1}" for number in range(labels.max() + 1)]
        styles = [group_style(number) for number in _matched(labels, next(iter(known.values())))]
        if network.graph.sides is not None:  # Shapes then tell the two kinds of node apart.
            styles = [Style(style.colour) for style in styles]
        found[view] = Grouping(labels, network.truth_names if view == "True" else numbered, styles)
    return found


def _matched(labels: Ints, model: Ints) -> list[int]:
    """Number each group as the model's group that it overlaps most, using no number twice."""
    known = labels >= 0
    pairs, overlaps = np.unique([labels[known], model[known]], axis=1, return_counts=True)
    chosen: dict[int, int] = {}
    for group, number in pairs.T[np.argsort(-overlaps, kind="stable")].tolist():
        if group not in chosen and number not in chosen.values():
            chosen[group] = number
    count = int(labels.max()) + 1
    spare = iter(sorted(set(range(count)) - set(chosen.values())))
    return [chosen[group] if group in chosen else next(spare) for group in range(count)]


def drawing(problem: ProblemResults, shown: dict[str, Grouping]) -> Block:
    """The network, with a switch between the groupings."""
    graph, names = problem.network.graph, problem.network.names
    labelled = graph.n_nodes <= _MOST_LABELLED
    inside = labelled and max(map(len, names)) <= _FITS_INSIDE
    size = 23 if inside else float(np.clip(110 / np.sqrt(graph.n_nodes), 6, 15).round())
    footprint = (size * 1.75, size * 1.75)
    if labelled and not inside:
        footprint = 460 / np.sqrt(graph.n_nodes + 10), 340 / np.sqrt(graph.n_nodes + 10)
    lead = next(iter(shown.values()))
    places = 999 * positions(graph, lead.labels, tuple(np.divide(footprint, _CANVAS)))
    nodes = _Nodes(problem, places, size, labelled, inside)
    rings = _rings(problem, places, size)
    sides = [] if graph.sides is None else np.bincount(graph.sides, minlength=2).tolist()
    keys = [
        key(f"{name} ({count})", Style(MUTED, shape))
        for (shape, name), count in zip(_SIDES.items(), sides, strict=False)
    ]
    hidden = {"visible": False, "range": [-70, 1070]}
    layout = {"xaxis": hidden, "yaxis": hidden, "margin": dict.fromkeys("lrtb", 0)}
    height = _CANVAS[1] + 40 if graph.n_nodes > 12 else 340
    views = {
        (view,): Figure(nodes.traces(each) + rings + keys, layout, height)
        for view, each in shown.items()
    }
    best = "an optimum" if problem.scored.proven else "the best known partition"
    reading = [f"Best is {best}." if "Best" in shown else ""]
    if "Consensus" in shown:
        reading.append(f"Consensus is the grouping that {pooled(problem)} agree on most.")
    if rings:
        reading.append("A ring marks a node whose place is unsure.")
    reading.append("Groups are drawn apart on purpose, so the gaps are no evidence for them.")
    ties = _ties(problem, places, size)
    return Block("network", "The network", " ".join(reading), views, "most", ties)


class _Nodes(NamedTuple):
    problem: ProblemResults
    places: Floats
    size: float
    labelled: bool
    inside: bool

    def traces(self, grouping: Grouping) -> list[Json]:
        """A trace for each style, which is one for each group unless they are very many."""
        members: dict[Style, list[int]] = {}
        styles = [*grouping.styles, UNKNOWN]
        for node in np.argsort(grouping.labels % len(styles), kind="stable").tolist():
            members.setdefault(styles[grouping.labels[node]], []).append(node)
        return [self._trace(grouping, style, nodes) for style, nodes in members.items()]

    def _trace(self, grouping: Grouping, style: Style, nodes: list[int]) -> Json:
        titles, names = [*grouping.names, "Not known"], self.problem.network.names
        edge = {"color": MUTED if style == UNKNOWN else "#ffffff", "width": 1}
        trace: Json = _at(self.places[nodes]) | {
            "marker": style.marker(size=self.size, line=edge),
            "hovertext": [self._hover(node, titles[grouping.labels[node]]) for node in nodes],
            "hoverinfo": "text",
        }
        if (sides := self.problem.network.graph.sides) is not None:
            trace["marker"]["symbol"] = np.array(list(_SIDES))[sides[nodes]].tolist()
        if self.labelled:
            trace |= {
                "mode": "markers+text",
                "text": [literal(clipped(names[node], 14)) for node in nodes],
                "textposition": "middle center" if self.inside else "bottom center",
                "textfont": {"color": ink_on(style)} if self.inside else {"shadow": "auto"},
            }
        if len(grouping.names) <= _MOST_KEYS:
            trace |= named(f"{titles[grouping.labels[nodes[0]]]} ({len(nodes)})")
        return trace

    def _hover(self, node: int, group: str) -> str:
        lines = [f"<b>{literal(self.problem.network.names[node])}</b>", literal(group)]
        if (consensus := self.problem.consensus) and consensus.stability[node] < 1:
            lines.append(literal(f"Stability {percent(consensus.stability[node], 0)}"))
        return "<br>".join(lines)


def _at(places: Floats) -> Json:
    return {"x": numbers(places[..., 0].ravel(), 0), "y": numbers(places[..., 1].ravel(), 0)}


def _rings(problem: ProblemResults, places: Floats, size: float) -> list[Json]:
    if not problem.consensus or not (unsteady := problem.consensus.stability < UNSTEADY).any():
        return []
    marker = Style(INK, "circle-open").marker(size=size * 1.2 + 4, line={"width": 1.5})
    legend = named(f"Stability under {UNSTEADY:.0%}")
    return [_at(places[unsteady]) | {"marker": marker, "hoverinfo": "skip"} | legend]


def _ties(problem: ProblemResults, places: Floats, size: float) -> list[Json]:
    graph = problem.network.graph
    ends = np.stack([graph.sources, graph.targets], axis=1)
    between = graph.sources != graph.targets
    thin = 1 if graph.n_edges <= _MOST_ARROWS else 0.5

    def drawn(chosen: Any, colour: str, width: float, **line: Any) -> Json:
        trace = _lines(places, chosen, colour, width, **line)
        if graph.directed and len(chosen) <= _MOST_ARROWS:
            heads = {
                "size": [0, 9, 0] * len(chosen),
                "angleref": "previous",
                "standoff": size / 2 + 1,
            }
            tint = "#9aa1ab" if colour == FAINT else colour
            marker = Style(tint, "arrow").marker(**heads, opacity=1, line={"width": 0})
            trace |= {"mode": "lines+markers", "marker": marker}
        return trace

    if graph.signed:
        negative = drawn(ends[between & (graph.weights < 0)], ALERT, thin, dash="dot")
        positive = drawn(ends[between & (graph.weights > 0)], "#848d9a", thin)
        traces = [negative | named("Negative") | {"opacity": 0.55}, positive | named("Positive")]
    elif problem.choices:
        mutual = set(map(tuple, problem.choices.pairs.tolist()))
        single = ends[between & [tuple(sorted(arc)) not in mutual for arc in ends.tolist()]]
        both_ways = _lines(places, problem.choices.pairs, "#848d9a", 2 * thin)
        traces = [drawn(single, FAINT, thin) | named("One way"), both_ways | named("Mutual")]
    else:
        heavy = graph.weights > np.median(graph.weights)
        strong = drawn(ends[between & heavy], "#9aa1ab", 2 * thin)
        traces = [
            drawn(ends[between & ~heavy], FAINT, thin),
            strong | named("Above the median weight"),
        ]
    return [trace for trace in traces if trace["x"]]


def _lines(places: Floats, ends: Ints, colour: str, width: float, **more: Any) -> Json:
    breaks = np.full((len(ends), 1, 2), np.nan)
    line = {"mode": "lines", "line": {"color": colour, "width": width, **more}, "hoverinfo": "skip"}
    return _at(np.concatenate([places[ends], breaks], axis=1)) | line
