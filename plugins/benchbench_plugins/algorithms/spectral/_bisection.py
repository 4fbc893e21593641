"""Halves groups by the leading eigenvector of their modularity matrix."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, lobpcg

from benchbench import Floats, Graph, Ints

from ._embedding import components, opposite_to_first

_DENSE_NODES = 150
_ROUNDING = 1e-9
_TOLERANCE = 1e-10
_MOST_RESTARTS = 300
_FALLBACK_STEPS = 500


def bisected(graph: Graph, rng: np.random.Generator) -> list[Ints]:
    """The groups that no halving improves, without the nodes that are alone in a component."""
    total = graph.csr.data.sum()
    whole = (graph.csr.toarray() if graph.n_nodes <= _DENSE_NODES else graph.csr) / total
    shares, lightest = whole.sum(axis=1), graph.csr.data.min() / total
    groups, pending = [], []
    for nodes in components(graph):
        # A small component cannot gain as much as cutting even the lightest edge would lose.
        if shares[nodes].sum() ** 2 / 4 <= lightest:
            groups.append(nodes)
        else:
            pending.append((nodes, _among(whole, nodes)))
    while pending:
        nodes, links = pending.pop()
        own = shares[nodes]
        vector = _best_direction(links, own, rng.standard_normal(len(nodes)))
        if vector is not None:
            side = opposite_to_first(vector)
            rest = ~side
            if (own @ side) * (own @ rest) > (links @ side) @ rest * (1 + _ROUNDING):
                halves = side.nonzero()[0], rest.nonzero()[0]
                pending += [(nodes[half], _among(links, half)) for half in halves]
                continue
        groups.append(nodes)
    return groups


def _among(links: Any, nodes: Ints) -> Any:
    """The links among some nodes, as a dense array if they are few."""
    if isinstance(links, np.ndarray):
        return links.take(nodes, 0).take(nodes, 1)
    part = links if len(nodes) == links.shape[0] else links[nodes][:, nodes]
    return part.toarray() if len(nodes) <= _DENSE_NODES else part


def _best_direction(links: Any, shares: Floats, start: Floats) -> Floats | None:
    """The leading eigenvector that is nearest to `start`, or None if plainly no split can gain."""
    if isinstance(links, np.ndarray):
        return _dense_direction(links, shares, start)
    # The solvers' tolerance is relative to the eigenvalue, so it is lifted away from 0.
    scale = shares.max()
    row_sums = links.sum(axis=1) - shares * shares.sum()
    lifted = (links + sparse.diags_array(scale - row_sums)).tocsr() / scale
    weights = shares / np.sqrt(scale)
    return _leading(lambda x: lifted @ x - np.multiply.outer(weights, weights @ x), start)


def _dense_direction(links: Floats, shares: Floats, start: Floats) -> Floats | None:
    """LAPACK is called directly, since on small groups scipy's checks take longer than it does."""
    size, losses = len(shares), shares[:, None] * shares - links
    # With rows that add up to 0, a vector of signs measures what its split loses.
    losses.flat[:: size + 1] -= losses.sum(axis=1)
    # Only the constant vector loses nothing if this is positive definite.
    if size == 1 or lapack.dpotrf(losses + shares[0])[1] == 0:
        return None
    near = _ROUNDING * shares.max()
    values, vectors, found, _, failed = lapack.dsyevr(losses, range="I", iu=2)
    if found == 2 and not failed and values[1] > values[0] + near:
        return np.asarray(vectors[:, 0])
    values, vectors = np.linalg.eigh(losses)
    tied = vectors[:, values <= values[0] + near]
    return np.asarray(tied @ (start @ tied))


def _leading(apply: Callable[[Floats], Floats], start: Floats) -> Floats:
    """The top eigenvector, or a close mixture of the top few where ARPACK cannot part them."""
    operator = LinearOperator((len(start),) * 2, apply, dtype=np.float64)
    try:
        found = eigsh(
            operator, 1, which="LA", v0=start, maxiter=_MOST_RESTARTS, tol=_TOLERANCE, rng=0
        )
    except ArpackError:
        with warnings.catch_warnings(action="ignore"):  # It warns where ARPACK raises.
            found = lobpcg(operator, start[:, None], tol=_TOLERANCE, maxiter=_FALLBACK_STEPS)
    return np.asarray(found[1][:, 0])
