"""The terms in which an objective writes its pair sum. They add, subtract and scale as numbers do.

Terms only describe a sum. `PairSum` and a certificate's checker each work it out for themselves,
reading every float as the decimal that it prints as.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from benchbench.graphs.graph import Floats
from benchbench.problems.whole import decimal
from benchbench.problems.whole import whole_numbers as whole_numbers

Number = float | Fraction


class Strengths(NamedTuple):
    """For each node, the total of some values over the edges at it."""

    values: Floats
    ends: Literal["both", "sources", "targets"]


NodeWeights = Floats | Strengths


@dataclass(frozen=True, eq=False)
class Terms:
    """A constant, plus multiples of `inside(values)`, plus multiples of `product(left, right)`."""

    constant: Fraction = Fraction(0)
    insides: tuple[tuple[Fraction, Floats], ...] = ()
    products: tuple[tuple[Fraction, NodeWeights, NodeWeights], ...] = ()

    __array_ufunc__ = None  # So that a numpy number on the left leaves the sum to us.

    def __add__(self, other: "Terms | Number") -> "Terms":
        other = other if isinstance(other, Terms) else Terms(decimal(other))
        parts = self.insides + other.insides, self.products + other.products
        return Terms(self.constant + other.constant, *parts)

    def __mul__(self, number: Number) -> "Terms":
        factor = decimal(number)
        return Terms(
            factor * self.constant,
            tuple((factor * times, values) for times, values in self.insides),
            tuple((factor * times, left, right) for times, left, right in self.products),
        )

    def __neg__(self) -> "Terms":
        return self * -1

    def __sub__(self, other: "Terms | Number") -> "Terms":
        return self + -other

    def __rsub__(self, number: Number) -> "Terms":
        return -self + number

    def __truediv__(self, number: Number) -> "Terms":
        return self * (1 / decimal(number))

    __radd__, __rmul__ = __add__, __mul__


def inside(values: ArrayLike) -> Terms:
    """The total of `values`, one for each edge, over the edges with both ends in one group."""
    return Terms(insides=((Fraction(1), _finite(values)),))


def product(left: ArrayLike | Strengths, right: ArrayLike | Strengths | None = None) -> Terms:
    """The sum over groups of the group's total of `left` times its total of `right`.

    Each is a value for each node, or `strengths`. Without `right` the totals are squared.
    """
    first = left if isinstance(left, Strengths) else _finite(left)
    if right is None or right is left:
        return Terms(products=((Fraction(1), first, first),))
    second = right if isinstance(right, Strengths) else _finite(right)
    return Terms(products=((Fraction(1), first, second),))


def strengths(values: ArrayLike, ends: Literal["both", "sources", "targets"] = "both") -> Strengths:
    """Each node's total of `values`, one for each edge. With "both", a self-loop counts twice."""
    if ends not in ("both", "sources", "targets"):
        raise ValueError(f"ends: {ends!r} is not allowed; give both, sources or targets")
    return Strengths(_finite(values), ends)


def total(values: ArrayLike) -> Fraction:
    """The sum of some values, without the rounding that would spoil exact ties.

    >>> total([0.1, 0.2])
    Fraction(3, 10)
    """
    whole = whole_numbers(_finite(values))
    return int(whole.numbers.sum()) * whole.unit


def _finite(values: ArrayLike) -> Floats:
    array = np.asarray(values, np.float64)
    if array.ndim != 1 or not np.isfinite(array).all():
        raise ValueError("a term takes a flat array of finite numbers")
    return array
