import networkx as nx
import pytest

import benchbench
from support import QUICK, ROOT


def test_graphml_holds_the_graph_and_each_nodes_groups(workdir, files):
    names = ["=1+1", "</node>&", "김민준", "007", "7", "a\x01b"]
    pairs = [(0, 1), (1, 2), (2, 0), (2, 3), (3, 4), (4, 5), (5, 3)]
    graph = nx.DiGraph((names[a], names[b], {"weight": 0.1 + a}) for a, b in pairs)
    results = benchbench.run(
        graphs=[graph], algorithms=["louvain"], resolution=[1, 2], workers=1, **QUICK
    )
    first, second = sorted(results.folder.glob("*.graphml"))
    assert "resolution=2" in second.name
    written = nx.read_graphml(first)
    table = results.problems[0].nodes
    assert [label for _, label in written.nodes(data="label")] == [*names[:5], "a\ufffdb"]
    for column in ("best", "consensus", "stability"):
        assert [value for _, value in written.nodes(data=column)] == pytest.approx(
            table[column].tolist()
        )
    assert files.load(first).graph.digest == results.problems[0].network.graph.digest


def test_anonymized_graphml_names_nobody(workdir):
    survey = {"file": str(ROOT / "configs" / "made-up-class.csv")}
    results = benchbench.run(
        graphs=[survey], algorithms=["louvain"], anonymize=True, workers=1, **QUICK
    )
    (path,) = results.folder.glob("*.graphml")
    labels = [label for _, label in nx.read_graphml(path).nodes(data="label")]
    assert labels == results.nodes["node"].tolist()
    assert "Quinn" not in path.read_text()
