"""The key that a series is stored under: a hash of all that decides its partitions."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchbench.errors import InputError, describe
from benchbench.graphs.graph import Graph
from benchbench.planning.algorithm_entries import Choice
from benchbench.planning.plan import Call
from benchbench.planning.shipment import fingerprint_of_value


def input_files(choice: Choice, arguments: dict[str, Any]) -> dict[Path, str]:
    """The hash of each file that an algorithm reads: its `Path` parameters, and those it lists."""
    files = [path for path in _paths(choice.values) if path.is_file()]
    try:
        if choice.algorithm.list_dependencies:
            listed = choice.algorithm.list_dependencies(**choice.algorithm.defaults | arguments)
            files += map(Path, listed)
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"its `depends_on` raised {describe(error)}; fix it") from None
    hashes = {file: content_hash(file) for file in files}
    for file, found in hashes.items():
        if not found:
            raise InputError(f"it depends on {str(file)!r}, which is not a file; fix the path")
    return hashes


def content_hash(file: Path) -> str:
    """A file's SHA-256; empty if it cannot be read."""
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").hexdigest()
    except OSError:
        return ""


def series_key(choice: Choice, call: Call, graph: Graph, resolution: float) -> str:
    """Stands for the problem, the resolved parameters, the plugin's code and its input files."""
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
    parts = [graph.digest, resolution, call.shipment.fingerprint, list(call.files.values())]
    parts += [(name, _spelt(value)) for name, value in sorted(resolved.items())]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _spelt(value: Any) -> str:
    try:
        if json.loads(text := json.dumps(value)) == value:
            return text
    except (TypeError, ValueError):
        pass
    return fingerprint_of_value(value)


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _paths(item)
