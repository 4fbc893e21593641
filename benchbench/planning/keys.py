"""The key that a series is stored under: a hash of all that decides its partitions."""

import hashlib
import json
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any

from benchbench.errors import InputError, describe
from benchbench.planning.algorithm_entries import Choice
from benchbench.planning.hashing import path_hash
from benchbench.planning.plan import Call
from benchbench.planning.shipment import fingerprint_of_value
from benchbench.plugin.kinds import Plugin
from benchbench.plugin.parameters import names_paths
from benchbench.problems.objective import Objective


def watched_files(choice: Choice, arguments: dict[str, Any]) -> list[Path]:
    """The files that an algorithm is told to read: those that the config sets, and it lists."""
    files = [path for path in _paths(choice.values, Path) if path.is_file()]
    try:
        if choice.algorithm.list_dependencies:
            listed = choice.algorithm.list_dependencies(**choice.algorithm.defaults | arguments)
            files += map(Path, listed)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"its `depends_on` raised {describe(error)}; fix it") from None
    for file in files:
        if not file.is_file():
            raise InputError(f"it depends on {str(file)!r}, which is not a file; fix the path")
    return files


def paths_of(plugin: Plugin, values: dict[str, Any]) -> list[Path]:
    """The files and folders behind a plugin's parameters, whether set or left at their default."""
    return [
        path
        for name, value in (plugin.defaults | values).items()
        for path in _paths(value, (Path, str) if names_paths(plugin, name) else Path)
    ]


class Keys:
    """Makes the keys of one plan, hashing each file or folder once."""

    def __init__(self) -> None:
        self._hash = cache(path_hash)

    def problem(self, plugin: Plugin, objective: Objective) -> str:
        """Stands for the graph, and the objective's resolved parameters and input files."""
        files = [self._hash(path) for path in paths_of(plugin, objective.goal.parameters)]
        values = {
            name: str(value) if isinstance(value, Fraction) else value
            for name, value in objective.arguments.items()
        }
        return _key(objective.graph.digest, files, *_settings(values))

    def series(self, problem: str, choice: Choice, call: Call, *more: object) -> str:
        """Stands for the problem, the resolved parameters, the code and its input files."""
        algorithm = choice.algorithm
        plain_defaults = {
            name: value
            for name, value in algorithm.defaults.items()
            if isinstance(value, str | int | float | None)  # The source covers the rest.
        }
        resolved = plain_defaults | call.arguments
        resolved.pop("folder", None)
        # A proof holds whatever the limit was, unless the limit is what the config is studying.
        if algorithm.exact and "time_limit" not in choice.parameters:
            resolved.pop("time_limit", None)
            if algorithm.takes("patient"):
                del resolved["patient"]
        files = [self._hash(path) for path in (*paths_of(algorithm, choice.values), *call.watched)]
        return _key(problem, call.shipment.fingerprint, files, *_settings(resolved), *more)


def question_key(problem: str, call: Call, parameters: dict[str, Any]) -> str:
    """Stands for a further question about a problem, and the code of the solver that answers."""
    return _key(problem, call.shipment.fingerprint, *_settings(parameters))


def _key(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _settings(values: dict[str, Any]) -> list[tuple[str, str]]:
    return [(name, _spelt(value)) for name, value in sorted(values.items())]


def _spelt(value: Any) -> str:
    try:
        if json.loads(text := json.dumps(value)) == value:
            return text
    except (TypeError, ValueError):
        pass
    return fingerprint_of_value(value)


def _paths(value: Any, kinds: Any) -> Iterator[Path]:
    if isinstance(value, kinds):
        yield Path(value)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item, kinds)
