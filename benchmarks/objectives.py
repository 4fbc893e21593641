"""Scoring partitions by the map equation and the description length.

The partitions are the true groups with a tenth of the nodes moved at random, and times are per
partition. The infomap package scores one at a time, on a network that it has already read, and
works out the flow anew each time.
"""

import warnings
from functools import partial

import numpy as np
from infomap import Infomap

from benchbench import Graph, canonical
from benchbench_plugins.datasets.block_models import planted_partition
from benchbench_plugins.datasets.real import karate
from benchbench_plugins.objectives.description_length import description_length
from benchbench_plugins.objectives.map_equation import map_equation
from benchmarks.measure import Row, best_time


def code_length(scorer, labels):
    scorer.run(initial_partition=labels)
    with warnings.catch_warnings(action="ignore"):
        return scorer.codelength


def measure():
    rng = np.random.default_rng(0)
    for data, count in ((karate(), 10_000), (planted_partition(200, 500, degree=20), 4)):
        graph = Graph.from_edges(len(data.names), data.sources, data.targets)
        truth = np.unique(data.attributes[data.truth], return_inverse=True)[1]
        shape = (count, graph.n_nodes)
        strays = rng.integers(0, truth.max() + 3, shape)
        block = canonical(np.where(rng.random(shape) < 0.1, strays, truth))
        size = f"{graph.n_edges:,} edges"

        scorer = Infomap("--two-level --silent --no-infomap")
        scorer.add_links(graph.igraph.get_edgelist())
        theirs, expected = best_time(
            partial(code_length, scorer, dict(enumerate(block[0].tolist())))
        )
        seconds, values = best_time(partial(map_equation, graph, block))
        np.testing.assert_allclose(values[0], expected)
        yield Row(f"Map equation; {size}", seconds / count, "infomap", theirs, 2)
        seconds, _ = best_time(partial(description_length, graph, block))
        yield Row(f"Description length; {size}", seconds / count)
