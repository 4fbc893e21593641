"""One graph as a config names it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

GRAPH_OPTIONS = frozenset(
    {"directed", "weight", "truth", "nodes", "repeats", "largest_component", "format"}
    | {"header", "sheet", "encoding"}
)
"""The keys of a graph entry that say how to read it, and are never swept."""


@dataclass(frozen=True)
class GraphSource:
    """Exactly one of `dataset`, `file` and `library_graph` is set."""

    label: str
    dataset: str | None = None
    file: Path | None = None
    library_graph: Any = None
    """A networkx or igraph graph, a `Graph` or a `GraphData`."""
    options: dict[str, Any] = field(default_factory=dict)
    """Values for `GRAPH_OPTIONS`, not yet checked."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The entry's other keys, for the dataset or the reader, not yet checked."""
    folder: Path = Path()
    """What paths in `options` are relative to. `file` already includes it."""
