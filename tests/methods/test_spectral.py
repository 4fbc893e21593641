"""The spectral methods against published values, dense eigensolvers and scikit-learn."""

from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import linalg
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from benchbench import Graph, Skip, canonical, modularity, run
from benchbench_plugins.algorithms.spectral import _embedding
from benchbench_plugins.algorithms.spectral._kmeans import kmeans_runs
from benchbench_plugins.algorithms.spectral.laplacian import fiedler, spectral
from benchbench_plugins.algorithms.spectral.pca import principal_components, spectral_pca
from benchbench_plugins.datasets.block_models import planted_partition
from benchbench_plugins.datasets.real import dolphins, football, karate
from benchbench_plugins.datasets.textbook import ring_of_cliques
from benchbench_plugins.metrics.agreement import accuracy
from benchbench_plugins.objectives import modularity as plain
from support import graph_of, random_graph

METHODS = {
    "fiedler": fiedler,
    "spectral": lambda graph, **options: spectral(graph, seed=0, **options),
    "spectral_pca": lambda graph, **options: spectral_pca(graph, seed=0, **options),
}
every_method = pytest.mark.parametrize("method", METHODS.values(), ids=METHODS)


def built(data):
    return Graph.from_edges(len(data.names), data.sources, data.targets, data.weights)


def truth_of(data):
    return np.unique(data.attributes[data.truth], return_inverse=True)[1]


def from_networkx(graph):
    graph = nx.convert_node_labels_to_integers(graph)
    return Graph.from_edges(len(graph), *zip(*graph.edges, strict=True))


def embedded(graph, count, normalized=False):
    return _embedding.embed(graph, np.arange(graph.n_nodes), count, normalized)


@pytest.mark.parametrize(
    ("data", "value"), [(karate, 0.468525), (dolphins, 0.172973), (football, 1.459001)]
)
def test_second_eigenvalue(data, value):
    assert embedded(built(data()), 1).values[0] == pytest.approx(value, abs=5e-7)


def test_fiedler_misplaces_only_member_3_of_karate():
    data = karate()
    labels = fiedler(built(data))
    assert modularity(built(data), labels) == pytest.approx(0.359961, abs=5e-7)
    assert (np.flatnonzero(labels != truth_of(data)) + 1).tolist() == [3]


@pytest.mark.parametrize("normalized", [False, True])
def test_weighted_fiedler_matches_networkx(normalized):
    graph = built(karate(weighted=True))
    vector = nx.fiedler_vector(graph.networkx, normalized=normalized, seed=0)
    assert (fiedler(graph, normalized) == canonical((vector > 0).astype(int))).all()


def test_a_node_at_zero_joins_the_first_node():
    assert fiedler(graph_of("ab bc cd de")).tolist() == [0, 0, 0, 1, 1]
    assert fiedler(graph_of("db ba ac ce")).tolist() == [0, 0, 1, 0, 1]


SPARSE_CASES = {
    "well knit": lambda: built(planted_partition(groups=6, size=100)),
    "thin, with double eigenvalues": lambda: built(ring_of_cliques(cliques=150)),
    "well knit, with ninefold eigenvalues": lambda: from_networkx(nx.hypercube_graph(9)),
    "star": lambda: from_networkx(nx.star_graph(450)),
    "complete": lambda: from_networkx(nx.complete_graph(410)),
}


@pytest.mark.parametrize("normalized", [False, True])
@pytest.mark.parametrize("case", SPARSE_CASES)
def test_sparse_solvers_match_the_dense_one(case, normalized):
    graph = SPARSE_CASES[case]()
    degrees = np.diag(graph.csr.sum(axis=1))
    laplacian, mass = degrees - graph.csr, degrees if normalized else np.eye(graph.n_nodes)
    part = embedded(graph, 11, normalized)
    assert part.values == pytest.approx(linalg.eigvalsh(laplacian, mass)[1:12], rel=1e-6)
    assert np.abs(laplacian @ part.vectors - mass @ part.vectors * part.values).max() < 1e-5
    assert np.abs(part.vectors.T @ mass @ part.vectors - np.eye(11)).max() < 1e-6
    assert (embedded(graph, 11, normalized).vectors == part.vectors).all()


def test_factoring_takes_over_when_lanczos_stalls(monkeypatch):
    monkeypatch.setattr(_embedding, "_is_thin", lambda n, band: False)
    monkeypatch.setattr(_embedding, "_STEPS_BEFORE_FACTORING", 1)
    path = from_networkx(nx.path_graph(3000))
    assert embedded(path, 1).values[0] == pytest.approx(2 - 2 * np.cos(np.pi / 3000))


def test_a_long_path_is_cut_in_the_middle():
    n = 50_000
    assert (fiedler(Graph.from_edges(n, range(n - 1), range(1, n))) == np.arange(n) // 25_000).all()


@pytest.mark.parametrize("k", [2, 5, 12])
def test_kmeans_is_as_tight_as_scikit_learns(k):
    points = embedded(built(football()), 11).vectors
    labels = kmeans_runs(points, k, np.random.default_rng(0))[0]
    centres = np.array([points[labels == group].mean(axis=0) for group in range(k)])
    theirs = KMeans(k, n_init=10, random_state=0).fit(points).inertia_
    assert ((points - centres[labels]) ** 2).sum() <= 1.01 * theirs


@pytest.mark.parametrize("k", [None, 8])
@pytest.mark.parametrize("size", [20, 80])
def test_spectral_recovers_planted_groups(size, k):
    data = planted_partition(groups=8, size=size, mu=0.1)
    assert (spectral(built(data), seed=1, k=k, max_k=12) == truth_of(data)).all()


def test_k_by_modularity_is_the_best_of_the_given_ks():
    graph = built(dolphins())
    for resolution in (0.3, 1):
        given = [modularity(graph, spectral(graph, 0, k), resolution) for k in range(1, 11)]
        chosen = spectral(graph, 0, resolution=resolution, max_k=10)
        assert modularity(graph, chosen, resolution) == max(given)


def test_spectral_gives_exactly_k_groups():
    graph = built(karate())
    assert [spectral(graph, 0, k).max() + 1 for k in range(1, 35)] == list(range(1, 35))
    with pytest.raises(Skip, match="k is 35, but the graph has only 34 nodes"):
        spectral(graph, 0, 35)


def test_spare_groups_go_to_the_component_that_is_easiest_to_cut():
    graph = graph_of("ab ac ad bc bd cd ef fg eg gh hi ij hj", nodes="abcdefghijk")
    assert spectral(graph, 0, k=4).tolist() == [0, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3]
    assert spectral(graph, 0, k=1).tolist() == [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 2]


@every_method
def test_components_and_isolated_nodes_stay_apart(method):
    graph = graph_of("ab bc ac de ef df", nodes="abcxdef")
    assert method(graph).tolist() == [0, 0, 0, 1, 2, 2, 2]
    assert method(graph_of("aa bb")).tolist() == [0, 1]


@every_method
@pytest.mark.parametrize("unit", [1, 1e-200, 1e200])
def test_weights_decide_at_any_scale(method, unit):
    graph = graph_of(f"ab:{unit} bc:{9 * unit} cd:{unit} da:{9 * unit}")
    assert method(graph).tolist() == [0, 1, 1, 0]


@every_method
@pytest.mark.parametrize("normalized", [False, True])
def test_no_group_spans_components(method, normalized):
    for seed in range(25):
        graph = random_graph(seed, most_nodes=12).undirected()
        labels = method(graph, normalized=normalized)
        component = graph.igraph.components().membership
        assert len(set(zip(labels.tolist(), component, strict=True))) == labels.max() + 1


def test_football_has_59_principal_components_and_so_6_vectors():
    graph = built(football())
    assert principal_components(graph, 0.95) == 59
    assert (spectral_pca(graph, 0) == spectral_pca(graph, 0, vectors=6)).all()


@pytest.mark.parametrize("threshold", [0.3, 0.8, 0.95])
def test_principal_components_match_scikit_learn(threshold):
    graph = built(karate(weighted=True))
    theirs = PCA(threshold).fit(graph.csr.toarray()).n_components_
    assert principal_components(graph, threshold) == theirs


def test_the_plain_reading_on_football_with_7_vectors():
    data = football()
    graph = built(data)
    runs = (spectral_pca(graph, seed, vectors=7, split="tightest") for seed in range(20))
    usual = np.array(Counter(map(tuple, runs)).most_common(1)[0][0])
    assert modularity(graph, usual) == pytest.approx(0.6044, abs=5e-5)
    assert accuracy(usual[None], truth_of(data))[0] == 100 / 115


def test_the_tightest_split_stalls_on_karate_and_the_default_does_not():
    graph = built(karate())
    assert spectral_pca(graph, 0, split="tightest").max() == 0
    assert modularity(graph, spectral_pca(graph, 0)) > 0.35


def test_singletons_join_their_strongest_link():
    graph = graph_of("ab:5 bc:2 cd:1 de:5 cc:50")
    assert spectral_pca(graph, 0).tolist() == [0, 0, 0, 1, 1]


def test_pca_states_its_limit_and_vectors_lifts_it():
    path = Graph.from_edges(5001, range(5000), range(1, 5001))
    with pytest.raises(Skip, match="at most 5,000 nodes, not 5,001; set `vectors`"):
        spectral_pca(path, 0)
    assert modularity(path, spectral_pca(path, 0, vectors=2)) > 0.95


def test_a_given_k_leaves_the_resolution_unused():
    objective = plain.modularity.on(built(karate()), resolution=0.5)
    assert spectral.configured({"k": 2}).ignored(objective) == ["resolution"]
    assert spectral.configured({}).ignored(objective) == []


def test_k_can_come_from_the_truth(workdir):
    algorithms = [{"name": "spectral", "k": "truth"}]
    quick = {"seeds": 1, "orders": 1, "optimum": False, "significance": False, "quiet": True}
    [row] = run(graphs=["football"], algorithms=algorithms, **quick).summary.itertuples()
    assert (row.algorithm, row.communities_mean) == ("spectral[k=truth]", 12)
