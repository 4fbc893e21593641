"""One graph as a config names it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class GraphSource:
    """Exactly one of `dataset`, `file` and `library_graph` is set."""

    label: str
    dataset: str | None = None
    file: Path | None = None
    library_graph: Any = None
    """A graph in memory, of any kind that `as_data` takes, or a DataFrame."""
    options: dict[str, Any] = field(default_factory=dict)
    """Values for `GRAPH_OPTIONS`, not yet checked."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The entry's other keys, for the dataset or the reader, not yet checked."""
    folder: Path = Path()
    """What paths in `options` are relative to. `file` already includes it."""
