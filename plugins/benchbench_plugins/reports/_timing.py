"""Which clock a report reads, and whose times are no fair comparison with the rest."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from benchbench_plugins.reports.wording import duration, listed

if TYPE_CHECKING:
    from benchbench import ProblemResults

MARK = "~"


def clock(problems: Sequence[ProblemResults]) -> str:
    """The stem of the columns to read: CPU time, which load sways less, if all rows have it."""
    timed = (row for each in problems for row in each.rows if not math.isnan(row.seconds_mean))
    return "seconds" if any(math.isnan(row.cpu_seconds_mean) for row in timed) else "cpu_seconds"


def meaning(problems: Sequence[ProblemResults]) -> str:
    """What those times are."""
    return "CPU time" if clock(problems) == "cpu_seconds" else "wall time"


def speller(problems: Sequence[ProblemResults], figure: str = "mean") -> Callable[[Any], str]:
    """Spells the time in a row of the summary, marked if it was taken apart from the rest."""
    column, apart = f"{clock(problems)}_{figure}", timed_apart(problems)
    return lambda row: MARK * (row.algorithm in apart) + duration(getattr(row, column))


def caveat(problems: Sequence[ProblemResults], mark: str = "") -> str:
    """A sentence after a space, if some algorithms were timed apart from the rest."""
    apart = timed_apart(problems)
    where = " or ".join(dict.fromkeys(apart.values()))
    return f" Times of {listed(apart)} were taken {where}{mark}: compare with care." * bool(apart)


def timed_apart(problems: Sequence[ProblemResults]) -> dict[str, str]:
    """The algorithms that were timed elsewhere or earlier than the rest, each with which."""
    timed = [s for problem in problems for s in problem.scored.series if (s.partition >= 0).any()]
    machines = Counter(machine for series in timed for machine in sorted(series.machines))
    usual = {machine for machine, _ in machines.most_common(1)}
    fresh = any(not series.reused for series in timed)
    earlier = {s.label: "in an earlier run" for s in timed if fresh and s.reused}
    return earlier | {s.label: "on another machine" for s in timed if set(s.machines) - usual}
