"""Turns a target and the caller's overrides into one checked config."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchbench.config.schema import Config, check_config
from benchbench.config.strict_yaml import parse_yaml, read_yaml
from benchbench.errors import InputError, at
from benchbench.plugin.kinds import Plugin


@dataclass(frozen=True)
class Request:
    """A config, and where it came from."""

    config: Config
    file: Path | None = None
    graph_options: Mapping[str, Any] = field(default_factory=dict)
    """Options that apply to every graph, over the config's own."""

    @property
    def folder(self) -> Path:
        """What the config's paths are relative to."""
        return self.file.parent if self.file else Path()

    def place(self, key: str, index: int | None = None) -> str:
        """Name a key or an entry for an error message."""
        entry = key if index is None else f"{key}[{index}]"
        if self.file:
            return f"{self.file}: {entry}"
        return "" if index is not None and len(getattr(self.config, key) or []) == 1 else entry


def read_request(
    target: Any, overrides: Mapping[str, Any], graph_options: Mapping[str, Any] | None = None
) -> Request:
    """Read a config file, or make the config for one graph. `overrides` replace its keys."""
    options = dict(graph_options or {})
    if not (isinstance(target, str | Path) and Path(target).suffix.lower() in (".yaml", ".yml")):
        if isinstance(target, Mapping) and "graphs" in target:
            keys = dict(target)
        elif target is not None and "graphs" in overrides:
            raise InputError("both a graph and `graphs` are given; list them all under `graphs`")
        else:
            keys = {} if target is None else {"graphs": [target]}
        return Request(check_config({**keys, **overrides}), None, options)
    file = Path(target)
    with at(file):
        keys = read_yaml(file)
        if not isinstance(keys, dict):
            raise InputError("it has no keys; start with a line such as `graphs: [karate]`")
        listed = check_config({**overrides, **keys})
    overrides = dict(overrides)
    for key in overrides.keys() & {"algorithms", "objective"}:
        if wanted := getattr(check_config({**keys, **overrides}), key):
            overrides[key] = _with_listed_parameters(wanted, getattr(listed, key) or [])
    if "plugins" in overrides:
        extra = check_config({**keys, **overrides}).plugins
        overrides["plugins"] = [
            *(listed.plugins if "plugins" in keys else []),
            *(Path(item).resolve() if isinstance(item, str | Path) else item for item in extra),
        ]
    changes = {} if overrides.get("optimum") is True else overrides.get("optimum")
    if isinstance(changes, Mapping) and isinstance(keys.get("optimum"), Mapping):
        overrides["optimum"] = {**keys["optimum"], **changes}
    return Request(check_config({**keys, **overrides}), file, options)


def split_label(text: str) -> tuple[str, dict[str, Any]]:
    """Read a name with parameters, as labels spell it.

    >>> split_label("walktrap[steps=2,k=truth]")
    ('walktrap', {'steps': 2, 'k': 'truth'})
    """
    match = re.fullmatch(r"([\w.-]+)\[(.+=.*)\]", text)
    if not match:
        return text, {}
    with at(repr(text)):
        return match[1], parse_yaml("{" + match[2].replace("=", ": ") + "}")


def split_entry(entry: Any, example: str) -> tuple[str, dict[str, Any]]:
    """The name and the other keys of an entry: a label, a mapping or a plugin."""
    if isinstance(entry, str):
        return split_label(entry)
    keys = {str(key): value for key, value in entry.items()} if isinstance(entry, Mapping) else {}
    if isinstance(entry, Mapping) and "name" not in keys:
        raise InputError(f"{list(keys)} has no `name`; write {{name: {example}, KEY: VALUE}}")
    name = keys.pop("name", entry)
    return name.name if isinstance(name, Plugin) else str(name), keys


def _with_listed_parameters(wanted: list[Any], listed: list[Any]) -> list[Any]:
    """A bare name that the config lists stands for the config's entries of that name."""
    entries = []
    for entry in wanted:
        entries += [item for item in listed if _name_of(item) == entry] or [entry]
    return entries


def _name_of(entry: Any) -> Any:
    return entry.get("name") if isinstance(entry, dict) else split_label(str(entry))[0]
