"""What a page is made of. Text here is raw, and the templates escape it."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchbench import ProblemResults
from benchbench_plugins.reports._charts.styles import Style
from benchbench_plugins.reports._charts.vega import Chart, Json
from benchbench_plugins.reports.findings import Finding
from benchbench_plugins.reports.wording import listed, listing_up_to

_MOST_LISTED, _WORTH_SHARING = 250, 60
_CUT = re.compile(r"\d more\b")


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
    more: Sequence[str] = ()
    """The rest of a list, which the reader can open."""


def listing(items: Sequence[str], shown: int) -> Cell:
    """A list that starts with so many of its items."""
    if len(items) <= shown + 1:
        return Cell(listed(items, len(items)))
    rest, left_out = items[shown:_MOST_LISTED], len(items) - _MOST_LISTED
    more = [*rest, f"… ({left_out:,} are left to the CSV files)"] if left_out > 0 else rest
    return Cell(", ".join(items[:shown]), more=more, note=f"and {len(items) - shown:,} more")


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
class Block:
    """A table or chart under its title, with a line on how to read it."""

    name: str
    title: str
    reading: str
    views: Mapping[Any, Table | Chart]
    """Keyed by a tuple of the choice on each switch. The first is shown at first."""
    width: str = "half"
    """On a wide screen: "full", "most", "half" or "rest"."""

    @property
    def tables(self) -> list[Table]:
        return [view for view in self.views.values() if isinstance(view, Table)]

    @property
    def charts(self) -> list[Chart]:
        return [view for view in self.views.values() if isinstance(view, Chart)]

    @property
    def script(self) -> dict[str, Any]:
        """What the page's script needs: each view's choices, and its wide and narrow chart."""
        shared, distinct = _Shared(), {id(chart): chart for chart in self.charts}
        forms = {
            key: [shared.chart(form.specification()) for form in (chart, chart.narrow) if form]
            for key, chart in distinct.items()
        }
        charts = [forms[id(chart)] for chart in self.charts]
        return {"choices": list(self.views), "charts": charts, "shared": shared.parts}


class _Shared:
    """Keeps each long part of a block's charts once, since their views have most in common."""

    def __init__(self) -> None:
        self.parts: list[Any] = []
        self._places: dict[str, int] = {}

    def chart(self, chart: Json) -> Json:
        for table in chart["data"]:
            table["values"] = [self._each(row) for row in table["values"]]
        return self._each(chart | {"data": list(map(self._once, chart["data"]))})

    def _each(self, parts: Json) -> Json:
        return {name: self._once(part) for name, part in parts.items()}

    def _once(self, part: Any) -> Any:
        if len(text := repr(part)) <= _WORTH_SHARING:
            return part
        if text not in self._places:
            self._places[text] = len(self.parts)
            self.parts.append(part)
        return {"$": self._places[text]}


class Said(NamedTuple):
    """A finding, and the same with its lists uncut where that differs."""

    topic: str
    text: str
    in_full: str


def said(find: Callable[[], list[Finding]]) -> list[Said]:
    """What `find` finds, so that the reader can open "and 24 more"."""
    brief = full = find()
    if any(_CUT.search(finding.text) for finding in brief):
        with listing_up_to(_MOST_LISTED):
            full = find()
    return [Said(*a, b.text * (a != b)) for a, b in zip(brief, full, strict=True)]


@dataclass(frozen=True)
class Section:
    """The blocks that answer one question, after the findings that belong with them."""

    name: str
    title: str
    blocks: list[Block]
    findings: list[Said] = field(default_factory=list)


@dataclass(frozen=True)
class Detail:
    """The most that is drawn for one problem, which keeps the page small however large the run."""

    nodes: int
    edges: int
    pairs: int
    """Nodes on each side of the co-assignment map."""
    algorithms: int
    answers: int
    """Algorithms whose answer can colour the network."""
    dots: int
    """Distinct answers drawn for each algorithm."""
    orders: int
    seeds: int

    def draws(self, problem: ProblemResults) -> bool:
        """Whether the network is small enough to draw node by node."""
        graph = problem.network.graph
        return graph.n_nodes <= self.nodes and graph.n_edges <= self.edges


FULL = Detail(
    nodes=500, edges=5000, pairs=80, algorithms=100, answers=30, dots=40, orders=100, seeds=20
)
BRIEF = Detail(
    nodes=130, edges=1100, pairs=40, algorithms=40, answers=16, dots=8, orders=20, seeds=10
)
