"""The bound from a flow: a pair that loses by sharing a group has paths, or one of them is cut."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.optimize import minimize

from benchbench import Floats, Ints, PairSum

from .checker import MOST_PASSES, MOST_TREES
from .method import Method, written
from .router import Pass, Router

_FIRST_WORK = 2e8  # Links and nodes that the first pass may look at.
_FEWEST_TREES = 5000.0
_MIXED = 8  # Passes that are weighed one by one. The older ones keep their proportions.


class Flow(Method):
    def __init__(self, pair_sum: PairSum, labels: Ints) -> None:
        super().__init__(pair_sum, labels)
        self._ceiling = pair_sum.ceiling / pair_sum.magnitude
        self._plans: list[Pass] = []
        self._keep(self._ceiling + self.rounding(), np.zeros(0))

    def turns(self) -> Iterator[None]:
        router = Router(self.pair_sum, self.labels)
        yield
        if not router.demand:
            return
        capacities = np.maximum(router.gains, 0)
        # For each pass, or mixture of old ones: its loads, its flow, and the passes' parts in it.
        columns: list[tuple[Floats, float, Floats]] = []
        weights, work, grown, largest = np.zeros(0), 0, 0, 0
        for number, plan in enumerate(self._plans_for(router)):
            self._plans.append(plan)
            for trees in router.route(plan):
                sizes = np.diff(trees.ends, prepend=0)
                work, grown = work + int(sizes.sum()), grown + len(sizes)
                largest = max(largest, int(sizes.max(initial=0)))
                yield
            if len(columns) == _MIXED:
                share = (weights[0] + 1e-9) / (weights[0] + weights[1] + 2e-9)
                pairs = zip(*columns[:2], strict=True)
                columns[:2] = [tuple(share * old + (1 - share) * new for old, new in pairs)]
                weights = np.r_[weights[:2].sum(), weights[2:]]
            columns.append((router.loads, router.flow, np.eye(1, MOST_PASSES, number)[0]))
            loads, flows, parts = map(np.array, zip(*columns, strict=True))
            weights, gain = _best_mixture(loads, flows, capacities, np.r_[weights / 2, 0.5])
            bound = self._ceiling - gain + self.rounding(grown + largest**2 * flows.max() / 6)
            # Coarse passes promise more than they keep, so the last one's gain counts too.
            self.hope = max(self._ceiling - router.flow, bound - 5 * max(self.bound - bound, 0))
            if bound < self.bound:
                self._keep(bound, (weights @ parts)[: number + 1])
            self.note(work, self.bound)

    def _plans_for(self, router: Router) -> Iterator[Pass]:
        """Coarse and quick passes settle the lengths; finer ones then waste less capacity."""
        size, whole = self.pair_sum.size, 2 * (len(router.gains) + self.pair_sum.size)
        # The flow can fill the gap at most, so a tree covers about that share of the graph.
        share = min(max((self._ceiling - self.found) / router.demand, 1 / size), 1)
        affordable = _FIRST_WORK / (share * whole)
        first = min(max(affordable, _FEWEST_TREES), size / 2)
        for number in range(MOST_PASSES):
            trees = min(first * (1.8 * 1.1**number if number else 1), float(MOST_TREES * size))
            # Fewer trees would overload the links near their roots, so they are cut short instead.
            nodes = size * _FIRST_WORK / (first * whole) * 1.1**number
            nodes = nodes if first > 2.5 * affordable else float(whole)
            pace = min(1.5, 2.4 / math.sqrt(number + 1))
            yield Pass(pace, trees, min(size / trees / 40, 1.0), nodes)

    def _keep(self, bound: float, weights: Floats) -> None:
        passes = [(*plan, weight) for plan, weight in zip(self._plans, weights, strict=True)]
        self.bound = self.estimate = bound
        self.certificate = written(
            b"flow", ([len(passes)], "<u4"), (self.labels, "<u4"), (passes, "<f8")
        )


def _best_mixture(
    loads: Floats, flows: Floats, capacities: Floats, start: Floats
) -> tuple[Floats, float]:
    """Weights for the passes, under 1 in all, and their flow less what it overloads links by."""
    crowded = (loads > capacities).any(axis=0)
    scale = flows.max() or 1.0
    loads, flows, capacities = loads[:, crowded] / scale, flows / scale, capacities[crowded] / scale

    def loss(weights: Floats) -> tuple[float, Floats]:
        over = np.maximum(weights @ loads - capacities, 0)
        return over.sum() - weights @ flows, loads @ np.sign(over) - flows

    found = minimize(
        loss,
        start,
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * len(flows),
        constraints={"type": "ineq", "fun": lambda weights: 1 - weights.sum()},
        options={"maxiter": 20},
    )
    weights = np.maximum(np.nan_to_num(found.x), 0)
    weights /= max(weights.sum(), 1) + 1e-12
    return weights, -loss(weights)[0] * scale
