"""Reads the graphs kept in `data/`, whose README gives their sources and terms."""

import json
from importlib.resources import files

import numpy as np

from benchbench import GraphData


def bundled(name: str, truth: str | None = None, weighted: bool = False) -> GraphData:
    """One bundled graph, with the attribute `truth` as its ground truth."""
    content = json.loads((files(__package__) / "data" / f"{name}.json").read_bytes())
    edges = np.array(content["edges"])
    weights = edges[:, 2] if weighted else None
    return GraphData(
        content["names"],
        edges[:, 0],
        edges[:, 1],
        weights,
        attributes=content["attributes"],
        truth=truth,
    )
