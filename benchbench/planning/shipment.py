"""A plugin packed for a worker, with a fingerprint of the code that decides its answers."""

import ast
import dis
import hashlib
import io
import platform
import re
import reprlib
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from benchbench.errors import InputError, describe
from benchbench.planning.hashing import content_hash
from benchbench.planning.imports import (
    Dependencies,
    imported_names,
    is_library,
    library_version,
    module_file,
    package_of,
    parsed,
)
from benchbench.plugin.kinds import Algorithm, Plugin
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import (
    FileSource,
    ModuleSource,
    ObjectSource,
    Source,
    installation,
    is_built_in,
)

_LIBRARY = re.compile(r"\.(so[.\d]*|dylib|dll)$")
_LOOK_UP_BY_TEXT = {"globals", "vars", "eval", "exec", "getattr"}
_ALWAYS_USED = ("benchbench", "numpy")
_VIEW_LIBRARIES = ("igraph", "networkx", "scipy", "numba")


@dataclass(frozen=True)
class Shipment:
    """All that a worker, here or on another machine, needs to load one plugin."""

    kind: type[Plugin]
    name: str
    origin: ModuleSource | FileSource | bytes
    """Where to load it from, or the pickled plugin."""
    text: bytes
    """The content of the origin's file when the run was planned."""
    modules: dict[str, tuple[Path, bytes]]
    """The file and content of each module of its own that it imports."""
    search_path: list[str]
    versions: dict[str, str]
    fingerprint: str
    batches: bool
    """Whether it has a batch form."""
    objective: "Shipment | None" = None
    """With an algorithm, the objective that it is to run under."""

    def under(self, objective: "Shipment") -> "Shipment":
        """This algorithm together with an objective."""
        both = hashlib.sha256((self.fingerprint + objective.fingerprint).encode()).hexdigest()
        versions = objective.versions | self.versions
        return replace(self, objective=objective, fingerprint=both, versions=versions)

    @property
    def installed(self) -> bool:
        """Whether all its code is in installed packages."""
        own = isinstance(self.origin, ModuleSource)
        return own and (self.objective is None or self.objective.installed)

    @property
    def built_in(self) -> bool:
        """Whether all its code comes with benchbench."""
        own = isinstance(self.origin, ModuleSource) and is_built_in(self.origin)
        return own and (self.objective is None or self.objective.built_in)

    @property
    def package_code(self) -> dict[str, bytes]:
        """The content of each module that a worker imports from an installed package of plugins."""
        code = self.objective.package_code if self.objective else {}
        if isinstance(self.origin, ModuleSource):
            code |= {name: content for name, (_, content) in self.modules.items()}
            code[self.origin.module] = self.text
        return code

    @property
    def home(self) -> str:
        """Algorithms with one home may share a process. Others cannot disturb each other."""
        if isinstance(self.origin, ModuleSource):
            own = self.origin.module.partition(".")[0]
        else:
            own = str(self.origin) if isinstance(self.origin, FileSource) else self.fingerprint
        return f"{own} {self.objective.home}" if self.objective else own


def pack(kind: type[Plugin], name: str, registry: Registry) -> Shipment:
    """Pack the plugin of this kind and name."""
    plugin = registry.get(kind, name)
    source = registry.source_of(plugin)
    if not is_built_in(source):
        return _pack(plugin, source)
    # Following the imports takes longer than solving a small graph.
    now = installation()
    if plugin not in _packed or _packed[plugin][0] != now or not _unedited(_packed[plugin][1]):
        _packed[plugin] = now, _pack(plugin, source)
    return _packed[plugin][1]


_packed: dict[Plugin, tuple[object, Shipment]] = {}


def _unedited(shipment: Shipment) -> bool:
    assert isinstance(shipment.origin, ModuleSource)
    own = module_file(shipment.origin.module), shipment.text
    return all(holds(*each) for each in (own, *shipment.modules.values()))


def holds(file: Path | None, content: bytes) -> bool:
    """Whether a file exists and has this content."""
    return file is not None and file.is_file() and file.read_bytes() == content


def _pack(plugin: Plugin, source: Source) -> Shipment:
    name = plugin.name
    needs = Dependencies(
        source.module.partition(".")[0] if isinstance(source, ModuleSource) else "",
        source.path.parent if isinstance(source, FileSource) else None,
    )
    origin: ModuleSource | FileSource | bytes
    if isinstance(source, ObjectSource):
        module = getattr(plugin.function, "__module__", None) or "__main__"
        with _by_value(module) as carried:
            # A copy has none of the cached properties.
            origin, text = _pickled(replace(plugin), name, needs, carried), b""
        code = origin
    else:
        origin = source
        file = source.path if isinstance(source, FileSource) else module_file(source.module)
        assert file is not None
        text = file.read_bytes()
        tree = _without_other_functions(parsed(file), plugin)
        code = ast.dump(tree).encode() if tree.body else text
        code += repr(_compiled_beside(file)).encode()
        package = package_of(source.module, file) if isinstance(source, ModuleSource) else ""
        needs.follow([*imported_names(tree, package), *filter(None, [package])])
    needs.follow(plugin.requires)
    modules = needs.contents()
    versions = versions_of(sorted({*_ALWAYS_USED, *_VIEW_LIBRARIES, *needs.libraries}))
    fingerprint = hashlib.sha256(repr((name, code, _texts(modules), versions)).encode())
    search_path = [str(Path(entry).resolve()) for entry in sys.path]
    return Shipment(
        type(plugin),
        plugin.name,
        origin,
        text,
        modules,
        search_path,
        versions,
        fingerprint.hexdigest(),
        isinstance(plugin, Algorithm) and plugin.batch_form is not None,
    )


def fingerprint_of_value(value: Any) -> str:
    """A hash of a parameter's value, and of the local code that it refers to."""
    needs = Dependencies()
    pickled = _pickled(value, f"the value {reprlib.repr(value)}", needs)
    covered = pickled, _texts(needs.contents()), versions_of(sorted(needs.libraries))
    return hashlib.sha256(repr(covered).encode()).hexdigest()


def is_shared_library(file: Path) -> bool:
    """Whether a file is named as compiled code that a process can load."""
    return bool(_LIBRARY.search(file.name))


def versions_of(libraries: list[str]) -> dict[str, str]:
    """The versions of Python and of these libraries on this machine."""
    versions = {name: library_version(name) for name in libraries if name != "python"}
    return {"python": ".".join(platform.python_version_tuple()[:2]), **versions}


def _without_other_functions(tree: ast.Module, plugin: Plugin) -> ast.Module:
    """Leave out the file's other plugins unless this one uses them, so each reruns alone.

    A pickle of the function would not do: it changes with the file's path and line numbers, and
    fails on globals such as an open library. The pruned tree is only hashed, never run.
    """
    scope = getattr(plugin.function, "__globals__", {})

    def owner(statement: ast.stmt) -> str | None:
        """The other plugin that a statement defines, or decorates a function with."""
        # A second decorator may put the function where this plugin finds it.
        if not isinstance(statement, ast.FunctionDef) or len(statement.decorator_list) != 1:
            return None
        extended = getattr(statement.decorator_list[0], "value", None)
        for name in (statement.name, getattr(extended, "id", "")):
            if isinstance(scope.get(name), Plugin) and scope[name] is not plugin:
                return name
        return None

    owners = [owner(statement) for statement in tree.body]
    used: set[str | None] = {None}
    while True:
        kept = [each for each, name in zip(tree.body, owners, strict=True) if name in used]
        named = {node.id for each in kept for node in ast.walk(each) if type(node) is ast.Name}
        if named & _LOOK_UP_BY_TEXT:
            return tree
        if named & set(owners) <= used:
            return ast.Module(kept, [])
        used |= named


class _NotingPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Notes the modules that the pickled code refers to."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.modules: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self.modules.add(value.__name__)
        elif isinstance(value, CodeType):
            base = ""  # A function from a notebook may have no source to read its imports in.
            for step in dis.get_instructions(value):
                if step.opname == "IMPORT_NAME":
                    self.modules.add(base := step.argval)
                elif step.opname == "IMPORT_FROM":
                    self.modules.add(f"{base}.{step.argval}")
        elif isinstance(value, FunctionType | type):
            self.modules.add(value.__module__ or "")
        return super().reducer_override(value)


def _pickled(value: Any, what: str, needs: Dependencies, carried: str = "__main__") -> bytes:
    buffer = io.BytesIO()
    pickler = _NotingPickler(buffer)
    try:
        pickler.dump(value)
    except Exception as error:
        raise InputError(
            f"{what} cannot be sent to a worker ({describe(error)}); create that object inside "
            "the function, or put the plugin in a file and list it under `plugins`"
        ) from None
    referred_to = pickler.modules - {"__main__", carried}
    needs.follow(sorted(name for name in referred_to if name[:1].isidentifier()))
    return buffer.getvalue()


@contextmanager
def _by_value(name: str) -> Iterator[str]:
    """Pickle the user's own module by value, since a worker may be unable to import it."""
    module = sys.modules.get(name)
    if module is None or is_library(name.partition(".")[0]):
        yield "__main__"
        return
    cloudpickle.register_pickle_by_value(module)
    try:
        yield name
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def _compiled_beside(file: Path) -> list[str]:
    """Hashes of the shared libraries beside a file, which it may load with no import to show it."""
    libraries = sorted(each for each in file.parent.iterdir() if is_shared_library(each))
    return [content_hash(library) for library in libraries]


def _texts(modules: dict[str, tuple[Path, bytes]]) -> dict[str, bytes]:
    """Without their paths, so that moving a project reruns nothing."""
    return {name: content for name, (_, content) in modules.items()}
