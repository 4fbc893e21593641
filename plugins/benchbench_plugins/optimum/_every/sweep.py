"""The optimum at every resolution of a range.

The optimum is the highest of some lines, and so convex: a partition that is optimal at both ends
of a piece is optimal all along it (Eisner and Severance 1976). Leiden finds the pieces, and one
proof at each turn then confirms them, or gives a better line.
"""

import time
from collections import Counter
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from benchbench import Ints, Objective, Result, Sweep, canonical, counted, progress
from benchbench_plugins.local_search.leiden import Leiden

from .envelope import Envelope

Solve = Callable[[Objective, Ints, float], Result]
"""Takes an objective, a partition to start from and a time limit."""

_FIRST_SHARE = 1 / 8
"""Of the time, for a first try at one proof. Each later try gets four times as much."""
_MOST_PROOF_BYTES = 2**29
_ITERATIONS = 4


def sweep(
    objective: Objective, low: Fraction, high: Fraction, time_limit: float, solve: Solve
) -> Sweep:
    deadline, envelope = time.monotonic() + time_limit, Envelope(objective, low, high)
    searched: list[Fraction] = []
    proofs: dict[Fraction, bytes] = {}
    tries: Counter[Fraction] = Counter()
    while len(searched) < 2 or time.monotonic() < deadline:
        unproven = [turn for turn in envelope.turns if turn not in proofs]
        pieces, proven = counted(len(envelope.lines), "piece"), len(envelope.turns) - len(unproven)
        progress(f"{pieces} so far, with {proven:,} of their ends proven")
        if new := sorted(set(unproven) - set(searched)):
            searched.append(_most_remote(new, searched))
            _search(objective.at(searched[-1]), searched[-1], envelope)
        elif unproven and sum(map(len, proofs.values())) < _MOST_PROOF_BYTES:
            worth = _worth(envelope, objective.resolution)
            turn = min(unproven, key=lambda each: (tries[each], -worth[each]))
            limit = min(time_limit * _FIRST_SHARE * 4 ** tries[turn], deadline - time.monotonic())
            tries[turn] += 1
            result = solve(objective.at(turn), envelope.beside(turn)[0].labels, limit)
            envelope.add(canonical(result.labels))
            if result.proven and result.certificate:
                proofs[turn] = result.certificate
        else:
            break
    turns = envelope.turns
    labels = [line.labels for line in envelope.lines]
    return Sweep(turns, labels, [turn in proofs for turn in turns], list(map(proofs.get, turns)))


def _search(objective: Objective, turn: Fraction, envelope: Envelope) -> None:
    """Search afresh, and from the partitions that meet at the turn."""
    assert objective.pair_sum
    search = Leiden(objective.pair_sum)
    for start in [None, *(line.labels for line in envelope.beside(turn))]:
        envelope.add(search.run(start, _ITERATIONS))


def _most_remote(turns: list[Fraction], searched: list[Fraction]) -> Fraction:
    """The turn to search next, so that the whole range is covered whenever time runs out."""
    if len(searched) < 2:
        return turns[-len(searched)]
    here, there = np.array(turns, float)[:, None], np.array(searched, float)
    return turns[int((np.abs(here - there) / (here + there)).min(axis=1).argmax())]


def _worth(envelope: Envelope, focus: float) -> dict[Fraction, float]:
    """For each turn, the width of the wider piece at it. The piece of `focus` counts most."""
    turns = np.array(envelope.turns, float)
    widths = np.diff(turns) / turns[1:] + ((turns[:-1] <= focus) & (focus <= turns[1:]))
    return dict(zip(envelope.turns, np.maximum(np.r_[0, widths], np.r_[widths, 0]), strict=True))
