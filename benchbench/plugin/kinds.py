"""The six kinds of plugin. Each wraps a function whose signature says what it needs."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from typing import Any, ClassVar, Literal, TypeVar

from benchbench.errors import InputError, describe
from benchbench.graphs.graph import Graph
from benchbench.plugin.labels import label_of
from benchbench.problems.modularity import MODULARITY
from benchbench.problems.objective import Goal, Objective, exact_resolution

Function = Callable[..., Any]
F = TypeVar("F", bound=Function)

_OF_THE_OBJECTIVE = ("objective", "pair_sum")
_UNLESS_OWN = (*_OF_THE_OBJECTIVE, "incumbent", "patient", "cores")
_BUILT_IN_COLUMNS = frozenset(
    {"graph", "resolution", "algorithm", "seed", "order", "status", "message", "seconds"}
    | {"modularity", "gap", "hit", "communities", "partition", "q", "q_rewired"}
    | {"objective", "quality", "cpu_seconds"}
    | {"kind", "trials", "share", "largest_group", "smallest_group"}
)


@dataclass(eq=False)
class Plugin:
    """A named function. Calling the plugin calls the function."""

    kind: ClassVar[str]
    supplied: ClassVar[frozenset[str]] = frozenset()
    """Arguments that the framework fills in."""
    leading: ClassVar[int] = 1
    """How many arguments are passed by position."""

    function: Function
    name: str
    requires: Sequence[str] = ()
    """Modules it imports. Without one of them it is listed as unavailable."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)

    @cached_property
    def arguments(self) -> Mapping[str, inspect.Parameter]:
        """The function's arguments, after those passed by position."""
        return dict(list(inspect.signature(self.function).parameters.items())[self.leading :])

    @property
    def parameters(self) -> dict[str, inspect.Parameter]:
        """The arguments that a config may set."""
        return {
            name: argument
            for name, argument in self.arguments.items()
            if not self.is_supplied(name)
            and argument.kind not in (argument.VAR_KEYWORD, argument.VAR_POSITIONAL)
        }

    @property
    def defaults(self) -> dict[str, Any]:
        """The values of the parameters that have one unless a config sets it."""
        parameters = self.parameters.items()
        return {name: each.default for name, each in parameters if each.default is not each.empty}

    @property
    def open_ended(self) -> bool:
        """Whether it takes parameters of any name."""
        return any(each.kind is each.VAR_KEYWORD for each in self.arguments.values())

    @property
    def summary(self) -> str:
        """The first line of the docstring."""
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    @property
    def unavailable(self) -> str:
        """Why it cannot run here; empty when it can."""
        missing = [name for name in self.requires if not find_spec(name.partition(".")[0])]
        return f"needs the package {missing[0]}, which is not installed" if missing else ""

    def require_available(self) -> None:
        """Raise `InputError` if it cannot run here."""
        if reason := self.unavailable:
            raise InputError(f"the {self.kind} {self.name} {reason}; install it")

    def is_supplied(self, argument: str) -> bool:
        """Whether the framework fills this argument in."""
        return argument in self.supplied

    def takes(self, argument: str) -> bool:
        """Whether the function declares this argument."""
        return argument in self.arguments


@dataclass(eq=False)
class Algorithm(Plugin):
    """`function(graph, ...)` returns a partition. See `benchbench.algorithm`."""

    kind = "algorithm"
    supplied = frozenset({"seed", "resolution", "explain", "folder", *_UNLESS_OWN})

    weighted: bool = False
    directed: bool = False
    signed: bool = False
    optimises: str = ""
    exact: bool = False
    baseline: bool = False
    max_nodes: int | None = None
    warm_up: Callable[[], object] | None = None
    batch_form: Function | None = None
    check_certificate: Function | None = None
    list_near: Function | None = None
    sweep_range: Function | None = None
    list_dependencies: Function | None = None
    list_capabilities: Function | None = None
    unused: frozenset[str] = frozenset()
    """Arguments in its signature that, as configured, it makes no use of."""

    def is_supplied(self, argument: str) -> bool:
        # With a default of its own, as in `objective="CPM"`, it is the author's parameter.
        declared = self.arguments.get(argument) if argument in _UNLESS_OWN else None
        own = declared is not None and not any(
            declared.default is x for x in (None, declared.empty)
        )
        return super().is_supplied(argument) and not own and (self.exact or argument != "cores")

    def takes(self, argument: str) -> bool:
        own = argument in self.supplied and not self.is_supplied(argument)
        return super().takes(argument) and argument not in self.unused and not own

    @property
    def sees_objective(self) -> bool:
        """Whether it asks for the objective, and so for the weights and the direction too."""
        return any(map(self.takes, _OF_THE_OBJECTIVE))

    def configured(self, parameters: Mapping[str, Any]) -> "Algorithm":
        """The algorithm with the capabilities that it has under these parameters."""
        if self.list_capabilities is None:
            return self
        own = {name: value for name, value in parameters.items() if not self.is_supplied(name)}
        try:
            can = set(self.list_capabilities(**self.defaults | own))
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"its `capabilities` raised {describe(error)}; fix it") from None
        unused = frozenset({"seed", "resolution"} - can)
        flags: dict[str, Any] = {flag: flag in can for flag in ("weighted", "directed", "signed")}
        return replace(self, unused=unused, **flags)

    def seeks(self, objective: Objective) -> bool:
        """Whether it says, or its signature shows, that it optimises this objective."""
        by_pairs = self.takes("pair_sum") and objective.terms_function is not None
        return by_pairs or self.takes("objective") or self.optimises == objective.name

    def ignored(self, objective: Objective) -> list[str]:
        """What it cannot use of this problem."""
        graph, blind = objective.graph, not self.sees_objective
        suited = self.seeks(objective) or objective.name == (self.optimises or MODULARITY)
        tuned = objective.resolution != 1 and not math.isnan(objective.resolution)
        lacks = {
            "weights": blind and graph.weighted and not self.weighted,
            "direction": blind and graph.directed and not self.directed,
            "objective": not suited,
            "resolution": blind and suited and tuned and not self.takes("resolution"),
        }
        return [feature for feature, lacking in lacks.items() if lacking]

    def usable(self, graph: Graph) -> Graph:
        """The graph without what it cannot use."""
        if self.sees_objective:
            return graph
        if not self.directed:
            graph = graph.undirected()
        return graph.unweighted() if graph.weighted and not self.weighted else graph

    def batch(self, function: F) -> F:
        """Add the batch form `function(graph, seeds, orders, **params)`.

        Trial t has the seed `seeds[t]` and presents node `orders[t, i]` as node i. Row t of the
        returned trials × nodes array is what the plain form returns on
        `graph.reordered(orders[t])`, so its entry i labels node `orders[t, i]`.
        """
        self.batch_form = function
        return function

    def verifier(self, function: F) -> F:
        """Add `function(graph, resolution, labels, certificate)` for `bench verify`.

        It raises `CertificateError` unless the certificate proves that `labels` is optimal. It may
        ask for the `objective`; and for `bound`, which is None for a proof, and otherwise the
        value that the certificate is to show no partition passes.
        """
        self.check_certificate = function
        return function

    def lister(self, function: F) -> F:
        """Add `function(objective, labels, within, most, time_limit)`, which returns a `Listing`.

        `labels` is a proven optimum, and the objective has a pair sum.
        """
        self.list_near = function
        return function

    def sweeper(self, function: F) -> F:
        """Add `function(objective, low, high, time_limit)`, which returns a `Sweep`.

        The ends are fractions. The objective has a pair sum, and is linear in its resolution.
        """
        self.sweep_range = function
        return function

    def capabilities(self, function: F) -> F:
        """Add `function(**params)`, for an algorithm whose parameters decide what it can use.

        It returns those of "weighted", "directed", "signed", "seed" and "resolution" that apply.
        """
        self.list_capabilities = function
        return function

    def depends_on(self, function: F) -> F:
        """Add `function(**params)`, which lists the files whose content decides the answers."""
        self.list_dependencies = function
        return function


@dataclass(eq=False)
class ObjectivePlugin(Plugin):
    """`function(graph, labels, ...)` gives a partition's value. See `benchbench.objective`."""

    kind = "objective"
    leading = 2

    lower_is_better: bool = False
    signed: bool = False
    two_mode: bool = False
    chance: bool = True
    isolated_alone: bool = False
    batch: bool = False
    title: str = ""
    symbol: str = ""
    list_terms: Function | None = None
    find_resolution: Function | None = None

    def pair_sum(self, function: F) -> F:
        """Add `function(graph, **params)`, which gives the same value in `benchbench.terms`."""
        self.list_terms = function
        return function

    def default_resolution(self, function: F) -> F:
        """Add `function(graph)`, which gives the resolution where none is set."""
        self.find_resolution = function
        return function

    def on(self, graph: Graph, /, **parameters: Any) -> Objective:
        """The objective with these parameters, on this graph."""
        if graph.signed and not self.signed:
            raise InputError(f"{self.name} takes no negative weights")
        if self.two_mode and graph.sides is None:
            raise InputError(f"{self.name} needs two kinds of node; set `two_mode: true`")
        arguments = self.defaults | parameters
        if self.find_resolution and parameters.get("resolution") is None:
            arguments["resolution"] = self.find_resolution(graph)
        if "resolution" in arguments:
            arguments["resolution"] = exact_resolution(arguments["resolution"])
        title = self.title or self.name.replace("_", " ")
        goal = Goal(
            self.name,
            label_of(self.name, {k: v for k, v in parameters.items() if k != "resolution"}),
            parameters,
            float(arguments.get("resolution", math.nan)),
            title,
            self.symbol or title,
            self.lower_is_better,
            self.chance,
            self.summary,
        )
        return Objective(
            graph, goal, arguments, self.function, self.batch, self.list_terms, self.isolated_alone
        )


@dataclass(eq=False)
class Dataset(Plugin):
    """`function(**params)` returns a graph. See `benchbench.dataset`."""

    kind = "dataset"
    leading = 0


@dataclass(eq=False)
class Reader(Plugin):
    """`function(path, **options)` reads a file. See `benchbench.reader`."""

    kind = "reader"

    patterns: Sequence[str] = ()
    reads: Literal["graph", "nodes", "frame"] = "graph"


@dataclass(eq=False)
class Metric(Plugin):
    """`function(labels, ...)` scores a partition. See `benchbench.metric`."""

    kind = "metric"
    supplied = frozenset({"truth", "cover", "reference", "graph", "resolution"})

    batch: bool = False
    title: str = ""
    lower_is_better: bool | None = None
    """None if neither way is better."""
    headline: int = 0
    """Its place, from 1, among the measures of agreement with the truth that reports lead with."""
    flaw: str = ""
    """What a partition has if its value is above 0, such as "a disconnected group"."""

    def __post_init__(self) -> None:
        if self.name in _BUILT_IN_COLUMNS:
            raise InputError(f"a metric cannot be named {self.name!r}, as a column is; rename it")


@dataclass(eq=False)
class Report(Plugin):
    """`function(results)` returns text or files. See `benchbench.report`."""

    kind = "report"

    file: str | None = None
    target: Literal["run", "paper", "notebook"] = "run"
    """What it is made for: every run, `bench paper`, or showing `Results` in a notebook."""
    warm_up: Callable[[], object] | None = None

    def __post_init__(self) -> None:
        if self.target not in ("run", "paper", "notebook"):
            raise InputError(f"target: {self.target!r} is not allowed; give run, paper or notebook")
