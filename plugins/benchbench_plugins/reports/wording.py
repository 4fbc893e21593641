"""Spells figures and lists the same way in every report."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from benchbench import first_few

if TYPE_CHECKING:
    from benchbench import Goal, ProblemResults, Results

_MOST_LISTED = 8
_least_listed = ContextVar("least_listed", default=0)


def percent(share: float, decimals: int = 1) -> str:
    """A share that reads 0% or 100% only when it is exactly that; empty for NaN.

    >>> percent(0.2514), percent(1), percent(0.99999), percent(0.001, 0)
    ('25.1%', '100%', '>99.9%', '<1%')
    """
    if math.isnan(share):
        return ""
    if share in (0, 1):
        return f"{share:.0%}"
    step = 10 ** -(decimals + 2)
    shown = min(max(share, step), 1 - step)
    sign = "<" if share < step / 2 else ">" if share > 1 - step / 2 else ""
    return f"{sign}{shown:.{decimals}%}"


def interval(low: float, high: float) -> str:
    """An interval of shares, rounded outwards; empty for NaN.

    >>> interval(0.2189, 0.3958), interval(0.25012, 0.25191)
    ('21–40%', '25.0–25.2%')
    """
    if math.isnan(low):
        return ""
    decimals = 1 if high - low < 0.03 else 0
    steps = 10 ** (decimals + 2)
    ends = math.floor(low * steps) / steps, math.ceil(high * steps) / steps
    first, last = (percent(end, decimals) for end in ends)
    return f"{first.removesuffix('%')}–{last}"


def fixed(value: float, decimals: int) -> str:
    """A number with so many decimals and no negative zero; empty for NaN."""
    return "" if math.isnan(value) else f"{value:z.{decimals}f}"


def quality(value: float, decimals: int, like: float | None = None) -> str:
    """An objective's value, which may be in any unit, spelt to suit one of the size `like`.

    >>> quality(0.41979, 4), quality(2e-7, 4, 0.4), quality(2.5e-7, 4), quality(1234.5678, 4)
    ('0.4198', '0.0000', '2.5e-07', '1234.57')
    """
    size = abs(value if like is None else like)
    if (0 < size < 1e-3 or size >= 1e9) and not math.isnan(value):
        return f"{value:z.{decimals + 1}g}"
    return fixed(value, decimals - 2 * (size >= 100))


def bound(value: float, goal: Goal) -> str:
    """A bound on the objective's value, rounded outwards, after "at most" or "at least"."""
    return f"at {'least' if goal.lower_is_better else 'most'} {goal.rounded_outwards(value)}"


def at_most(share: float) -> str:
    """A share that is rounded already; empty for NaN."""
    return "" if math.isnan(share) else f"{max(100 * share, 1e-4):g}%"


def match(value: float) -> str:
    """A match, rounded down so that one just short of the mark is not printed as the mark."""
    return fixed(math.floor(value * 100 + 1e-9) / 100, 2)


def small(value: float) -> str:
    """A gap or p-value with four decimals, which reads 0 only when it is; empty for NaN."""
    return "0" if value == 0 else "<0.0001" if 0 < value < 0.0001 else fixed(value, 4)


def duration(seconds: float) -> str:
    """A time to about two digits; empty for NaN.

    >>> duration(0.00001234), duration(0.25), duration(125)
    ('12 µs', '250 ms', '125 s')
    """
    if math.isnan(seconds):
        return ""
    unit, size = ("s", 1) if seconds >= 1 else ("ms", 1e-3) if seconds >= 1e-3 else ("µs", 1e-6)
    return f"{seconds / size:,.{0 if seconds / size >= 9.95 else 1}f} {unit}"


def figure(column: str, value: float) -> str:
    """A value from any column of the summary; empty for NaN."""
    if column in ("hit_rate", "hit_low", "hit_high", "instability"):
        return percent(value, int(column != "instability"))
    if column.removeprefix("cpu_") in ("seconds_mean", "seconds_99"):
        return duration(value)
    if column in ("q_best", "q_mean", "q_worst", "q_std"):
        return quality(value, 4)
    decimals = {"similarity": 2, "communities_mean": 1}.get(column, 3)
    return small(value) if column == "gap_mean" else fixed(value, decimals)


def left_out(shown: int, count: int, table: str, which: str = "first") -> str:
    """A sentence after a space, if not all of so many rows are shown."""
    return f" These are the {which} {shown:,}; {table}.csv has them all." * (count > shown)


def listed(items: Iterable[object], most: int = _MOST_LISTED, joint: str = "and") -> str:
    """Items as a phrase, cut short where they are many.

    >>> listed("abc"), listed("abcde", most=3)
    ('a, b and c', 'a, b and 3 more')
    """
    words = list(map(str, items))
    if len(words) > (most := max(most, _least_listed.get())):
        return first_few(words, most - 1)
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def grouped(pairs: Iterable[tuple[Any, Any]]) -> list[tuple[Any, list[Any]]]:
    """Each distinct key with its values, in the order that they come."""
    groups: dict[Any, list[Any]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return list(groups.items())


@contextmanager
def listing_up_to(most: int) -> Iterator[None]:
    """Meanwhile, `listed` cuts no list shorter than this."""
    token = _least_listed.set(most)
    try:
        yield
    finally:
        _least_listed.reset(token)


def words_of(label: str) -> list[str]:
    """The pieces between which a name or a label with settings may break."""
    return re.split(r"(?<=[ ,_/-])|(?=\[)", label)


def at_resolution(resolution: float, always: bool = False) -> str:
    """What follows a name to give its resolution, where it has one other than 1.

    >>> at_resolution(1), at_resolution(0.5), at_resolution(1 / 7)
    ('', ' at resolution 0.5', ' at resolution 0.142857')
    """
    if math.isnan(resolution) or (resolution == 1 and not always):
        return ""
    exact = f"{resolution:.15g}"
    return f" at resolution {exact if len(exact) < 15 else f'{resolution:.6g}'}"


def title(results: Results, graph: str, objective: str, resolution: float) -> str:
    """Name a problem, with its objective where the run has several."""
    several = len(results.goals) > 1
    return graph + f" under {objective}" * several + at_resolution(resolution)


def title_of(results: Results, problem: ProblemResults) -> str:
    """The `title` of one of the run's problems."""
    return title(results, problem.network.label, problem.objective.label, problem.resolution)


def titles(results: Results, rows: Any) -> list[str]:
    """The `title` of each row of a table."""
    places = zip(rows["graph"], rows["objective"], rows["resolution"], strict=True)
    return [title(results, *place) for place in places]


def symbol(results: Results) -> str:
    """What stands for the value of any of the run's problems."""
    symbols = {goal.symbol for goal in results.goals.values()}
    return symbols.pop() if len(symbols) == 1 else "value"


def named(goal: Goal) -> str:
    """An objective's title with its symbol, as on an axis."""
    title = goal.title[:1].upper() + goal.title[1:]
    return title if goal.symbol == goal.title else f"{title}, {goal.symbol}"


def better(goal: Goal) -> str:
    """The way that its value improves."""
    return "lower" if goal.lower_is_better else "higher"


def target(proven: bool, symbol: str) -> str:
    """What a hit reaches. Nothing unproven is called an optimum."""
    return "the optimum" if proven else f"the best known {symbol}"


def reached(proven: bool, symbol: str) -> str:
    """What a hit does."""
    return f"{'reached' if proven else 'matched'} {target(proven, symbol)}"


def true(problem: ProblemResults) -> str:
    """What to call the groups that came with the graph. A class's seating is not the truth."""
    return "given" if problem.network.survey else "true"
