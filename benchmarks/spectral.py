"""`spectral` against scikit-learn's `SpectralClustering`, from adjacency matrix to labels.

Both are told the number of groups and run ten k-means restarts. scikit-learn solves the normalised
problem, so `normalized=True` is the like-for-like row; our default, D − A, is timed too. The peer
is the quicker of its two solvers, but ARPACK is left out on the planted graphs of 10,000 nodes,
where it is many times slower. Notes give AMI with the planted groups, or Q: ours, then theirs.

`leading_eigenvector` is timed against igraph's, each with its view of the graph ready built.
"""

import warnings
from functools import partial

from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_mutual_info_score

from benchbench import Graph, modularity
from benchbench_plugins.algorithms.leading_eigenvector import leading_eigenvector
from benchbench_plugins.algorithms.spectral.laplacian import spectral
from benchbench_plugins.datasets.block_models import planted_partition
from benchbench_plugins.datasets.lfr import lfr
from benchmarks._graphs import chosen
from benchmarks.measure import Row, best_time
from support import SHARED, shared_graph

PLANTED = [
    ("planted", partial(planted_partition, groups=10, size=100), ["arpack", "lobpcg"]),
    ("LFR", partial(lfr, n=1000), ["arpack", "lobpcg"]),
    ("planted", partial(planted_partition, groups=20, size=500), ["lobpcg"]),
    ("LFR", partial(lfr, n=10_000, min_size=100, max_size=500), ["lobpcg"]),
]


def theirs(graph, k, solver):
    model = SpectralClustering(k, affinity="precomputed", eigen_solver=solver, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        return model.fit_predict(graph.csr)


def cases():
    """Each graph with its name, k, scikit-learn's solvers to try, and how to judge an answer."""
    for name, make, solvers in PLANTED:
        data = make()
        graph = Graph.from_edges(len(data.names), data.sources, data.targets)
        truth = data.attributes["group"]
        yield (
            name,
            graph,
            len(set(truth)),
            solvers,
            "AMI",
            partial(adjusted_mutual_info_score, truth),
        )
    for name in ("email", "power", "pgp") if SHARED.is_dir() else ():
        graph = shared_graph(name)
        yield name, graph, 20, ["arpack", "lobpcg"], "Q", partial(modularity, graph)


def bisections():
    for name, graph in chosen(["karate", "dolphins", "football", "jazz", "email"]):
        ours, labels = best_time(partial(leading_eigenvector, graph), 20)
        seconds, found = best_time(graph.igraph.community_leading_eigenvector, 20)
        note = f"Q {modularity(graph, labels):.4f} and {found.modularity:.4f}"
        yield Row(f"leading_eigenvector, {name}", ours, "igraph", seconds, 2, note)


def measure():
    yield from bisections()
    for name, graph, k, solvers, measure_name, judge in cases():
        repeats = 3 if graph.n_nodes <= 5000 else 1
        spectral(graph, 0, 2)  # Imports scipy and builds the matrix, for both sides.
        peers = {each: best_time(partial(theirs, graph, k, each), repeats) for each in solvers}
        solver = min(peers, key=lambda each: peers[each][0])
        their_seconds, their_labels = peers[solver]
        for normalized in (True, False):
            ours = partial(spectral, graph, 0, k, normalized=normalized)
            seconds, labels = best_time(ours, repeats)
            yield Row(
                f"{name}, {graph.n_nodes:,} nodes, k = {k}{', normalized' if normalized else ''}",
                seconds,
                f"scikit-learn, {solver}",
                their_seconds,
                target=2,
                note=f"{measure_name} {judge(labels):.2f} and {judge(their_labels):.2f}",
            )
