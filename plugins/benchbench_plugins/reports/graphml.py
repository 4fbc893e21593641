"""Each problem's graph with its groups, as GraphML for Gephi or Cytoscape."""

from __future__ import annotations

import re
from collections.abc import Iterator
from html import escape
from typing import TYPE_CHECKING, Any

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
    columns = {
        key: nodes[key].astype(object).where(nodes[key].notna(), None).tolist()
        for key in _TYPES
        if key in nodes and nodes[key].notna().any()
    }
    # Gephi shows `label`, and Cytoscape `name`.
    keys = [("node", "label", "string"), ("node", "name", "string")]
    keys += [("node", key, _TYPES[key]) for key in columns]
    keys += [("edge", "weight", "double")] * graph.weighted
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, key, kind in keys:
        yield f'<key id="{key}" for="{owner}" attr.name="{key}" attr.type="{kind}"/>\n'
    yield f'<graph edgedefault="{"directed" if graph.directed else "undirected"}">\n'
    for node, name in enumerate(problem.network.names):
        values = {"label": name, "name": name} | {key: each[node] for key, each in columns.items()}
        content = "".join(_data(key, value) for key, value in values.items() if value is not None)
        yield f'<node id="n{node}">{content}</node>\n'
    for start in range(0, graph.n_edges, _EDGES_PER_PIECE):
        part = slice(start, start + _EDGES_PER_PIECE)
        ends = graph.sources[part].tolist(), graph.targets[part].tolist()
        tails = (
            [
                f'><data key="weight">{weight!r}</data></edge>'
                for weight in graph.weights[part].tolist()
            ]
            if graph.weighted
            else ["/>"] * len(ends[0])
        )
        yield "".join(
            f'<edge source="n{source}" target="n{target}"{tail}\n'
            for source, target, tail in zip(*ends, tails, strict=True)
        )
    yield "</graph>\n</graphml>\n"


def _data(key: str, value: Any) -> str:
    if isinstance(value, str):
        value = escape(_NOT_TEXT.sub("\ufffd", value), quote=False)
    return f'<data key="{key}">{value}</data>'
