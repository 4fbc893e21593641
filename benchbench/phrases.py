"""Wording that the framework's messages and the plugins' reports share."""

import math
import unicodedata
from collections.abc import Sequence

_ACTED_ON = {"Cc", "Cs", "Zl", "Zp", "LRO", "RLO", "LRE", "RLE", "LRI", "RLI"}
"""The Unicode categories and bidirectional classes that a display obeys rather than shows."""


def counted(number: float, noun: str) -> str:
    """A number with its noun.

    >>> counted(1, "group"), counted(1200, "trial")
    ('1 group', '1,200 trials')
    """
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def first_few(items: Sequence[str], most: int) -> str:
    """The first items, and a count of the rest.

    >>> first_few(["a", "b", "c"], 2), first_few(["a", "b"], 2)
    ('a, b and 1 more', 'a, b')
    """
    rest = len(items) - most
    return ", ".join(items[:most]) + f" and {rest:,} more" * (rest > 0)


def upper_bound(q: float) -> str:
    """A bound on Q, rounded up so that it stays one.

    >>> upper_bound(0.4197891)
    '0.419790'
    """
    return f"{math.ceil(q * 1e6) / 1e6:.6f}"


def printable(text: str) -> str:
    r"""Text on one line, with control characters spelt out.

    >>> print(printable("a\nb\x1b[0m"))
    a\nb\x1b[0m
    """
    return "".join(
        ascii(char)[1:-1]
        if {unicodedata.category(char), unicodedata.bidirectional(char)} & _ACTED_ON
        else char
        for char in text
    )
