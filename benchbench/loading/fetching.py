"""Calls datasets and readers, and reports whatever goes wrong in them as one `InputError`."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from benchbench.errors import InputError, describe, did_you_mean
from benchbench.plugin.kinds import Plugin, Reader
from benchbench.plugin.registry import Registry


def call(plugin: Plugin, *args: Any, **kwargs: Any) -> Any:
    """What a dataset or reader returns."""
    plugin.require_available()
    try:
        return plugin(*args, **kwargs)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise InputError(f"the {plugin.kind} {plugin.name} failed: {describe(error)}") from error


def reader_for(path: Path, reads: str, registry: Registry, format: str | None = None) -> Reader:
    """The reader named by `format`, or else the one with the longest pattern that matches."""
    _check_is_file(path)
    readers = {each.name: each for each in registry.all(Reader) if each.reads == reads}
    if format is not None:
        if format.lower() not in readers and format not in readers:
            raise InputError(f"format: {format!r} is unknown; {did_you_mean(format, readers)}")
        return readers.get(format) or readers[format.lower()]
    matches = [
        (len(pattern), position, reader)
        for position, reader in enumerate(readers.values())
        for pattern in ([reader.patterns] if isinstance(reader.patterns, str) else reader.patterns)
        if fnmatchcase(path.name.lower(), pattern.lower())
    ]
    if not matches:
        raise InputError(f"no reader takes this file name; set `format` to {' or '.join(readers)}")
    # On a tie the later one wins, so a user's reader can stand in for a built-in one.
    return max(matches, key=lambda match: match[:2])[2]


def frame_reader(registry: Registry) -> Reader:
    """The reader of DataFrames. A user's comes after the built-in one, and stands in for it."""
    return [each for each in registry.all(Reader) if each.reads == "frame"][-1]


def declared(plugin: Plugin, offered: Mapping[str, Any]) -> dict[str, Any]:
    """The offered values that the plugin's signature asks for."""
    return {name: value for name, value in offered.items() if plugin.takes(name)}


def _check_is_file(path: Path) -> None:
    try:
        if path.is_file():
            return
        if path.exists():
            raise InputError("this is not a regular file; name the file itself")
        beside = [each.name for each in path.parent.iterdir()] if path.parent.is_dir() else []
    except OSError as error:
        raise InputError(f"{error.strerror}; check the path") from None
    hint = did_you_mean(path.name, beside)
    raise InputError(f"no such file; {hint if hint.endswith('?') else 'check the path'}")
