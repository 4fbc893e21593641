"""The critical-difference diagram."""

from dataclasses import replace
from typing import Any

import numpy as np

from benchbench import Results
from benchbench_plugins.reports._charts import parts
from benchbench_plugins.reports._charts.styles import GREY, INK, Styles
from benchbench_plugins.reports._charts.vega import Axis, Chart, Layer
from benchbench_plugins.reports.findings._across import LEVEL

_BAR = 0.32
"""The rows that one bar takes."""


def explained(results: Results) -> str:
    """How to read the diagram."""
    ranked = results.ranking
    text = (
        f"The algorithms are ranked by their {ranked.title} on each of {ranked.samples:,} "
        "independent graphs, and 1 is best. Solvers and baselines are left out. "
    )
    if ranked.samples < ranked.FEWEST_SAMPLES:
        return text + "The graphs are too few to test any difference."
    return text + (
        "A thick bar joins algorithms that the tests do not tell apart (Friedman's, then "
        f"Wilcoxon's with Holm's correction, at {LEVEL})."
    )


def ranks(results: Results, styles: Styles) -> Chart:
    """Each algorithm's mean rank, with a bar across those that do not differ clearly."""
    ranked = results.ranking
    labels, x = ranked.ranks["algorithm"].tolist(), ranked.ranks["mean_rank"].to_numpy()
    rows, cliques = np.arange(len(labels)), ranked.cliques
    top = -0.6 - _BAR * len(cliques)
    means = [f"{rank:.2f}" for rank in x]
    layers = [
        Layer("rule", x=x, y=top, y2=rows, stroke=GREY),
        Layer("rule", x=x, x2={"value": 0}, y=rows, stroke=GREY),
        Layer("text", x={"signal": "width + 4"}, y=rows, text=means, align="left"),
        *(parts.points(label, styles[label], x[at], at, 9) for at, label in enumerate(labels)),
    ]
    for at, clique in enumerate(cliques, 1):
        ends = {"x": x[labels.index(clique[0])], "x2": x[labels.index(clique[-1])]}
        look = {"stroke": INK, "strokeWidth": 4, "strokeCap": "round"}
        layers.append(Layer("rule", **ends, y=top + _BAR * at, **look))
    untested = ", untested" * (ranked.samples < ranked.FEWEST_SAMPLES)
    ticks: dict[float, Any] = {rank: str(rank) for rank in range(1, len(labels) + 1)}
    along = Axis(
        f"Mean rank by {ranked.title}{untested}",
        domain=(0.8, len(labels) + 0.2),
        ticks=ticks,
        look={"orient": "top", "grid": False, "ticks": True, "domainColor": INK, "labelPadding": 2},
    )
    down = replace(parts.row_axis(labels, grid=False), domain=(top, len(labels) - 0.5))
    return Chart(layers, along, down, height=round(24 * (len(labels) - 0.5 - top)))
