"""Colours that colour-blind readers can tell apart, with shapes that do so in grey."""

import colorsys
from typing import NamedTuple

from benchbench import Results

INK, MUTED, FAINT, ACCENT, ALERT = "#1b2330", "#5b6573", "#c9ced6", "#0b5cad", "#b4460f"
GREY, WHITE = "#9aa1ab", "#ffffff"

SHAPES = {
    "circle": "circle",
    "square": "M-.9-.9H.9V.9H-.9Z",
    "diamond": "M0-1.25L1.25 0 0 1.25-1.25 0Z",
    "pentagon": "M0-1.15L1.1-.35.68.93-.68.93-1.1-.35Z",
    "triangle-up": "M0-1.45L1.3.85H-1.3Z",
    "cross": "M-.4-1.1H.4V-.4H1.1V.4H.4V1.1H-.4V.4H-1.1V-.4H-.4Z",
    "triangle-down": "M0 1.45L1.3-.85H-1.3Z",
    "star": "M0-1.3L.32-.42 1.25-.4.52.18.77 1.08 0 .55-.77 1.08-.52.18-1.25-.4-.32-.42Z",
    "ring": "circle",
    "line": "M-1.4 0H1.4",
    "dashes": "M-1.4 0H-.3M.3 0H1.4",
    "arrow": "M0 0L-2 .8V-.8Z",
}
"""Outlines of about one area, as Vega takes them."""
HOLLOW = ("ring", "line", "dashes")

# Paul Tol's muted and vibrant schemes for algorithms, and Okabe and Ito's for groups.
_COLOURS = {
    "heuristic": (
        *("#332288", "#cc6677", "#117733", "#88ccee", "#882255", "#44aa99", "#999933"),
        *("#aa4499", "#ddcc77", "#ee7733", "#0077bb", "#663300"),
    ),
    "solver": (INK, "#566173"),
    "baseline": (GREY, "#c4bdb0"),
}
_GROUPS = ("#56b4e9", "#e69f00", "#009e73", "#cc79a7", "#f0e442", "#0072b2", "#d55e00")
_DARK = ("#009e73", "#0072b2", "#d55e00")
_MARKERS = ("circle", "square", "diamond", "triangle-up", "cross", "triangle-down", "pentagon")
_GROUP_SHAPES = tuple(SHAPES)[:5]
_GOLDEN = 0.618034


class Style(NamedTuple):
    """A colour, and one of `SHAPES`."""

    colour: str
    shape: str = "circle"


Styles = dict[str, Style]

BEST = Style(INK, "star")
UNKNOWN = Style(WHITE)


def algorithm_styles(results: Results) -> Styles:
    """A colour of its own for each label: dark for solvers, and grey for baselines."""
    roles = {
        series.label: "solver" if series.exact else "baseline" if series.baseline else "heuristic"
        for series in results.series
    }
    curves = [label for label in results.sweeps["algorithm"].unique() if label != results.BEST]
    curves += [label for problem in results.problems for label in problem.entrants.values()]
    unused = {role: iter(colours) for role, colours in _COLOURS.items()}
    return {
        label: Style(
            next(unused[roles.get(label, "heuristic")], None) or _further_colour(number),
            _MARKERS[number % len(_MARKERS)],
        )
        for number, label in enumerate(dict.fromkeys([*roles, *curves]))
    }


def _further_colour(number: int) -> str:
    channels = colorsys.hls_to_rgb(number * _GOLDEN % 1, 0.35 + number % 3 / 10, 0.6)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def group_style(number: int) -> Style:
    """Colour and shape both change from one group to the next."""
    return Style(_GROUPS[number % len(_GROUPS)], _GROUP_SHAPES[number % len(_GROUP_SHAPES)])


def ink_on(style: Style) -> str:
    """A colour for text that can be read on a group's marker."""
    return WHITE if style.colour in _DARK else INK
