"""The random numbers behind each variant of a graph."""

import zlib

import numpy as np

from benchbench.graphs.graph import Graph


def generator(graph: Graph, purpose: str, draw: int = 0) -> np.random.Generator:
    """The same numbers in every process and for any unit of weight, but not for other graphs."""
    contents = purpose.encode(), graph.sources.tobytes(), graph.targets.tobytes()
    return np.random.default_rng([*map(zlib.crc32, contents), draw])
