"""The short form of the registration hooks: one decorator for each kind of plugin."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar, overload

from benchbench.plugin.kinds import (
    Algorithm,
    Dataset,
    Function,
    Metric,
    ObjectivePlugin,
    Plugin,
    Reader,
    Report,
)

P = TypeVar("P", bound=Plugin)


class Decorator(Generic[P]):
    """Makes a plugin of a function, bare or with options. `name` defaults to the function's."""

    def __init__(self, kind: type[P], doc: str) -> None:
        self._kind = kind
        self.__doc__ = doc

    @overload
    def __call__(self, function: Function, /, **options: Any) -> P: ...
    @overload
    def __call__(self, /, **options: Any) -> Callable[[Function], P]: ...
    def __call__(self, function: Function | None = None, /, **options: Any) -> Any:
        if function is None:
            return lambda function: self(function, **options)
        if isinstance(options.get("requires"), str):
            options["requires"] = (options["requires"],)
        name = options.pop("name", None) or function.__name__
        return self._kind(function, name, **options)


algorithm = Decorator(
    Algorithm,
    """Register `function(graph, ...)`, which returns a label per node, node sets or a `Result`.

    The signature asks for `seed`, `resolution`, `objective`, `pair_sum`, `k`, `time_limit`,
    `explain` (true when `Result.steps` is wanted) or `folder` (the config's); its other arguments
    are parameters. Options: `weighted`, `directed`, `signed`, `optimises` (an objective's name),
    `exact`, `baseline`, `max_nodes`, `requires`, and `warm_up`, a function that each worker calls
    once, off the clock.
    """,
)

objective = Decorator(
    ObjectivePlugin,
    """Register `function(graph, labels, ...)`, which returns the value of one partition.

    Its other arguments are parameters, of which the config's `resolution` sets the one so named.
    Options: `lower_is_better`, `signed` (it takes negative weights), `two_mode` (it needs two kinds
    of node), `chance` (false if rewired graphs are no fair comparison), `batch` (as for a metric),
    `isolated_alone` (an isolated node gains nothing in a group), `title` and `symbol`.
    `@mine.pair_sum` opens it to our searches and solvers.
    """,
)

dataset = Decorator(
    Dataset,
    """Register `function(**params)`, which returns `GraphData` or a networkx or igraph graph.""",
)

reader = Decorator(
    Reader,
    """Register `function(path, **options)`, which returns what a dataset does.

    `patterns` are the file names it reads, such as "*.gml"; the longest match wins. With
    `reads="nodes"` it reads node tables and ground truth, and returns a `NodeTable`.
    """,
)

metric = Decorator(
    Metric,
    """Register `function(labels, ...)`, which returns a number for one partition.

    The signature asks for `truth`, `reference` (the best partition known), `graph` or
    `resolution`. Where the truth covers only some nodes, a metric that takes `truth` sees only
    those; if it also takes `graph` it sees all, with -1 for an unknown group. With `batch=True`,
    `labels` is a partitions × nodes array and the function returns a number per row.
    With a `title` it has a column in reports, and `lower_is_better` says which way it ranks.
    `cover` is the truth where it may overlap: a row of groups for each node, padded with -1.
    `flaw`, such as "an empty group", makes the findings say how often the value is above 0.
    """,
)

report = Decorator(
    Report,
    """Register `function(results)`, which returns the content of `file`.

    Content is text, bytes or an iterable of pieces of text. Without `file`, the function returns
    text for the terminal, or a mapping from file names to content. With `target="paper"` it is
    for `bench paper`, and with `target="notebook"` it returns HTML that shows `Results` in Jupyter.
    `warm_up` is a function that a run calls in another thread, while its trials are under way.
    """,
)
