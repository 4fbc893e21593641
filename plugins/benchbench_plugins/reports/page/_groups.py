"""One problem's groups: who is in them, how firmly, and whether they beat chance."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchbench import ProblemResults
from benchbench_plugins.reports._charts import groups as charts
from benchbench_plugins.reports._charts.groupings import Grouping, best_grouping, other_groupings
from benchbench_plugins.reports._charts.network import BY_GROUPS, Drawing, groups_as_nodes
from benchbench_plugins.reports.findings._groups import UNSTEADY, pooled, unsteady
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Table, cells, listing
from benchbench_plugins.reports.wording import fixed, left_out, percent, true

_MOST_NAMED, _MOST_ROWS, _LEAST_STEADY = 40, 60, 10


def blocks(problem: ProblemResults, detail: Detail) -> Iterator[Block]:
    """The drawing and its members or, for a large graph, a summary in their place."""
    if problem.best is None:
        return
    best = best_grouping(problem, unsteady(problem), f"Stability under {UNSTEADY:.0%}")
    if detail.draws(problem):
        yield network(problem, best, detail)
        yield _members(problem, best)
    else:
        yield from _summary(problem)
    yield from evidence(problem, detail)


def evidence(problem: ProblemResults, detail: Detail) -> Iterator[Block]:
    """How firm the groups are, and whether they beat chance."""
    yield from _firmness(problem)
    if problem.consensus and problem.consensus.stability.min() < 1:
        yield _coassignment(problem, detail)
        yield _least_steady(problem, detail)
    yield from _significance(problem)


def network(problem: ProblemResults, best: Grouping, detail: Detail) -> Block:
    """The network, with a switch between the groupings."""
    series = [each for each in problem.scored.series if not each.baseline][: detail.answers]
    shown, drawing = {"Best": best} | other_groupings(problem, series), Drawing(problem)
    reading = [f"Best is {'an optimum' if problem.scored.proven else 'the best known partition'}."]
    if "Consensus" in shown:
        reading.append(f"Consensus is the grouping that {pooled(problem)} agree on most.")
    if "Cores" in shown:
        reading.append("Cores stay together in every partition at or near the optimum.")
    if series:
        reading.append("An algorithm's answer is its commonest, or its best where none repeats.")
    reading.append("Groups are drawn apart on purpose, so the gaps are no evidence for them.")
    views = {(view,): drawing.chart(grouping) for view, grouping in shown.items()}
    return Block("network", "The network", " ".join(reading), views, "most")


def _members(problem: ProblemResults, best: Grouping) -> Block:
    sizes, names = np.bincount(best.labels), problem.network.names
    largest = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_ROWS]).tolist()
    members = [[names[node] for node in np.flatnonzero(best.labels == at)] for at in largest]
    columns = {
        "Group": [Cell(str(at + 1), style=best.styles[at]) for at in largest],
        "Size": cells(sizes[largest], str),
        "Members": [listing(each, _MOST_NAMED) for each in members],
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
        f"dropped; {problem.verdict.needed} or more is firm",
        "Mostly": f"is its commonest {true(problem)} group",
    }
    reading = [f"“{name}” {text}." for name, text in meanings.items() if name in table.columns]
    reading[-1] += left_out(len(rows), len(problem.groups), "groups", "largest")
    yield Block("firmness", "How firm each group is", " ".join(reading), {(): table}, "full")


def _summary(problem: ProblemResults) -> Iterator[Block]:
    graph = problem.network.graph
    reading = (
        f"{graph.n_nodes:,} nodes and {graph.n_edges:,} edges are too many to draw. {BY_GROUPS}"
    )
    yield Block("network", "The network, by its groups", reading, {(): groups_as_nodes(problem)})
    reading = "A flat curve means groups of like size."
    yield Block("sizes", "Group sizes", reading, {(): charts.sizes(problem)})
    if problem.consensus and (stability := problem.consensus.stability).min() < 1:
        reading = (
            "Bars on the right are nodes that stay with their group from run to run. "
            f"{percent((stability < UNSTEADY).mean())} of the nodes are under {UNSTEADY:.0%}."
        )
        chart = charts.stabilities(stability)
        yield Block("stabilities", "How steady the nodes are", reading, {(): chart})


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
    chart = charts.coassignment(problem, nodes)
    return Block("coassignment", "Who stays together", reading, {(): chart})


def _least_steady(problem: ProblemResults, detail: Detail) -> Block:
    assert problem.consensus is not None
    overall, placements = problem.consensus.stability, problem.placements
    nodes = np.argsort(overall, kind="stable")[:_LEAST_STEADY]
    nodes = nodes[overall[nodes] < 1]
    algorithms = placements["algorithm"].iloc[:: len(overall)].tolist()[: detail.algorithms]
    each = placements["stability"].to_numpy().reshape(-1, len(overall))[: detail.algorithms]
    rows, shares = ["The pool", *algorithms], np.vstack([overall[nodes], each[:, nodes]])
    if len(problem.pool) == 1 and problem.pool[0].label in algorithms:
        rows, shares = algorithms, shares[1:]
    names = [problem.network.names[node] for node in nodes.tolist()]
    reading = (
        "Stability is how far a node's group in the average run overlaps its consensus group, in "
        f"percent. The pool is {pooled(problem)}. Each algorithm is held to its own consensus, so "
        "a node can be steady in every one and still be disputed between them."
    )
    chart = charts.least_steady(names, rows, shares)
    return Block("unsteady", "The least steady nodes", reading, {(): chart})


def _significance(problem: ProblemResults) -> Iterator[Block]:
    if (test := problem.significance) is None:
        return
    reading = (
        "Even a random graph has a best partition. The bars are this graph with its edges "
        "shuffled, searched equally hard; real groups put the line well to their right, though "
        f"that alone does not make groups real. {test.as_high:,} of {len(test.rewired):,} reach it."
    )
    yield Block("chance", "Against chance", reading, {(): charts.against_chance(problem)}, "full")
