"""Spells figures and lists the same way in every report."""

import math
from collections.abc import Iterable

_MOST_LISTED = 8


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


def listed(items: Iterable[object], most: int = _MOST_LISTED) -> str:
    """Items as a phrase, cut short where they are many.

    >>> listed("abc"), listed("abcde", most=3)
    ('a, b and c', 'a, b and 3 more')
    """
    words = list(map(str, items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def title(graph: str, resolution: float) -> str:
    """Name a problem, with its resolution where that is not 1."""
    return graph if resolution == 1 else f"{graph} at resolution {resolution:.15g}"


def target(proven: bool) -> str:
    """What a hit reaches. Nothing unproven is called an optimum."""
    return "the optimum" if proven else "the best known Q"


def reached(proven: bool) -> str:
    """What a hit does."""
    return f"{'reached' if proven else 'matched'} {target(proven)}"
