"""The two classic spectral methods: a cut by signs, and k-means on several eigenvectors."""

from typing import Annotated

import numpy as np
from annotated_types import Ge

from benchbench import Graph, Ints, Skip, algorithm, canonical, modularity_sum

from .._weights import without_unit

Count = Annotated[int, Ge(1)]


@algorithm(weighted=True)
def fiedler(graph: Graph, normalized: bool = False) -> Ints:
    """Two groups, by the signs of the Laplacian's second eigenvector (Fiedler 1973).

    A node at zero joins the first node that is not. A disconnected graph is already cut at no
    cost, so its components are the answer; isolated nodes do not count as components.
    `normalized` solves L x = λ D x instead of L x = λ x.

    >>> fiedler(Graph.from_edges(4, [0, 1, 2], [1, 2, 3])).tolist()
    [0, 0, 1, 1]
    """
    from ._embedding import components, embed, labels_of, opposite_to_first

    graph = without_unit(graph)
    parts = components(graph)
    if len(parts) == 1:
        nodes = parts[0]
        opposite = opposite_to_first(embed(graph, nodes, 1, normalized).vectors[:, 0])
        parts = [nodes[~opposite], nodes[opposite]]
    return canonical(labels_of(graph, parts))


@algorithm(weighted=True)
def spectral(
    graph: Graph,
    seed: int,
    k: int | None = None,
    resolution: float = 1.0,
    vectors: Count | None = None,
    normalized: bool = False,
    max_k: Count = 50,
) -> Ints:
    """k-means on the Laplacian's eigenvectors after the constant one.

    It uses k − 1 eigenvectors, unless `vectors` says otherwise. Without `k` it tries each k up to
    `max_k` and keeps the highest modularity. `normalized` solves L x = λ D x (Shi and Malik 2000),
    which keeps nodes of low degree from dominating the eigenvectors.

    Components are never joined. Each gets one group, and one more for each eigenvalue it has among
    the graph's k lowest. An isolated node is a component, and so one of the k groups.

    >>> spectral(Graph.from_edges(6, range(5), range(1, 6)), seed=0, k=3).tolist()
    [0, 0, 1, 1, 2, 2]
    """
    from benchbench_plugins.algorithms.spectral._embedding import components, embed, labels_of
    from benchbench_plugins.algorithms.spectral._kmeans import kmeans_runs

    if k is not None and k > graph.n_nodes:
        raise Skip(f"k is {k}, but the graph has only {graph.n_nodes} nodes")
    graph = without_unit(graph)
    parts = components(graph)
    whole = labels_of(graph, parts)
    most_cuts = max_k - 1 if k is None else k - len(np.unique(whole))
    if most_cuts <= 0 or not parts:
        return canonical(whole)
    embedded = [embed(graph, nodes, max(most_cuts, vectors or 0), normalized) for nodes in parts]
    owners = np.repeat(np.arange(len(parts)), [len(part.values) for part in embedded])
    lowest_first = np.argsort(np.concatenate([part.values for part in embedded]), kind="stable")
    cuts = owners[lowest_first[:most_cuts]]

    def divide(labels: Ints, owner: int, n_cuts: int) -> None:
        part = embedded[owner]
        rng = np.random.default_rng([seed, owner, n_cuts])
        groups = kmeans_runs(part.vectors[:, : vectors or n_cuts], n_cuts + 1, rng)[0]
        labels[part.nodes] = part.nodes[groups]

    labels = whole.copy()
    if k is not None:
        for owner, n_cuts in zip(*np.unique(cuts, return_counts=True), strict=True):
            divide(labels, owner, n_cuts)
        return canonical(labels)
    score = modularity_sum(graph, resolution)
    best, best_score = whole, score.sums(whole[None])[0]
    for done, owner in enumerate(cuts, start=1):
        divide(labels, owner, int((cuts[:done] == owner).sum()))
        if (new_score := score.sums(labels[None])[0]) > best_score + score.tolerance:
            best, best_score = labels.copy(), new_score
    return canonical(best)


@spectral.capabilities
def _what_spectral_uses(k: object = None, **_: object) -> set[str]:
    """The resolution only helps to choose k."""
    return {"weighted", "seed", "resolution"} if k is None else {"weighted", "seed"}
