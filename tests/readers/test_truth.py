"""Ground truth in the layouts that programs and people give it."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

# The nodes appear in another order than their numbers'.
NUMBERED = "4 5\n3 4\n1 3\n5 6\n1 2\n2 3\n4 6\n"
NAMED = NUMBERED.translate(str.maketrans("123456", "abcdef"))


def parts(network):
    groups = (
        np.compress((network.cover == at).any(axis=1), network.names)
        for at in range(len(network.truth_names))
    )
    return "|".join(sorted("".join(sorted(group)) for group in groups))


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        *(
            (f"node,group\n1,1\n2,1\n3,{both}\n4,2\n", "123|34")
            for both in ("1;2", "1 2", "1|2", '"[1, 2]"')
        ),
        ("node,group\n1,red\n2,red;green\n3,green; teal\n4,blue\n", "12|23|3|4"),
        ("node,group\n1,red\n2,red\n2,Red\n2,blue\n", "12|2"),
        ("1 2 3 4\n4 5 6\n", "1234|456"),
        ("1 1 2\n2 1\n3 1\n4 2\n5 2\n6 2\n", "123|1456"),
        ("red,blue\n1,3\n2,4\n3,5\n", "123|345"),
        ("node,red,blue\n1,1,0\n2,1,1\n3,0,1\n", "12|23"),
    ],
)
def test_overlap_in_a_file(files, text, groups):
    files.write("t.csv", text)
    network = files.read(NUMBERED, truth="t.csv")
    assert network.truth is None and parts(network) == groups


@pytest.mark.parametrize("cell", ['"1,2"', "1/2"])
def test_overlap_in_doubt_is_refused(files, cell):
    files.write("t.csv", f"node,group\n1,1\n2,1\n3,{cell}\n4,2\n")
    assert "overlapping" in files.refusal(NUMBERED, truth="t.csv")


@pytest.mark.parametrize(
    "truth",
    [
        [{0}, {0}, {0, 1}, {1}],
        [[7], [7], [7, 8], [8]],
        {0: "x", 1: ("x", "y"), 2: "y"},
        [{0, 1, 2}, {2, 3}],
    ],
)
def test_overlap_from_python(files, truth):
    cover = files.load(nx.path_graph(4), truth=truth).overlapping
    assert [row for row in cover.tolist() if min(row) >= 0] == [[0, 1]]


@pytest.mark.parametrize(
    "truth",
    [
        [{0, 1}, {0, 1}, {2, 3}, {2, 3}],  # As networkx's LFR graphs have it.
        [[7], [7], [8], [8]],
        [{0, 1}, {2, 3}],
        {"x": [0, 1], "y": [2, 3]},
        pd.DataFrame({"group": list("xxyy")}),
    ],
)
def test_collections_that_make_a_partition(files, truth):
    assert parts(files.load(nx.path_graph(4), truth=truth)) == "01|23"


@pytest.mark.parametrize(
    ("graph", "text", "words"),
    [
        (NAMED, "1\n1\n1\n2\n2\n2\n", "no order"),
        (NUMBERED, "1\n1\n2\n2\n2\n", "5 values for 6 nodes"),
        (NAMED, "name,table\na,red\nb,\nc,\nd,blue\ne,\nf,\n", "beside every member"),
    ],
)
def test_truth_that_cannot_be_placed(files, graph, text, words):
    files.write("t.csv", text)
    assert words in files.refusal(graph, truth="t.csv")


@pytest.mark.parametrize("text", [",0\n0,x\n1,x\n2,y\n", '"","x"\n"1",4\n"2",4\n"3",5\n'])
def test_row_numbers_follow_the_order_that_a_graph_declares(files, text):
    files.write("t.csv", text)
    assert parts(files.load(nx.path_graph("cab"), truth="t.csv")) == "ac|b"


@pytest.mark.parametrize(
    "text",
    [
        "*Vertices 6\n1\n1\n1\n2\n2\n2\n",
        "# node module flow\n" + "".join(f"{7 - n} {n // 4} 0.1\n" for n in range(1, 7)),
    ],
)
def test_clu_files_follow_the_numbers_of_an_edge_list(files, text):
    files.write("t.clu", text)
    assert parts(files.read(NUMBERED, truth="t.clu")) == "123|456"
