"""One problem's answers against its true groups."""

from collections.abc import Iterator

from benchbench import ProblemResults
from benchbench_plugins.reports._charts.styles import Styles
from benchbench_plugins.reports._charts.trials import Ranked, against_truth
from benchbench_plugins.reports.findings._truth import usually_misplaced
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Table, listing

_MOST_GROUPS, _MOST_TRUE_GROUPS = 40, 20


def blocks(
    problem: ProblemResults, entries: Ranked, styles: Styles, detail: Detail
) -> Iterator[Block]:
    yield from _overlaps(problem)
    answered = [(row, s) for row, s in entries if row.distinct_partitions and not s.baseline]
    if problem.network.truth is None or not answered:
        return
    measures = [measure for measure in problem.truth_measures if measure.headline]
    views = {
        (each.title,): against_truth(problem, answered, each, styles, detail.dots)
        for each in measures
    }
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


def _misplaced(problem: ProblemResults, styles: Styles) -> Iterator[Block]:
    if not (wrong := usually_misplaced(problem)):
        return
    nodes = {label: wrong.get(label, []) for label in problem.placements["algorithm"].unique()}
    labels = sorted(nodes, key=lambda label: len(nodes[label]))
    columns = {
        "Algorithm": [Cell(label, style=styles[label]) for label in labels],
        "Nodes": [Cell(f"{len(nodes[label]):,}", len(nodes[label])) for label in labels],
        "Which": [listing(nodes[label], 5) for label in labels],
    }
    reading = (
        "Nodes that most of an algorithm's trials put where another true group outnumbers their "
        "own, or cut off with under a sixth of their true group. placements.csv lists them all."
    )
    yield Block(
        "misplaced", "Placed apart from their true group", reading, {(): Table(columns, True)}
    )
