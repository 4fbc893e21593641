"""`bench optimum`."""

import json
import textwrap
from typing import Annotated, Any

from typer import Option

from benchbench.cli.options import GraphArgument, Output, Plugins, Quiet, with_graph_options
from benchbench.phrases import counted, upper_bound
from benchbench.workflows.terminal import printable_lines

_NAMES_SHOWN = 1000


@with_graph_options
def command(
    graph: GraphArgument,
    *,
    solver: Annotated[str | None, Option(metavar="NAME", help="An exact algorithm.")] = None,
    time_limit: Annotated[float | None, Option(metavar="S", help="Default: 60 seconds.")] = None,
    resolution: Annotated[float, Option(help="Higher values give smaller groups.")] = 1.0,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    output: Output = None,
    plugins: Plugins = None,
    quiet: Quiet = False,
    graph_options: dict[str, Any],
) -> None:
    """Find the partition of highest modularity, and prove it."""
    from benchbench.workflows.optimum import optimum

    found = optimum(
        graph,
        solver=solver,
        time_limit=time_limit,
        resolution=resolution,
        plugins=plugins or [],
        output=output,
        quiet=quiet,
        **graph_options,
    )
    if as_json:
        print(json.dumps(vars(found)))
        return
    groups = counted(len(found.communities), "group")
    if found.proven:
        print(f"Optimum: Q = {found.q:.6f} with {groups}, proven in {found.seconds:.2f} s.")
    else:
        print(f"Best known: Q = {found.q:.6f} with {groups}, not proven in {found.seconds:.0f} s.")
        print(f"No partition exceeds {upper_bound(found.upper_bound)}.")
    if sum(map(len, found.communities)) > _NAMES_SHOWN:
        print("--json lists the groups.")
        return
    for number, names in enumerate(found.communities, 1):
        print(
            textwrap.fill(
                printable_lines(f"{number}: {', '.join(names)}"), 80, subsequent_indent="   "
            )
        )
