"""An algorithm under test, called as a run would call it."""

import copy
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.clock import clock
from benchbench.errors import Skip, describe
from benchbench.execution.seeding import seed_globals
from benchbench.execution.trials import call_once, restore_order
from benchbench.graphs.graph import Graph, Ints
from benchbench.plugin.answers import NotAPartition, Result, to_labels
from benchbench.plugin.kinds import Algorithm


class Broken(Exception):
    """The algorithm breaks the contract. The message says what to change."""


@dataclass(frozen=True)
class Subject:
    """Its methods raise `Broken` where a trial would fail, and `Skip` where it would be skipped."""

    algorithm: Algorithm
    arguments: Mapping[str, Any]
    timeout: float

    def answer(self, graph: Graph, where: str, seed: int = 0, **changes: Any) -> Result:
        """Call the plain form. The result's labels are the partition that a run would store."""
        with self._trial(graph, where, seed):
            arguments = copy.deepcopy({**self.arguments, **changes})
            answer = call_once(self.algorithm, self.algorithm.usable(graph), seed, arguments)
            result = answer if isinstance(answer, Result) else Result(answer)
            labels = _stored(graph, to_labels(result.labels, graph.n_nodes))
            return Result(labels, result.upper_bound, result.proven, steps=list(result.steps))

    def labels(self, graph: Graph, where: str, seed: int = 0, **changes: Any) -> list[int]:
        """The plain form's partition."""
        return list(self.answer(graph, where, seed, **changes).labels)

    def batch(self, graph: Graph, where: str, seeds: Ints, orders: Ints) -> list[list[int]]:
        """The batch form's partitions, each of the graph in that trial's order."""
        assert self.algorithm.batch_form
        with self._trial(graph, f"{where}, in the batch form", int(seeds[0])):
            given = copy.copy(self.algorithm.usable(graph)), seeds.copy(), orders.copy()
            rows = np.asarray(self.algorithm.batch_form(*given, **copy.deepcopy(self.arguments)))
            if rows.shape != orders.shape or rows.dtype.kind not in "iu":
                raise NotAPartition(
                    f"returned {rows.dtype} of shape {rows.shape}; return integers, with a row "
                    "for each trial and a column for each node"
                )
        presented = map(graph.reordered, orders)
        return [_stored(each, row) for each, row in zip(presented, rows, strict=True)]

    @contextmanager
    def _trial(self, graph: Graph, where: str, seed: int) -> Iterator[None]:
        if graph.n_nodes > (self.algorithm.max_nodes or graph.n_nodes):
            raise Skip(f"takes at most {self.algorithm.max_nodes} nodes")
        seed_globals(seed)
        clock.start(0, self.timeout)
        try:
            yield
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
        """The last line of the plugin's own file that the error passed through."""
        file = getattr(getattr(self.algorithm.function, "__code__", None), "co_filename", "")
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == file]
        return f" ({Path(file).name}, line {lines[-1]})" if lines else ""


def _stored(graph: Graph, labels: Ints) -> list[int]:
    return list(restore_order(graph, labels[None], np.arange(graph.n_nodes)[None])[0].tolist())
