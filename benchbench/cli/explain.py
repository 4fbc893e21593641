"""`bench explain`."""

from typing import Annotated, Any

from typer import Argument, Option

from benchbench.cli.options import GraphArgument, Plugins, Quiet, given, with_graph_options
from benchbench.cli.problem_options import ObjectiveName, Resolution
from benchbench.workflows.terminal import Terminal


@with_graph_options
def command(
    graph: GraphArgument,
    algorithm: Annotated[str, Argument(help="Such as louvain_ordered or 'fast_greedy[k=2]'.")],
    *,
    order: Annotated[
        str, Option(help="An order's number, `given`, `reversed`, or names: S2,S1,...")
    ] = "given",
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="For a seeded algorithm.")] = 0,
    objective: ObjectiveName = None,
    resolution: Resolution = None,
    timeout: Annotated[float | None, Option(help="Seconds for the trial.")] = None,
    plugins: Plugins = None,
    quiet: Quiet = False,
    graph_options: dict[str, Any],
) -> None:
    """Show an algorithm's steps, with the gain and value of each."""
    from benchbench.config.request import read_request
    from benchbench.workflows.explain import explain
    from benchbench.workflows.narration import narrate

    keys = {
        "graphs": [graph],
        "algorithms": [algorithm],
        "seeds": [seed],
        "orders": 1,
        "optimum": False,
        "objective": objective,
        "significance": 0,
        "resolution": resolution,
        "timeout": timeout,
        "plugins": plugins,
    }
    request = read_request(None, given(keys), graph_options)
    terminal = Terminal(quiet, command=True)
    with terminal.following():
        explanation = explain(request, order, terminal)
    print("\n".join(narrate(explanation)))
