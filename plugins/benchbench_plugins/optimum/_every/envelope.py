"""The best of some partitions at each resolution of a range. Each one's value is a line."""

from fractions import Fraction
from typing import NamedTuple

from benchbench import Ints, Objective

_ROUNDING = Fraction(1, 10**12)
"""Where sums are not exact, values or resolutions this close, for their size, are the same."""


class Line(NamedTuple):
    """A partition, and its value as a line that is higher where it is better."""

    slope: Fraction
    height: Fraction
    labels: Ints

    def at(self, resolution: Fraction) -> Fraction:
        return self.height + self.slope * resolution


class Envelope:
    """`lines[i]` is the highest from `turns[i]` to `turns[i + 1]`."""

    def __init__(self, objective: Objective, low: Fraction, high: Fraction) -> None:
        sums = [objective.at(resolution).pair_sum for resolution in (1, 2)]
        self._sums = [each for each in sums if each]
        self._exact = all(each.exact for each in self._sums)
        self._tolerance = 0 if self._exact else _ROUNDING * Fraction(objective.magnitude)
        self.turns: list[Fraction] = [low, high]
        self.lines: list[Line] = []

    def add(self, labels: Ints) -> None:
        """Take in a partition with canonical labels, if it is the best anywhere."""
        one, two = (Fraction(s.sums(labels[None]).item()) * abs(s.unit) for s in self._sums)
        line = Line(two - one, 2 * one - two, labels)
        tops = zip(self.turns, [*self.lines, *self.lines[-1:]], strict=False)
        if not self.lines or any(line.at(x) > top.at(x) + self._tolerance for x, top in tops):
            self._rebuild(sorted([*self.lines, line], key=lambda each: each[:2]))

    def beside(self, turn: Fraction) -> list[Line]:
        """The lines that meet at a turn."""
        place = self.turns.index(turn)
        return self.lines[max(place - 1, 0) : place + 1]

    def _rebuild(self, by_slope: list[Line]) -> None:
        low, high = self.turns[0], self.turns[-1]
        starts: list[Fraction] = []
        lines: list[Line] = []
        for line in by_slope:
            while lines and self._no_later(start := self._overtakes(line, lines[-1]), starts[-1]):
                del starts[-1], lines[-1]
            if not lines or not self._no_later(high, start):
                starts.append(start if lines else low)
                lines.append(line)
        self.turns, self.lines = [*starts, high], lines

    def _overtakes(self, steeper: Line, line: Line) -> Fraction:
        if steeper.slope == line.slope:
            return self.turns[0]
        crossing = (line.height - steeper.height) / (steeper.slope - line.slope)
        return crossing if self._exact else Fraction(repr(float(crossing)))

    def _no_later(self, first: Fraction, second: Fraction) -> bool:
        return first <= second + (0 if self._exact else _ROUNDING * abs(second))
