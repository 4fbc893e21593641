"""Puts a further question to a solver, inside a worker, and makes a record of the answer."""

import json
import time
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from benchbench.errors import Skip
from benchbench.execution.calling import Caller
from benchbench.graphs.graph import Ints
from benchbench.graphs.partitions import canonical
from benchbench.plugin.answers import Listing, Sweep, to_labels
from benchbench.problems.objective import Objective, exact_resolution
from benchbench.store.records import encode_partitions


class Asking:
    """Each answer gives the details of a record, and leaves its partitions in `stored`."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._objective = caller, caller.objective
        self.stored: dict[int, bytes] = {}

    def near(self, incumbent: Ints, within: float, most: int, time_limit: float) -> dict[str, Any]:
        """Ask for the partitions within a margin of a proven optimum."""
        assert self._caller.algorithm.list_near
        deadline = time.monotonic() + time_limit
        listing: Listing = self._caller.algorithm.list_near(
            self._objective, incumbent.copy(), within, most, time_limit
        )
        cores, runner_up = (
            None if labels is None else self._ids([labels])[0]
            for labels in (listing.cores, listing.runner_up)
        )
        ids, complete = list(dict.fromkeys(self._ids(listing.partitions))), bool(listing.complete)
        found = {
            "partitions": ids,
            "complete": complete,
            "ties_complete": complete or bool(listing.ties_complete),
            "cores": cores,
            "runner_up": runner_up,
        }
        # An answer that did not need all its time is final, and so is reused under any limit.
        return {"found": json.dumps(found), "proven": time.monotonic() < deadline}

    def range(self, low: float, high: float, time_limit: float) -> dict[str, Any]:
        """Ask for the optimum at every resolution between two."""
        assert self._caller.algorithm.sweep_range
        ends = exact_resolution(low), exact_resolution(high)
        _require_lines(self._objective, *ends)
        sweep: Sweep = self._caller.algorithm.sweep_range(self._objective, *ends, time_limit)
        turns = list(map(exact_resolution, sweep.turns))
        if (turns[0], turns[-1]) != ends or any(a >= b for a, b in pairwise(turns)):
            raise ValueError("the turns must rise from one end of the range to the other")
        certificates = [bytes(each or b"") for each in sweep.certificates or [None] * len(turns)]
        if not len(sweep.partitions) + 1 == len(turns) == len(sweep.proven) == len(certificates):
            raise ValueError("give a partition between each two turns, and a proof or none at each")
        found = {
            "turns": list(map(str, turns)),
            "partitions": self._ids(sweep.partitions),
            "proven": list(map(bool, sweep.proven)),
            "certificate_sizes": list(map(len, certificates)),
        }
        proof = {"proven": all(sweep.proven), "certificate": b"".join(certificates)}
        return {"found": json.dumps(found), **proof}

    def _ids(self, answers: Any) -> list[int]:
        graph = self._objective.graph
        rows = np.array([to_labels(answer, graph.n_nodes) for answer in answers])
        orders = np.broadcast_to(np.arange(graph.n_nodes), rows.shape)
        ids, stored = encode_partitions(graph, self._caller.restored(rows, orders))
        self.stored |= stored
        return list(ids.tolist())


def _require_lines(objective: Objective, low: Fraction, high: Fraction) -> None:
    """Proofs at a piece's ends hold between them only if values are lines in the resolution."""
    nodes = np.arange(objective.graph.n_nodes)
    probes = canonical([nodes * 0, nodes % 3, nodes // 2, nodes])
    one, two = objective.at(1).score(probes), objective.at(2).score(probes)
    for resolution in (low, (3 * low + 4 * high) / 7, high):
        values = objective.at(resolution).score(probes)
        on_line = one + (two - one) * float(resolution - 1)
        if np.abs(values - on_line).max() > objective.slack(np.abs(values).max()):
            raise Skip(f"{objective.name} is not linear in its resolution")
