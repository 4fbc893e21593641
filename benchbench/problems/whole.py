"""The one way to make values whole numbers, so that sums and ties are exact."""

import math
from fractions import Fraction
from numbers import Rational
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchbench.graphs.graph import Floats

MOST_BITS = 58
"""Whole numbers add up to about 2 to this power at most, which leaves sums room in 64 bits."""

_MOST_DECIMALS = 22  # Higher powers of ten are not floats.
_MOST_DIGITS = 15  # Two decimals of this length are never the same float.


class Whole(NamedTuple):
    """Values as `numbers * unit`."""

    numbers: NDArray[np.int64]
    unit: Fraction
    exact: bool
    """False if they had to be rounded."""


def decimal(value: float | Fraction) -> Fraction:
    """A number as the decimal that it prints as.

    >>> decimal(0.1)
    Fraction(1, 10)
    """
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    return Fraction(repr(float(value)))


def whole_numbers(values: Floats) -> Whole:
    """Restate values exactly if they are short decimals, and else round them very finely.

    >>> whole_numbers(np.array([0.2, -0.6]))
    Whole(numbers=array([ 1, -3]), unit=Fraction(1, 5), exact=True)
    """
    sizes = np.abs(values)
    largest = float(sizes.max(initial=0))
    if ((sizes == largest) | (sizes == 0)).all():
        return Whole(np.sign(values).astype(np.int64), decimal(largest or 1), True)
    # Scaling by a power of two changes no digit, and keeps the sum finite.
    shift = math.frexp(largest)[1]
    total = float(np.ldexp(sizes, -shift).sum())
    digits = math.log10(total) + shift * math.log10(2)
    for decimals in range(min(math.floor(_MOST_DIGITS - digits), _MOST_DECIMALS) + 1):
        # A few values rule most scales out.
        if _are_whole(values[:32], 10.0**decimals) and _are_whole(values, 10.0**decimals):
            numbers = np.rint(values * 10.0**decimals).astype(np.int64)
            common = int(np.gcd.reduce(numbers))
            return Whole(numbers // common, Fraction(common, 10**decimals), True)
    shift += math.frexp(total)[1] - MOST_BITS
    # No value is rounded to nothing, so that every edge still links its ends.
    rounded = np.maximum(np.rint(np.ldexp(sizes, -shift)), 1) * np.sign(values)
    return Whole(rounded.astype(np.int64), Fraction(2) ** shift, False)


def common_unit(*amounts: Fraction) -> Fraction:
    """The largest amount of which all these are whole multiples; 1 if they are all 0."""
    above = math.gcd(*(amount.numerator for amount in amounts))
    return Fraction(above or 1, math.lcm(*(amount.denominator for amount in amounts)))


def _are_whole(values: Floats, scale: float) -> bool:
    return bool((np.rint(values * scale) / scale == values).all())
