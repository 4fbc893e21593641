"""Files that other libraries write, and their objects in memory."""

import json
import pickle
from types import SimpleNamespace

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from benchbench import InputError

GRAPH = nx.Graph(
    [("a", "b", {"weight": 2}), ("b", "c", {"weight": 0.5}), ("c", "d", {"weight": 3})]
)
MATRIX = nx.to_numpy_array(GRAPH)
SPELT = "a-b:2 b-c:0.5 c-d:3"


def to_parquet(frame, path):
    pytest.importorskip("pyarrow")
    frame.to_parquet(path)


def with_names(graph):
    copy = igraph.Graph.from_networkx(graph)
    copy.vs["name"] = list(graph)
    return copy


WRITERS = {
    "g.json": lambda path: path.write_text(json.dumps(nx.node_link_data(GRAPH, edges="links"))),
    "g.cyjs": lambda path: path.write_text(json.dumps(nx.cytoscape_data(GRAPH))),
    "records.json": lambda path: nx.to_pandas_edgelist(GRAPH).to_json(path, orient="records"),
    "g.adjlist": lambda path: nx.write_multiline_adjlist(GRAPH, path),
    "g.lgl": lambda path: with_names(GRAPH).write_lgl(str(path)),
    "g.ncol": lambda path: with_names(GRAPH).write_ncol(str(path)),
    "g.net": lambda path: with_names(GRAPH).write_pajek(str(path)),
    "g.xml": lambda path: nx.write_graphml(GRAPH, path),
    "gml.txt": lambda path: nx.write_gml(GRAPH, path),
    "edges.parquet": lambda path: to_parquet(nx.to_pandas_edgelist(GRAPH), path),
    "matrix.parquet": lambda path: to_parquet(nx.to_pandas_adjacency(GRAPH), path),
}
NUMBERED = {
    "g.npy": lambda path: np.save(path, MATRIX),
    "dense.npz": lambda path: np.savez(path, adjacency=MATRIX, features=np.ones((4, 2))),
    "sparse.npz": lambda path: sparse.save_npz(path, sparse.coo_array(MATRIX)),
    "g.mat": lambda path: scipy.io.savemat(path, {"Problem": {"A": sparse.csc_array(MATRIX)}}),
}


@pytest.mark.parametrize("name", WRITERS | NUMBERED)
def test_files_of_other_libraries(files, name):
    (WRITERS | NUMBERED)[name](path := files.folder / name)
    network = files.load(path)
    assert network.graph.csr.toarray().tolist() == MATRIX.tolist()
    assert not network.graph.directed
    assert name in NUMBERED or network.names == list(GRAPH)
    with pytest.raises(InputError) as caught:
        files.read(path.read_bytes()[:1], name)
    assert " failed: " not in str(caught.value)


@pytest.mark.parametrize(
    ("name", "text", "graph"),
    [
        (
            "g.json",
            '{"nodes":[{"name":"a"},{"name":"b"}],"links":[{"source":1,"target":0,"value":2}]}',
            "a-b:2",
        ),
        (
            "g.json",
            '{"nodes":[{"id":2},{"id":0}],"links":[{"source":2,"target":0}],"directed":true}',
            "2>0",
        ),
        (
            "g.json",
            '{"nodes":[{"id":1,"label":"a"},{"id":2,"label":"b"}],"edges":[{"from":1,"to":2}]}',
            "a-b",
        ),
        ("g.sif", "a x\tpp\tb\tc\nd\n", "a x-b a x-c"),
        ("g.adjlist", "# made by hand\nC# b c\nb C#\n", "C#-b C#-c"),
        ("g.tgf", "1 a x\n2 b\n#\n1 2 3\n", "a x>b:3"),
        ("g.net", "*Nodes 2\n0 a\n1 b\n*Links\n0 1 2\n", "a-b:2"),
    ],
)
def test_small_files(files, name, text, graph):
    assert files.spelt(files.read(text, name)) == graph


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "g.dl",
            "dl n=3 nm=2\nmatrix labels: like,help\ndata:\n0 1 0 0 0 0 0 0 0\n0 0 0 0 0 4 0 0 0",
        ),
        ("g.dl", "dl n=3 nm=2 format=el1\nlevel labels:\nlike\nhelp\ndata:\n1 2\n!\n2 3 4\n"),
        ("g.net", '*Vertices 3\n*Arcs :1 "like"\n1 2\n*Arcs :2 "help"\n2 3 4\n'),
    ],
)
def test_one_of_several_matrices(files, name, text):
    assert "2 matrices, which are never pooled (like, help)" in files.refusal(text, name)
    assert files.spelt(files.read(text, name, matrix="Help")) == "2>3:4"
    assert files.spelt(files.read(text, name, matrix=1)) == "1>2"


def test_variables_of_a_matlab_file(files):
    scipy.io.savemat(
        path := files.folder / "g.mat", {"A": MATRIX, "B": 2 * MATRIX, "gnd": [1, 1, 2, 2]}
    )
    assert "`matrix: A`" in files.refusal(path.read_bytes(), "g.mat")
    network = files.load(path, matrix="B", truth="gnd")
    assert (files.spelt(network), network.truth.tolist()) == ("1-2:4 2-3 3-4:6", [0, 0, 1, 1])


def test_a_pickle_in_a_numpy_file_is_not_loaded(files):
    np.save(path := files.folder / "g.npy", np.array([{}], object))
    assert "pickled" in files.refusal(path.read_bytes(), "g.npy")


@pytest.mark.parametrize(
    ("name", "content", "named"),
    [
        ("g.rds", b"\x1f\x8b", "R data"),
        ("g.bin", pickle.dumps([1]), "pickle"),
        ("g.csv", b"PK\x03\x04\xff", "workbook"),
        ("g.dat", b"MATLAB 5.0 MAT-file\0\xff", "MATLAB"),
        ("g.dat", b"\x01\x02\xfe\xff\x00", "binary"),
        ("g.txt", b"// note\nstrict digraph G\n{ a -> b }", "DOT"),
        ("g.col", b"c note\np edge 2 1\ne 1 2\n", "DIMACS"),
        ("g.txt", b"nodedef>name VARCHAR\n", "GDF"),
        ("g.json", b'{"a": ["b"]}', "not node-link"),
    ],
)
def test_other_formats_are_refused_by_name(files, name, content, named):
    message = files.refusal(content, name)
    assert named in message and "encoding" not in message


def test_frames(files):
    edges = nx.to_pandas_edgelist(GRAPH)
    square = nx.to_pandas_adjacency(GRAPH)
    for frame in (
        edges,
        edges[["weight", "target", "source"]].set_axis([9, 4, 7]),
        edges.set_index(["source", "target"]),
        pd.DataFrame(list(GRAPH.edges(data="weight"))),
        square[list("dbca")],
        square.replace(0, np.nan),
        square.reset_index(),
    ):
        assert files.spelt(files.load(frame)) == SPELT
    renamed = edges.set_axis(["p", "q", "km"], axis=1)
    assert files.spelt(files.load(renamed, columns=["q", "p"], weight="km")) == SPELT
    survey = pd.DataFrame({"id": [1, 2, 3], "friend1": [2, 1, 1], "friend2": [3, None, None]})
    assert files.spelt(files.load(survey)) == "1>2 1>3 2>1 3>1"


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (pd.DataFrame({"from": ["a", "b"], "to": ["b", None]}), "position 1 has no name"),
        (pd.DataFrame([[0, 1, 2], [1, 2, 1], [0, 2, 3]]), "`format`"),
        (pd.DataFrame(), "no edges"),
        (np.array([[0, 1], [1, 2], [2, 0]]), "3 rows and 2 columns"),
        (np.zeros(3), "shape"),
        (np.eye(3) * 1j, "real numbers"),
        (np.full((3, 3), np.nan), "weight nan; give a finite number$"),
        (SimpleNamespace(obs=None, obsp={}), "scanpy.pp.neighbors"),
    ],
)
def test_refusals_in_memory(files, given, words):
    with pytest.raises(InputError, match=words):
        files.load(given)


def test_a_sparse_matrix_is_left_as_it_was(files):
    matrix = sparse.coo_matrix(([1, 1, 2, 0], ([0, 0, 1, 2], [1, 1, 0, 0])), (3, 3))
    assert (files.spelt(files.load(matrix)), matrix.nnz) == ("0-1:2", 4)


def test_anndata_in_memory_and_on_disk(files):
    h5py = pytest.importorskip("h5py")
    links = sparse.csr_array(MATRIX)
    obs = pd.DataFrame({"kind": pd.Categorical(["T", "T", "B", None])}, list(GRAPH))
    with h5py.File(path := files.folder / "g.h5ad", "w") as file:
        for part in ("data", "indices", "indptr"):
            file[f"obsp/connectivities/{part}"] = getattr(links, part)
        file["obsp/connectivities"].attrs["encoding-type"] = "csr_matrix"
        file["obsp/other"] = 2 * MATRIX
        file["obs/cell"], file["obs/kind/categories"] = list(GRAPH), ["B", "T"]
        file["obs/kind/codes"] = obs["kind"].cat.codes
        file["obs"].attrs.update({"_index": "cell", "column-order": ["kind"]})
    cells = SimpleNamespace(obs=obs, obsp={"connectivities": links, "other": 2 * MATRIX})
    for given in (cells, path):
        network = files.load(given, truth="kind")
        assert (files.spelt(network), network.truth.tolist()) == (SPELT, [1, 1, 0, -1])
        assert files.spelt(files.load(given, matrix="other")) == "a-b:4 b-c c-d:6"
    assert files.load(cells).index is obs.index
