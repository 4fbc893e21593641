"""Loads shipped plugins in a worker, as their code stood when the run was planned."""

import os
import pickle
import sys
import tempfile
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple

import psutil

from benchbench.errors import InputError
from benchbench.planning.hashing import content_hash
from benchbench.planning.imports import is_installed, module_file
from benchbench.planning.shipment import Shipment, holds, is_shared_library
from benchbench.plugin.kinds import Algorithm, ObjectivePlugin, Plugin
from benchbench.plugin.progress import only_kept_notes
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import FileSource, ModuleSource, Source


class _FreshLoader(SourceFileLoader):
    def get_code(self, name: str) -> CodeType:
        # Python's bytecode cache misses a same-length edit made within a second.
        return self.source_to_code(self.get_data(self.path), self.path)


class _ShippedModules:
    """Finds the local modules that plugins were shipped with, ahead of any other of that name."""

    def __init__(self) -> None:
        self.files: dict[str, tuple[Path, bytes]] = {}

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name in self.files:
            file = _file_with(*self.files[name])
            loader = _FreshLoader(name, str(file)) if file.suffix == ".py" else None
            return spec_from_file_location(name, file, loader=loader)
        for other, (file, _content) in self.files.items():
            if other.rpartition(".")[0] == name:  # A package with no __init__.py.
                spec = ModuleSpec(name, None, is_package=True)
                spec.submodule_search_locations = [str(file.parent)]
                return spec
        return None


_shipped = _ShippedModules()
_registries: dict[Source, Registry] = {}
_strays: dict[str, str] = {}
_accounted_for: set[str] = set()


class Unpacked(NamedTuple):
    """An algorithm and the objective that it was shipped with."""

    algorithm: Algorithm
    objective: ObjectivePlugin
    installed: bool


def unpack(shipment: Shipment) -> Unpacked:
    """Load an algorithm and its objective, and warm the algorithm up."""
    assert shipment.objective
    algorithm, objective = unpack_plugin(shipment), unpack_plugin(shipment.objective)
    if algorithm.warm_up:
        try:
            with only_kept_notes():
                algorithm.warm_up()
        except InputError as error:
            raise RuntimeError(error) from error
    return Unpacked(algorithm, objective, shipment.installed)


def unpack_plugin(shipment: Shipment) -> Any:
    """Load one plugin, and import what it requires."""
    origin = shipment.origin
    extend_path(shipment.search_path)
    if isinstance(origin, ModuleSource):
        for name, content in shipment.package_code.items():
            if not holds(module_file(name), content):
                raise InputError(
                    f"{name} on a worker is not the code that this run was planned with; "
                    "install the same version everywhere, and run again"
                )
    elif shipment.modules:
        _shipped.files |= shipment.modules
        if _shipped not in sys.meta_path:
            sys.meta_path.insert(sys.meta_path.index(PathFinder), _shipped)
            # numba's cache does not notice an edit to a module that a kernel uses.
            os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp()
    try:
        return _loaded(shipment)
    except InputError as error:  # It is this plugin's failure, not the whole run's.
        raise RuntimeError(error) from error


def extend_path(entries: list[str]) -> None:
    """Let this process import what the run's own process can."""
    sys.path += [entry for entry in entries if entry not in sys.path]


def stray_files() -> dict[str, str]:
    """The hash of each local module or library that was loaded with no import to show it."""
    homes = [Path.cwd(), *(each.path.parent for each in _registries if type(each) is FileSource)]
    # macOS does not tell.
    for mapped in getattr(psutil.Process(), "memory_maps", list)():
        if mapped.path not in _accounted_for:
            _accounted_for.add(mapped.path)
            library = Path(mapped.path)
            local = any(library.is_relative_to(home) for home in homes if home != home.parent)
            if local and is_shared_library(library) and not is_installed(mapped.path):
                _strays[mapped.path] = content_hash(library)
    for name in sys.modules.keys() - _accounted_for:
        _accounted_for.add(name)
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        expected = name in _shipped.files or name.startswith(("benchbench", "__"))
        if isinstance(file, str) and not (expected or is_installed(file)) and Path(file).is_file():
            _strays[str(Path(file).resolve())] = content_hash(Path(file))
    return _strays


def _loaded(shipment: Shipment) -> Plugin:
    origin = shipment.origin
    if isinstance(origin, bytes):
        plugin: Plugin = pickle.loads(origin)
    else:
        if origin not in _registries:
            source = origin
            if isinstance(origin, FileSource):
                source = FileSource(_file_with(origin.path, shipment.text))
            _registries[origin] = Registry([source])
        plugin = _registries[origin].get(shipment.kind, shipment.name)
    for module in plugin.requires:
        import_module(module)
    return plugin


def _file_with(original: Path, content: bytes) -> Path:
    """The original, or a copy if that is on another machine or has been edited since."""
    if holds(original, content):
        return original
    copy = Path(tempfile.mkdtemp(), original.name)
    copy.write_bytes(content)
    return copy
