"""Loads a shipped algorithm in a worker, as its code stood when the run was planned."""

import pickle
import sys
import tempfile
from pathlib import Path

from benchbench.errors import InputError
from benchbench.planning.imports import module_file
from benchbench.planning.shipment import Shipment
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import FileSource, ModuleSource, Source

_registries: dict[Source, Registry] = {}


def unpack(shipment: Shipment) -> Algorithm:
    """Load an algorithm, import what it requires and warm it up."""
    origin = shipment.origin
    sys.path += [entry for entry in shipment.search_path if entry not in sys.path]
    stale = [
        name
        for name, (_, content) in shipment.modules.items()
        if name not in sys.modules and not _holds(module_file(name), content)
    ]
    if isinstance(origin, ModuleSource):
        if stale or not _holds(module_file(origin.module), shipment.text):
            raise InputError(
                f"{stale[0] if stale else origin} on a worker is not the code that this run was "
                "planned with; install the same version everywhere, and run again"
            )
    elif stale:
        _install_copies(shipment)
    if isinstance(origin, bytes):
        algorithm: Algorithm = pickle.loads(origin)
    else:
        algorithm = _registry(origin, shipment.text).get(Algorithm, shipment.name)
    for module in algorithm.requires:
        __import__(module)
    if algorithm.warm_up:
        algorithm.warm_up()
    return algorithm


def _registry(origin: ModuleSource | FileSource, text: bytes) -> Registry:
    if origin not in _registries:
        source = origin
        if isinstance(origin, FileSource) and not _holds(origin.path, text):
            source = FileSource(Path(tempfile.mkdtemp(), origin.path.name))
            source.path.write_bytes(text)
        _registries[origin] = Registry([source])
    return _registries[origin]


def _install_copies(shipment: Shipment) -> None:
    """The originals are on another machine, or have been edited since."""
    root = Path(tempfile.mkdtemp())
    for name, (file_name, content) in shipment.modules.items():
        parts = name.split(".")
        folder = root.joinpath(*(parts if file_name.startswith("__init__.") else parts[:-1]))
        folder.mkdir(parents=True, exist_ok=True)
        (folder / file_name).write_bytes(content)
    sys.path.insert(0, str(root))


def _holds(file: Path | None, content: bytes) -> bool:
    return file is not None and file.is_file() and file.read_bytes() == content
