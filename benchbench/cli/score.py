"""`bench score`."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from benchbench.cli.columns import aligned
from benchbench.cli.options import (
    GraphArgument,
    Output,
    Plugins,
    Quiet,
    Workers,
    with_graph_options,
)
from benchbench.cli.problem_options import (
    ObjectiveName,
    Resolution,
    as_json,
    objective_line,
)
from benchbench.phrases import counted
from benchbench.workflows.terminal import Terminal, paragraph

if TYPE_CHECKING:
    from benchbench.problems.objective import Goal
    from benchbench.workflows.score import Score


@with_graph_options
def command(
    graph: GraphArgument,
    labels: Annotated[list[str], Argument(help="Files of labels, or node attributes.")],
    *,
    objective: ObjectiveName = None,
    resolution: Resolution = None,
    time_limit: Annotated[
        float | None, Option(metavar="S", help="For the best partition. Default: up to 15 seconds.")
    ] = None,
    json: Annotated[bool, Option("--json", help="Print a JSON object for each set.")] = False,
    output: Output = None,
    workers: Workers = None,
    plugins: Plugins = None,
    quiet: Quiet = False,
    graph_options: dict[str, Any],
) -> None:
    """Score your own partitions against the best one."""
    from benchbench.workflows.optimum import request_for
    from benchbench.workflows.score import score_request

    options = graph_options | {"partitions": [*labels, *graph_options.get("partitions", ())]}
    settings = {"time_limit": time_limit}
    request = request_for(graph, objective, resolution, plugins, settings, options)
    scores, goal = score_request(request, output, workers, Terminal(quiet, command=True))
    for line in map(as_json, scores) if json else _lines(scores, goal):
        print(line)


def _lines(scores: list["Score"], goal: "Goal") -> Iterator[str]:
    first = scores[0]
    best = (
        f"{goal.symbol} = {first.q_reference:z.6f}, with {counted(first.groups_reference, 'group')}"
    )
    if first.proven:
        heading = f"The optimum is {best}, proven."
    else:
        heading = f"The best known is {best}, not proven."
        if not math.isnan(first.q_upper):
            heading += f" No partition is better than {goal.rounded_outwards(first.q_upper)}."
    yield paragraph(objective_line(goal) + heading)
    ranked = sorted(scores, key=lambda each: each.gap)
    if len(ranked) > 1:
        yield from ["", *_table(ranked, goal)]
    for each in ranked:
        yield from ["", paragraph(str(each))]


def _table(scores: list["Score"], goal: "Goal") -> Iterator[str]:
    from benchbench.workflows.score import spelt_gap

    rows = [["labels", goal.symbol, "gap", "beats", "groups", "in pieces", "to move"]]
    for each in scores:
        beats = f"{round(each.beats * each.runs)}/{each.runs}" if each.runs else ""
        counts = each.groups, len(each.disconnected), len(each.moves)
        rows.append(
            [each.name, f"{each.q:z.6f}", spelt_gap(each.gap), beats, *map("{:,}".format, counts)]
        )
    return aligned(rows)
