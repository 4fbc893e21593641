"""A loaded graph with all that algorithms must not see: names, ground truth and provenance."""

from dataclasses import dataclass, field
from typing import Any

from benchbench.graphs.graph import Graph, Ints
from benchbench.phrases import counted


@dataclass(frozen=True, eq=False)
class Network:
    """A checked graph, ready to run on."""

    label: str
    """Its name in every output, such as `karate` or `lfr[mu=0.3,seed=1]`."""
    graph: Graph
    names: list[str]
    truth: Ints | None = None
    """Each node's true group as a position in `truth_names`, or -1 where it is not known."""
    truth_names: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    named_notices: list[str] = field(default_factory=list)
    """Notices that name nodes, which anonymized outputs leave out."""
    facts: dict[str, float] = field(default_factory=dict)
    origin: str = ""
    """The dataset's name or the file's path and sheet, shared by all the graphs of one sweep."""
    parameters: dict[str, Any] = field(default_factory=dict)
    """The dataset parameters that the config set. Graphs that differ only in `seed` are
    instances of one family."""
    stem: str = ""
    shown: dict[str, Any] = field(default_factory=dict)
    """The label is `stem` with these settings."""
    index: Any = None
    """The nodes as the user's own object has them, where that is not as text."""
    partitions: dict[str, tuple[Ints, list[str]]] = field(default_factory=dict)
    """The user's own partitions by name: each node's group, as a position in the groups' names."""
    source: str = ""
    """Tells its dataset, or its file and sheet, from all others; empty for an unnamed graph."""
    negative_edge: str = ""
    """Where the first negative weight stands, for an objective that refuses it. It names nodes."""
    overlapping: Ints | None = None
    """In place of `truth` where some node is in several groups: a row of them for each node,
    padded with -1."""
    survey: bool = False
    """Whether the arcs are people's choices of each other."""

    @property
    def cover(self) -> Ints | None:
        """The true groups in the form of `overlapping`, whether or not they overlap."""
        return self.overlapping if self.truth is None else self.truth[:, None]

    def describe(self, true: str = "true") -> str:
        """State what was read, in one line."""
        graph = self.graph
        parts = [
            counted(graph.n_nodes, "node"),
            counted(graph.n_edges, "arc" if graph.directed else "edge"),
            "directed" if graph.directed else "undirected",
            "signed" if graph.signed else "weighted" if graph.weighted else "unweighted",
        ]
        if graph.sides is not None:
            second = int(graph.sides.sum())
            parts[0] += f" of two kinds ({graph.n_nodes - second:,} and {second:,})"
        if (cover := self.cover) is not None:
            known = int((cover[:, 0] >= 0).sum())
            kind = "overlapping " * (self.truth is None) + true
            groups = counted(len(self.truth_names), f"{kind} group")
            coverage = f" (scored on the {known:,} nodes that have one)"
            partial = known < graph.n_nodes
            parts.append(groups + coverage * partial)
        return ", ".join(parts)
