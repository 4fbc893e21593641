"""The pieces of a range of resolutions as a solver gave them, scored afresh and checked."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, count, pairwise
from typing import Any, NamedTuple

import numpy as np

from benchbench.analysis.moves import nodes_moved
from benchbench.errors import Contradiction
from benchbench.graphs.graph import Floats, Ints
from benchbench.graphs.partitions import canonical
from benchbench.planning.plan import ProblemPlan
from benchbench.problems.objective import Objective
from benchbench.store.database import Store

_ALIKE = 0.05
"""The share of the nodes that may change groups along a plateau."""
_PLATEAUS_TRIED = 4
_FROM_ZERO = 2
"""The ratio that a piece from 0 counts as."""


class Plateau(NamedTuple):
    """Neighbouring pieces with the same number of groups, and nearly the same groups."""

    pieces: range
    low: float
    high: float
    width: float
    widest: int
    """Its widest piece."""
    trivial: bool
    """Whether its groups are all single nodes, or it has only one that is not."""


@dataclass(frozen=True, eq=False)
class Pieces:
    """Row i of `labels` is the best partition known from `turns[i]` to `turns[i + 1]`."""

    turns: list[Fraction]
    labels: Ints
    values: Floats
    """The best value known at each turn."""
    proven_turns: list[bool]
    asked: bool
    """False for the range that a run covers of its own accord."""

    @property
    def proven(self) -> list[bool]:
        """For each piece, whether its partition is optimal all along it."""
        return [first and last for first, last in pairwise(self.proven_turns)]

    @cached_property
    def moved(self) -> list[int]:
        """For each piece, the fewest nodes that change groups from the one before."""
        return [0, *(len(nodes_moved(*pair)) for pair in pairwise(self.labels))]

    @cached_property
    def plateaus(self) -> list[Plateau]:
        """In order. Resolution is a scale, so widths are the logarithms of ratios."""
        turns, labels, starts = np.array(self.turns, float), self.labels, [0]
        widths = np.diff(np.log([turns[0] or turns[1] / _FROM_ZERO, *turns[1:]]))
        for piece, own in enumerate(labels):
            first = labels[starts[-1]]
            if own.max() != first.max() or len(nodes_moved(first, own)) > _ALIKE * len(own):
                starts.append(piece)
        plateaus = []
        for start, end in pairwise([*starts, len(labels)]):
            widest = start + int(widths[start:end].argmax())
            trivial = bool(np.count_nonzero(np.bincount(labels[widest]) > 1) < 2)
            span = float(turns[start]), float(turns[end]), float(widths[start:end].sum())
            plateaus.append(Plateau(range(start, end), *span, widest, trivial))
        return plateaus

    def rows(self) -> list[dict[str, Any]]:
        """The figures of each piece."""
        ends = pairwise(zip(self.turns, self.values.tolist(), strict=True))
        return [
            {"from": float(low), "to": float(high), "communities": groups, "proven": proven}
            | {"q_from": first, "q_to": last, "from_exact": str(low), "to_exact": str(high)}
            for ((low, first), (high, last)), groups, proven in zip(
                ends, (self.labels.max(axis=1) + 1).tolist(), self.proven, strict=True
            )
        ]

    def resolutions_to_try(self) -> list[float]:
        """A short number well inside the widest piece of each of the widest few plateaus."""
        telling = [each for each in self.plateaus if not each.trivial] or self.plateaus
        widest = sorted(telling, key=lambda each: -each.width)[:_PLATEAUS_TRIED]
        return sorted(_inside(*self.turns[each.widest : each.widest + 2]) for each in widest)

    def reordered(self, order: Ints) -> "Pieces":
        """With node `order[i]` as node i."""
        return replace(self, labels=canonical(self.labels[:, order]))


def read_pieces(problem: ProblemPlan, objective: Objective, store: Store) -> Pieces | None:
    """What is stored of the problem's range, if anything."""
    record = problem.sweep and store.grid(problem.sweep).solution
    if not (problem.sweep and record):
        return None
    found = json.loads(record.found)
    turns = list(map(Fraction, found["turns"]))
    labels = store.labels(np.array(found["partitions"], np.int64), objective.graph.n_nodes)
    lines = _lines(objective, labels, turns)
    values, ends = np.r_[lines.diagonal(), lines[-1, -1]], lines.diagonal(1)
    slack = 2 * objective.slack(float(np.abs(lines).max()))
    beaten = (objective.goal.sign * (lines - values) > slack).any()
    if beaten or (np.abs(ends - values[1:]) > slack).any():
        raise Contradiction(
            f"{problem.title}: the pieces that {problem.sweep.name} gave do not meet. "
            "It is wrong, or the objective has changed, so no report was written."
        )
    return Pieces(turns, labels, values, found["proven"], problem.sweep.patient)


def piece_of(problem: ProblemPlan, objective: Objective, pieces: Pieces, best: Ints) -> int | None:
    """The piece that a row of labels is as good as from end to end. It must beat no proof."""
    [line] = _lines(objective, best, pieces.turns)
    lead = objective.goal.sign * (line - pieces.values)
    slack = 2 * objective.slack(float(np.abs(line).max()))
    if (lead > slack)[pieces.proven_turns].any():
        raise Contradiction(
            f"{problem.title}: the best partition beats a piece of the range that the solver "
            "proved. It is wrong, or the objective has changed, so no report was written."
        )
    level = np.abs(lead) <= slack / 1000
    return next(iter(np.flatnonzero(level[:-1] & level[1:]).tolist()), None)


def certificates(problem: ProblemPlan, store: Store) -> Iterator[bytes]:
    """The certificate at each turn of a stored range; empty where there is none."""
    record = problem.sweep and store.grid(problem.sweep).solution
    assert record
    ends = accumulate(json.loads(record.found)["certificate_sizes"], initial=0)
    return ((record.certificate or b"")[start:end] for start, end in pairwise(ends))


def _lines(objective: Objective, labels: Ints, turns: list[Fraction]) -> Floats:
    """Each row's value at each turn. Values are lines, so the two ends give them all."""
    low, high = turns[0], turns[-1]
    first, last = (np.array(list(map(objective.at(end).score, labels))) for end in (low, high))
    along = np.array([(turn - low) / (high - low) for turn in turns], float)
    return np.asarray(first[:, None] + (last - first)[:, None] * along)


def _inside(low: Fraction, high: Fraction) -> float:
    """The number with the fewest digits in the middle half of a piece."""
    middle = (low + high) / 2
    rounded = (round(middle, digits) for digits in count(-math.ceil(math.log10(middle))))
    return float(next(each for each in rounded if abs(each - middle) <= (high - low) / 4))
