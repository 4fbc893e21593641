"""The method of Li, Li, Lu and Chen, in which PCA chooses the number of eigenvectors."""

from typing import Annotated, Literal

import numpy as np
from annotated_types import Ge, Interval

from benchbench import Floats, Graph, Ints, Skip, algorithm, canonical

from .._weights import without_unit

_MOST_NODES_FOR_PCA = 5000
_DENSE_NODES = 400
_ROUNDING = 1e-12


@algorithm(weighted=True)
def spectral_pca(
    graph: Graph,
    seed: int,
    resolution: float = 1.0,
    threshold: Annotated[float, Interval(gt=0, le=1)] = 0.95,
    vectors: Annotated[int, Ge(1)] | None = None,
    split: Literal["modularity", "tightest"] = "modularity",
    normalized: bool = False,
) -> Ints:
    """Halve groups by k-means on Laplacian eigenvectors, for as long as modularity rises.

    If p principal components of the adjacency matrix explain `threshold` of its variance, it uses
    log2 p eigenvectors, rounded up; `vectors` overrides that, as it must above 5,000 nodes. Of ten
    k-means runs, `split` takes the one with the highest modularity or the tightest one. Last, each
    singleton joins the group it has most weight with. Components are embedded separately and never
    joined. After Li, Li, Lu and Chen.

    >>> triangles = Graph.from_edges(6, [0, 0, 1, 2, 3, 3, 4], [1, 2, 2, 3, 4, 5, 5])
    >>> spectral_pca(triangles, seed=0, vectors=1).tolist()
    [0, 0, 0, 1, 1, 1]
    """
    from benchbench_plugins.algorithms.spectral._embedding import components, embed, labels_of
    from benchbench_plugins.algorithms.spectral._kmeans import kmeans_runs

    graph = without_unit(graph)
    count = vectors or max(1, (principal_components(graph, threshold) - 1).bit_length())
    shares = graph.csr / graph.csr.sum()
    if graph.n_nodes <= _DENSE_NODES:
        shares = shares.toarray()  # Far quicker to cut small pieces from.
    strengths, rng = shares.sum(axis=1), np.random.default_rng(seed)
    queue = [(nodes, embed(graph, nodes, count, normalized).vectors) for nodes in components(graph)]
    groups = []
    for nodes, points in queue:
        if len(nodes) == 1:
            continue
        sides = kmeans_runs(points, 2, rng)[: 1 if split == "tightest" else None]
        cuts = ((sides @ shares[nodes][:, nodes]) * (1 - sides)).sum(axis=1)
        expected = resolution * (sides @ strengths[nodes]) * ((1 - sides) @ strengths[nodes])
        best = (expected - cuts).argmax()
        if expected[best] > cuts[best] * (1 + _ROUNDING):
            queue += [(nodes[half], points[half]) for half in (sides[best] == 0, sides[best] == 1)]
        else:
            groups.append(nodes)
    return canonical(_without_singletons(graph, labels_of(graph, groups)))


def principal_components(graph: Graph, threshold: float) -> int:
    """How many explain `threshold` of the variance of the adjacency matrix's columns."""
    linked = np.setdiff1d(np.arange(graph.n_nodes), graph.isolated)
    if len(linked) > _MOST_NODES_FOR_PCA:
        raise Skip(
            f"its PCA takes at most {_MOST_NODES_FOR_PCA:,} nodes, not {len(linked):,}; "
            "set `vectors` to go without"
        )
    adjacency = graph.csr[linked][:, linked]
    sums = adjacency.sum(axis=0)
    scatter = (adjacency.T @ adjacency).toarray() - np.outer(sums, sums / len(linked))
    variances: Floats = np.linalg.eigvalsh(scatter)[::-1]
    explained = np.maximum(variances, 0).cumsum()
    return int(np.searchsorted(explained, (threshold - _ROUNDING) * explained[-1])) + 1


def _without_singletons(graph: Graph, labels: Ints) -> Ints:
    """Move each lone node to the group it has most weight with; a tie goes to the lowest label."""
    sizes, links = np.bincount(labels, minlength=graph.n_nodes), graph.csr
    for node in np.flatnonzero(sizes[labels] == 1):
        row = slice(links.indptr[node], links.indptr[node + 1])
        others = links.indices[row] != node
        if others.any() and sizes[labels[node]] == 1:
            near, which = np.unique(labels[links.indices[row][others]], return_inverse=True)
            labels[node] = near[np.bincount(which, links.data[row][others]).argmax()]
            sizes[labels[node]] += 1
    return labels
