"""The most memory that a trial adds to its process. Only Linux can start a peak afresh."""

import ctypes
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchbench.clock import clock


class MemoryMeter:
    """Runs from its making. What is allocated while it is paused, as by an import, is left out."""

    def __init__(self) -> None:
        """Raises `OSError` where the peak cannot be measured."""
        self._peak = self._held = 0
        self._children = _largest_child()
        self.resume()

    def pause(self) -> None:
        """Stop counting."""
        status = _status()
        self._peak = max(self._peak, status["VmHWM"] - self._base)
        self._held = status["VmRSS"] - self._base

    def resume(self) -> None:
        """Count on."""
        with suppress(AttributeError):  # glibc keeps freed memory, and its reuse would not show.
            ctypes.CDLL(None).malloc_trim(0)
        Path("/proc/self/clear_refs").write_text("5")
        self._base = _status()["VmRSS"] - self._held

    def stop(self) -> int:
        """The peak in bytes, with that of a program it ran, if that was the largest so far."""
        self.pause()
        child = _largest_child()
        return self._peak + (child if child > self._children else 0)


def _status() -> dict[str, int]:
    found = re.findall(r"(Vm\w+):\s+(\d+) kB", Path("/proc/self/status").read_text())
    return {name: 1024 * int(size) for name, size in found}


def _largest_child() -> int:
    if sys.platform != "linux":
        raise OSError("only Linux tells a peak")
    import resource

    return 1024 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss


@contextmanager
def metered(peaks: list[int]) -> Iterator[None]:
    """Add the peak of what runs meanwhile to the list, where it can be measured."""
    with suppress(OSError):
        clock.meter = MemoryMeter()
    try:
        yield
        if clock.meter:
            peaks.append(clock.meter.stop())
    finally:
        clock.meter = None
