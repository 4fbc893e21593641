"""Finds the plugins for a command, without letting a file that crashes on import end it."""

import ast
import hashlib
import platform
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from benchbench.config.request import Request
from benchbench.errors import InputError, at
from benchbench.execution.isolation import isolated, sharing_a_worker
from benchbench.execution.supervisor import CallFailed
from benchbench.planning.imports import parsed
from benchbench.plugin.kinds import Plugin
from benchbench.plugin.registry import DROP_IN, Registry
from benchbench.plugin.sources import FileSource
from benchbench.store.database import Store
from benchbench.store.location import FILE

_PLUGIN_FILES = "plugin files"
_SECONDS_TO_LOAD = 30
_HARMLESS_IMPORTS = {"benchbench", "numpy", "scipy", "igraph", "networkx", *sys.stdlib_module_names}


def find_plugins(extra: Iterable[str | Path | Plugin] = (), drop_in: bool = True) -> Registry:
    """The installed and drop-in plugins, with these files, folders and objects."""
    with sharing_a_worker():
        return Registry.discover(extra, _try_elsewhere, drop_in)


def registry_for(request: Request) -> Registry:
    """The installed and drop-in plugins, with those that the request names or holds."""
    config = request.config
    entries = [
        *config.plugins,
        *config.graphs,
        *(config.algorithms or []),
        *(config.objective or []),
    ]
    values = [
        value
        for entry in entries
        for value in (entry.values() if isinstance(entry, Mapping) else [entry])
    ]
    listed = {
        "algorithm": [*config.plugins, *(config.algorithms or [])],
        "objective": config.objective,
    }
    for kind, items in listed.items():
        for item in items or []:
            if callable(item) and not isinstance(item, Plugin):
                raise InputError(f"{item!r} is not a plugin; decorate it with @benchbench.{kind}")
    with at(request.file):
        for item in config.plugins:
            if not isinstance(item, str | Path | Plugin):
                raise InputError(f"plugins: {item!r} is not a path; name a .py file or a folder")
        objects = [value for value in values if isinstance(value, Plugin)]
        return find_plugins([*config.plugin_paths(request.folder), *objects])


def registry_for_folder(store: Store, extra: Iterable[str | Path | Plugin]) -> Registry:
    """The plugins for stored results. A folder from someone else does not get to run code.

    Nor does a `plugins` folder that came with it, so that is loaded only for the user's own run.
    """
    (files, own), given = recorded_plugin_files(store), list(extra)
    # A file that is named again, or from a new place, stands in for the recorded one.
    named = {Path(item).name for item in given if not isinstance(item, Plugin)}
    files = [file for file in files if own and file.is_file() and file.name not in named]
    inside = DROP_IN.resolve().is_relative_to(store.folder)
    return find_plugins([*files, *given], drop_in=own and not inside)


def record_plugin_files(store: Store, registry: Registry, also: Iterable[Path] = ()) -> None:
    """Note the files that a report of this store needs, and that the store is the user's own."""
    files = list(dict.fromkeys(map(str, [*also, *registry.scoring_files])))
    store.put_note(_PLUGIN_FILES, {"home": _home_of(store), "files": files})


def recorded_plugin_files(store: Store) -> tuple[list[Path], bool]:
    """What `record_plugin_files` noted, and whether it did so in this very folder."""
    recorded = store.note(_PLUGIN_FILES) or {"home": "", "files": []}
    return list(map(Path, recorded["files"])), recorded["home"] == _home_of(store)


def _home_of(store: Store) -> str:
    """Stands for this very file on this machine. A copy from someone else has another."""
    place = f"{platform.node()} {store.folder / FILE} {store.path.stat().st_ino}"
    return hashlib.sha256(place.encode()).hexdigest()


def _try_elsewhere(source: FileSource) -> None:
    """Raise if loading the file kills or hangs a worker.

    Mere definitions are spared the trial, which adds 0.3 s to every command. Syntax that
    `_only_defines` does not know gets it.
    """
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
            return _calls_nothing(statement)
        case ast.FunctionDef(args=arguments):
            return _calls_nothing(arguments)
    return False


def _calls_nothing(code: ast.AST) -> bool:
    return not any(isinstance(node, ast.Call) for node in ast.walk(code))
