"""`bench run`."""

import os
from collections import Counter
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from benchbench.cli.options import (
    Anonymize,
    Output,
    Plugins,
    Quiet,
    Workers,
    given,
    with_graph_options,
)
from benchbench.errors import at
from benchbench.workflows.terminal import Terminal, paragraph, printable_lines

if TYPE_CHECKING:
    from benchbench.workflows.publish import Published

_FILES_OF_A_KIND = 12


@with_graph_options
def command(
    target: Annotated[str, Argument(help="A config, a dataset's name or a graph file.")],
    *,
    output: Output = None,
    workers: Workers = None,
    seeds: Annotated[str | None, Option(metavar="N", help="A count, or a list: '[3, 9]'.")] = None,
    orders: Annotated[str | None, Option(metavar="N", help="A count, a list or `all`.")] = None,
    algorithm: Annotated[
        list[str] | None, Option(metavar="NAME", help="Such as 'walktrap[steps=2]'. Repeatable.")
    ] = None,
    objective: Annotated[
        list[str] | None, Option(metavar="NAME", help="Default: modularity. Repeatable.")
    ] = None,
    resolution: Annotated[
        list[float] | None, Option(metavar="R", help="Higher gives smaller groups. Repeatable.")
    ] = None,
    optimum: Annotated[bool | None, Option(help="Whether to run the exact solver.")] = None,
    time_limit: Annotated[float | None, Option(help="Seconds for the solver.")] = None,
    timeout: Annotated[float | None, Option(help="Seconds for one trial.")] = None,
    memory: Annotated[str | None, Option(metavar="SIZE", help="For a worker, such as 2GB.")] = None,
    significance: Annotated[
        int | None, Option(metavar="N", help="Rewirings to test the groups against; 0 for none.")
    ] = None,
    budget: Annotated[
        list[float] | None, Option(metavar="S", help="Compare at equal CPU time. Repeatable.")
    ] = None,
    rank_by: Annotated[str | None, Option(metavar="COLUMN", help="Default: the gap.")] = None,
    focus: Annotated[str | None, Option(metavar="NAME", help="The algorithm to lead with.")] = None,
    plugins: Plugins = None,
    anonymize: Anonymize = None,
    fresh: Annotated[bool, Option("--fresh", help="Reuse no stored trial.")] = False,
    retry_failed: Annotated[bool, Option("--retry-failed", help="Rerun failed trials.")] = False,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on Dask.")] = None,
    quiet: Quiet = False,
    graph_options: dict[str, Any],
) -> None:
    """Run a benchmark, or resume one, and write its tables and report."""
    from benchbench.config.request import read_request
    from benchbench.workflows.run import run_request

    limited = {"time_limit": time_limit} if time_limit is not None else optimum
    keys = {
        "seeds": _parsed("--seeds", seeds),
        "orders": _parsed("--orders", orders),
        "algorithms": algorithm,
        "objective": objective,
        "resolution": resolution,
        "optimum": False if optimum is False else limited,
        "timeout": timeout,
        "memory": memory,
        "significance": significance,
        "budget": budget,
        "rank_by": rank_by,
        "focus": focus,
        "plugins": plugins,
        "anonymize": anonymize,
    }
    request, terminal = (
        read_request(target, given(keys), graph_options),
        Terminal(quiet, command=True),
    )
    try:
        published = run_request(request, terminal, output, workers, scheduler, fresh, retry_failed)
    except KeyboardInterrupt:
        resume = "the same command without --fresh" if fresh else "the same command"
        terminal.warn(f"Stopped. Finished trials are stored, and {resume} resumes.")
        raise Exit(130) from None
    show(published)


def _parsed(flag: str, text: str | None) -> Any:
    from benchbench.config.strict_yaml import parse_yaml

    with at(f"{flag} {text!r}"):
        return text and parse_yaml(text)


def show(published: "Published") -> None:
    """Print a run's findings and where its files are, and exit 1 if anything failed."""
    results = published.results
    where = min(os.path.relpath(results.folder), str(results.folder), key=len)
    wrote = f"Wrote to {where}:\n{paragraph(_listed(published.files), '  ')}"
    print(printable_lines("\n\n".join([*map(str.rstrip, published.text), wrote])))
    if results.failed or published.faults:
        raise Exit(1)


def _listed(files: list[str]) -> str:
    """Name the files, but only count a kind that there is one of for each of many problems."""
    kinds = Counter(PurePath(name).suffix for name in files)
    many = {kind: count for kind, count in kinds.items() if count > _FILES_OF_A_KIND}
    named = sorted(name for name in files if PurePath(name).suffix not in many)
    return ", ".join([*named, *(f"{count} {kind} files" for kind, count in many.items())])
