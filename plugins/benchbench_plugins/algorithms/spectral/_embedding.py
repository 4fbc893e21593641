"""The Laplacian's lowest eigenvectors, which all three spectral methods start from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, splu

from benchbench import Floats, Graph, Ints, canonical

_DENSE_NODES = 400
_DENSE_NODES_PER_VECTOR = 12
_NARROW_BAND = 100
_NODES_PER_NARROW_BAND = 10
_QUICK_FACTORING_FLOPS = 1e11
_UNEVEN_DEGREES, _INSTANT_FACTORING_FLOPS = 30, 1e9
_MOST_FACTOR_ENTRIES = 200_000_000
_STEPS_BEFORE_FACTORING = 2000
_TOLERANCE = 1e-10
_CHECK_TOLERANCE = 1e-3
_SHIFT = 1e-10
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Component:
    """A connected part of the graph, with its eigenpairs after the constant one, lowest first."""

    nodes: Ints
    values: Floats
    vectors: Floats


def components(graph: Graph) -> list[Ints]:
    """The nodes of each connected component that has two or more."""
    # The matrix is symmetric, and this way scipy does not transpose it.
    count, labels = csgraph.connected_components(graph.csr, connection="strong")
    if count == 1 < graph.n_nodes:
        return [np.arange(graph.n_nodes)]
    labels = canonical(labels)
    sizes = np.bincount(labels)
    linked = np.flatnonzero(sizes[labels] > 1)
    by_component = linked[np.argsort(labels[linked], kind="stable")]
    return list(np.split(by_component, np.cumsum(sizes[sizes > 1]))[:-1])


def labels_of(graph: Graph, groups: list[Ints]) -> Ints:
    """Label each group by its first node. Nodes in none of them are singletons."""
    labels = np.arange(graph.n_nodes)
    for nodes in groups:
        labels[nodes] = nodes[:1]
    return labels


def opposite_to_first(vector: Floats) -> Any:
    """Which nodes have the opposite sign to the first. A node at zero stays with the first."""
    sizes = np.abs(vector)
    zero = _ROUNDING * sizes.max()
    return vector < -zero if vector[(sizes > zero).argmax()] > 0 else vector > zero


def embed(graph: Graph, nodes: Ints, count: int, normalized: bool = False) -> Component:
    """Up to `count` solutions of L x = λ x on one component, or of L x = λ D x if `normalized`.

    L = D − A. Self-loops cancel out of it, and are left out of D too.
    """
    count = min(count, len(nodes) - 1)
    links = graph.csr if len(nodes) == graph.n_nodes else graph.csr[nodes][:, nodes]
    links = links - sparse.diags_array(links.diagonal())
    unit = links.data.max()
    links.data /= unit
    strengths = links.sum(axis=1)
    mass = np.sqrt(strengths) if normalized else np.ones(len(nodes))
    scaling = sparse.diags_array(1 / mass)
    laplacian = (scaling @ (sparse.diags_array(strengths) - links) @ scaling).tocsr()
    values, vectors = _lowest(laplacian, mass / np.linalg.norm(mass), count)
    return Component(nodes, values * (1 if normalized else unit), vectors / mass[:, None])


def _lowest(laplacian: Any, null: Floats, count: int) -> tuple[Floats, Floats]:
    """The lowest eigenpairs at right angles to the null vector, by whichever solver suits."""
    n, diagonal = len(null), laplacian.diagonal()
    ceiling = 2.5 * diagonal.max()
    if n <= max(_DENSE_NODES, _DENSE_NODES_PER_VECTOR * count):
        # Lifting the null vector keeps rounding from mixing it with a nearly zero neighbour.
        lifted = laplacian.toarray() + ceiling * np.outer(null, null)
        values, vectors = linalg.eigh(lifted, subset_by_index=(0, count - 1), overwrite_a=True)
        return values, vectors
    # Lanczos is quick on well-knit graphs. Long thin ones defeat it, but are cheap to factor.
    # Hubs slow it too, by stretching the spectrum.
    entries, uneven = _envelope(laplacian), diagonal.max() > _UNEVEN_DEGREES * diagonal.min()
    found = None
    if not (_is_thin(n, entries / n) or (uneven and entries**2 / n <= _INSTANT_FACTORING_FLOPS)):
        flipped = ceiling * sparse.eye_array(n, format="csr") - laplacian
        steps = _STEPS_BEFORE_FACTORING if entries <= _MOST_FACTOR_ENTRIES else None
        found = _dominant(flipped.dot, null, count, steps)
    if found is None:
        shifted = (laplacian + _SHIFT * ceiling * sparse.eye_array(n)).tocsc()
        factors = splu(shifted, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
        found = _dominant(factors.solve, null, count, None)
    assert found is not None
    return np.einsum("ij,ij->j", found, laplacian @ found), found


def _is_thin(n: int, band: float) -> bool:
    """Whether the mean band is narrow in itself, or narrow for the size and quick to factor."""
    narrow_for_size = band * _NODES_PER_NARROW_BAND <= n
    return band <= _NARROW_BAND or (narrow_for_size and n * band**2 <= _QUICK_FACTORING_FLOPS)


def _envelope(laplacian: Any) -> int:
    """A bound on the entries of a Cholesky factor, in an order that keeps neighbours close."""
    position = np.argsort(csgraph.reverse_cuthill_mckee(laplacian, symmetric_mode=True))
    earliest = np.minimum.reduceat(position[laplacian.indices], laplacian.indptr[:-1])
    return int((position - earliest).sum())


def _dominant(
    apply: Callable[[Floats], Floats], null: Floats, count: int, steps: int | None
) -> Floats | None:
    """The top eigenvectors of a positive definite operator; None if it takes over `steps`."""
    n, rng = len(null), np.random.default_rng(0)

    def beside(known: Floats, wanted: int, tolerance: float) -> tuple[Floats, Floats]:
        def project(x: Floats) -> Floats:
            return x - (known @ x) @ known

        operator = LinearOperator((n, n), lambda x: project(apply(project(x))), dtype=np.float64)
        basis = max(2 * wanted + 1, 30)
        restarts = steps and max(10, steps // (basis - wanted))
        start = project(rng.standard_normal(n))
        values, vectors = eigsh(
            operator,
            wanted,
            which="LA",
            v0=start,
            ncv=basis,
            maxiter=restarts,
            tol=tolerance,
            rng=rng,
        )
        return values[::-1], vectors[:, ::-1]

    try:
        values, vectors = beside(null[None], count, _TOLERANCE)
        # Lanczos can miss copies of a repeated eigenvalue, which symmetric graphs have.
        while count > 1:
            known = np.vstack([null, vectors.T])
            if beside(known, 1, _CHECK_TOLERANCE)[0][0] <= values[-1] * (1 + 100 * _TOLERANCE):
                break
            value, vector = beside(known, 1, _TOLERANCE)
            place = np.searchsorted(-values, -value[0])
            values = np.insert(values, place, value[0])[:count]
            vectors = np.insert(vectors, place, vector[:, 0], axis=1)[:, :count]
    except ArpackError:
        if steps is None:
            raise
        return None
    return vectors
