"""`bench score`."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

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
from benchbench.phrases import counted, printable, upper_bound
from benchbench.workflows.terminal import Terminal, paragraph

if TYPE_CHECKING:
    from benchbench.problems.objective import Goal
    from benchbench.workflows.score import Score

_MOST_NAMED = 10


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
        yield from ["", paragraph(" ".join(_sentences(each, goal)))]


def _table(scores: list["Score"], goal: "Goal") -> Iterator[str]:
    from rich.cells import cell_len

    rows = [["labels", goal.symbol, "gap", "beats", "groups", "in pieces", "to move"]]
    for each in scores:
        beats = f"{round(each.beats * each.runs)}/{each.runs}" if each.runs else ""
        counts = each.groups, len(each.disconnected), len(each.moves)
        rows.append(
            [each.name, f"{each.q:z.6f}", _gap(each.gap), beats, *map("{:,}".format, counts)]
        )
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for name, *figures in rows:
        cells = (text.rjust(width) for text, width in zip(figures, widths[1:], strict=True))
        yield "  ".join([name + " " * (widths[0] - cell_len(name)), *cells])


def _sentences(score: "Score", goal: "Goal") -> Iterator[str]:
    target = "the optimum" if score.proven else "the best known"
    standing = f"{_gap(score.gap)} from {target}" if score.gap else f"which equals {target}"
    groups = counted(score.groups, "group")
    yield f"{score.name}: {goal.symbol} = {score.q:z.6f} with {groups}, {standing}."
    if not (score.proven or math.isnan(score.gap_to_bound)):
        yield f"It is at most {upper_bound(score.gap_to_bound)} from the best possible."
    if score.runs:
        beaten = round(score.beats * score.runs)
        yield f"It matches or beats {beaten} of {counted(score.runs, 'run')} of {score.search}."
    if score.disconnected:
        yield f"Groups that are not connected: {_few(list(map(str, score.disconnected)))}."
    if moves := [f"{m['node']} from {m['from']} to {m['to']}" for m in score.moves]:
        rest = "; --json lists them all" * (len(moves) > _MOST_NAMED)
        yield f"Moving {counted(len(moves), 'node')} reaches {target}: {_few(moves)}{rest}."


def _gap(gap: float) -> str:
    return f"{gap:.6f}" if gap >= 1e-6 else f"{gap:.1g}"


def _few(items: list[str]) -> str:
    more = f", and {len(items) - _MOST_NAMED:,} more" * (len(items) > _MOST_NAMED)
    return ", ".join(items[:_MOST_NAMED]) + more
