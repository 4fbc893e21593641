"""An objective with its parameters, on one graph: what every trial, proof and score is about."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchbench.clock import clock
from benchbench.errors import InputError, describe
from benchbench.graphs.graph import Floats, Graph, Ints
from benchbench.graphs.partitions import canonical
from benchbench.phrases import upper_bound
from benchbench.problems.pair_sum import TOLERANCE, PairSum
from benchbench.problems.terms import Terms
from benchbench.problems.whole import decimal

_ROUNDING = 1e-12
"""Without a pair sum, values this close, relative to their size, are equal."""


@dataclass(frozen=True)
class Goal:
    """What a plan and a report know of an objective. It holds no code, so the store can keep it."""

    name: str
    label: str
    """The name with the parameters that were set, but for the resolution."""
    parameters: dict[str, Any]
    """Those that were set."""
    resolution: float
    """The one in force on this graph; NaN if the objective has none."""
    title: str
    symbol: str
    lower_is_better: bool
    chance: bool
    """Whether its values on rewired graphs can be compared with its value on the graph."""
    summary: str = ""
    probed: list[float] = field(default_factory=list)
    """Its values on a few fixed partitions, to tell when stored results no longer fit it."""

    @property
    def sign(self) -> int:
        """What makes a value higher when it is better."""
        return -1 if self.lower_is_better else 1

    def rounded_outwards(self, bound: float) -> str:
        """A bound on the value, to six decimals, rounded so that it stays one."""
        return f"{self.sign * float(upper_bound(self.sign * bound)):z.6f}"


@dataclass(frozen=True, eq=False)
class Objective:
    """Scores the partitions of one graph. `ObjectivePlugin.on` makes one."""

    graph: Graph
    goal: Goal
    arguments: dict[str, Any]
    """For the two functions below, with the resolution as a `Fraction`."""
    function: Callable[..., Any]
    batch: bool
    terms_function: Callable[..., Terms] | None
    isolated_alone: bool = False
    """Whether its author says that an isolated node gains nothing in a group."""

    @property
    def name(self) -> str:
        """Such as `modularity`."""
        return self.goal.name

    @property
    def resolution(self) -> float:
        """NaN if it has none."""
        return self.goal.resolution

    @property
    def lower_is_better(self) -> bool:
        """Whether it is to be minimised."""
        return self.goal.lower_is_better

    @property
    def plain_arguments(self) -> dict[str, Any]:
        """The arguments with the resolution as a float, as the scoring function takes it."""
        return {k: float(v) if type(v) is Fraction else v for k, v in self.arguments.items()}

    def on(self, graph: Graph) -> "Objective":
        """The same objective, at the same resolution, on another graph."""
        return replace(self, graph=graph)

    def with_goal(self, goal: Goal) -> "Objective":
        """Itself as a plan describes it, without working anything out again."""
        described = copy.copy(self)
        vars(described)["goal"] = goal
        return described

    def at(self, resolution: float | Fraction) -> "Objective":
        """The same objective, on the same graph, at another resolution."""
        goal = replace(self.goal, resolution=float(resolution), probed=[])
        return replace(
            self, goal=goal, arguments=self.arguments | {"resolution": decimal(resolution)}
        )

    @cached_property
    def terms(self) -> Terms | None:
        """Its pair sum as its author wrote it, if it has one."""
        if self.terms_function is None:
            return None
        terms = self.terms_function(copy.copy(self.graph), **self.arguments)
        if not isinstance(terms, Terms):
            raise TypeError(f"its pair sum returned {type(terms).__name__}; use benchbench.terms")
        return terms

    @cached_property
    @clock.paused()
    def pair_sum(self) -> PairSum | None:
        """The same value as a sum over pairs of nodes, if it has that form."""
        if self.terms is None:
            return None
        return PairSum.of(self.graph, self.terms, self.lower_is_better)

    def score(self, labels: ArrayLike) -> Any:
        """The value of a partition, or an array of values for a partitions × nodes array."""
        numbered = canonical(labels)
        if numbered.shape[-1] != self.graph.n_nodes:
            raise ValueError(f"{numbered.shape[-1]} labels for {self.graph.n_nodes} nodes")
        values = self.values(self.merits(np.atleast_2d(numbered)))
        return values if numbered.ndim == 2 else float(values[0])

    def merits(self, labels: Ints) -> NDArray[Any]:
        """For rows of canonical labels, numbers that are higher when better and tie exactly."""
        if self.pair_sum:
            return self.pair_sum.sums(labels)
        return self.goal.sign * self.as_defined(labels)

    def values(self, merits: Any) -> Floats:
        """The objective's values at these merits."""
        if self.pair_sum:
            return self.pair_sum.values(merits)
        return np.asarray(self.goal.sign * np.asarray(merits, np.float64) + 0.0)

    def tolerance(self, merit: float) -> float:
        """How far below this merit another still ties with it."""
        if self.pair_sum:
            return self.pair_sum.tolerance
        return _ROUNDING * max(abs(merit), self.magnitude)

    @cached_property
    def magnitude(self) -> float:
        """The size of its values on this graph, which for modularity is 1."""
        if self.pair_sum:
            return abs(float(self.pair_sum.values(self.pair_sum.magnitude)))
        return abs(float(self.as_defined(np.zeros((1, self.graph.n_nodes), np.int32))[0]))

    def slack(self, value: float) -> float:
        """How far a value that was worked out in another way may differ from this one."""
        return TOLERANCE * max(self.magnitude, abs(value))

    @cached_property
    def lone(self) -> Ints:
        """The isolated nodes that can gain nothing in a group, which every answer leaves alone."""
        lone = self.graph.isolated
        if self.isolated_alone or not len(lone):
            return lone
        if self.pair_sum is None:
            return lone[:0]
        for left, right, _ in (each for each in self.pair_sum.products if not each.repels):
            lone = lone[(left[lone] == 0) & (right[lone] == 0)]
        return lone

    def as_defined(self, labels: Ints) -> Floats:
        """The values of rows of canonical labels by the objective's own function."""
        graph, rows = copy.copy(self.graph), labels.astype(np.int64)
        arguments = self.plain_arguments
        try:
            if self.batch:
                found = self.function(graph, rows, **arguments)
            else:
                found = [float(self.function(graph, row, **arguments)) for row in rows]
            values = np.asarray(found, np.float64).reshape(len(rows))
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise InputError(
                f"the objective {self.name} raised {describe(error)}; fix it"
            ) from error
        if not np.isfinite(values).all():
            row = int(np.argmin(np.isfinite(values)))
            raise InputError(
                f"the objective {self.name} returned {values[row]} for a partition of "
                f"{graph.n_nodes:,} nodes into {labels[row].max() + 1:,} groups; return a finite "
                "number for every partition"
            )
        return values

    def check(self, labels: Ints) -> Floats:
        """The values of these rows; `InputError` if it has none, or its pair sum disagrees."""
        defined = self.as_defined(labels)
        try:
            summed = self.values(self.pair_sum.sums(labels)) if self.pair_sum else defined
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"the pair sum of {self.name} raised {describe(error)}") from error
        for row, (value, by_pairs) in enumerate(zip(defined, summed, strict=True)):
            if abs(value - by_pairs) > self.slack(value):
                raise InputError(
                    f"the objective {self.name} gives {value:.12g} for a partition of "
                    f"{labels[row].max() + 1:,} groups, but its pair sum {by_pairs:.12g}; make "
                    "the two agree"
                )
        return defined


def exact_resolution(value: float | Fraction) -> Fraction:
    """A resolution as a fraction; `InputError` if it is no finite number."""
    try:
        return decimal(value)
    except (TypeError, ValueError):
        raise InputError(f"resolution: {value!r} is not allowed; give a finite number") from None
