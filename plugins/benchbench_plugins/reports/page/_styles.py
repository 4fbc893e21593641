"""Colours that colour-blind readers can tell apart, with shapes for when they run out."""

from collections.abc import Iterable
from typing import NamedTuple

from benchbench import Series

INK, MUTED, FAINT, ACCENT, ALERT = "#1b2330", "#5b6573", "#c9ced6", "#0b5cad", "#b4460f"

# Paul Tol's muted scheme for algorithms, and Okabe and Ito's for groups.
_ALGORITHMS = "#332288 #cc6677 #117733 #88ccee #882255 #44aa99 #999933 #aa4499 #ddcc77".split()  # noqa: SIM905
_GROUPS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00")
_SHAPES = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "x")
_GROUP_SHAPES = ("circle", "square", "diamond", "pentagon", "triangle-up")


class Style(NamedTuple):
    """A colour, and a shape by Plotly's name for it."""

    colour: str
    shape: str = "circle"

    def marker(self, **more: object) -> dict[str, object]:
        return {"color": self.colour, "symbol": self.shape, **more}


Styles = dict[str, Style]

BEST = Style(INK, "star")
UNKNOWN = Style("#ffffff")


def algorithm_styles(series: Iterable[Series], curves: Iterable[str]) -> Styles:
    """A style for each label: black for solvers, grey for baselines, and 63 more that differ."""
    styles: Styles = {}
    used = dict.fromkeys(("solver", "baseline", "heuristic"), 0)
    roles = {
        s.label: "solver" if s.exact else "baseline" if s.baseline else "heuristic" for s in series
    }
    for label in (*roles, *curves):
        if label not in styles:
            role = roles.get(label, "heuristic")
            colours = {"solver": [INK], "baseline": ["#9aa1ab"]}.get(role, _ALGORITHMS)
            number = used[role]
            styles[label] = Style(colours[number % len(colours)], _SHAPES[number % len(_SHAPES)])
            used[role] += 1
    return styles


def group_style(number: int) -> Style:
    """Circles in every colour first, then the next shape."""
    shape, colour = divmod(number, len(_GROUPS))
    return Style(_GROUPS[colour], _GROUP_SHAPES[shape % len(_GROUP_SHAPES)])


def ink_on(style: Style) -> str:
    """A colour for text that can be read on a group's marker."""
    return "#ffffff" if style.colour in ("#009e73", "#0072b2", "#d55e00") else INK
