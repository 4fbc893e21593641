"""Which clock a report reads, and whose times are no fair comparison with the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from benchbench import ProblemResults

MARK = "~"


def clock(rows: Any) -> str:
    """The stem of the columns to read: CPU time, which load sways less, if all rows have it."""
    timed = rows[rows["seconds_mean"].notna()]
    return "cpu_seconds" if timed["cpu_seconds_mean"].notna().all() else "seconds"


def meaning(rows: Any) -> str:
    """What those times are."""
    return "CPU time" if clock(rows) == "cpu_seconds" else "wall time"


def timed_apart(problems: Sequence[ProblemResults]) -> dict[str, str]:
    """The algorithms that were timed elsewhere or earlier than the rest, each with which."""
    timed = [s for problem in problems for s in problem.scored.series if (s.partition >= 0).any()]
    machines = Counter(machine for series in timed for machine in sorted(series.machines))
    usual = {machine for machine, _ in machines.most_common(1)}
    fresh = any(not series.reused for series in timed)
    earlier = {s.label: "in an earlier run" for s in timed if fresh and s.reused}
    return earlier | {s.label: "on another machine" for s in timed if set(s.machines) - usual}
