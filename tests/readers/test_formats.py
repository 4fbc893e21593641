import csv
import io
import random
import re

import networkx as nx
import numpy as np
import pytest
import scipy.io
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st

from benchbench import InputError
from support import SHARED, needs_shared, random_graph, shared_graph

GRAPHML = """<graphml><key id="w" for="edge" attr.name="weight" attr.type="double">
<default>2</default></key><graph edgedefault="undirected">
<node id="a"/><node id="b"/><node id="c"/>
<edge source="b" target="a"><data key="w">3</data></edge>
<edge source="b" target="c"/></graph></graphml>"""
YED = """<graphml><key id="d" for="node"/><graph>
<node id="n0"><data key="d"><y:Shape><y:NodeLabel>Al</y:NodeLabel></y:Shape></data></node>
<node id="n1"><data key="d"><y:Shape><y:NodeLabel>Bo</y:NodeLabel></y:Shape></data></node>
<edge source="n0" target="n1"/></graph></graphml>"""
GEXF = """<gexf><graph defaultedgetype="directed"><nodes>
<node id="0" label="a"/><node id="1" label="b"/><node id="2"/></nodes><edges>
<edge source="0" target="1" weight="3"/>
<edge source="1" target="2" type="mutual"/></edges></graph></gexf>"""
GML = """graph [ node [ id 1 label "&#233;&amp;" ] node [ id 2 label "b" ] node [ id 3 ]
edge [ source 2 target 1 value 3 ]
edge [ source 2 target 3 ] ]"""
PAJEK = '*Vertices 3\n1 "a x" 0.1 0.2\n2 b\n*Arcs\n1 2 3 c Blue\n*Edges 1\n2 3\n'
MTX = "%%MatrixMarket matrix coordinate real symmetric\n% note\n3 3 2\n2 1 3\n3 2 0.5\n"
DL = "dl n=3 format=edgelist1\nlabels:\na,b,c\ndata:\n1 2 3\n2 3\n"
METIS = "% note\n4 2 1\n2 3\n1 3 4 1\n\n2 1\n"
READ = [
    ("graphml", GRAPHML, "a-b:3 b-c:2"),
    ("graphml", GRAPHML.replace('target="c"', 'target="c" directed="true"'), "a>b:3 b>a:3 b>c:2"),
    ("graphml", re.sub("<(/?)", r"<\1g:", GRAPHML), "a-b:3 b-c:2"),
    ("graphml", YED, "Al-Bo"),
    ("gexf", GEXF, "2>b a>b:3 b>2"),
    ("gml", GML, "3-b b-é&:3"),
    ("net", PAJEK, "3>b a x>b:3 b>3"),
    ("net", "*vertices 3\n*edgeslist\n1 2 3\n", "1-2 1-3"),
    ("net", "*Vertices 2\n*Matrix\n0 2\n2 0\n", "1-2:2"),
    ("net", "*Vertices 2\n1 a\n2 a\n*Edges\n1 2\n", "a (1)-a (2)"),
    ("mtx", MTX, "1-2:3 2-3:0.5"),
    ("mtx", "%MatrixMarket matrix coordinate pattern general\n2 2 1\n2 1\n", "2>1"),
    ("mtx", "%%MatrixMarket matrix array real general\n2 2\n0\n5\n0\n0\n", "2>1:5"),
    ("dl", DL, "a>b:3 b>c"),
    ("dl", "DL N=2\nLABELS EMBEDDED\nDATA:\na b\na 0 2\nb 2 0\n", "a-b:2"),
    ("dl", "dl n=3 format=lowerhalf diagonal=absent\ndata:\n1\n0 2\n", "1-2 2-3:2"),
    ("graph", METIS, "1-2:3 2-4"),
    ("graph", "4 1\n\n% note\n4\n\n2\n", "2-4"),
    ("graph", "2 1 11\n9 2 3\n9 1 3\n", "1-2:3"),
]


@pytest.mark.parametrize(("suffix", "text", "graph"), READ)
def test_formats(files, suffix, text, graph):
    assert files.spelt(files.read(text, f"g.{suffix}")) == graph
    assert files.spelt(files.read(text.replace("\n", "\r\n"), f"g.{suffix}.gz")) == graph


@pytest.mark.parametrize(
    ("suffix", "text", "words"),
    [
        ("graphml", GRAPHML[:-20], "line 5: .*cut short"),
        ("graphml", GRAPHML.replace('target="c"', 'target="z"'), "line 5: no node has the id 'z'"),
        ("graphml", '<!DOCTYPE g [<!ENTITY a "aa">]>' + GRAPHML, "entities"),
        ("gexf", '<!DOCTYPE g [<!ENTITY a "aa">]>' + GEXF, "entities"),
        ("gexf", GEXF.replace('"3"', '"much"'), "line 3: .*'much'"),
        ("gexf", GRAPHML, "`format`"),
        ("graphml", GRAPHML.replace('key="w"', 'key="v"'), "line 4: the attribute 'v'"),
        ("graphml", GRAPHML.replace('id="c"', 'id="a"'), "line 3: the id 'a' .* twice"),
        ("graphml", GRAPHML.replace(">3<", f">{'<a>' * 200}{'</a>' * 200}<"), "line 4: over 200"),
        ("graph", "2 1 1\n2 3\n1\n", "line 3 ends without a weight"),
        ("net", "*Vertices 2\n% note\n*Edges\n1 2\n\n2\n", "line 6 names one node"),
        ("gml", GML.replace("value 3", "value NaN"), "line 2: .*nan"),
        ("gml", GML[:-4], "line 4 .*end of file"),
        ("net", PAJEK.replace("2 3\n", "2 4\n"), "line 7: there is no node 4"),
        ("net", PAJEK[:-4], "has 0 edges .* states 1"),
        ("net", "*Vertices 99999999999\n", "the limit is"),
        ("mtx", MTX[:-8], "line 4: it has 1 entries"),
        ("mtx", MTX.replace("0.5", "0,5"), "line 5 is not an entry"),
        ("mtx", MTX.replace("3 2 0.5", "4 2 1"), "line 5: "),
        ("mtx", MTX.replace("3 3 2", "3 4 2"), "square"),
        ("dl", DL.replace("n=3", "n=3 nm=2"), "2 matrices"),
        ("dl", "dl n=2\ndata:\n0 1\n1\n", "line 4: it has 3 cells"),
        ("graph", METIS[:-4], "edges by here"),
        ("graph", "3 1\n2\n3\n", "both its ends"),
    ],
)
def test_refusals(files, suffix, text, words):
    with pytest.raises(InputError, match=f"g.{suffix}: .*{words}"):
        files.read(text, f"g.{suffix}")


@pytest.mark.parametrize(
    ("suffix", "text", "said"),
    [
        ("graphml", GRAPHML.replace(">3<", ">-3<"), "line 4: the edge from 'b' to 'a'"),
        ("gml", GML.replace("value 3", "value -3"), "line 2: the edge from "),
        ("mtx", MTX.replace("0.5", "-3"), "line 5: the edge from '3' to '2'"),
        ("csv", "a,b,0\nc,d,2\n\nb,c,-3\n", "line 4: the edge from 'b' to 'c'"),
    ],
)
def test_a_negative_weight_is_read_with_its_place(files, suffix, text, said):
    network = files.read(text, f"g.{suffix}")
    assert network.graph.weights.min() == -3
    assert network.negative_edge.startswith(said)
    assert network.negative_edge.endswith("has the weight -3")


def test_gml_without_labels_and_with_a_repeat(files):
    nodes = "node [ id 7 ] node [ id 8 ]"
    text = f"graph [ {nodes} edge [ source 7 target 8 ] edge [ source 8 target 7 ] ]"
    network = files.read(text, "g.gml")
    assert files.spelt(network) == "7-8"
    assert "Merged 1 repeated edge" in network.notices[0]


def test_directed_reads_edges_as_listed(files):
    assert files.spelt(files.read(GML, "g.gml", directed=True)) == "b>3 b>é&:3"
    assert files.spelt(files.read(GRAPHML, "g.graphml", directed=True)) == "b>a:3 b>c:2"


def test_a_pajek_project_offers_its_partitions(files):
    network = files.read(PAJEK + "*Partition side\n*Vertices 3\n1\n1\n2\n", "g.paj", truth="side")
    assert network.truth.tolist() == [0, 0, 1]


TABLES = [
    "from,to,weight\na,b,1\nb,c,2\n",
    ",a,b\na,0,1\nb,1,0\n",
    "name,f1,f2\na,b,c\nb,a,\nc,,\n",
]


@pytest.mark.parametrize(
    ("suffix", "text"), [each[:2] for each in READ] + [("csv", t) for t in TABLES]
)
def test_a_damaged_file_is_read_or_refused_but_crashes_no_reader(files, suffix, text):
    rng, refused = random.Random(0), 0
    for _ in range(25):
        at = rng.randrange(len(text))
        damaged = (
            text[:at]
            + rng.choice(["", "\n", ",", " ", '"', "9"])
            + text[at + rng.choice([0, 1, 5, 999]) :]
        )
        try:
            files.read(damaged, f"g.{suffix}")
        except InputError as error:
            assert " failed: " not in str(error), damaged
            refused += 1
    assert refused


def delimited(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def weighted_rows(graph):
    return [["Source", "Target", "Weight"], *graph.edges(data="weight")]


def matrix_rows(graph):
    rows = nx.to_numpy_array(graph).tolist()
    return [["", *graph], *([name, *row] for name, row in zip(graph, rows, strict=True))]


def survey_rows(graph):
    header = ["name", *(f"friend{n}" for n in range(len(graph)))]
    return [header, *([name, *graph[name]] for name in graph)]


def matrix_market(graph):
    content, symmetry = io.BytesIO(), "general" if graph.is_directed() else "symmetric"
    scipy.io.mmwrite(content, nx.to_scipy_sparse_array(graph), symmetry=symmetry)
    return content.getvalue()


def metis(graph):
    rows = (" ".join(f"{b} {tie['weight']}" for b, tie in graph[a].items()) for a in graph)
    return "\n".join([f"{len(graph)} {graph.size()} 1", *rows])


def ucinet(graph):
    rows = (" ".join(map(str, row)) for row in nx.to_numpy_array(graph).tolist())
    return "\n".join([f"DL n={len(graph)}", "labels:", ",".join(graph), "data:", *rows])


WRITERS = {
    "edges.csv": lambda graph: delimited(weighted_rows(graph)),
    "edges.tsv.gz": lambda graph: delimited(weighted_rows(graph), "\t"),
    "edges.xlsx": weighted_rows,
    "edges.txt": lambda graph: "\n".join(nx.generate_edgelist(graph)),
    "matrix.csv": lambda graph: delimited(matrix_rows(graph)),
    "matrix.xlsx": matrix_rows,
    "survey.csv": lambda graph: delimited(survey_rows(graph)),
    "survey.xlsx": survey_rows,
    "g.gml": lambda graph: "\n".join(nx.generate_gml(graph)),
    "g.graphml": lambda graph: "\n".join(nx.generate_graphml(graph)),
    "g.gexf": lambda graph: "\n".join(nx.generate_gexf(graph)),
    "g.net": lambda graph: "\n".join(nx.generate_pajek(graph)),
    "g.mtx": matrix_market,
    "g.graph": metis,
    "g.dl": ucinet,
}
NUMBERED = ("edges.txt", "g.mtx", "g.graph", "g.dl")
NAMES = ["NA", "007", "7", "1e5", "True", "C#", "김민준", "Zoë O'Neil", "a,b", "x;y", "<b>&", "@x"]


@pytest.mark.parametrize("name", WRITERS)
@settings(
    max_examples=8,
    derandomize=True,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
@given(seed=st.integers(0, 10**6), names=st.permutations(NAMES))
def test_round_trip(files, name, seed, names):
    original = random_graph(seed)
    if name in NUMBERED:
        names = [str(node + 1) for node in range(8)]
    if name == "g.graph":
        original = original.undirected()
    graph = nx.relabel_nodes(original.networkx, dict(enumerate(names)))
    if name.startswith("survey"):
        graph = graph.to_directed()
        nx.set_edge_attributes(graph, 1, "weight")
    unstated = graph.is_directed() and name.startswith(("edges", "matrix", "g.dl"))
    # A survey's row with no tie can look like a title, and the reader then asks.
    asked = {"unmatched": "keep"} if name.startswith("survey") and any(nx.isolates(graph)) else {}
    network = files.read(WRITERS[name](graph), name, directed=unstated or None, **asked)
    spell = tuple if graph.is_directed() else sorted
    expected = {tuple(spell(pair)): weight for *pair, weight in graph.edges(data="weight")}
    loops = {pair: weight for pair, weight in expected.items() if pair[0] == pair[1]}
    if len(loops) == len(graph) and name.startswith(("matrix", "g.mtx", "g.dl")):
        assume(len(set(loops.values())) > 1)  # An even diagonal is a similarity matrix's.
    assert network.graph.directed == graph.is_directed()
    assert files.edges(network) == pytest.approx(expected, rel=1e-14)
    if not name.startswith("edges"):
        assert network.names == list(graph)


@needs_shared
@pytest.mark.parametrize(
    ("name", "options", "described"),
    [
        ("dolphins.gml", {}, "62 nodes, 159 edges, undirected, unweighted"),
        ("football.gml", {"truth": "value"}, "115 nodes, 613 edges, undirected, unweighted, 12 "),
        ("polbooks.gml", {"truth": "value"}, "105 nodes, 441 edges, undirected, unweighted, 3 "),
        ("celegansneural.gml", {}, "297 nodes, 2,345 arcs, directed, weighted"),
        ("footballTSEinput.net", {"truth": "footballTSEinputConference.clu"}, "115 nodes, 613 e"),
        (
            "StudentGov.net",
            {"truth": "StudentGov.clu"},
            "11 nodes, 41 arcs, directed, unweighted, 3",
        ),
        ("USAir97.net", {}, "332 nodes, 2,126 edges, undirected, weighted"),
        ("lesmis.graphml", {}, "77 nodes, 254 edges, undirected, weighted"),
        ("Les Miserables.gexf", {}, "77 nodes, 254 edges, undirected, weighted"),
        ("lesmis.graph", {}, "77 nodes, 254 edges, undirected, weighted"),
        ("jazz.graph", {}, "198 nodes, 2,742 edges, undirected, unweighted"),
        ("Ragusa16.mtx", {}, "24 nodes, 81 arcs, directed, weighted"),
        ("wiki-Vote.txt", {}, "7,115 nodes, 103,689 arcs"),
        (
            "wiki-Vote.txt",
            {"directed": False},
            "7,115 nodes, 100,762 edges, undirected, unweighted",
        ),
        ("out.moreno_lesmis", {}, "77 nodes, 254 edges, undirected, weighted"),
        ("quaker-edges.csv", {"nodes": "quaker-nodes.csv", "truth": "gender"}, "96 nodes, 162 e"),
        ("asoiaf-book1-edges.csv", {}, "187 nodes, 684 edges, undirected, weighted"),
        ("class555_edgelist.csv", {"directed": True}, "24 nodes, 77 arcs"),
        ("class555_matrix.csv", {}, "24 nodes, 77 arcs"),
        ("adjacency_matrix.csv", {}, "50 nodes, 745 arcs"),
        (
            "classroom-edb.csv",
            {"directed": True, "nodes": "classroom-vdb.csv"},
            "26 nodes, 88 arcs",
        ),
        ("nodelist2.dl", {}, "5 nodes, 5 arcs"),
        (
            "pbmc700.h5ad",
            {"truth": "bulk_labels"},
            "700 nodes, 4,996 edges, undirected, weighted, 10",
        ),
    ],
)
def test_public_files(files, name, options, described):
    files.folder = SHARED / "formats"
    assert files.load(files.folder / name, **options).describe().startswith(described)


@needs_shared
def test_numbered_graphs_need_no_options(files):
    paths = sorted((SHARED / "graphs").glob("*.edges"))
    assert paths
    for path in paths:
        network = files.load(path)
        assert network.graph.digest == shared_graph(path.stem).digest
        beside = path.with_suffix(".truth.csv")
        assert (network.truth is not None) == beside.exists()
        if beside.exists():
            assert files.groups(network) == dict(np.loadtxt(beside, str, delimiter=",")[1:])


def test_only_a_lone_exclamation_mark_ends_a_list_in_dl(files):
    text = "dl n=3 format=edgelist1 labels embedded data:\n! a\na b\n!\n"
    assert files.spelt(files.read(text, "g.dl")) == "!>a a>b"
