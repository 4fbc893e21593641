"""The places plugins come from: installed packages, files, and objects handed in from Python."""

import hashlib
import importlib
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution, entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType, SimpleNamespace

from benchbench.errors import InputError
from benchbench.plugin.kinds import Plugin


@dataclass(frozen=True)
class ModuleSource:
    """One module of an installed package."""

    module: str

    def __str__(self) -> str:
        return self.module

    def load(self) -> object:
        return importlib.import_module(self.module)


@dataclass(frozen=True)
class FileSource:
    """A Python file, which may import the modules beside it."""

    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def load(self) -> object:
        # The prefix keeps a file named, say, random.py from replacing a library.
        name = f"benchbench_file_{hashlib.sha256(bytes(self.path)).hexdigest()[:12]}"
        module = module_from_spec(spec_from_file_location(name, self.path))  # type: ignore[arg-type]
        sys.modules[name] = module
        _enter(self.path.parent)
        before = set(sys.modules)
        try:
            # Python's bytecode cache misses a same-length edit made within a second.
            exec(compile(self.path.read_bytes(), self.path, "exec"), vars(module))
        finally:
            for added in sys.modules.keys() - before:
                file = getattr(sys.modules[added], "__dict__", {}).get("__file__") or ""
                own = self.path.parent / added.partition(".")[0]
                if file == f"{own}.py" or Path(file).is_relative_to(own):
                    _neighbours[added] = self.path.parent
        return module


_folders: set[str] = set()
_neighbours: dict[str, Path] = {}
"""The modules that plugin files have imported from beside themselves."""


def forget_neighbours(but: Path | None = None) -> None:
    """Have those modules imported anew: they may have changed, or another folder has its own."""
    for name, folder in list(_neighbours.items()):
        if folder != but and not name.startswith("benchbench"):
            sys.modules.pop(name, None)
            del _neighbours[name]


def _enter(folder: Path) -> None:
    """Search this folder after the installed libraries, but before other plugins' folders."""
    forget_neighbours(but=folder)
    if str(folder) not in sys.path:
        _folders.add(str(folder))
        sys.path.append(str(folder))
    sys.path.sort(key=lambda entry: entry in _folders and 1 + (entry != str(folder)))


@dataclass(frozen=True)
class ObjectSource:
    """A plugin defined in a notebook or script."""

    plugin: Plugin

    def __str__(self) -> str:
        return f"the {self.plugin.kind} {self.plugin.name!r} passed from Python"

    def load(self) -> object:
        return SimpleNamespace(plugin=self.plugin)


Source = ModuleSource | FileSource | ObjectSource


def installed_sources() -> list[Source]:
    """The modules named by entry points of the group `benchbench`, the built-in ones first."""
    sources: list[Source] = [ModuleSource(each.module) for each in entry_points(group="benchbench")]
    return sorted(sources, key=is_built_in, reverse=True)


def installation() -> tuple[object, ...]:
    """Changes when a package is installed or removed, since that alters a folder on the path."""
    busy = ("", str(Path.cwd()), *_folders)  # Results and caches are written there.
    folders = [Path(entry) for entry in sys.path if entry not in busy and Path(entry).is_dir()]
    return tuple((folder, folder.stat().st_mtime_ns) for folder in folders)


def is_built_in(source: Source) -> bool:
    """Whether it is installed with benchbench itself."""
    return isinstance(source, ModuleSource) and source.module.partition(".")[0] in _own_packages()


@cache
def _own_packages() -> set[str]:
    own = distribution("benchbench-graphs").entry_points.select(group="benchbench")
    return {entry.module for entry in own}


def submodules(loaded: object) -> Iterator[Source]:
    """A package's public modules, each of which may hold plugins."""
    if isinstance(loaded, ModuleType):
        for found in pkgutil.iter_modules(getattr(loaded, "__path__", [])):
            if not found.name.startswith("_"):
                yield ModuleSource(f"{loaded.__name__}.{found.name}")


def file_sources(paths: Iterable[Path]) -> Iterator[Source]:
    """The named files, and the plugin files directly inside the named folders."""
    for path in paths:
        if path.is_dir():
            for file in sorted(path.glob("*.py")):
                if not file.name.startswith(("_", ".", "test_", "conftest")):
                    yield FileSource(file.resolve())
        elif path.is_file() and path.suffix == ".py":
            yield FileSource(path.resolve())
        else:
            raise InputError(f"plugins: {str(path)!r} is not a .py file or a folder; fix the path")
