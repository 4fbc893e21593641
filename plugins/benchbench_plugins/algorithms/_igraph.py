"""What every call into igraph needs: its weights, and its random numbers."""

import random

from benchbench import Graph

from ._weights import without_unit


def weights_of(graph: Graph) -> list[float] | None:
    """igraph's `weights` argument. It ignores weights unless told, and is faster without."""
    return without_unit(graph).weights.tolist() if graph.weighted else None


def seed_igraph(seed: int) -> None:
    """Seed igraph through Python's global generator, which other plugins expect it to use."""
    import igraph

    random.seed(int(seed))
    igraph.set_random_number_generator(random)  # The default, but only in the main thread.
