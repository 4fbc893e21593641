"""What datasets and readers hand in, before it is checked and tidied."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from numpy.typing import ArrayLike


@dataclass
class GraphData:
    """A graph as its source has it. Repeats and bad weights are dealt with afterwards."""

    names: Sequence[str] | range
    """The nodes, in the order that trials call order 0. A range stands for numbered nodes."""
    sources: ArrayLike
    """Each edge's first end, as a position in `names`."""
    targets: ArrayLike
    weights: ArrayLike | None = None
    directed: bool = False
    attributes: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """Node attributes in the order of `names`, with None for a missing value."""
    truth: str | Path | None = None
    """The attribute, or the file, that is the ground truth unless the user names another."""
    notices: list[str] = field(default_factory=list)
    """What the user should know about the reading. These must not name nodes."""
    named_notices: list[str] = field(default_factory=list)
    """Notices that name nodes, which anonymized outputs leave out."""
    facts: dict[str, float] = field(default_factory=dict)
    """Figures to report beside the graph, such as a generator's realised mixing."""
    place_of_edge: Callable[[int], str] | None = None
    """Says where an edge stands in the source, such as "line 7", for error messages."""
    edge_attributes: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """What the option `weight` chooses from, with None for a missing value."""
    weight: str = "weight"
    """The edge attribute that holds the weights, if it exists and `weights` is None."""


@dataclass
class NodeTable:
    """Nodes and their attributes, from a node table or a file of ground truth."""

    names: Sequence[str] | None
    """None when the file lists values by position alone."""
    attributes: Mapping[str, Sequence[object]]
    notices: list[str] = field(default_factory=list)
    """What the user should know about the reading. These must not name nodes."""
    truth: str | None = None
    """The attribute to use when the file is given as ground truth and has several."""
