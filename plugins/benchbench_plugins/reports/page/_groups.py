"""One problem's groups: who is in them, how firmly, and whether they beat chance."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchbench import ProblemResults, counted
from benchbench_plugins.reports.findings._groups import UNSTEADY, pooled
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Figure, Table, cells
from benchbench_plugins.reports.page._network import Grouping, drawing, groupings
from benchbench_plugins.reports.page._plotting import (
    axis,
    clipped,
    count_axis,
    curve,
    digits,
    literal,
    numbers,
    row_axis,
    rule,
)
from benchbench_plugins.reports.page._search import quality_axis
from benchbench_plugins.reports.page._styles import ACCENT, BEST, FAINT, group_style
from benchbench_plugins.reports.wording import fixed, listed, percent, quality

_MOST_NAMED, _MOST_ROWS, _MOST_TICKS, _LEAST_STEADY = 40, 60, 40, 10
_BLUES = [[0, "#f7f9fc"], [0.5, "#86b6e2"], [1, "#0b3f77"]]


def blocks(problem: ProblemResults, detail: Detail) -> Iterator[Block]:
    """The drawing and its members or, for a large graph, a summary in their place."""
    if problem.best is None:
        return
    graph = problem.network.graph
    if graph.n_nodes <= detail.nodes and graph.n_edges <= detail.edges:
        shown = groupings(problem)
        yield drawing(problem, shown)
        yield _members(problem, shown["Best"])
        yield from _choices(problem, shown["Best"])
    else:
        yield _sizes(problem)
        yield from _stabilities(problem)
    yield from _firmness(problem)
    if problem.consensus and problem.consensus.stability.min() < 1:
        yield _coassignment(problem, detail)
        yield _least_steady(problem, detail)
    yield from _significance(problem)


def _members(problem: ProblemResults, best: Grouping) -> Block:
    sizes, names = np.bincount(best.labels), problem.network.names
    largest = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_ROWS]).tolist()
    members = [[names[node] for node in np.flatnonzero(best.labels == at)] for at in largest]
    columns = {
        "Group": [Cell(str(at + 1), style=best.styles[at]) for at in largest],
        "Size": cells(sizes[largest], str),
        "Members": [Cell(listed(each, _MOST_NAMED)) for each in members],
    }
    which = "The groups" if len(largest) == len(sizes) else f"The {len(largest)} largest groups"
    reading = f"{which} of the best partition, numbered as in nodes.csv."
    # Beside the drawing there is room for about thirty short lines.
    width = "rest" if sum(len(cell.text) + 20 for cell in columns["Members"]) < 700 else "full"
    return Block("members", "Who is with whom", reading, {(): Table(columns, True)}, width)


def _firmness(problem: ProblemResults) -> Iterator[Block]:
    rows = problem.groups.sort_values("size", ascending=False, kind="stable")[:_MOST_ROWS]
    rows = rows.sort_index()
    if not (rows[["stability", "resampled"]] < 1).any(axis=None):
        return

    def bars(name: str, spell: Callable[[float], str]) -> list[Cell]:
        return [
            cell._replace(bar=(cell.value,)) if cell.value else cell
            for cell in cells(rows[name], spell)
        ]

    columns = {
        "Group": cells(rows["group"], str),
        "Size": cells(rows["size"], "{:,}".format),
        "Across runs": bars("stability", partial(percent, decimals=0)),
        "Without some nodes": bars("resampled", partial(fixed, decimals=2)),
        "Mostly": [
            Cell(f"{name} ({percent(share, 0)})" if share > 0 else "")
            for name, share in zip(rows["main_truth"], rows["main_truth_share"], strict=True)
        ],
    }
    table = Table(columns, folded=True)
    meanings = {
        "Across runs": f"is the mean stability of its members over {pooled(problem)}",
        "Without some nodes": "is how well it is found again once a fifth of the nodes are "
        f"dropped; {problem.verdict.SURVIVES} or more is firm",
        "Mostly": "is its commonest true group",
    }
    reading = [f"“{name}” {text}." for name, text in meanings.items() if name in table.columns]
    if len(rows) < len(problem.groups):
        reading.append(f"These are the {len(rows)} largest; groups.csv has them all.")
    yield Block("firmness", "How firm each group is", " ".join(reading), {(): table}, "full")


def _choices(problem: ProblemResults, best: Grouping) -> Iterator[Block]:
    if (choices := problem.choices) is None:
        return
    names = problem.network.names
    friends: list[list[str]] = [[] for _ in names]
    for one, other in choices.pairs.tolist():
        friends[one].append(names[other])
        friends[other].append(names[one])
    order = np.lexsort((choices.mutual, choices.received)).tolist()
    most = max(choices.received.max(), 1)
    columns = {
        "Name": [
            Cell(names[at], warning="" if choices.received[at] else "unchosen") for at in order
        ],
        "Chosen by": [Cell(str(n), n, bar=(n / most,)) for n in choices.received[order].tolist()],
        "Chose": cells(choices.made[order], str),
        "Group": [Cell(str(at + 1), style=best.styles[at]) for at in best.labels[order].tolist()],
        "Mutual with": [Cell(listed(friends[at]) or "nobody") for at in order],
    }
    reading = (
        "Each arc is read as a choice, and the least chosen come first. A choice is mutual when "
        "both made it. Few choices may only mean that someone is new, or was away."
    )
    table = Table(columns, folded=len(names) > _MOST_ROWS)
    yield Block("choices", "Who was chosen", reading, {(): table}, "full")


def _sizes(problem: ProblemResults) -> Block:
    consensus, graph = problem.consensus, problem.network.graph
    partitions = {
        "Best": (problem.best, BEST),
        "Consensus": (consensus.labels if consensus else None, group_style(0)),
        "True": (problem.network.truth, group_style(1)),
    }
    traces = []
    for label, (labels, style) in partitions.items():
        if labels is not None:
            sizes = np.sort(np.bincount(labels[labels >= 0]))[::-1]
            ranks = np.unique(np.geomspace(1, len(sizes), 50).round().astype(int))
            name = f"{label}: {counted(len(sizes), 'group')}"
            hover = "Rank %{x:,}: %{y:,} nodes"
            traces.append(curve(name, style, ranks.tolist(), sizes[ranks - 1].tolist(), hover))
    layout = {
        "xaxis": count_axis("Groups, from the largest"),
        "yaxis": count_axis("Nodes"),
    }
    reading = (
        f"With {graph.n_nodes:,} nodes and {graph.n_edges:,} edges the network is not drawn; "
        "nodes.csv has every node's group. A flat curve means groups of like size."
    )
    return Block("sizes", "Group sizes", reading, {(): Figure(traces, layout)})


def _stabilities(problem: ProblemResults) -> Iterator[Block]:
    if not problem.consensus or (stability := problem.consensus.stability).min() == 1:
        return
    counts, edges = np.histogram(stability, 20, (0, 1))
    bars = {
        "type": "bar",
        "x": numbers((edges[:-1] + edges[1:]) / 2),
        "y": counts.tolist(),
        "marker": {"color": ACCENT},
        "hovertemplate": "%{y:,} nodes<extra></extra>",
    }
    layout = {"xaxis": axis("Stability", tickformat=".0%", range=[0, 1.02]), "yaxis": axis("Nodes")}
    reading = (
        "Bars on the right are nodes that stay with their group from run to run. "
        f"{percent((stability < UNSTEADY).mean())} of the nodes are under {UNSTEADY:.0%}."
    )
    yield Block("stabilities", "How steady the nodes are", reading, {(): Figure([bars], layout)})


def _coassignment(problem: ProblemResults, detail: Detail) -> Block:
    consensus, names = problem.consensus, problem.network.names
    assert consensus is not None
    sizes = np.bincount(consensus.labels)[consensus.labels]
    nodes = np.lexsort((-consensus.stability, consensus.labels, -sizes))
    reading = (
        f"The share of {pooled(problem)} that put two nodes in one group, with equal weight for "
        "each algorithm. Solid blocks are firm groups; pale stripes are nodes that change group."
    )
    if len(nodes) > detail.pairs:
        # A sample of all groups would hold one node of each, and show nothing.
        starts = np.flatnonzero(np.diff(consensus.labels[nodes])) + 1
        groups = np.split(nodes, starts)[: detail.pairs // 8]
        pool = np.concatenate(groups)
        nodes = pool[:: math.ceil(len(pool) / detail.pairs)]
        which = "" if len(pool) == len(names) else f", from the {len(groups)} largest groups"
        reading += f" These are {len(nodes)} of the {len(names):,} nodes{which}."
    labels = [literal(names[node]) for node in nodes.tolist()]
    heatmap = {
        "type": "heatmap",
        "x": labels,
        "y": labels,
        "z": numbers(100 * problem.coassignment(nodes), 0),
        "zmin": 0,
        "zmax": 100,
        "colorscale": _BLUES,
        "colorbar": {"ticksuffix": "%"},
        "hovertemplate": "%{y} with %{x}<br>in about %{z}% of runs<extra></extra>",
    }
    ticks = {
        "type": "category",
        "tickvals": labels,  # Positions would be mistaken for the nodes named "1", "2"...
        "ticktext": [literal(clipped(names[node], 12)) for node in nodes.tolist()],
        "tickfont": {"size": 9},
        "showticklabels": len(nodes) <= _MOST_TICKS,
        "showgrid": False,
        "showline": False,
    }
    layout = {"xaxis": ticks | {"tickangle": -90}, "yaxis": ticks | {"autorange": "reversed"}}
    return Block(
        "coassignment", "Who stays together", reading, {(): Figure([heatmap], layout, 440)}
    )


def _least_steady(problem: ProblemResults, detail: Detail) -> Block:
    assert problem.consensus is not None
    overall, placements = problem.consensus.stability, problem.placements
    nodes = np.argsort(overall, kind="stable")[:_LEAST_STEADY]
    nodes = nodes[overall[nodes] < 1]
    algorithms = placements["algorithm"].iloc[:: len(overall)].tolist()[: detail.algorithms]
    each = placements["stability"].to_numpy().reshape(-1, len(overall))[: detail.algorithms]
    rows, shares = ["The pool", *algorithms], np.vstack([overall[nodes], each[:, nodes]])
    if len(algorithms) == 1:
        rows, shares = algorithms, shares[1:]
    names = [problem.network.names[node] for node in nodes.tolist()]
    heatmap = {
        "type": "heatmap",
        "z": numbers(100 * np.where(shares < 1, shares.clip(max=0.99), 1), 0),  # 100 is always.
        "zmin": 0,
        "zmax": 100,
        "colorscale": [[0, "#b4460f"], [0.6, "#f3b78c"], [0.99, "#fdf1e7"], [1, "#f7f9fc"]],
        "showscale": False,
        "texttemplate": "%{z}",
        "textfont": {"size": 10},
        "xgap": 2,
        "ygap": 2,
        "hoverinfo": "skip",
    }
    columns = {
        "tickvals": list(range(len(nodes))),
        "ticktext": [literal(clipped(name, 16)) for name in names],
        "side": "top",
        "autotickangles": [0, -90],
        "showline": False,
        "showgrid": False,
    }
    layout = {"xaxis": columns, "yaxis": row_axis(rows) | {"showgrid": False}}
    reading = (
        "Stability is how far a node's group in the average run overlaps its consensus group, in "
        f"percent. The pool is {pooled(problem)}. Each algorithm is held to its own consensus, so "
        "a node can be steady in every one and still be disputed between them."
    )
    figure = Figure([heatmap], layout, 40 + 6 * min(max(map(len, names)), 16) + 28 * len(rows))
    return Block("unsteady", "The least steady nodes", reading, {(): figure})


def _significance(problem: ProblemResults) -> Iterator[Block]:
    if (test := problem.significance) is None:
        return
    goal = problem.objective
    low, high = min(test.rewired.min(), test.observed), max(test.rewired.max(), test.observed)
    margin = max((high - low) / 20, abs(test.observed) / 100) or 0.005
    counts, edges = np.histogram(test.rewired, 60, (low - margin, high + margin))
    bars = {
        "type": "bar",
        "x": digits((edges[:-1] + edges[1:]) / 2),
        "y": counts.tolist(),
        "marker": {"color": FAINT},
        "hovertemplate": f"%{{y}} near {literal(goal.symbol)} = %{{x:.4~g}}<extra></extra>",
    }
    side = "left" if goal.sign * (test.observed - (low + high) / 2) > 0 else "right"
    layout = rule(f"this graph, {quality(test.observed, 3)}", test.observed, side, colour=ACCENT)
    layout |= {"xaxis": quality_axis(goal), "yaxis": axis("Rewired graphs")}
    reading = (
        "Even a random graph has a best partition. The bars are this graph with its edges "
        "shuffled, searched equally hard; real groups put the line well to their right, though "
        f"that alone does not make groups real. {test.as_high:,} of {len(test.rewired):,} reach it."
    )
    yield Block("chance", "Against chance", reading, {(): Figure([bars], layout, 240)}, "full")
