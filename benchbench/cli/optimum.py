"""`bench optimum`."""

import math
from types import SimpleNamespace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from benchbench.cli.optima import print_groups, print_listing, print_pieces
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
from benchbench.workflows.terminal import Terminal, printable_lines

if TYPE_CHECKING:
    from benchbench.problems.objective import Goal
    from benchbench.workflows.optimum import Optimum

_OF_A_LISTING = ("count", "complete", "within", "partitions", "cores", "runner_up_gap")


@with_graph_options
def command(
    graph: GraphArgument,
    *,
    solver: Annotated[str | None, Option(metavar="NAME", help="An exact algorithm.")] = None,
    time_limit: Annotated[
        float | None, Option(metavar="S", help="Default: up to 60 seconds.")
    ] = None,
    objective: ObjectiveName = None,
    resolution: Resolution = None,
    listed: Annotated[bool, Option("--all", help="List every optimum, and the cores.")] = False,
    within: Annotated[
        float | None, Option(metavar="D", help="List every partition within D of the optimum.")
    ] = None,
    most: Annotated[
        int | None, Option(metavar="N", help="The most to list. Default: 1000.")
    ] = None,
    resolution_range: Annotated[
        tuple[float, float] | None,
        Option(metavar="A B", help="Find the optimum at every resolution from A to B."),
    ] = None,
    json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    output: Output = None,
    workers: Workers = None,
    plugins: Plugins = None,
    quiet: Quiet = False,
    graph_options: dict[str, Any],
) -> None:
    """Find the best partition, and prove it."""
    from benchbench.workflows.optimum import Interrupted, request_for, settings_of, solve

    settings = settings_of(solver, time_limit, listed, within, most, resolution_range)
    request = request_for(graph, objective, resolution, plugins, settings, graph_options)
    terminal, status = Terminal(quiet, command=True), 0
    try:
        found, goal = solve(request, output, workers, terminal)
    except Interrupted as stop:
        found, goal, status = stop.best, stop.goal, 130
    if json:
        unasked = _OF_A_LISTING * (found.count is None) + ("pieces",) * (found.pieces is None)
        print(
            as_json(SimpleNamespace(**{k: v for k, v in vars(found).items() if k not in unasked}))
        )
    else:
        _print(found, goal)
        if found.partitions and found.proven:
            print_listing(found, goal)
        elif found.partitions:
            print("Without a proof of the optimum, no other partition is listed.")
        if found.pieces:
            print_pieces(found.pieces)
    if math.isnan(found.upper_bound) and not status:
        terminal.say("Without a pair sum, an objective is proven only on a few nodes.")
    elif not found.proven and (status or time_limit is None):
        terminal.say("A longer search, such as --time-limit 600, goes on from this partition.")
    raise Exit(status)


def _print(found: "Optimum", goal: "Goal") -> None:
    value = f"{goal.symbol} = {found.q:z.6f} with {counted(len(found.communities), 'group')}"
    if line := objective_line(goal):
        print(printable_lines(line.rstrip()))
    if found.proven:
        print(printable_lines(f"Optimum: {value}, proven in {found.seconds:.2f} s."))
    else:
        print(printable_lines(f"Best known: {value}, not proven in {found.seconds:.0f} s."))
        if not math.isnan(found.upper_bound):
            beyond = "is below" if goal.lower_is_better else "exceeds"
            print(f"No partition {beyond} {goal.rounded_outwards(found.upper_bound)}.")
    print_groups(found.communities)
