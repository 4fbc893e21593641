"""The floor that any algorithm should beat."""

import math
from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Ints, algorithm


@algorithm(baseline=True, signed=True)
def random(graph: Graph, seed: int = 0, k: Annotated[int, Ge(1)] | None = None) -> Ints:
    """Put each node in a group drawn at random, without looking at the edges.

    There are `k` groups, none of them empty. Without `k`, there are as many to draw from as the
    square root of the number of nodes.

    >>> random(Graph.from_edges(3, [0], [1]), k=1).tolist()
    [0, 0, 0]
    """
    n, rng = graph.n_nodes, np.random.default_rng(seed)
    groups = min(k, n) if k else round(math.sqrt(n))
    labels = rng.integers(groups, size=n)
    if k:
        labels[rng.choice(n, groups, replace=False)] = np.arange(groups)
    return labels
