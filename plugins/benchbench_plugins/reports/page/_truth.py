"""One problem's answers against its true groups."""

from collections.abc import Iterator

import numpy as np

from benchbench import Measure, ProblemResults
from benchbench_plugins.reports.findings._truth import usually_misplaced
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Figure, Json, Table
from benchbench_plugins.reports.page._plotting import axis, digits, literal, named, numbers
from benchbench_plugins.reports.page._search import Ranked, quality_axis
from benchbench_plugins.reports.page._styles import ALERT, BEST, Style, Styles
from benchbench_plugins.reports.wording import listed

_MOST_GROUPS, _MOST_TRUE_GROUPS = 40, 20


def blocks(
    problem: ProblemResults, entries: Ranked, styles: Styles, detail: Detail
) -> Iterator[Block]:
    yield from _overlaps(problem)
    answered = [(row, s) for row, s in entries if row.distinct_partitions and not s.baseline]
    if problem.network.truth is None or not answered:
        return
    measures = [measure for measure in problem.truth_measures if measure.headline]
    views = {(each.title,): _scatter(problem, answered, each, styles, detail) for each in measures}
    reading = (
        "Each marker is an algorithm's mean. Further right is a better search, and higher is "
        "closer to the true groups: the two need not go together."
    )
    if (known := problem.overview["truth_nodes"]) < (count := problem.network.graph.n_nodes):
        reading += f" Only the {known:,} of {count:,} nodes with a true group are compared."
    if views:
        yield Block("truth", f"{problem.objective.symbol} against the truth", reading, views)
    yield from _misplaced(problem, styles)


def _overlaps(problem: ProblemResults) -> Iterator[Block]:
    rows = problem.overlaps
    if not len(rows):
        return
    groups, trues = (
        rows.groupby(side, sort=False)["nodes"].sum().nlargest(most).index
        for side, most in (("group", _MOST_GROUPS), ("truth", _MOST_TRUE_GROUPS))
    )
    shown = rows[rows["group"].isin(groups) & rows["truth"].isin(trues)]
    counts = {
        (row.group, row.truth): Cell(f"{row.nodes:,}", row.nodes, shade=row.share_of_group)
        for row in shown.itertuples()
    }
    numbered = shown["group"].unique().tolist()
    # The first heading ends in a space, so that no true group's name can be the same.
    columns = {"Group ": [Cell(str(group), group) for group in numbered]} | {
        name: [counts.get((group, name), Cell("")) for group in numbered]
        for name in shown["truth"].unique()
    }
    reading = (
        "How many nodes each group of the best partition has from each true group. Darker is more "
        "of its row."
    )
    if len(shown) < len(rows):
        reading += " These are the largest groups; overlaps.csv has them all."
    table = Table(columns, folded=True)
    yield Block("overlaps", "Groups against true groups", reading, {(): table}, "full")


def _scatter(
    problem: ProblemResults, entries: Ranked, measure: Measure, styles: Styles, detail: Detail
) -> Figure:
    scored = problem.scored
    q, closeness = (scored.partitions[name].to_numpy() for name in ("quality", measure.name))
    found = (series.counts() for _, series in entries)
    common = [rows[counts >= counts.sum() / detail.dots] for rows, counts in found]
    rows = np.unique(np.concatenate(common))
    answers = {"x": digits(q[rows]), "y": numbers(closeness[rows], 3), "hoverinfo": "skip"}

    def point(label: str, style: Style, x: float, y: float, size: int = 12) -> Json:
        names = literal(problem.objective.symbol), literal(measure.title)
        hover = f"{literal(label)}<br>{names[0]} %{{x}}, {names[1]} %{{y}}<extra></extra>"
        place = {"x": digits([x]), "y": numbers([y], 3), "hovertemplate": hover}
        return place | {"marker": style.marker(size=size)} | named(label)

    # Off at first, since one stray answer would squeeze all the means into a corner.
    dots = {"marker": Style("#9aa1ab").marker(size=6), "visible": False}
    traces = [answers | dots | named("Common answers")]
    traces.append(point("Optimum" if scored.proven else "Best known", BEST, q[0], closeness[0], 22))
    if scored.q_truth is not None:
        traces.append(point("True groups", Style(ALERT, "star"), scored.q_truth, 1, 16))
    traces += [
        point(series.label, styles[series.label], row.q_mean, getattr(row, measure.mean))
        for row, series in entries
        if not series.exact
    ]
    layout = {
        "xaxis": quality_axis(problem.objective),
        "yaxis": axis(f"{measure.title} with the truth"),
    }
    return Figure(traces, layout, 380)


def _misplaced(problem: ProblemResults, styles: Styles) -> Iterator[Block]:
    if not (wrong := usually_misplaced(problem)):
        return
    nodes = {label: wrong.get(label, []) for label in problem.placements["algorithm"].unique()}
    labels = sorted(nodes, key=lambda label: len(nodes[label]))
    columns = {
        "Algorithm": [Cell(label, style=styles[label]) for label in labels],
        "Nodes": [Cell(f"{len(nodes[label]):,}", len(nodes[label])) for label in labels],
        "Which": [Cell(listed(nodes[label], 6)) for label in labels],
    }
    reading = (
        "Nodes that most of an algorithm's trials put where another true group outnumbers their "
        "own, or cut off with under a sixth of their true group. placements.csv lists them all."
    )
    yield Block(
        "misplaced", "Placed apart from their true group", reading, {(): Table(columns, True)}
    )
