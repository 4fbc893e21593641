"""Two kinds of node, and weights of both signs."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from benchbench import InputError

TIES = np.array([[1, 1, 0], [0, 1, 1]])
EDGES = "1,1\n1,2\n2,2\n2,3\n"
ON = {"two_mode": True}


def ties(network):
    """The matrix from the first kind to the second."""
    graph = network.graph
    assert not graph.directed and len(set(network.names)) == graph.n_nodes
    return graph.csr.toarray()[np.ix_(graph.sides == 0, graph.sides == 1)].tolist()


@pytest.mark.parametrize(
    ("suffix", "text", "options", "first"),
    [
        ("csv", f"person,event\n{EDGES}", ON, "person 1"),
        ("csv", f"user_id,item_id\n{EDGES}", {}, "user_id 1"),
        ("csv", EDGES, ON, "left 1"),
        ("csv", "person,event\nAl,x\nAl,y\nBo,y\nBo,z\n", ON, "Al"),
        ("txt", "% bip unweighted\n% 4 2 3\n" + EDGES.replace(",", " "), {}, "left 1"),
        ("csv", ",x,y,z\nAl,1,1,0\nBo,0,1,1\n", {}, "Al"),
        ("csv", "Name,x1,y,z\nAl,✓,✓,\nBo,,✓,✓\n", {}, "Al"),
        ("csv", ",1,2,3\n1,1,1,0\n2,0,1,1\n", ON, "row 1"),
        ("csv", "1,1,0\n0,1,1\n", ON, "row 1"),
        ("csv", "Al,1,1,0\nBo,0,1,1\n", ON, "Al"),
        ("net", "*Vertices 5 2\n*Arcs\n1 3\n1 4\n2 4\n2 5\n", {}, "1"),
        ("net", "*Vertices 5 2\n1 a\n2 b\n3 a\n*Matrix\n1 1 0\n0 1 1\n", {}, "left a"),
        ("net", "*Vertices 5\n*Bipartite 3\n1 3\n1 4\n2 4\n2 5\n", {}, "1"),
        ("dl", "dl nr=2 nc=3\nrow labels:\na b\ndata:\n1 1 0\n0 1 1\n", {}, "a"),
        ("dl", "dl nr=2 nc=3 labels embedded\ndata:\nx y z\na 1 1 0\nb 0 1 1\n", {}, "a"),
        ("dl", f"dl nr=2 nc=3 format=edgelist2\ndata:\n{EDGES}", {}, "row 1"),
        ("dl", "dl nr=2 nc=3 format=nodelist2\nlabels embedded\ndata:\na x y\nb y z\n", {}, "a"),
        (
            "mtx",
            "%%MatrixMarket matrix coordinate pattern general\n2 3 4\n" + EDGES.replace(",", " "),
            {},
            "row 1",
        ),
        ("mtx", "%%MatrixMarket matrix array real general\n2 3\n1\n0\n1\n1\n0\n1\n", {}, "row 1"),
    ],
)
def test_files(files, suffix, text, options, first):
    network = files.read(text, f"g.{suffix}", **options)
    assert (ties(network), network.names[0]) == (TIES.tolist(), first)


def test_graphs_in_memory_and_the_files_they_write(files):
    by_networkx = nx.bipartite.from_biadjacency_matrix(sparse.csr_array(TIES))
    by_igraph = igraph.Graph.Biadjacency(TIES.tolist())
    nx.write_gexf(by_networkx, files.folder / "g.gexf")
    by_igraph.write_graphml(str(files.folder / "g.graphml"))
    labelled = pd.DataFrame(TIES, ["Al", "Bo"], list("xyz"))
    for given in (by_networkx, by_igraph, labelled, *files.folder.iterdir()):
        assert ties(files.load(given)) == TIES.tolist()
    assert files.load(by_networkx, two_mode=False).graph.sides is None
    counted = pd.crosstab(pd.Series([1, 1, 2, 2], name="u"), pd.Series([1, 2, 2, 3], name="v"))
    for given in (TIES, sparse.coo_array(TIES), counted, nx.Graph(by_networkx.edges)):
        assert ties(files.load(given, **ON)) == TIES.tolist()


@pytest.mark.parametrize(
    "text",
    [
        f"person,event\n{EDGES}",
        "author_id,paper_id\n1,2\n2,3\n3,1\n1,3\n",
        "1,1,0\n0,1,1\n1,0,1\n1,1,1\n0,0,1\n",
        ",x,y,z\nAl,1,1,0\nBo,0,1,1\nCy,1,0,0\n",
        ",1,2,3\n1,1,1,0\n2,0,1,1\n",
    ],
)
def test_what_may_be_two_mode_asks(files, text):
    assert "`two_mode: true`" in files.refusal(text)
    assert files.read(text, **ON).graph.sides is not None


def test_the_whole_file_shows_whether_two_countings_meet(files):
    pairs = np.random.default_rng(0).integers(1, [200, 900], (6000, 2))
    late = np.r_[[[900 + at, 5000 + at] for at in range(1200)], pairs]

    def read(rows):
        return files.read(pd.DataFrame(rows, columns=["userId", "movieId"]).to_csv(index=False))

    assert read(late).graph.sides.sum() == len(set(late[:, 1]))
    assert read(np.r_[pairs, pairs[:, ::-1]]).graph.sides is None


@pytest.mark.parametrize(
    "header", ["from_id,to_id", "user_id,friend_id", "caller_id,callee_id", "u,v"]
)
def test_roles_of_one_kind_of_node_are_not_two_modes(files, header):
    assert files.read(f"{header}\n{EDGES}").names == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (nx.cycle_graph(3), "cannot be of two kinds"),
        (nx.Graph([(0, 1), (1, 2), (3, 4)]), "several parts"),
    ],
)
def test_graphs_whose_sides_cannot_be_found(files, given, words):
    with pytest.raises(InputError, match=words):
        files.load(given, **ON)


def test_a_declared_side_binds_the_edges(files):
    text = "*Vertices 3 1\n*Edges\n1 2\n2 3\n"
    assert "line 4: the edge from '2' to '3' joins two nodes of one kind" in files.refusal(
        text, "g.net"
    )
    assert files.read(text, "g.net", two_mode=False).graph.n_edges == 2


def test_tables_join_by_full_name_or_by_heading(files):
    text = f"person,event\n{EDGES}"
    files.write("full.csv", "node,group\nperson 1,x\nevent 1,y\nevent 2,y\n")
    files.write("events.csv", "event,kind\n1,x\n2,x\n3,y\n4,y\n")
    files.write("bare.csv", "node,group\n1,x\n2,y\n")
    assert files.read(text, truth="full.csv", **ON).truth.tolist() == [0, -1, 1, 1, -1]
    network = files.read(text, nodes="events.csv", truth="kind", **ON)
    assert network.names == ["event 1", "event 2", "event 3", "event 4", "person 1", "person 2"]
    assert network.graph.sides.tolist() == [1, 1, 1, 1, 0, 0]
    assert network.truth.tolist() == [0, 0, 1, 1, -1, -1]
    assert "'1' may be 'person 1' or 'event 1'" in files.refusal(text, truth="bare.csv", **ON)


def test_the_largest_component_keeps_its_sides(files):
    assert ties(files.read(f"9,9\n{EDGES}", largest_component=True, **ON)) == TIES.tolist()


@pytest.mark.parametrize(
    ("options", "graph", "line"),
    [
        ({}, "a-b:-2 c-d:2 d-e:-1 d-f", 2),
        ({"repeats": "once"}, "a-b:-3 b-c:-0.3 c-d:2 d-e:-1 d-f", 2),
        ({"largest_component": True}, "c-d:2 d-e:-1 d-f", 7),
    ],
)
def test_negative_weights_and_their_repeats(files, options, graph, line):
    text = "a b 1\nb a -3\nb c 0.1\nb c 0.2\nc b -0.3\nc d 2\nd e -1\nd f 1\n"
    network = files.read(text, **options)
    assert files.spelt(network) == graph
    assert network.negative_edge.startswith(f"line {line}: ")


def test_weights_that_all_cancel_leave_no_graph(files):
    assert "no edge is left" in files.refusal("a b 1\nb a -1\n")
    assert files.read("a b 3\nb a -1\n").negative_edge == ""


def test_a_frame_whose_two_kinds_share_labels_keeps_them_in_its_index(files):
    frame = pd.DataFrame(TIES, pd.Index([1, 2], name="u"), pd.Index([1, 2, 3], name="v"))
    pairs = pd.DataFrame({"u": [1, 1, 2, 2], "v": [1, 2, 2, 3]})
    for given in (frame, pairs):
        index = files.load(given, **ON).index
        assert index.tolist() == [("u", 1), ("u", 2), ("v", 1), ("v", 2), ("v", 3)]
    assert files.load(frame.set_axis([7, 8]), format="matrix", **ON).index == [7, 8, 1, 2, 3]
