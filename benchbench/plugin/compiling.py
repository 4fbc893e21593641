"""Compiles kernels with numba, caching them where the install allows."""

import importlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

from benchbench.clock import clock
from benchbench.plugin.kinds import F
from benchbench.plugin.progress import progress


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


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Loads machine code without first importing the whole compiler, which takes 0.4 s."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        importlib.import_module("numba.cpython.hashing")  # It defines symbols that code may use.
        rtsys.initialize(context)
        context.refresh = lambda: None
        try:
            return super().load_overload(signature, context)
        finally:
            del context.refresh


def kernel(**options: Any) -> Callable[[F], F]:
    """`numba.njit(**options)` with an on-disk cache, and without the checks on division."""

    def compile_lazily(function: F) -> F:
        compiled = numba.njit(**{"error_model": "numpy", "nogil": True, **options})(function)
        with suppress(RuntimeError):  # Neither the install nor the user's cache is writable.
            compiled._cache = _QuickCache(function)
        return cast(F, compiled)

    return compile_lazily
