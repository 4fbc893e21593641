"""Calls an algorithm as a trial does. Runs, `bench explain` and `bench check` all come here."""

import copy
import random
import sys
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from benchbench.clock import Spent, clock
from benchbench.execution.seeding import seed_globals
from benchbench.graphs.graph import Ints
from benchbench.graphs.partitions import canonical
from benchbench.plugin.answers import NotAPartition, Result, to_labels
from benchbench.plugin.kinds import Algorithm
from benchbench.problems.modularity import modularity_sum
from benchbench.problems.objective import Objective


class Caller:
    """One algorithm on one problem. Its answers label the nodes in the order presented."""

    def __init__(
        self, algorithm: Algorithm, arguments: Mapping[str, Any], objective: Objective, limit: float
    ) -> None:
        self.algorithm, self.objective = algorithm.configured(arguments), objective
        self._arguments, self._limit = dict(arguments), limit
        self._mutable = any(isinstance(each, list | dict | set) for each in arguments.values())
        self._takes = {
            name for name in ("seed", "objective", "pair_sum") if self.algorithm.takes(name)
        }
        self._seen = self.algorithm.usable(objective.graph)
        self._order = np.arange(self._seen.n_nodes).astype(np.int32).tobytes()
        self._presented = self._seen, self._of_the_objective(objective)
        self._as_given = self._presented[1]
        if "igraph" in sys.modules:  # An earlier plugin may have left its own generator there.
            sys.modules["igraph"].set_random_number_generator(random)

    def once(self, seed: int, order: Ints, trial: int = 0, **changes: Any) -> tuple[Result, Spent]:
        """Call the plain form. `trial` tells the supervisor whom to blame."""
        if (spelt := order.astype(np.int32, copy=False).tobytes()) != self._order:
            graph = self._seen.reordered(order)
            self._order, self._presented = (
                spelt,
                (graph, self._of_the_objective(self.objective.on(graph))),
            )
        graph, supplied = self._presented
        arguments = self._fresh_arguments() | supplied | changes
        if "seed" in self._takes:
            arguments["seed"] = seed
        seed_globals(seed)
        clock.start(trial, self._limit)
        answer = self.algorithm.function(copy.copy(graph), **arguments)
        if isinstance(answer, Iterator):  # A generator has not done its work yet.
            answer = list(islice(answer, graph.n_nodes + 1))
        spent = clock.stop()
        if isinstance(answer, Result):
            return replace(answer, labels=to_labels(answer.labels, graph.n_nodes)), spent
        return Result(to_labels(answer, graph.n_nodes)), spent

    def batch(self, seeds: Ints, orders: Ints, trial: int = 0) -> tuple[Ints, Spent]:
        """Call the batch form, with a row of `orders` for each seed."""
        assert self.algorithm.batch_form
        given = copy.copy(self._seen), seeds.copy(), orders.copy()
        arguments = self._fresh_arguments() | self._as_given
        seed_globals(int(seeds[0]))
        clock.start(trial, self._limit)
        answer = self.algorithm.batch_form(*given, **arguments)
        spent, labels = clock.stop(), np.asarray(answer)
        if labels.shape != orders.shape or labels.dtype.kind not in "iu":
            raise NotAPartition(
                f"the batch form returned {labels.dtype} of shape {labels.shape}; return integers "
                f"of shape {orders.shape}, a row for each trial and a column for each node"
            )
        return labels, spent

    def restored(self, labels: Ints, orders: Ints) -> Ints:
        """Turn trials × presented nodes into canonical partitions of the graph as given."""
        n_nodes, lone = self._seen.n_nodes, self.objective.lone
        restored = np.empty(labels.shape, labels.dtype)
        # Flat indices are quicker than `put_along_axis`.
        restored.ravel()[orders + n_nodes * np.arange(len(orders))[:, None]] = labels
        if len(lone):
            restored = canonical(restored)
            restored[:, lone] = n_nodes + np.arange(len(lone))
        return canonical(restored)

    def partition(self, answer: Any, order: Ints) -> Ints:
        """One answer, in any form, as a canonical partition of the graph as given."""
        labels = to_labels(answer, self._seen.n_nodes)
        restored: Ints = self.restored(labels[None], order[None])[0]
        return restored

    def _fresh_arguments(self) -> dict[str, Any]:
        return copy.deepcopy(self._arguments) if self._mutable else self._arguments

    def _of_the_objective(self, objective: Objective) -> dict[str, Any]:
        supplied: dict[str, Any] = {}
        if "objective" in self._takes:
            supplied["objective"] = objective
        if "pair_sum" in self._takes:
            supplied["pair_sum"] = objective.pair_sum
            if objective.pair_sum is None and "objective" not in self._takes:
                supplied["pair_sum"] = modularity_sum(objective.graph)
        return supplied
