"""Expands the entries of `algorithms`, and fits each algorithm to a problem."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchbench.config.request import split_entry
from benchbench.errors import InputError
from benchbench.graphs.network import Network
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.labels import label_of
from benchbench.plugin.parameters import checked, sweep
from benchbench.plugin.registry import Registry
from benchbench.problems.objective import Objective


@dataclass(frozen=True, eq=False)
class Choice:
    """An algorithm with one value for each parameter that the config sets."""

    algorithm: Algorithm
    stem: str
    shown: dict[str, Any]
    """The settings that its label has after the stem."""
    parameters: dict[str, Any]
    """As the config has them."""
    values: dict[str, Any]
    """As the function takes them, but for `k`."""
    budget: float | None = None
    """The config's budget that it has as its time limit."""

    @property
    def label(self) -> str:
        """Its name in every output."""
        return label_of(self.stem, self.shown)

    def within(self, budgets: list[float]) -> list["Choice"]:
        """Itself under each budget, if it takes a time limit and the config sets it none."""
        if not (budgets and self.algorithm.takes("time_limit")) or "time_limit" in self.parameters:
            return [self]
        limits = ({"time_limit": int(each) if each.is_integer() else each} for each in budgets)
        return [
            replace(self, shown=self.shown | limit, parameters=self.parameters | limit, budget=each)
            for each, limit in zip(budgets, limits, strict=True)
        ]

    def reason_to_skip(self, network: Network, objective: Objective) -> str:
        """Why it cannot run on this problem; empty if it can."""
        algorithm, n_nodes, k = self.algorithm, network.graph.n_nodes, self.parameters.get("k")
        if algorithm.max_nodes is not None and n_nodes > algorithm.max_nodes:
            return f"takes at most {algorithm.max_nodes:,} nodes, and this graph has {n_nodes:,}"
        if network.graph.signed and not algorithm.signed:
            return "takes no negative weights"
        # In place of the objective's pair sum it would get modularity's.
        lacking = algorithm.takes("pair_sum") and not algorithm.seeks(objective)
        if lacking and (algorithm.exact or network.graph.signed):
            return f"needs a sum over pairs of nodes, which {objective.name} is not"
        if k is None and _required(algorithm, "k"):
            return "needs the number of groups; set `k: 4` or `k: truth`"
        if k == "truth" and network.cover is None:
            return "has `k: truth`, and this graph has no ground truth"
        if isinstance(k, int) and k > n_nodes:
            return f"has k = {k:,}, and this graph has {n_nodes:,} nodes"
        return algorithm.unavailable

    def arguments(self, network: Network, objective: Objective, folder: Path) -> dict[str, Any]:
        """The function's arguments on this problem, but for those that vary with the trial."""
        # One objective's resolution means nothing to a method made for another.
        foreign = "objective" in self.algorithm.ignored(objective)
        resolution = 1.0 if foreign or math.isnan(objective.resolution) else objective.resolution
        offered = {"resolution": resolution, "folder": folder.resolve()}
        arguments = {name: value for name, value in offered.items() if self.algorithm.takes(name)}
        if (k := self.parameters.get("k")) is not None:
            arguments["k"] = len(network.truth_names) if k == "truth" else k
        return self.values | arguments


def algorithm_choices(entry: Any, registry: Registry, folder: Path = Path()) -> list[Choice]:
    """The algorithms that one entry stands for, each checked against its signature."""
    name, keys = split_entry(entry, "ALGORITHM")
    algorithm = registry.get(Algorithm, name)
    title = keys.pop("label", None)
    combinations = sweep(algorithm, keys)
    choices = []
    for parameters in combinations:
        # `k` shows even under a title, so that ground truth never leaks unseen.
        shown = {
            key: value
            for key, value in parameters.items()
            if title is None or key == "k" or any(value != each[key] for each in combinations)
        }
        values = {
            key: beside(folder, value) for key, value in _values(algorithm, parameters).items()
        }
        configured = algorithm.configured(parameters | values)
        choices.append(Choice(configured, str(title or algorithm.name), shown, parameters, values))
    return choices


def _values(algorithm: Algorithm, parameters: dict[str, Any]) -> dict[str, Any]:
    for name, key in (("seed", "seeds"), ("resolution", "resolution"), ("objective", "objective")):
        if name in parameters and name not in algorithm.parameters:
            raise InputError(f"{name} is set for the whole run; use the top-level key `{key}`")
    k, limit = parameters.get("k"), parameters.get("time_limit", 1)
    if k not in (None, "truth") and not (type(k) is int and k >= 1):
        raise InputError(f"k: {k!r} is not allowed; give a whole number from 1, or `truth`")
    if type(limit) not in (int, float) or not 0 < limit < 1e9:
        raise InputError(f"time_limit: {limit!r} is not allowed; give seconds above 0")
    return checked(algorithm, parameters, apart=("k", "time_limit"))


def beside(folder: Path, value: Any) -> Any:
    """Paths are relative to the config."""
    if type(value) is list:
        return [beside(folder, item) for item in value]
    return (folder / value).resolve() if isinstance(value, Path) else value


def _required(algorithm: Algorithm, name: str) -> bool:
    argument = algorithm.arguments.get(name)
    return argument is not None and argument.default is argument.empty
