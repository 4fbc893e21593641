"""The clock on a trial, which stops while views are built, modules load and kernels compile."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

ALLOWANCE = 600.0
"""The most seconds that a trial may spend off the clock."""

TRIAL, DEADLINE = 0, 1


class Clock:
    """Times one trial after another, and keeps the running one and its deadline in `shared`."""

    def __init__(self) -> None:
        self.shared: Any = [0.0, 0.0]
        self._began = self._paused = self._paused_at = self._allowance = 0.0
        self._pauses = 0

    def start(self, trial: int, limit: float) -> None:
        """Begin a trial that may take `limit` seconds."""
        self._paused = 0.0
        self.shared[TRIAL] = trial
        self.shared[DEADLINE] = time.monotonic() + limit
        self._began = time.perf_counter()

    def stop(self) -> float:
        """End the trial, and return the seconds charged to it."""
        seconds = time.perf_counter() - self._began - self._paused
        self.shared[DEADLINE] = time.monotonic() + ALLOWANCE
        return seconds

    def pause(self, allowance: float = ALLOWANCE) -> None:
        """Stop charging time until the matching `resume`, for `allowance` seconds at most."""
        self._pauses += 1
        if self._pauses == 1:
            self._paused_at, self._allowance = time.perf_counter(), allowance
            self.shared[DEADLINE] += max(allowance - self._paused, 0)

    def resume(self) -> None:
        """Undo one `pause`."""
        self._pauses -= 1
        if self._pauses == 0:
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
