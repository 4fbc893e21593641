"""Loads a shipped algorithm in a worker, as its code stood when the run was planned."""

import os
import pickle
import sys
import tempfile
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType

from benchbench.errors import InputError
from benchbench.planning.imports import is_installed, module_file
from benchbench.planning.keys import content_hash
from benchbench.planning.shipment import Shipment
from benchbench.plugin.kinds import Algorithm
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


def unpack(shipment: Shipment) -> Algorithm:
    """Load an algorithm, import what it requires and warm it up."""
    origin = shipment.origin
    extend_path(shipment.search_path)
    if isinstance(origin, ModuleSource):
        contents = {name: content for name, (_, content) in shipment.modules.items()}
        for name, content in (contents | {origin.module: shipment.text}).items():
            if not _holds(module_file(name), content):
                raise InputError(
                    f"{name} on a worker is not the code that this run was planned with; "
                    "install the same version everywhere, and run again"
                )
    elif shipment.modules:
        _shipped.files |= shipment.modules
        if _shipped not in sys.meta_path:
            sys.meta_path.insert(0, _shipped)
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
    """The hash of each local module that was imported although no import statement showed it."""
    for name in sys.modules.keys() - _accounted_for:
        _accounted_for.add(name)
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        expected = name in _shipped.files or name.startswith(("benchbench", "__"))
        if isinstance(file, str) and not (expected or is_installed(file)) and Path(file).is_file():
            _strays[str(Path(file).resolve())] = content_hash(Path(file))
    return _strays


def _loaded(shipment: Shipment) -> Algorithm:
    origin = shipment.origin
    if isinstance(origin, bytes):
        algorithm: Algorithm = pickle.loads(origin)
    else:
        if origin not in _registries:
            source = origin
            if isinstance(origin, FileSource):
                source = FileSource(_file_with(origin.path, shipment.text))
            _registries[origin] = Registry([source])
        algorithm = _registries[origin].get(Algorithm, shipment.name)
    for module in algorithm.requires:
        __import__(module)
    if algorithm.warm_up:
        algorithm.warm_up()
    return algorithm


def _file_with(original: Path, content: bytes) -> Path:
    """The original, or a copy if that is on another machine or has been edited since."""
    if _holds(original, content):
        return original
    copy = Path(tempfile.mkdtemp(), original.name)
    copy.write_bytes(content)
    return copy


def _holds(file: Path | None, content: bytes) -> bool:
    return file is not None and file.is_file() and file.read_bytes() == content
