"""The options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

GraphArgument = Annotated[
    str, Argument(help="A graph file, or a dataset such as karate or 'lfr[mu=0.3]'.")
]
Folder = Annotated[Path, Argument(metavar="DIR", help="A folder that `bench run` wrote.")]
Output = Annotated[Path | None, Option(metavar="DIR", help="Default: results/<name>.")]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="PATH", help="A plugin file or folder. Repeatable."),
]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
Anonymize = Annotated[bool | None, Option(help="Replace node names in every output but the store.")]

_GRAPH_OPTIONS: dict[str, tuple[type, Any]] = {
    "directed": (bool, Option("--directed/--undirected", help="Override the file's direction.")),
    "weight": (str, Option(metavar="COLUMN", help="The weights, or `false` for none.")),
    "truth": (str, Option(metavar="NAME", help="The true groups: a node attribute or a file.")),
    "nodes": (str, Option(metavar="FILE", help="A node table, which may add isolated nodes.")),
    "format": (str, Option(metavar="NAME", help="The reader to use; `bench list` has them.")),
    "header": (bool, Option(help="Whether the first row names the columns.")),
    "header_line": (int, Option(metavar="N", help="The line that names the columns.")),
    "delimiter": (str, Option(metavar="CHAR", help="What separates the columns.")),
    "decimal": (str, Option(metavar="CHAR", help="The decimal mark: a point or a comma.")),
    "columns": (str, Option(metavar="A,B", help="The columns that hold the nodes.")),
    "sheet": (str, Option(metavar="NAME", help="The sheet of a workbook.")),
    "encoding": (str, Option(metavar="NAME", help="Such as cp949. Default: UTF-8.")),
    "repeats": (str, Option(metavar="RULE", help="`sum` turns repeated edges into weights.")),
    "largest_component": (bool, Option("--largest-component", help="Drop all other components.")),
}


def with_graph_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the graph options to a command, which gets those that were set as `graph_options`."""

    @wraps(command)
    def collecting(**values: Any) -> None:
        options = {name: values.pop(name) for name in _GRAPH_OPTIONS}
        if (line := options.pop("header_line")) is not None:
            options["header"] = line
        command(**values, graph_options=given(options))

    own = inspect.signature(command).parameters
    parameters = [each for name, each in own.items() if name != "graph_options"] + [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, option],
        )
        for name, (kind, option) in _GRAPH_OPTIONS.items()
    ]
    vars(collecting)["__signature__"] = inspect.Signature(parameters)
    collecting.__annotations__ = {each.name: each.annotation for each in parameters}
    return collecting


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}
