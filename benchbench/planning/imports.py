"""Follows a plugin's imports, without running them, to its own files and its libraries."""

import ast
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")


@dataclass
class Dependencies:
    """What some code imports, directly or not."""

    own_package: str = ""
    """An installed package whose files count as the plugin's own."""
    folder: Path | None = None
    """Where a plugin file lies. Its neighbours come before other local modules of their name."""
    modules: dict[str, Path] = field(default_factory=dict)
    libraries: set[str] = field(default_factory=set)

    def follow(self, names: Iterable[str]) -> None:
        """Add these modules, and whatever those that are not libraries import."""
        for name in names:
            top, parent = name.partition(".")[0], name.rpartition(".")[0]
            if top in sys.stdlib_module_names or top in self.libraries or name in self.modules:
                continue
            if top != self.own_package and is_library(top):
                self.libraries.add(top)
                continue
            self.follow([parent] if parent else [])
            if parent in self.modules and self.modules[parent].name.partition(".")[0] != "__init__":
                continue  # It is a name in that module.
            if file := module_file(name, self.folder):
                self.modules[name] = file
                if file.suffix == ".py":
                    self.follow(_imported_by(file.read_bytes(), package_of(name, file)))

    def contents(self) -> dict[str, tuple[Path, bytes]]:
        """Each module's file and what it holds now."""
        return {name: (file, file.read_bytes()) for name, file in sorted(self.modules.items())}


def is_library(top: str) -> bool:
    """Whether a top-level module is installed, so that its version stands for its code."""
    spec = _spec(top, None)
    places = [spec.origin or "", *(spec.submodule_search_locations or [])] if spec else []
    return top == "benchbench" or any(map(is_installed, places))


def is_installed(file: str) -> bool:
    """Whether a file belongs to Python or to an installed package."""
    return "site-packages" in file or "dist-packages" in file or file.startswith(_STANDARD_LIBRARY)


def module_file(name: str, folder: Path | None = None) -> Path | None:
    """The file that importing `name` would run, looking in `folder` first."""
    spec = _spec(name, folder)
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


def package_of(name: str, file: Path) -> str:
    """The package that a module's relative imports start from."""
    return name if file.stem == "__init__" else name.rpartition(".")[0]


def parsed(file: Path) -> ast.Module:
    """A file's syntax tree. A file that does not parse imports nothing."""
    return _parsed(file.read_bytes())


def imported_names(node: ast.AST, package: str) -> Iterator[str]:
    """Every module that the import statements under `node` may name, in functions too."""
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        if node.level <= (package.count(".") + 1 if package else 0):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield from (base, *(f"{base}.{alias.name}" for alias in node.names))
    else:
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            for child in getattr(node, block, ()):
                yield from imported_names(child, package)


@cache
def library_version(top: str) -> str:
    """The installed version of the library that provides a top-level module."""
    try:
        return metadata.version("benchbench-graphs" if top == "benchbench" else top)
    except metadata.PackageNotFoundError:
        providers = _providers().get(top, [])
        return " ".join(map(metadata.version, sorted(providers))) or "not installed"


_providers = cache(metadata.packages_distributions)  # Slow: it reads every package's file list.


@cache
def _imported_by(source: bytes, package: str) -> tuple[str, ...]:
    return tuple(imported_names(_parsed(source), package))


def _parsed(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def _spec(name: str, folder: Path | None) -> ModuleSpec | None:
    parent, _, last = name.rpartition(".")
    if not parent:
        if folder and (beside := PathFinder.find_spec(name, [str(folder)])):
            return beside
        try:
            return find_spec(name)
        except ValueError:  # Loaded by hand, as `__main__` may be.
            return None
    above = _spec(parent, folder)
    folders = above.submodule_search_locations if above else None
    return PathFinder.find_spec(last, list(folders)) if folders else None
