"""Finds the plugins for a command, without letting a file that crashes on import end it."""

import ast
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchbench.config.request import Request
from benchbench.errors import InputError, at
from benchbench.execution.isolation import isolated, sharing_a_worker
from benchbench.execution.supervisor import CallFailed
from benchbench.planning.imports import parsed
from benchbench.plugin.kinds import Plugin
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import FileSource

_SECONDS_TO_LOAD = 30
_HARMLESS_IMPORTS = {"benchbench", "numpy", "scipy", "igraph", "networkx", *sys.stdlib_module_names}


def find_plugins(extra: Iterable[str | Path | Plugin] = ()) -> Registry:
    """The installed and drop-in plugins, with these files, folders and objects."""
    with sharing_a_worker():
        return Registry.discover(extra, _try_elsewhere)


def registry_for(request: Request) -> Registry:
    """The installed and drop-in plugins, with those that the request names or holds."""
    config = request.config
    entries = [*config.plugins, *config.graphs, *(config.algorithms or [])]
    values = [
        value
        for entry in entries
        for value in (entry.values() if isinstance(entry, Mapping) else [entry])
    ]
    for item in [*config.plugins, *(config.algorithms or [])]:
        if callable(item) and not isinstance(item, Plugin):
            raise InputError(f"{item!r} is not a plugin; decorate it with @benchbench.algorithm")
    with at(request.file):
        for item in config.plugins:
            if not isinstance(item, str | Path | Plugin):
                raise InputError(f"plugins: {item!r} is not a path; name a .py file or a folder")
        objects = [value for value in values if isinstance(value, Plugin)]
        return find_plugins([*config.plugin_paths(request.folder), *objects])


def _try_elsewhere(source: FileSource) -> None:
    """Raise if loading the file kills or hangs a worker. Mere definitions need no such trial."""
    if not all(map(_only_defines, parsed(source.path).body)):
        try:
            isolated(_load, source, timeout=_SECONDS_TO_LOAD)
        except CallFailed as failure:
            raise ImportError(f"while it was loading, {failure}") from None


def _load(source: FileSource) -> None:
    Registry([source])  # An exception is left for the real loading to report.


def _only_defines(statement: ast.stmt) -> bool:
    match statement:
        case ast.Import(names):
            return all(each.name.partition(".")[0] in _HARMLESS_IMPORTS for each in names)
        case ast.ImportFrom(module):
            return (module or "").partition(".")[0] in _HARMLESS_IMPORTS
        case ast.Assign() | ast.AnnAssign() | ast.Expr():
            return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.FunctionDef)
