"""Each problem's graph with its groups, as GraphML for Gephi or Cytoscape."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench import report

if TYPE_CHECKING:
    from benchbench import ProblemResults, Results

_TYPES = {
    "truth": "string",
    "best": "int",
    "consensus": "int",
    "stability": "double",
    "side": "int",
}
_NOT_TEXT = re.compile("[^\t\n\r\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_EDGES_PER_PIECE = 10_000


@report
def graphml(results: Results) -> dict[str, Iterator[str]]:
    """The graph with each node's best, consensus and true group, and its stability."""
    swept = results.overview.groupby("objective")["resolution"].nunique() > 1
    files: dict[str, Iterator[str]] = {}
    for problem in results.problems:
        goal, stem = problem.objective, _plain(problem.network.label) or "graph"
        stem += f"_{_plain(goal.label)}" * (len(results.goals) > 1)
        if swept[goal.label] and "resolution" in goal.parameters:
            stem += f"_resolution={goal.resolution:.15g}"
        name, number = f"{stem}.groups.graphml", 1
        while name in files:
            name = f"{stem}_{(number := number + 1)}.groups.graphml"
        files[name] = _document(problem)
    return files


def _plain(label: str) -> str:
    return re.sub(r"[^\w.=-]+", "_", label.lower())[:50].strip("._-=")


def _document(problem: ProblemResults) -> Iterator[str]:
    graph, nodes = problem.network.graph, problem.nodes
    columns = [key for key in _TYPES if key in nodes and nodes[key].notna().any()]
    # Gephi shows `label`, and Cytoscape `name`.
    keys = [("node", "label", "string"), ("node", "name", "string")]
    keys += [("node", key, _TYPES[key]) for key in columns]
    keys += [("edge", "weight", "double")] * graph.weighted
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, key, kind in keys:
        yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n'
    cells = [_elements(key, nodes[key]) for key in columns]
    names = _texts(problem.network.names)
    yield "".join(
        [
            f'<node id="n{node}"><data key="label">{name}</data><data key="name">{name}</data>'
            f"{''.join(data)}</node>\n"
            for node, name, *data in zip(count(), names, *cells)
        ]
    )
    heads = np.array([f'<edge source="n{node}"' for node in range(graph.n_nodes)], object)
    tails = np.array([f' target="n{node}"' for node in range(graph.n_nodes)], object)
    for start in range(0, graph.n_edges, _EDGES_PER_PIECE):
        part = slice(start, start + _EDGES_PER_PIECE)
        weights, places = np.unique(graph.weights[part], return_inverse=True)
        endings = [
            f'><data key="weight">{weight!r}</data></edge>\n' if graph.weighted else "/>\n"
            for weight in weights.tolist()
        ]
        ends = heads[graph.sources[part]], tails[graph.targets[part]]
        yield "".join(np.c_[*ends, np.array(endings, object)[places]].ravel().tolist())
    yield "</graph>\n</graphml>\n"


def _elements(key: str, column: Any) -> list[str]:
    """Each node's element, or none where it has no value. Each distinct value is spelt once."""
    codes, values = column.factorize()
    spelt = [f'<data key="{key}">{text}</data>' for text in _texts(map(str, values.tolist()))]
    return list(np.array([*spelt, ""], object)[codes])


def _texts(texts: Iterable[str]) -> list[str]:
    return [escape(_NOT_TEXT.sub("\ufffd", text), quote=False) for text in texts]
