"""Ground truth in the layouts that programs and people give it."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from benchbench import InputError

# The nodes appear in another order than their numbers'.
NUMBERED = "4 5\n3 4\n1 3\n5 6\n1 2\n2 3\n4 6\n"
NAMED = NUMBERED.translate(str.maketrans("123456", "abcdef"))


def parts(network):
    groups = (
        np.compress(network.truth == at, network.names) for at in range(len(network.truth_names))
    )
    return "|".join(sorted("".join(sorted(group)) for group in groups))


@pytest.mark.parametrize(
    "text",
    [
        *("1\t2\t3\n4\t5\t6\n", "# groups\n3 1 2\n6 5 4\n", "[1, 2, 3]\n[4, 5, 6]\n"),
        *("red: 1, 2, 3\nblue: 4, 5, 6\n", "red,blue\n1,4\n2,5\n3,6\n"),
        'group,members\nx,"1,2,3"\ny,"4,5,6"\n',
        *("1\n1\n1\n2\n2\n2\n", "x\nx\nx\ny\ny\ny\n", "label\n0\n0\n0\n1\n1\n1\n", "0 0 0 1 1 1\n"),
        *("0\n7\n7\n7\n8\n8\n8\n", "1.0e+00\n" * 3 + "2.0e+00\n" * 3),
        *("1 1\n2 1\n3 1\n4 2\n5 2\n6 2\n", "1.0,x\n2.0,x\n3.0,x\n4.0,y\n5.0,y\n6.0,y\n"),
        *("1: 1 2 3\n2: 4 5 6\n", "1,2,3,4,5,6\nx,x,x,y,y,y\n"),
        ",0\n1,0\n2,0\n3,0\n4,1\n5,1\n6,1\n",
        '"x"\n"1" 1\n"2" 1\n"3" 1\n"4" 2\n"5" 2\n"6" 2\n',
        "node,red,blue\n1,1,0\n2,1,0\n3,1,0\n4,0,1\n5,0,1\n6,0,1\n",
    ],
)
def test_truth_for_numbered_nodes(files, text):
    files.write("t.txt", text)
    assert parts(files.read(NUMBERED, truth="t.txt")) == "123|456"


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("a b\nc d e f\n", "ab|cdef"),
        ("a b\nc d\ne f\n", "ab|cd|ef"),
        ("Red,a,b,c\nBlue,d,e\n", "abc|de"),
        ("Seating\n\nRed,Blue,Green\na,c,f\nb,d,\n,e,\n", "ab|cde|f"),
        ("1,2\na,d\nb,e\nc,f\n", "abc|def"),
        ("Table,Seat 1,Seat 2\nred,a,b\nblue,c,d\n", "ab|cd"),
        ("name,sex\nA,F\nB,f\nc,f \nd,M\ne,m\nf,\n", "abc|de"),
        ('"","x"\n"a",1\n"b",1\n"c",NA\n"d",2\n', "ab|d"),
        ("name,red,blue\na,x,\nb,x,\nc,,x\nd,,x\n", "ab|cd"),
        ("Id,Label,timeset,modularity_class\n0,a,,0\n1,b,,0\n2,c,,1\n", "ab|c"),
        ("Id,Label,timeset,side\na,a,,0\nb,b,,0\nc,c,,1\n", "ab|c"),
        ("a,CD4+\nb,CD4+\nc,CD4-\nd,CD4+/CD25 T Reg\ne,5/1\nf,5/2\n", "ab|c|d|e|f"),
    ],
)
def test_truth_for_named_nodes(files, text, groups):
    files.write("t.csv", text)
    assert parts(files.read(NAMED, truth="t.csv")) == groups


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"node,group\n1,1\n2,1\n3,{both}\n4,2\n"
            for both in ("1;2", "1 2", '"1,2"', "1|2", '"[1, 2]"')
        ),
        "node,group\n1,red\n2,red;green\n4,blue\n",
        "node,group\n1,red\n2,red\n2,blue\n",
        "1 2 3 4\n4 5 6\n",
        "1 1 2\n2 1\n3 1\n4 2\n5 2\n6 2\n",
        "red,blue\n1,3\n2,4\n3,5\n",
        "node,red,blue\n1,1,0\n2,1,1\n3,0,1\n",
    ],
)
def test_overlap_in_a_file_is_refused(files, text):
    files.write("t.csv", text)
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
def test_overlap_from_python_is_refused(files, truth):
    with pytest.raises(InputError, match="overlapping"):
        files.load(nx.path_graph(4), truth=truth)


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
