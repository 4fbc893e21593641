"""Compiles kernels with numba, caching them where the install allows."""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import is_jitted

from benchbench.clock import clock
from benchbench.plugin.kinds import F
from benchbench.plugin.progress import progress

_NEWEST_CHECKED = (0, 68)
"""Raise it when tests/core/test_loading_code.py passes on a later numba."""


class _Announcer(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, _: Any) -> None:
        if not self.announced:
            self.announced = True
            progress("Compiling, which only the first run after installing does.", keep=True)

    def on_end(self, _: Any) -> None:
        pass


class _OffTheClock(event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        clock.pause()

    def on_end(self, _: Any) -> None:
        clock.resume()


event.register("numba:compile", _Announcer())
event.register("numba:compiler_lock", _OffTheClock())  # Held while loading from the cache too.


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit(**options)` with an on-disk cache, and without the checks on division."""
    options = {"error_model": "numpy", "nogil": True, **options}

    def compile_lazily(function: F) -> F:
        try:
            compiled = numba.njit(**options | {"cache": True})(function)
        except RuntimeError:  # Neither the install nor the user's cache is writable.
            return cast(F, numba.njit(**options | {"cache": False})(function))
        if is_jitted(compiled) and numba.version_info.short <= _NEWEST_CHECKED:
            cache = compiled._cache
            cache.load_overload = partial(_load_without_the_compiler, cache.load_overload)
        return cast(F, compiled)

    return compile_lazily


def _load_without_the_compiler(load: Callable[..., Any], signature: Any, context: Any) -> Any:
    """numba imports its whole compiler to load cached code, which takes each worker 0.3 s.

    No public option avoids that, so this is done only on versions whose insides we have seen.
    """
    from numba.core.runtime import rtsys

    importlib.import_module("numba.cpython.hashing")  # It defines symbols that code may use.
    rtsys.initialize(context)
    context.refresh = lambda: None
    try:
        return load(signature, context)
    finally:
        del context.refresh
