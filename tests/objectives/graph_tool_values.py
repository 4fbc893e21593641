"""Writes graph_tool_values.json: what graph-tool's `entropy()` gives for seeded partitions.

Run it with a Python that has graph-tool, such as conda-forge's `graph-tool-base`.
"""

import json
import random
import warnings
from collections import Counter
from pathlib import Path

FILE = Path(__file__).with_suffix(".json")
SMALL = 300
# Nodes, draws of an edge, the heaviest weight, groups. These reach every way of counting degrees.
LARGE = [(3000, 12_000, 1, 2), (3000, 12_000, 1, 40), (40, 300, 900, 2), (12, 40, 5000, 4)]
CASES = range(SMALL + 2 * len(LARGE))


def case(number):
    """Nodes, {edge: weight}, whether it is directed, and labels. Only `random()` is stable."""
    rng = random.Random(number)

    def below(limit):
        return int(rng.random() * limit)

    small = 2 + below(30), 1 + below(80), (1, 1, 4)[number % 3], 1 + below(8)
    n, draws, heaviest, groups = small if number < SMALL else LARGE[(number - SMALL) // 2]
    directed = bool(number % 2)
    ends = [(below(n), below(n)) for _ in range(draws)]
    edges = {pair if directed else tuple(sorted(pair)): 1 + below(heaviest) for pair in ends}
    return n, edges, directed, [below(groups) for _ in range(n)]


def entropy(n, edges, directed, labels):
    with warnings.catch_warnings(action="ignore"):  # It cannot draw without cairo.
        import graph_tool.draw  # Without cairo, `inference` imports only after this.
        import graph_tool.inference

    graph = graph_tool.Graph(n, directed=directed)
    graph.add_edge_list(list(Counter(edges).elements()))
    return graph_tool.inference.BlockState(graph, graph.new_vp("int", labels)).entropy()


if __name__ == "__main__":
    values = [entropy(*case(number)) for number in CASES]
    from graph_tool import __version__

    FILE.write_text(json.dumps({"graph_tool": __version__.split()[0], "values": values}) + "\n")
