"""Which nodes are left when a fifth of them are dropped."""

import numpy as np

from benchbench.graphs.graph import Graph, Ints
from benchbench.variants.draws import generator

_FOLDS = 5


def kept_nodes(graph: Graph, draw: int) -> Ints:
    """Four fifths of the nodes, in order. Each five draws in turn drop every node once."""
    round_, fold = divmod(draw, _FOLDS)
    places = generator(graph, "resampling", round_).permutation(graph.n_nodes)
    return np.flatnonzero(places % _FOLDS != fold)
