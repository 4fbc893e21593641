"""An algorithm under test, called as a run would call it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.clock import clock
from benchbench.errors import Skip, describe, last_line_in
from benchbench.execution.calling import Caller
from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.partitions import canonical
from benchbench.plugin.answers import NotAPartition, Result
from benchbench.plugin.kinds import Algorithm, ObjectivePlugin


class Broken(Exception):
    """The algorithm breaks the contract. The message says what to change."""


@dataclass(frozen=True)
class Subject:
    """Its methods raise `Broken` where a trial would fail, and `Skip` where it would be skipped."""

    algorithm: Algorithm
    arguments: Mapping[str, Any]
    timeout: float
    objective: ObjectivePlugin

    def answer(
        self, graph: Graph, where: str, seed: int = 0, resolution: float = 1.0, **changes: Any
    ) -> Result:
        """Call the plain form. The result's labels are the partition that a run would store."""
        order = np.arange(graph.n_nodes)
        with self._trial(graph, where, resolution) as caller:
            result, _ = caller.once(seed, order, **changes)
            labels = caller.partition(result.labels, order).tolist()
            return replace(result, labels=labels, steps=list(result.steps))

    def labels(self, graph: Graph, where: str, seed: int = 0, **changes: Any) -> list[int]:
        """The plain form's partition."""
        return list(self.answer(graph, where, seed, **changes).labels)

    def batch(self, graph: Graph, where: str, seeds: Ints, orders: Ints) -> list[list[int]]:
        """The batch form's partitions, each of the graph in that trial's order."""
        with self._trial(graph, f"{where}, in the batch form") as caller:
            rows = caller.restored(caller.batch(seeds, orders)[0], orders)
        return list(canonical(np.take_along_axis(rows, orders, axis=1)).tolist())

    @contextmanager
    def _trial(self, graph: Graph, where: str, resolution: float = 1.0) -> Iterator[Caller]:
        if graph.n_nodes > (self.algorithm.max_nodes or graph.n_nodes):
            raise Skip(f"takes at most {self.algorithm.max_nodes} nodes")
        tuned = {"resolution": resolution} if self.algorithm.takes("resolution") else {}
        objective = self.objective.on(graph, resolution=resolution)
        try:
            yield Caller(self.algorithm, {**self.arguments, **tuned}, objective, self.timeout)
        except Skip:
            raise
        except NotAPartition as error:
            raise Broken(f"on {where}: {error}") from None
        except BaseException as error:
            raise Broken(
                f"on {where}: raised {describe(error)}{self._line_of(error)}; handle such a graph, "
                "or raise benchbench.Skip with the reason"
            ) from None
        finally:
            clock.stop()

    def _line_of(self, error: BaseException) -> str:
        file = getattr(getattr(self.algorithm.function, "__code__", None), "co_filename", "")
        line = last_line_in(file, error)
        return f" ({Path(file).name}, line {line})" if line else ""
