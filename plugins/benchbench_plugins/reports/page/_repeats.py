"""Whether an algorithm gives the same answer twice, and which answers it gives."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchbench import ProblemResults, Results, Series
from benchbench_plugins.reports.findings._groups import pooled as pooled_runs
from benchbench_plugins.reports.findings._search import hits_tell, repeats_tell
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Figure, Table, cells
from benchbench_plugins.reports.page._plotting import axis, key, numbers, row_axis, rows_height
from benchbench_plugins.reports.page._search import Ranked
from benchbench_plugins.reports.page._styles import ACCENT, INK, MUTED, Style, Styles
from benchbench_plugins.reports.wording import fixed, listed, percent, quality, small, target

_MISSES = {"A": "#eeae4e", "B": "#f6e3a8", "C": "#b0648f"}
_KINDS = {"best": "Best", "tied": "Tied with the best", "miss": "Miss"}


def instability(problem: ProblemResults, entries: Ranked, styles: Styles) -> Iterator[Block]:
    rows = [row for row, series in entries if row.instability >= 0 and not series.baseline]
    if not (repeats_tell(problem) and any(row.distinct_partitions > 1 for row in rows)):
        return
    causes = {
        "Seed changes": [row.seed_instability for row in rows],
        "Order changes": [row.order_instability for row in rows],
    }
    causes = {cause: shares for cause, shares in causes.items() if not np.isnan(shares).all()}
    traces, layout = [], {"yaxis": row_axis([row.algorithm for row in rows]) | {"showgrid": False}}
    for at, (cause, shares) in enumerate(causes.items()):
        number = at + 1 if at else ""
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "xaxis": f"x{number}",
                "x": numbers(np.nan_to_num(shares)),
                "marker": {"color": [styles[row.algorithm].colour for row in rows]},
                "width": 0.55,
                "text": [percent(share, 0) or "–" for share in shares],
                "textposition": "outside",
                "textfont": {"color": MUTED, "size": 11},
                "cliponaxis": False,
                "constraintext": "none",
                "hoverinfo": "skip",
            }
        )
        domain = [at / len(causes) + 0.02, (at + 1) / len(causes) - 0.02]
        plain = {"showticklabels": False, "showline": False, "showgrid": False, "zeroline": True}
        layout[f"xaxis{number}"] = axis(cause, domain=domain, range=[0, 1.35], side="top", **plain)
    if traces:
        reading = (
            "The chance that two runs disagree when only the seed, or only the order of the nodes, "
            "differs. A dash means that it was not varied. Where the seed shuffles the nodes, "
            "both measure one cause."
        )
        figure = Figure(traces, layout, rows_height(len(rows)) - 30)
        yield Block("instability", "Seed or node order?", reading, {(): figure})


def trial_maps(problem: ProblemResults, entries: Ranked, detail: Detail) -> Iterator[Block]:
    varying = [
        series
        for row, series in entries
        if row.distinct_partitions + bool(row.failed) > 1
        and min(series.status.shape) > 1
        and not series.baseline
    ]
    if not (varying and hits_tell(problem)):
        return
    varying.sort(key=lambda series: problem.scored.series.index(series))
    reading = (
        "A cell for each trial, coloured by its answer; the legend gives "
        f"{problem.objective.symbol}. Rows of one colour mean that the seed decides, columns that "
        "the order does, and speckle that both do."
    )
    orders, seeds = np.max([series.partition.shape for series in varying], axis=0)
    if orders > detail.orders or seeds > detail.seeds:
        reading += f" At most the first {detail.orders} orders and {detail.seeds} seeds are shown."
    views = {(series.label,): _trial_map(problem, series, detail) for series in varying}
    yield Block("trials", "Every seed and order", reading, views)


def _trial_map(problem: ProblemResults, series: Series, detail: Detail) -> Figure:
    partitions = problem.scored.partitions
    hit, q = partitions["hit"].to_numpy(), partitions["quality"].to_numpy()
    window = slice(detail.orders), slice(detail.seeds)
    answers, status = series.partition[window].T, series.status[window].T
    rows, counts = series.counts()
    commonest = rows[np.argsort(-counts, kind="stable")]
    answered = answers >= 0
    outcomes = [
        ("Not run", "#ffffff", status == series.STATUSES.index("not_run")),
        ("Failed", INK, ~answered),
        ("Hit", ACCENT, hit[answers]),
        *(
            (f"Miss {letter}: {quality(q[row], 4, q[0])}", colour, answers == row)
            for row, (letter, colour) in zip(
                commonest[~hit[commonest]], _MISSES.items(), strict=False
            )
        ),
        ("Rarer misses", "#d5d9df", answered),
    ]
    codes = np.argmax([where for _, _, where in outcomes], axis=0)
    gap = int(len(answers.T) <= 50)
    heatmap = {
        "type": "heatmap",
        "x": series.orders[: detail.orders],
        "y": list(map(str, series.seeds or []))[: detail.seeds],
        "z": codes.tolist(),
        "zmin": 0,
        "zmax": len(outcomes) - 1,
        "colorscale": [[at / (len(outcomes) - 1), each[1]] for at, each in enumerate(outcomes)],
        "showscale": False,
        "xgap": gap,
        "ygap": 1,
        "hovertemplate": "Seed %{y}, order %{x}<extra></extra>",
    }
    keys = [key(outcomes[code][0], Style(outcomes[code][1], "square")) for code in np.unique(codes)]
    plain = {"type": "category", "showgrid": False, "showline": False, "nticks": 11, "tickangle": 0}
    layout = {
        "xaxis": axis("Node order", **plain),
        "yaxis": axis("Seed", autorange="reversed", **plain),
    }
    return Figure([heatmap, *keys], layout)


def landscape(problem: ProblemResults) -> Iterator[Block]:
    table = problem.landscape
    pooled = table[table["algorithm"] == Results.POOLED]
    if len(pooled) < 2:
        return
    own = table[table["algorithm"] != Results.POOLED].drop_duplicates("algorithm")
    own = own[(own["trials"] > 1) | (own["share"] == 1)]  # Else no answer stands out.
    usual: dict[str, list[str]] = {}
    for label, partition in zip(own["algorithm"], own["partition"], strict=True):
        usual.setdefault(partition, []).append(label)
    three = partial(fixed, decimals=3)
    goal, best = problem.objective, problem.scored.q_reference
    likeness = [name for name, each in problem.measures.items() if each.against == "reference"]
    scores = {"Like the best": likeness[0]} if likeness else {}
    scores |= {each.title: each.name for each in problem.truth_measures[:1]}
    columns = {
        "Answer": [Cell(_KINDS[kind]) for kind in pooled["kind"]],
        "Share": [Cell(percent(share), share, bar=(share,)) for share in pooled["share"]],
        goal.symbol: cells(pooled["quality"], partial(quality, decimals=4, like=best)),
        "Gap": cells(pooled["gap"], small),
        "Groups": cells(pooled["communities"], "{:,}".format),
        **{heading: cells(pooled[name], three) for heading, name in scores.items()},
        "Commonest for": [Cell(listed(usual.get(each, []), 3)) for each in pooled["partition"]],
    }
    reading = (
        f"The commonest distinct partitions in {pooled_runs(problem)}, with equal weight for each "
        "algorithm. A small gap with a low likeness to the best is a different reading of the "
        f"graph that scores almost as well as {target(problem.scored.proven, goal.symbol)}."
    )
    yield Block("landscape", "The commonest answers", reading, {(): Table(columns)}, "full")
