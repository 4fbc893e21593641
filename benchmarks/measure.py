"""What every benchmark shares: the row it reports, and a fair clock."""

import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One comparison, with times in seconds. A figure with no peer leaves the peer out."""

    case: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    """The ratio of their time to ours that we aim for."""
    note: str = ""


def best_time(function, repeats=3):
    """The shortest wall time of several calls, and the last call's result."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - began)
    return min(times), result
