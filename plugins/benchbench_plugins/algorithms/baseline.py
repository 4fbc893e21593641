"""The floor that any algorithm should beat."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Ints, algorithm


@algorithm(baseline=True)
def random(graph: Graph, seed: int = 0, k: Annotated[int, Ge(1)] | None = None) -> Ints:
    """Put each node in a group drawn at random, without looking at the edges.

    There are `k` groups to draw from, by default the square root of the number of nodes.

    >>> random(Graph.from_edges(3, [0], [1]), k=1).tolist()
    [0, 0, 0]
    """
    groups = k or round(math.sqrt(graph.n_nodes))
    return np.random.default_rng(seed).integers(groups, size=graph.n_nodes)
