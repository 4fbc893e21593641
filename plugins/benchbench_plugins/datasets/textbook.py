"""Made-up graphs that are small or regular enough to work out by hand."""

import numpy as np

from benchbench import GraphData, Ints, dataset
from benchbench_plugins.datasets._made import TwoOrMore, check_size, numbered


@dataset
def classroom8() -> GraphData:
    """A made-up class of eight pupils, S1 to S8, with 12 friendships and no ground truth."""
    pairs = [13, 14, 15, 23, 24, 25, 35, 45, 56, 67, 68, 78]
    first, second = np.divmod(pairs, 10)
    return GraphData([f"S{number}" for number in range(1, 9)], first - 1, second - 1)


@dataset
def barbell(size: TwoOrMore = 3) -> GraphData:
    """Two cliques of `size` nodes joined by one edge; by default, two triangles."""
    return _linked_cliques(2, size, bridges=1)


@dataset
def ring_of_cliques(cliques: TwoOrMore = 10, size: TwoOrMore = 3) -> GraphData:
    """Cliques in a ring, each joined to the next by one edge: the resolution limit's example.

    The cliques are the ground truth. Fortunato and Barthélemy (2007).

    >>> len(ring_of_cliques(cliques=9).sources)
    36
    """
    return _linked_cliques(cliques, size, bridges=cliques)


def _linked_cliques(cliques: int, size: int, bridges: int) -> GraphData:
    n_nodes = cliques * size
    check_size(n_nodes, size - 1 + 2 * bridges / n_nodes)
    firsts = size * np.arange(cliques)
    lasts = firsts[:bridges] + size - 1

    def in_every_clique(nodes: Ints) -> Ints:
        return (firsts[:, None] + nodes).ravel()

    sources, targets = map(in_every_clique, np.triu_indices(size, 1))
    edges = np.r_[sources, lasts], np.r_[targets, (lasts + 1) % n_nodes]
    return numbered(n_nodes, edges, np.arange(n_nodes) // size)
