"""Expands the entries of `algorithms`, and fits each algorithm to a problem."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchbench.config.request import split_label
from benchbench.errors import InputError
from benchbench.graphs.network import Network
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.parameters import checked, label_of, sweep
from benchbench.plugin.registry import Registry


@dataclass(frozen=True, eq=False)
class Choice:
    """An algorithm with one value for each parameter that the config sets."""

    algorithm: Algorithm
    label: str
    parameters: dict[str, Any]
    """As the config has them."""
    values: dict[str, Any]
    """As the function takes them, but for `k`."""

    def reason_to_skip(self, network: Network) -> str:
        """Why it cannot run on this graph; empty if it can."""
        algorithm, n_nodes, k = self.algorithm, network.graph.n_nodes, self.parameters.get("k")
        if algorithm.max_nodes is not None and n_nodes > algorithm.max_nodes:
            return f"takes at most {algorithm.max_nodes:,} nodes, and this graph has {n_nodes:,}"
        if k is None and _required(algorithm, "k"):
            return "needs the number of groups; set `k: 4` or `k: truth`"
        if k == "truth" and network.truth is None:
            return "has `k: truth`, and this graph has no ground truth"
        if isinstance(k, int) and k > n_nodes:
            return f"has k = {k:,}, and this graph has {n_nodes:,} nodes"
        return algorithm.unavailable

    def arguments(self, network: Network, resolution: float, folder: Path) -> dict[str, Any]:
        """The function's arguments on this problem, other than the graph and the seed."""
        offered = {"resolution": resolution, "folder": folder.resolve()}
        arguments = {name: value for name, value in offered.items() if self.algorithm.takes(name)}
        if (k := self.parameters.get("k")) is not None:
            arguments["k"] = len(network.truth_names) if k == "truth" else k
        return self.values | arguments


def algorithm_choices(entry: Any, registry: Registry, folder: Path = Path()) -> list[Choice]:
    """The algorithms that one entry stands for, each checked against its signature."""
    if isinstance(entry, str):
        name, keys = split_label(entry)
    elif isinstance(entry, Mapping):
        keys = {str(key): value for key, value in entry.items()}
        if "name" not in keys:
            raise InputError(f"{list(keys)} has no `name`; write {{name: ALGORITHM, KEY: VALUE}}")
        name = keys.pop("name")
    else:
        name, keys = entry, {}
    algorithm = registry.get(Algorithm, name.name if isinstance(name, Algorithm) else str(name))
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
        label = label_of(str(title or algorithm.name), shown)
        values = {
            key: _beside(folder, value) for key, value in _values(algorithm, parameters).items()
        }
        choices.append(Choice(algorithm.configured(parameters | values), label, parameters, values))
    return choices


def _values(algorithm: Algorithm, parameters: dict[str, Any]) -> dict[str, Any]:
    for name, key in (("seed", "seeds"), ("resolution", "resolution")):
        if name in parameters:
            raise InputError(f"{name} is set for the whole run; use the top-level key `{key}`")
    k, limit = parameters.get("k"), parameters.get("time_limit", 1)
    if k not in (None, "truth") and not (type(k) is int and k >= 1):
        raise InputError(f"k: {k!r} is not allowed; give a whole number from 1, or `truth`")
    if type(limit) not in (int, float) or not 0 < limit < 1e9:
        raise InputError(f"time_limit: {limit!r} is not allowed; give seconds above 0")
    return checked(algorithm, parameters, apart=("k", "time_limit"))


def _beside(folder: Path, value: Any) -> Any:
    """Paths are relative to the config."""
    if type(value) is list:
        return [_beside(folder, item) for item in value]
    return (folder / value).resolve() if isinstance(value, Path) else value


def _required(algorithm: Algorithm, name: str) -> bool:
    argument = algorithm.arguments.get(name)
    return argument is not None and argument.default is argument.empty
