"""Loading each format and each kind of object in memory, against the fastest peer that reads it.

The graph has 200,000 seeded random edges with weights, among 20,000 named nodes; the matrix in a
table has 1,000 nodes. The best of three calls in one process counts. Ours includes the checks and
merging repeats. A peer stops at its own graph or table, so SciPy and pandas do less than we do.
"""

import json
import tempfile
from functools import partial
from pathlib import Path

import igraph
import networkit
import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
from scipy import sparse

from benchbench.loading.load import load_network
from benchbench.loading.source import GraphSource
from benchbench.plugin.registry import Registry
from benchmarks.measure import Row, best_time


def random_graph(n_edges):
    rng, graph = np.random.default_rng(0), nx.gnm_random_graph(n_edges // 10, n_edges, seed=0)
    weights = (rng.integers(1, 1000, n_edges) / 100).tolist()
    nx.set_edge_attributes(graph, dict(zip(graph.edges, weights, strict=True)), "weight")
    return nx.relabel_nodes(graph, "user{}".format)


def write_metis(graph, path):
    networkit.writeGraph(networkit.nxadapter.nx2nk(graph, "weight"), path, networkit.Format.METIS)


def write_h5ad(matrix, path):
    import anndata

    cells = pd.DataFrame(index=pd.Index(map("cell{}".format, range(matrix.shape[0])), object))
    with pd.option_context("future.infer_string", False):
        anndata.AnnData(obs=cells, obsp={"connectivities": matrix}).write_h5ad(path)


def read_h5ad(path):
    import anndata

    return anndata.read_h5ad(path)


def from_frame(frame):
    return igraph.Graph.DataFrame(frame, directed=False, use_vids=False)


def cases(graph):
    """For each file's name, how it is written, the peer, and how the peer reads it."""
    frame, matrix = nx.to_pandas_edgelist(graph), nx.to_scipy_sparse_array(graph)
    other = igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")
    square = nx.to_pandas_adjacency(graph.subgraph(list(graph)[:1000]))
    files = {
        "g.graphml": (partial(nx.write_graphml, graph), "igraph", igraph.Graph.Read_GraphML),
        "g.gml": (partial(nx.write_gml, graph), "igraph", igraph.Graph.Read_GML),
        "g.gexf": (partial(nx.write_gexf, graph), "networkx", nx.read_gexf),
        "g.net": (other.write_pajek, "igraph", igraph.Graph.Read_Pajek),
        "g.lgl": (other.write_lgl, "igraph", igraph.Graph.Read_Lgl),
        "g.adjlist": (partial(nx.write_adjlist, graph), "networkx", nx.read_adjlist),
        "g.mtx": (partial(scipy.io.mmwrite, a=matrix), "SciPy", scipy.io.mmread),
        "g.graph": (
            partial(write_metis, graph),
            "NetworKit",
            lambda path: networkit.readGraph(path, networkit.Format.METIS),
        ),
        "g.json": (
            lambda path: Path(path).write_text(json.dumps(nx.node_link_data(graph))),
            "networkx",
            lambda path: nx.node_link_graph(json.loads(Path(path).read_text())),
        ),
        "g.npz": (partial(sparse.save_npz, matrix=matrix), "SciPy", sparse.load_npz),
        "g.h5ad": (partial(write_h5ad, matrix), "anndata", read_h5ad),
        "g.parquet": (frame.to_parquet, "igraph", lambda path: from_frame(pd.read_parquet(path))),
        "g.xlsx": (partial(frame.to_excel, index=False), "pandas", pd.read_excel),
        "matrix.csv": (square.to_csv, "pandas", partial(pd.read_csv, index_col=0)),
    }
    in_memory = {
        "networkx graph": (graph, "igraph", igraph.Graph.from_networkx),
        "igraph graph": (other, "networkx", igraph.Graph.to_networkx),
        "SciPy matrix": (sparse.csr_matrix(matrix), "igraph", igraph.Graph.Weighted_Adjacency),
        "DataFrame": (frame, "igraph", from_frame),
    }
    return files, in_memory


def measure():
    graph, registry = random_graph(200_000), Registry.discover()
    files, in_memory = cases(graph)

    def ours(**source):
        return best_time(lambda: load_network(GraphSource("graph", **source), registry))[0]

    with tempfile.TemporaryDirectory() as folder:
        for name, (write, peer, read) in files.items():
            write(path := f"{folder}/{name}")
            yield Row(
                f"Read {name}", ours(file=Path(path)), peer, best_time(partial(read, path))[0]
            )
    for name, (given, peer, read) in in_memory.items():
        theirs = best_time(partial(read, given))[0]
        yield Row(f"Take in a {name}", ours(library_graph=given), peer, theirs)
