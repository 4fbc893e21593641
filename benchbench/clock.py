"""The clock on a trial, which stops while views are built, modules load and kernels compile."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

ALLOWANCE = 600.0
"""The most seconds that a trial may spend off the clock."""

TRIAL, DEADLINE, STOP = 0, 1, 2


class Spent(NamedTuple):
    """The seconds charged to a trial, by the wall clock and of the processor."""

    seconds: float
    cpu_seconds: float


def _processor_time() -> float:
    """This process's, and that of the children that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


class Clock:
    """Times one trial after another, and keeps the running one and its deadline in `shared`."""

    def __init__(self) -> None:
        self.shared: Any = [0.0, 0.0, 0.0]
        self._began = self._paused = self._paused_at = self._allowance = 0.0
        self._pauses = 0
        self.meter: Any = None
        """A `MemoryMeter`, which pauses with the clock."""
        self._cpu = 0.0
        """The processor's time at which the trial would have begun, had it never paused."""

    def start(self, trial: int, limit: float) -> None:
        """Begin a trial that may take `limit` seconds."""
        self._paused = 0.0
        self.shared[TRIAL] = trial
        self.shared[DEADLINE] = time.monotonic() + limit
        self._cpu, self._began = _processor_time(), time.perf_counter()

    def stop(self) -> Spent:
        """End the trial, and return the seconds charged to it."""
        seconds = time.perf_counter() - self._began - self._paused
        spent = Spent(seconds, _processor_time() - self._cpu)
        self.shared[DEADLINE] = time.monotonic() + ALLOWANCE
        return spent

    def pause(self, allowance: float = ALLOWANCE) -> None:
        """Stop charging time until the matching `resume`, for `allowance` seconds at most."""
        self._pauses += 1
        if self._pauses == 1:
            self._paused_at, self._allowance = time.perf_counter(), allowance
            self._cpu -= _processor_time()
            if self.meter:
                self.meter.pause()
            self.shared[DEADLINE] += max(allowance - self._paused, 0)

    def resume(self) -> None:
        """Undo one `pause`."""
        self._pauses -= 1
        if self._pauses == 0:
            if self.meter:
                self.meter.resume()
            self._cpu += _processor_time()
            self._paused += time.perf_counter() - self._paused_at
            self.shared[DEADLINE] -= max(self._allowance - self._paused, 0)

    @contextmanager
    def paused(self, allowance: float = ALLOWANCE) -> Iterator[None]:
        """Do something off the clock."""
        self.pause(allowance)
        try:
            yield
        finally:
            self.resume()


clock = Clock()


def interrupted() -> bool:
    """Whether the user has pressed Ctrl-C, so that a solver should hand in what it has."""
    return bool(clock.shared[STOP])
