"""The user's own partitions, and the user's own index."""

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest

from benchbench import InputError

EDGES = "from,to\na,b\nb,c\nc,d\n"


def groups(network, name):
    labels, names = network.partitions[name]
    return [names[label] for label in labels]


@pytest.mark.parametrize(
    "text",
    [
        "Id,Label,timeset,modularity_class,pagerank\nd,d,,1,.1\nc,c,,1,.2\nb,b,,0,.3\na,a,,0,.4\n",
        ",leiden\na,0\nb,0\nc,1\nd,1\n",
        '"","x"\n"a","0"\n"b","0"\n"c","1"\n"d","1"\n',
        '"","orig.ident","nCount","seurat_clusters"\n"a","s",5,"0"\n"b","s",6,"0"\n"c","t",7,"1"\n'
        '"d","s",8,"1"\n',
    ],
)
def test_other_programs_files(files, text):
    files.write("mine.csv", text)
    assert groups(files.read(EDGES, partitions="mine.csv"), "mine") == list("0011")


def test_a_file_with_several_columns_gives_each_that_holds_labels(files):
    files.write("p.csv", ",fine,coarse,depth\na,x,F,0.1\nb,y,F,0.2\nc,x,f,0.3\nd,y,f,0.4\n")
    network = files.read(EDGES, partitions=["p.csv"])
    assert list(network.partitions) == ["p.fine", "p.coarse"]
    assert groups(network, "p.coarse") == list("FFff")


def test_files_of_one_name_go_by_their_folders(files):
    for folder in ("one", "two"):
        (files.folder / folder).mkdir()
        files.write(f"{folder}/p.csv", "a,1\nb,1\nc,2\nd,2\n")
    network = files.read(EDGES, partitions=["one/p.csv", "two/p.csv"])
    assert list(network.partitions) == ["one/p", "two/p"]


@pytest.mark.parametrize(
    "entry",
    [
        "leiden_0.5",
        np.array([1, 1, 2, 2]),
        pd.Series([2, 2, 1, 1], [3, 2, 1, 0], dtype="category"),
        {0: 1, 1: 1, 2: 2, 3: 2},
        [{0, 1}, {2, 3}],
    ],
)
def test_partitions_from_python(files, entry):
    graph = nx.path_graph(4)
    nx.set_node_attributes(graph, {0: 1, 1: 1, 2: 2, 3: 2}, "leiden_0.5")
    assert groups(files.load(graph, partitions={"p": entry}), "p") == list("1122")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a,1\nb,1\nc,2\n", r"1 node missing \('d'\)"),
        ("a,1\nb,1\nc,2\nd,2\nz,2\n", r"1 node not in the graph \('z'\)"),
        ("a,1\nb,1\nc,2\nd,2\na,1\n", r"more than once \('a'\)"),
        ("a,1\nb,1\nc,2\nd,\n", r"blank label \('d'\)"),
    ],
)
def test_a_partition_has_every_node_once(files, text, words):
    files.write("p.csv", f"node,group\n{text}")
    with pytest.raises(InputError, match=words):
        files.read(EDGES, partitions="p.csv")


def test_dropped_components_need_no_label_and_may_have_one(files):
    given = {"p": {"a": -1, "b": -1, "c": 2, "d": 2, "y": 3}}
    network = files.read(EDGES + "y,z\n", partitions=given, largest_component=True)
    assert groups(network, "p") == ["-1", "-1", "2", "2"]
    assert "noise" in network.named_notices[-1]


def test_the_index_is_the_users_own(files):
    graph = nx.Graph([((0, 1), "x"), (7, 8), (8, 9)])
    assert files.load(graph).index == [(0, 1), "x", 7, 8, 9]
    assert files.load(igraph.Graph.from_networkx(graph), largest_component=True).index == [7, 8, 9]
    assert files.load(np.ones((4, 4))).index == range(4)
    assert files.load(pd.DataFrame({"from": [5, 3], "to": [3.0, 9.0]})).index == [5, 3, 9]
    square = nx.to_pandas_adjacency(nx.Graph([(1, 2), (7, 8), (8, 9)])).rename_axis("cell")
    index = files.load(square, largest_component=True).index
    pd.testing.assert_index_equal(index, pd.Index([7, 8, 9], name="cell"))
    assert files.read(EDGES).index is None
