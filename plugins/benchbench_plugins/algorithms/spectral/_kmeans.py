"""k-means, with all its restarts run side by side as arrays."""

import numpy as np
from scipy.sparse import csc_array

from benchbench import Floats, Ints

_RESTARTS = 10
_MOST_ROUNDS = 100
_CELLS_AT_ONCE = 1_000_000
_DENSE_CELLS = 20_000


def kmeans_runs(points: Floats, k: int, rng: np.random.Generator) -> Ints:
    """Ten runs of Lloyd's method from greedy k-means++ starts: a row each, the tightest first."""
    points = points - points.mean(axis=0)
    together = max(1, _CELLS_AT_ONCE // (len(points) * k))
    starts = _starts(points, k, rng)
    runs = [_lloyd(points, starts[at : at + together]) for at in range(0, _RESTARTS, together)]
    labels, explained = (np.concatenate(parts) for parts in zip(*runs, strict=True))
    return np.asarray(labels[np.argsort(-explained, kind="stable")])


def _starts(points: Floats, k: int, rng: np.random.Generator) -> Floats:
    """Restarts × k centres. Each next one is the best of a few points drawn by squared distance."""
    n, runs = len(points), np.arange(_RESTARTS)
    squares, ones = np.einsum("ij,ij->i", points, points)[:, None], np.ones((n, 1))
    # With these two, one matrix product gives squared distances.
    left, right = np.hstack([-2 * points, squares, ones]), np.hstack([points, ones, squares]).T
    chosen = np.empty((_RESTARTS, k), np.int64)
    chosen[:, 0] = rng.integers(n, size=_RESTARTS)
    nearest = left[chosen[:, 0]] @ right
    draws = rng.random((k, _RESTARTS, 2 + int(np.log(k))))
    for centre in range(1, k):
        running = np.maximum(nearest, 0).cumsum().reshape(_RESTARTS, n)
        low = running[:, :1] - np.maximum(nearest[:, :1], 0)
        tried = running.ravel().searchsorted(low + draws[centre] * (running[:, -1:] - low)) % n
        distances = (left[tried.ravel()] @ right).reshape(*tried.shape, n)
        np.minimum(distances, nearest[:, None], out=distances)
        best = distances.sum(axis=2).argmin(axis=1)
        chosen[:, centre], nearest = tried[runs, best], distances[runs, best]
    return points[chosen]


def _lloyd(points: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Improve runs × k centres; return each run's labels and the sum of squares it explains."""
    runs, k, _ = centres.shape
    labels, explained, moving = np.full((runs, len(points)), -1), np.zeros(runs), np.arange(runs)
    for _ in range(_MOST_ROUNDS):
        nearest = _nearest(points, centres).T
        changed = (nearest != labels[moving]).any(axis=1)
        moving, nearest, centres = moving[changed], nearest[changed], centres[changed]
        if not len(moving):
            break
        labels[moving] = nearest
        groups, n_groups = nearest.T + k * np.arange(len(moving)), k * len(moving)
        sizes = np.bincount(groups.ravel(), minlength=n_groups).reshape(-1, k, 1)
        totals = _group_totals(points, groups, n_groups).reshape(centres.shape)
        np.divide(totals, sizes, out=centres, where=sizes > 0)
        explained[moving] = (sizes * centres**2).sum(axis=(1, 2))
    return labels, explained


def _group_totals(points: Floats, groups: Ints, n_groups: int) -> Floats:
    """Add each point to the group it has in each run."""
    n, runs = groups.shape
    if n * n_groups <= _DENSE_CELLS:  # Making a sparse matrix would take longer than the product.
        members = np.zeros((n_groups, n))
        members[groups.T, np.arange(n)] = 1
    else:
        members = csc_array(
            (np.ones(n * runs), groups.ravel(), runs * np.arange(n + 1)), (n_groups, n)
        )
    return members @ points


def _nearest(points: Floats, centres: Floats) -> Ints:
    """A points × runs array of nearest centres."""
    runs, k, dimensions = centres.shape
    flat = centres.reshape(runs * k, dimensions)
    half_squares = np.einsum("ij,ij->i", flat, flat) / 2
    rows = max(1, _CELLS_AT_ONCE // len(flat))
    parts = []
    for start in range(0, len(points), rows):
        closeness = points[start : start + rows] @ flat.T
        closeness -= half_squares
        parts.append(closeness.reshape(-1, runs, k).argmax(axis=2))
    return np.concatenate(parts)
