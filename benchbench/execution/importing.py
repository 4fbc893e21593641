"""Imports in a worker. Plugins import libraries inside their function, so within a trial."""

import builtins
import sys
import threading
from importlib.util import resolve_name
from typing import Any

from benchbench.clock import clock
from benchbench.execution.seeding import generators_set_aside

_plain_import = builtins.__import__
_SECONDS_TO_IMPORT = 60.0


def keep_imports_off_the_clock() -> None:
    """Stop the clock during every import statement of this process's main thread."""
    importing = False

    def unclocked_import(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        nonlocal importing
        arguments = name, globals, locals, fromlist, level
        if (
            importing
            or _already_loaded(name, globals, fromlist, level)
            or threading.current_thread() is not threading.main_thread()
        ):
            return _plain_import(*arguments)
        importing = True
        try:
            # Only a worker's first trial loads the module, so that must not change its answer.
            with clock.paused(_SECONDS_TO_IMPORT), generators_set_aside():
                return _import(*arguments)
        finally:
            importing = False

    builtins.__import__ = unclocked_import


def _already_loaded(name: str, scope: Any, fromlist: Any, level: int) -> bool:
    if level:
        name = resolve_name("." * level + name, (scope or {}).get("__package__"))
    names = getattr(sys.modules.get(name), "__dict__", None)
    return names is not None and all(each in names for each in fromlist or ())


def _import(name: str, *args: Any) -> Any:
    if name == "igraph" and name not in sys.modules and "matplotlib" not in sys.modules:
        # Where pyplot is installed, igraph spends 0.4 s loading it, and no worker plots.
        sys.modules["matplotlib"] = None  # type: ignore[assignment]
        try:
            _plain_import("igraph")
        finally:
            del sys.modules["matplotlib"]
    module = _plain_import(name, *args)
    numba = sys.modules.get("numba")
    if numba and not getattr(numba.__spec__, "_initializing", False):
        _plain_import("benchbench.plugin.compiling")  # It stops the clock while numba compiles.
    return module
