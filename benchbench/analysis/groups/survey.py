"""What a directed graph says when its arcs are people's choices."""

from dataclasses import dataclass

import numpy as np

from benchbench.graphs.graph import Graph, Ints
from benchbench.variants.rewiring import returning_arcs


@dataclass(frozen=True)
class Choices:
    """Counts for each node. Choosing oneself counts for nothing."""

    made: Ints
    received: Ints
    mutual: Ints
    pairs: Ints
    """A row for each two nodes that chose each other."""

    @property
    def reciprocity(self) -> float:
        """The share of choices that were returned."""
        return float(self.mutual.sum() / max(self.made.sum(), 1))


def count_choices(graph: Graph) -> Choices:
    """Count the choices in a directed graph."""
    tails, heads = graph.sources, graph.targets
    between = tails != heads
    returned = returning_arcs(graph) >= 0
    pairs = np.stack([tails, heads], axis=1)[returned & (tails < heads)]
    made, received, mutual = (
        np.bincount(ends, minlength=graph.n_nodes)
        for ends in (tails[between], heads[between], pairs.ravel())
    )
    return Choices(made, received, mutual, pairs)
