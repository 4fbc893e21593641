import igraph
import networkx as nx
import pandas as pd
import pytest

from benchbench import Graph, GraphData, InputError, dataset, reader
from support import enumerated_optimum

PATH = "from,to\nAnn,Bo\nBo,Cy\n"


def lines(edges):
    return "".join(" ".join(edge.replace(":", "")) + "\n" for edge in edges.split())


@pytest.mark.parametrize(
    ("edges", "options", "optimum"),
    [
        ("ab ab ab bc cd cd cd", {}, 1 / 6),
        ("ab ab ab bc cd cd cd", {"repeats": "sum"}, 5 / 14),
        ("ab:1 ba:2 bc:1 cd:3", {}, 5 / 14),
        ("ab:1 ba:3 bc:1 cd:3", {"repeats": "once"}, 5 / 14),
        ("ab:1 bc:9 cd:1 da:9", {}, 2 / 5),
        ("ab bc ac de ef df cd aa", {}, 47 / 128),
        ("ab bc ca de ef fd ad be", {"directed": True}, 9 / 32),
        ("ab bc ca de ef fd ad be", {}, 1 / 4),
    ],
)
def test_the_loaded_problem_has_the_known_optimum(files, edges, options, optimum):
    graph = files.read(lines(edges), **options).graph
    assert enumerated_optimum(graph) == pytest.approx(optimum)


def test_what_is_merged_or_dropped_is_stated(files):
    network = files.read(lines("ab:1 ba:1 bc:0"))
    assert (network.names, files.spelt(network)) == (["a", "b", "c"], "a-b:2")
    said = " ".join(network.notices)
    for words in ("weights from column 3", "Dropped 1 edge", "Merged 1 repeated", "1 isolated"):
        assert words in said


def test_largest_component_takes_its_truth_along(files):
    truth = {"a": "x", "b": "x", "c": "y", "d": "y", "e": "z"}
    network = files.read(lines("ab cd ed"), header=False, largest_component=True, truth=truth)
    assert files.spelt(network) == "c-d d-e"
    assert (network.truth_names, network.truth.tolist()) == (["y", "z"], [0, 0, 1])


@pytest.mark.parametrize(
    "table", ["name\nDi\nCy\nBo\nAnn\n", "Id;Sex\nDi;f\nCy;m\nBo;m\n", "Di,f\nCy,m\nBo,f\n"]
)
def test_a_node_table_adds_isolated_nodes_and_sets_the_order(files, table):
    files.write("nodes.csv", table)
    network = files.read(PATH, nodes="nodes.csv")
    assert network.names == ["Di", "Cy", "Bo", "Ann"]
    assert files.spelt(network) == "Ann-Bo Bo-Cy"


@pytest.mark.parametrize(
    "table",
    [
        "node,group\nCy,y\nAnn,x\nBo,x\n",
        "Cy y\nAnn x\nBo x\nZed x\n",
        "Sides\n\nside;pupil\ny;Cy\nx;Ann\nx;Bo\n",
        ",name,group,note\n0,Cy,y,late\n1,Ann,x,\n2,Bo,x,\n",
    ],
)
def test_truth_is_matched_by_name(files, table):
    files.write("truth.csv", table)
    assert files.groups(files.read(PATH, truth="truth.csv")) == {"Ann": "x", "Bo": "x", "Cy": "y"}


@pytest.mark.parametrize(
    ("name", "table", "words"),
    [
        ("t.csv", "node,group\n1,x\n2,y\n", "t.csv: no name matches a node"),
        ("t.csv", "name,age,sex\nAnn,9,f\n", "`nodes`"),
        ("t.clu", "*Vertices 2\n1\n2\n", "2 values for 3 nodes"),
        ("t.clu", "*Vertices 3\n1\n2\n", "line 3: it has 2 values"),
    ],
)
def test_bad_truth(files, name, table, words):
    files.write(name, table)
    assert words in files.refusal(PATH, truth=name)


def test_truth_numbered_from_another_start_is_refused(files):
    assert "from 0" in files.refusal("0 1\n1 2\n", truth={1: "x", 2: "x", 3: "y"})


def test_truth_beside_the_file_can_be_left_out(files):
    files.write("g.truth.csv", "node,group\nAnn,x\nBo,\n")
    assert files.read(PATH).truth.tolist() == [0, -1, -1]
    assert files.read(PATH, truth="false").truth is None


@pytest.mark.parametrize(
    "truth", [[10, 10, 9], {0: 10, 1: 10.0, 2: "9"}, pd.Series([9, 10, 10], [2, 1, 0]), "side"]
)
def test_truth_from_python(files, truth):
    graph = nx.path_graph(3)
    nx.set_node_attributes(graph, {0: 10, 1: 10, 2: 9}, "side")
    network = files.load(graph, truth=truth)
    assert (network.truth_names, network.truth.tolist()) == (["9", "10"], [1, 1, 0])


def test_library_graphs(files):
    graph = nx.MultiDiGraph([("b", "a", {"weight": 2, "km": 5}), ("b", "a", {"km": 1})])
    for given in (graph, igraph.Graph.from_networkx(graph)):
        assert files.load(given).names == ["b", "a"]
        assert files.spelt(files.load(given)) == "b>a:3"
        assert files.spelt(files.load(given, weight="km", directed=False)) == "a-b:6"
        assert files.spelt(files.load(given, weight=False)) == "b>a"
    assert files.spelt(files.load(Graph.from_edges(2, [0], [1]), directed=True)) == "0>1 1>0"


def test_spellings_are_one_node_but_namesakes_are_two(files):
    data = GraphData(["Zoe\u0308", "Bo", " Zoë"], [0, 1], [1, 2], directed=True)
    assert files.spelt(files.load(data)) == "Bo>Zoë Zoë>Bo"
    assert data.names[2] == " Zoë"
    assert files.load(nx.Graph([(1, "1"), (1, "1 (1)")])).names == ["1 (2)", "1 (3)", "1 (1)"]
    assert "'Bo', 'bo'" in files.read("from,to\nAnn,Bo\nbo,Ann\n").named_notices[-1]


@pytest.mark.parametrize(
    ("given", "options", "words"),
    [
        (nx.empty_graph(3), {}, "no edges"),
        (nx.Graph([("a", "b", {"weight": [1]})]), {}, r"has the weight \[1\]"),
        (nx.path_graph(2), {"weight": "km"}, "no edge attribute 'km'"),
        (nx.path_graph(2), {"header": True}, "`header` has no effect"),
        (nx.path_graph(2), {"encoding": "cp949"}, "`encoding` has no effect"),
        (nx.path_graph(2), {"directed": "maybe"}, "true or false"),
        (nx.path_graph(2), {"repeats": "add"}, "sum or once"),
        (nx.karate_club_graph(), {"truth": "clubs"}, "did you mean 'club'"),
        (nx.path_graph(2), {"truth": "absent.csv"}, "no such file"),
        (GraphData(["a", "b"], [0], [2]), {}, "positions in `names`"),
        (GraphData(["a", "b"], [0], [1], [1, 2]), {}, "2 values"),
        (GraphData(range(10**30), [0], [1]), {}, "the limit is"),
        ([(0, 1)], {}, "not a graph"),
    ],
)
def test_bad_graphs_and_options(files, given, options, words):
    with pytest.raises(InputError, match=words):
        files.load(given, **options)


def test_a_plugin_reader_gets_the_options_it_declares(files):
    @reader(patterns=["*.pairs"])
    def pairs(path, encoding="ascii", scale=1):
        return nx.Graph([(*path.read_text(encoding), {"weight": scale})])

    settings = {"plugins": [pairs], "encoding": "cp1252", "scale": 2}
    assert files.spelt(files.read(b"a\xe9", "g.PAIRS", **settings)) == "a-é:2"
    assert "`sheet` has no effect" in files.refusal("ab", "g.pairs", **settings, sheet="x")


def test_a_failing_plugin_is_one_input_error(files):
    broken = dataset(lambda: 1 / 0, name="broken")
    needy = dataset(nx.path_graph, name="needy", requires="not_installed")
    with pytest.raises(InputError, match="the dataset broken failed: ZeroDivisionError"):
        files.load("broken", [broken])
    with pytest.raises(InputError, match="needs the package not_installed"):
        files.load("needy", [needy], n=3)
