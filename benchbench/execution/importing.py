"""Imports in a worker. Plugins import libraries inside their function, so within a trial."""

import builtins
import sys
import threading
from typing import Any

from benchbench.clock import clock

_plain_import = builtins.__import__


def keep_imports_off_the_clock() -> None:
    """Stop the clock during every import statement of this process's main thread."""
    importing = False

    def unclocked_import(name: str, *args: Any, **kwargs: Any) -> Any:
        nonlocal importing
        if importing or threading.current_thread() is not threading.main_thread():
            return _plain_import(name, *args, **kwargs)
        importing = True
        clock.pause()
        try:
            return _import(name, *args, **kwargs)
        finally:
            clock.resume()
            importing = False

    builtins.__import__ = unclocked_import


def _import(name: str, *args: Any, **kwargs: Any) -> Any:
    if name == "igraph" and name not in sys.modules and "matplotlib" not in sys.modules:
        # Where pyplot is installed, igraph spends 0.4 s loading it, and no worker plots.
        sys.modules["matplotlib"] = None  # type: ignore[assignment]
        try:
            _plain_import("igraph")
        finally:
            del sys.modules["matplotlib"]
    module = _plain_import(name, *args, **kwargs)
    numba = sys.modules.get("numba")
    if numba and not getattr(numba.__spec__, "_initializing", False):
        _plain_import("benchbench.plugin.compiling")  # It stops the clock while numba compiles.
    return module
