"""The options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from benchbench.loading.options import OPTIONS, GraphOption

GraphArgument = Annotated[
    str, Argument(help="A graph file, or a dataset such as karate or 'lfr[mu=0.3]'.")
]
Folder = Annotated[Path, Argument(metavar="DIR", help="A folder that `bench run` wrote.")]
Output = Annotated[Path | None, Option(metavar="DIR", help="Default: results/<name>.")]
Plugins = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="PATH", help="A plugin file or folder. Repeatable."),
]
Workers = Annotated[int | None, Option(help="Default: one for each core.")]
Quiet = Annotated[bool, Option("--quiet", help="Show no progress.")]
Anonymize = Annotated[bool | None, Option(help="Make the folder safe to share.")]


def _flag(option: GraphOption) -> Any:
    if option.metavar and option.flag:
        return Annotated[
            list[str] | None, Option(option.flag, metavar=option.metavar, help=option.help)
        ]
    if option.metavar:
        return Annotated[str | None, Option(metavar=option.metavar, help=option.help)]
    return Annotated[bool | None, Option(*option.flag.split(), help=option.help)]


_FLAGS = {name: _flag(option) for name, option in OPTIONS.items()} | {
    "header_line": Annotated[
        int | None, Option(metavar="N", help="The line that names the columns.")
    ]
}


def with_graph_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the graph options to a command, which gets those that were set as `graph_options`."""

    @wraps(command)
    def collecting(**values: Any) -> None:
        options = {name: values.pop(name) for name in _FLAGS}
        if (line := options.pop("header_line")) is not None:
            options["header"] = line
        command(**values, graph_options=given(options))

    own = inspect.signature(command).parameters
    parameters = [each for name, each in own.items() if name != "graph_options"] + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag)
        for name, flag in _FLAGS.items()
    ]
    vars(collecting)["__signature__"] = inspect.Signature(parameters)
    collecting.__annotations__ = {each.name: each.annotation for each in parameters}
    return collecting


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user set."""
    return {name: value for name, value in options.items() if value is not None}
