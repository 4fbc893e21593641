"""Damaged copies of a sample of every format give a graph or a refusal, and crash nothing."""

import gzip
import io
import json
import random
import re
import signal
import sys
import zipfile
from itertools import count
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import scipy.io
from scipy import sparse

from benchbench import InputError
from benchbench.plugin.kinds import Reader
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import ModuleSource
from benchbench_plugins.readers.formats import _contained

ROUNDS = 12
CASES = Path(__file__).parent / "cases"
GRAPH = nx.Graph()
GRAPH.add_nodes_from(["Ann", "Bob", "1", "2"], club="red")
GRAPH.add_weighted_edges_from([("Ann", "Bob", 2), ("Bob", "1", 0.5), ("1", "2", 3)])
EDGES, MATRIX = nx.to_pandas_edgelist(GRAPH), nx.to_scipy_sparse_array(GRAPH)
WORDS = [b"", b"0", b"-1", b"7", b"1.5", b"1e999", b"9" * 30, b"nan", b"null", b"[]", b"{}", b"x"]
WORDS += [word.encode() for word in ("²", "٣", "가", "\0", *"\n\t ,;:\"'#%*<>[]{}()")]


def write_h5ad(path):
    with pytest.importorskip("h5py").File(path, "w") as file:
        for part in ("data", "indices", "indptr"):
            file[f"obsp/connectivities/{part}"] = getattr(MATRIX, part)
        file["obsp/connectivities"].attrs["encoding-type"] = "csr_matrix"
        file["obs/cell"], file["obs/kind/categories"] = list(GRAPH), ["B", "T"]
        file["obs/kind/codes"] = [0, 0, 1, -1]
        file["obs"].attrs.update({"_index": "cell", "column-order": ["kind"]})


def write_parquet(path):
    pytest.importorskip("pyarrow")
    EDGES.to_parquet(path)


SAMPLES = {
    "g.csv.gz": gzip.compress(EDGES.to_csv().encode(), mtime=0),
    "g.edges": b"% sym posweighted\n% 3 4 4\n1 2 2\n2 3 0.5\n3 4 3\n",
    "g.gml": "\n".join(nx.generate_gml(GRAPH)).encode(),
    "g.graphml": "\n".join(nx.generate_graphml(GRAPH)).encode(),
    "g.gexf": re.sub("(?s)<meta.*</meta>", "", "\n".join(nx.generate_gexf(GRAPH))).encode(),
    "g.json": json.dumps(nx.node_link_data(GRAPH, edges="links"), indent=0).encode(),
    "g.cyjs": json.dumps(nx.cytoscape_data(GRAPH), indent=0).encode(),
    "g.net": b'*Vertices 3\n1 "Ann"\n2 Bob 0.1 0.2\n*Arcs :1 "a"\n1 2 2\n*Edgeslist :1\n2 1 3\n',
    "matrix.paj": b"*Network g\n*Vertices 4 2\n*Matrix\n1 0\n2 1\n",
    "g.dl": b"dl n=3 format=lowerhalf\nlabels:\na,b,c\ndata:\n0\n2 0\n1 3 0\n",
    "list.dl": b"dl n=3 format=edgelist1\nlabels embedded\ndata:\na b 2\nb c\n",
    "two.dl": b"dl nr=2 nc=3\nrow labels:\na b\ncol labels embedded\ndata:\nx y z\n1 0 1\n0 2 1\n",
    "g.graph": b"% a path\n3 2 1\n2 5\n1 5 3 2\n2 2\n",
    "g.adjlist": "\n".join(nx.generate_adjlist(GRAPH)).encode(),
    "multiline.adjlist": "\n".join(nx.generate_multiline_adjlist(GRAPH)).encode(),
    "g.sif": b"a pp b c\nb pp c\nd\n",
    "g.lgl": b"# a\nb 2\nc\n# b\nc 0.5\n",
    "g.tgf": b"1 Ann\n2 Bob\n3\n#\n1 2 2\n2 3\n",
    "g.mtx": b"%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 2\n3 2 0.5\n",
    "dense.mtx": b"%%MatrixMarket matrix array integer general\n2 2\n0\n1\n2\n0\n",
    "g.npy": lambda path: np.save(path, MATRIX.toarray()),
    "g.npz": lambda path: sparse.save_npz(path, MATRIX),
    "g.mat": lambda path: scipy.io.savemat(path, {"P": {"A": MATRIX}, "club": [1, 1, 2, 2]}),
    "g.h5ad": write_h5ad,
    "g.parquet": write_parquet,
}
TYPED = sorted(path.name for path in CASES.iterdir() if path.name != "expect.json")


@pytest.fixture(autouse=True)
def short_patience(monkeypatch):
    monkeypatch.setattr(_contained, "LEAST_CPU_SECONDS", 2)


def damaged(content, rng):
    """The content with a word, a line or a byte changed, or cut short."""
    if content.startswith(b"PK") and rng.random() < 0.8:  # Else only the checksum is tested.
        with zipfile.ZipFile(io.BytesIO(content)) as old:
            parts = {name: old.read(name) for name in old.namelist()}
        name = rng.choice([name for name in parts if "sheet1" in name] or list(parts))
        parts[name] = damaged(parts[name], rng)
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            for name, part in parts.items():
                new.writestr(name, part)
        return packed.getvalue()
    if rng.random() < 0.1:
        return content[: rng.randrange(len(content))]
    if b"\0" in content:
        at = rng.choice(np.flatnonzero(list(content)))
        return content[:at] + bytes([rng.choice([0, 1, 9, 127, 255])]) + content[at + 1 :]
    pieces = re.findall(rng.choice([rb"(?s)[\w.]+|.", rb"(?s)[\w.]+|.", rb".*\n|.+"]), content)
    for _ in range(rng.choice([1, 1, 3])):
        at, other = rng.randrange(len(pieces)), rng.choice(pieces)
        pieces[at] = rng.choice([b"", other, pieces[at] + other, *rng.sample(WORDS, 3)])
    return b"".join(pieces)


def read_or_refused(files, path, **options):
    try:
        graph = files.load(path, **options).graph
    except InputError as error:
        assert " failed: " not in str(error)
    else:
        assert graph.n_edges and np.isfinite(graph.weights).all()


def sample(files, name):
    if callable(SAMPLES[name]):
        SAMPLES[name](files.folder / name)
        return (files.folder / name).read_bytes()
    return SAMPLES[name]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_graph(files, name):
    content, rng = sample(files, name), random.Random(name)
    assert files.read(content, name).graph.n_edges > 1
    for _ in range(ROUNDS):
        read_or_refused(files, files.write(name, damaged(content, rng)))


def test_a_damaged_pajek_partition(files):
    pairs, rng = files.write("g.net", SAMPLES["g.net"]), random.Random(0)
    for _ in range(ROUNDS):
        files.write("g.clu", damaged(b"% a comment\n*Vertices 3\n1\n2\n2\n", rng))
        read_or_refused(files, pairs, truth="g.clu")


@pytest.mark.parametrize("name", TYPED)
def test_a_damaged_case_as_a_graph_and_as_truth(files, name):
    content, rng = (CASES / name).read_bytes(), random.Random(name)
    pairs = files.write("pairs.csv", EDGES.to_csv())
    for _ in range(ROUNDS // 4):
        read_or_refused(files, files.write(name, damaged(content, rng)))
        read_or_refused(files, pairs, truth=name)


@pytest.mark.parametrize(
    "parser", [lambda: signal.raise_signal(signal.SIGKILL), lambda: sum(count())]
)
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot fork")
def test_a_parser_that_dies_or_never_ends_gives_a_refusal(files, monkeypatch, parser):
    monkeypatch.setattr(_contained, "LEAST_CPU_SECONDS", 0.1)
    with pytest.raises(InputError, match="damaged"):
        _contained.contained(parser, files.write("g.mat", b""), "it is damaged")


def test_messages_of_igraph_that_split_a_character(files):
    assert "Unexpected character" in files.refusal("# a\nb 가\n", "g.lgl")


def test_every_format_has_a_sample():
    for reader in Registry([ModuleSource("benchbench_plugins.readers")]).all(Reader):
        matches = (Path(name).match(each) for name in SAMPLES for each in reader.patterns)
        assert not reader.patterns or reader.reads != "graph" or any(matches), reader.name
