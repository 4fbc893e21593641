"""Imports in a worker. Plugins import libraries inside their function, so within a trial."""

import importlib
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from benchbench.clock import clock
from benchbench.execution.seeding import generators_set_aside

_SECONDS_TO_IMPORT = 60.0


def keep_imports_off_the_clock() -> None:
    """Stop the clock while this process's main thread finds and loads a module."""
    sys.meta_path.insert(0, _Finder())


class _Finder:
    """Finds what the other finders would, and gives it a loader that stops the clock."""

    _busy = False

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if not self._is_outermost():
            return None
        with self.unclocked():
            finders = [each for each in sys.meta_path if hasattr(each, "find_spec")]
            spec = next(filter(None, (f.find_spec(name, path, target) for f in finders)), None)
        if spec and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec, self)  # type: ignore[assignment]
        return spec

    @contextmanager
    def unclocked(self) -> Iterator[None]:
        if not self._is_outermost():
            yield
            return
        self._busy = True
        try:
            # Only a worker's first trial loads the module, so that must not change its answer.
            with clock.paused(_SECONDS_TO_IMPORT), generators_set_aside():
                yield
        finally:
            self._busy = False

    def _is_outermost(self) -> bool:
        return not self._busy and threading.current_thread() is threading.main_thread()


class _Loader:
    """Stands in for a module's own loader until the module runs, as importlib's LazyLoader does."""

    def __init__(self, spec: ModuleSpec, finder: _Finder) -> None:
        self._own: Any = spec.loader
        self._spec, self._finder = spec, finder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def create_module(self, spec: ModuleSpec) -> Any:
        with self._finder.unclocked():  # An extension module does its work here.
            return self._own.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        self._spec.loader = self._own
        if getattr(module, "__loader__", None) is self:
            module.__loader__ = self._own
        with self._finder.unclocked(), _without_pyplot(self._spec.name == "igraph"):
            self._own.exec_module(module)
            if sys.modules.get("numba"):  # This stops the clock while numba compiles.
                importlib.import_module("benchbench.plugin.compiling")


@contextmanager
def _without_pyplot(wanted: bool) -> Iterator[None]:
    """igraph spends 0.4 s loading pyplot where that is installed, and has no switch for it.

    None in `sys.modules` is the language's way to make an import fail.
    """
    hide = wanted and "matplotlib" not in sys.modules
    if hide:
        sys.modules["matplotlib"] = None  # type: ignore[assignment]
    try:
        yield
    finally:
        if hide:
            del sys.modules["matplotlib"]
