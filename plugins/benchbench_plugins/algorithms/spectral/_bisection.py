"""Halves groups by the leading eigenvector of their modularity matrix."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh, lobpcg

from benchbench import Floats, Graph, Ints

from ._embedding import components

_DENSE_NODES = 100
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
        side = _side(links, shares[nodes], rng)
        cut = (links @ side)[~side].sum()
        if shares[nodes[side]].sum() * shares[nodes[~side]].sum() > cut * (1 + _ROUNDING):
            halves = np.flatnonzero(side), np.flatnonzero(~side)
            pending += [(nodes[half], _among(links, half)) for half in halves]
        else:
            groups.append(nodes)
    return groups


def _among(links: Any, nodes: Ints) -> Any:
    """The links among some nodes, as a dense array if they are few."""
    part = links[nodes][:, nodes]
    return part.toarray() if sparse.issparse(part) and len(nodes) <= _DENSE_NODES else part


def _side(links: Any, shares: Floats, rng: np.random.Generator) -> Any:
    """Which nodes have the opposite sign to the first. A node at zero stays with the first."""
    # With this taken off the diagonal, a vector of signs measures what its split gains.
    row_sums = links.sum(axis=1) - shares * shares.sum()
    start = rng.standard_normal(len(shares))
    if sparse.issparse(links):
        # The solvers' tolerance is relative to the eigenvalue, so it is lifted away from 0.
        scale = shares.max()
        lifted = (links + sparse.diags_array(scale - row_sums)).tocsr() / scale
        weights = shares / np.sqrt(scale)
        vector = _leading(lambda x: lifted @ x - np.multiply.outer(weights, weights @ x), start)
    else:
        values, vectors = np.linalg.eigh(links - np.outer(shares, shares) - np.diag(row_sums))
        tied = vectors[:, values >= values[-1] - _ROUNDING * shares.max()]
        vector = tied @ (start @ tied)
    signs = np.sign(vector) * (np.abs(vector) > _ROUNDING * np.abs(vector).max())
    return signs == -signs[np.flatnonzero(signs)[0]]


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
