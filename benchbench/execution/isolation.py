"""Lets a plugin make a call that may hang or crash."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar, cast

from benchbench.clock import clock
from benchbench.execution.supervisor import Worker
from benchbench.execution.unpacking import extend_path

T = TypeVar("T")
_shared: ContextVar[list[Worker] | None] = ContextVar("shared", default=None)


def isolated(function: Callable[..., T], *args: Any, timeout: float) -> T:
    """Call a function in another process, which is killed after `timeout` seconds.

    Raises `TimeoutError` then, and `RuntimeError` if the call fails or the process dies. An
    `InputError` comes through as it is.
    """
    with sharing_a_worker() as workers:
        if not (workers and workers[-1].alive):
            workers.append(Worker())
            workers[-1].call(extend_path, sys.path)
        return cast(T, workers[-1].call(_on_the_clock, timeout, function, args))


@contextmanager
def sharing_a_worker() -> Iterator[list[Worker]]:
    """Meanwhile, isolated calls use one process while it lives, and so import a library once."""
    if (workers := _shared.get()) is not None:
        yield workers
        return
    workers = []
    token = _shared.set(workers)
    try:
        yield workers
    finally:
        _shared.reset(token)
        for worker in workers:
            worker.close()


def _on_the_clock(timeout: float, function: Callable[..., T], args: tuple[Any, ...]) -> T:
    clock.start(0, timeout)
    return function(*args)
