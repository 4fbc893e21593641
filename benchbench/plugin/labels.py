"""How a plugin with its parameters is named in the outputs."""

import json
from collections.abc import Mapping
from typing import Any


def label_of(name: str, parameters: Mapping[str, Any]) -> str:
    """A plugin's name with the parameters that were set, such as `walktrap[steps=2]`."""
    settings = ",".join(f"{key}={_spelt(value)}" for key, value in parameters.items())
    return f"{name}[{settings}]" if settings else name


def _spelt(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"({' '.join(map(_spelt, value))})"
    return json.dumps(value) if value is None or isinstance(value, bool) else str(value)
