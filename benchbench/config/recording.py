"""Writes a config's values as JSON can hold them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchbench.plugin.kinds import Plugin


def jsonable(value: Any) -> Any:
    """A config's value for the record. Objects from Python are named, never copied."""
    if isinstance(value, Mapping):
        return {
            # Ground truth given as a mapping would put node names in the record.
            str(key): "<given from Python>"
            if key in ("truth", "nodes") and not isinstance(item, str | Path | bool)
            else jsonable(item)
            for key, item in dict(value).items()
        }
    if isinstance(value, list | tuple | range):
        return [jsonable(item) for item in value]
    if isinstance(value, Plugin):
        return value.name
    if isinstance(value, Path):
        return str(value)
    return value if isinstance(value, str | int | float | None) else f"<{type(value).__name__}>"
