"""`spectral` against scikit-learn's `SpectralClustering`, from adjacency matrix to labels.

Both are told the number of groups and run ten k-means restarts. scikit-learn solves the normalised
problem, so `normalized=True` is the like-for-like row; our default, D − A, is timed too. Its
default solver, ARPACK, is left out at 10,000 nodes, where it is many times slower than
LOBPCG. Each note gives AMI with the planted groups, ours and then theirs.
"""

import warnings
from functools import partial

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_mutual_info_score

from benchbench import Graph
from benchbench_plugins.algorithms.spectral.laplacian import spectral
from benchbench_plugins.datasets.block_models import planted_partition
from benchbench_plugins.datasets.lfr import lfr
from benchmarks.measure import Row, best_time

CASES = [
    ("planted", partial(planted_partition, groups=10, size=100), ["arpack", "lobpcg"]),
    ("LFR", partial(lfr, n=1000), ["arpack", "lobpcg"]),
    ("planted", partial(planted_partition, groups=20, size=500), ["lobpcg"]),
    ("LFR", partial(lfr, n=10_000, min_size=100, max_size=500), ["lobpcg"]),
]


def theirs(graph, k, solver):
    model = SpectralClustering(k, affinity="precomputed", eigen_solver=solver, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return model.fit_predict(graph.csr)


def measure():
    for name, make, solvers in CASES:
        data = make()
        graph = Graph.from_edges(len(data.names), data.sources, data.targets)
        truth = data.attributes["group"]
        k, repeats = len(np.unique(truth)), 3 if graph.n_nodes <= 1000 else 1
        spectral(graph, 0, 2)  # Imports scipy and builds the matrix, for both sides.
        peers = {each: best_time(partial(theirs, graph, k, each), repeats) for each in solvers}
        solver = min(peers, key=lambda each: peers[each][0])
        their_seconds, their_labels = peers[solver]
        for normalized in (True, False):
            seconds, labels = best_time(
                partial(spectral, graph, 0, k, normalized=normalized), repeats
            )
            scores = [adjusted_mutual_info_score(truth, each) for each in (labels, their_labels)]
            yield Row(
                f"{name}, {graph.n_nodes:,} nodes, k = {k}{', normalized' if normalized else ''}",
                seconds,
                f"scikit-learn, {solver}",
                their_seconds,
                target=1,
                note="AMI {:.2f} and {:.2f}".format(*scores),
            )
