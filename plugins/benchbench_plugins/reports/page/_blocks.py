"""What a page is made of. Text here is raw, and the templates escape it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchbench_plugins.reports.findings import Finding
from benchbench_plugins.reports.page._styles import Style

Json = dict[str, Any]


class Cell(NamedTuple):
    """One cell of a table."""

    text: str
    value: float | None = None
    """What it sorts by, in a column of numbers."""
    note: str = ""
    warning: str = ""
    style: Style | None = None
    bar: tuple[float, ...] = ()
    """A share to draw, then the two ends of its interval if it has one."""
    shade: float = 0
    link: str = ""


def cells(values: Iterable[Any], spell: Callable[[float], str]) -> list[Cell]:
    """A column of numbers, empty where they are NaN."""
    return [Cell(spell(value), value) if value == value else Cell("") for value in values]


class Table:
    """Columns by their headings. Those with nothing in them are left out."""

    def __init__(self, columns: Mapping[str, list[Cell]], folded: bool = False) -> None:
        self.columns = {name: col for name, col in columns.items() if any(c.text for c in col)}
        self.numeric = [any(c.value is not None for c in col) for col in self.columns.values()]
        self.rows = list(zip(*self.columns.values(), strict=True))
        self.folded = folded
        """Whether the screen shows only the first rows until asked for more."""


@dataclass(frozen=True)
class Figure:
    """A chart in Plotly's JSON, whose text has been through `literal`."""

    traces: list[Json]
    layout: Json
    height: int = 340


@dataclass(frozen=True)
class Block:
    """A table or chart under its title, with a line on how to read it."""

    name: str
    title: str
    reading: str
    views: Mapping[Any, Table | Figure]
    """Keyed by a tuple of the choice on each switch, with every combination there, in order."""
    width: str = "half"
    """On a wide screen: "full", "most", "half" or "rest"."""
    beneath: list[Json] = field(default_factory=list)
    """Traces that every view starts with."""

    @property
    def switches(self) -> list[list[str]]:
        return [list(dict.fromkeys(choices)) for choices in zip(*self.views, strict=True)]

    @property
    def tables(self) -> list[Table]:
        return [view for view in self.views.values() if isinstance(view, Table)]

    @property
    def figures(self) -> list[Json]:
        return [vars(view) for view in self.views.values() if isinstance(view, Figure)]


@dataclass(frozen=True)
class Section:
    """The blocks that answer one question, after the findings that belong with them."""

    name: str
    title: str
    blocks: list[Block]
    findings: list[Finding] = field(default_factory=list)


@dataclass(frozen=True)
class Detail:
    """The most that is drawn for one problem, which keeps the page small however large the run."""

    nodes: int
    edges: int
    pairs: int
    """Nodes on each side of the co-assignment map."""
    algorithms: int
    dots: int
    """Distinct answers drawn for each algorithm."""
    orders: int
    seeds: int


FULL = Detail(nodes=500, edges=5000, pairs=120, algorithms=100, dots=40, orders=100, seeds=20)
BRIEF = Detail(nodes=130, edges=1100, pairs=40, algorithms=40, dots=8, orders=20, seeds=10)
