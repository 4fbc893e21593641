"""`bench score` and `benchbench.score`: how good someone's own partition is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from benchbench.analysis.moves import disconnected_groups, fewest_moves
from benchbench.config.request import Request
from benchbench.errors import InputError
from benchbench.graphs.graph import Ints
from benchbench.graphs.partitions import canonical
from benchbench.loading.names import text_of
from benchbench.loading.partitions import named_entries
from benchbench.loading.truth import counts_rows
from benchbench.phrases import counted, first_few, upper_bound
from benchbench.problems.objective import Goal, Objective
from benchbench.workflows.optimum import request_for, solved
from benchbench.workflows.terminal import Terminal

if TYPE_CHECKING:
    from benchbench.analysis.scored import ScoredProblem, Series

_MOST_TIES_TRIED, _MOST_NAMED = 20, 10


@dataclass(frozen=True)
class Score:
    """One set of labels against the best partition known. Printing it gives sentences."""

    name: str
    q: float
    q_reference: float
    q_upper: float
    """A value that no partition betters; NaN if none is known."""
    proven: bool
    gap: float
    """From `q` to `q_reference`."""
    gap_to_bound: float
    beats: float
    """The share of the search's runs that it matches or beats; NaN if it cannot run."""
    search: str
    runs: int
    groups: int
    groups_reference: int
    disconnected: list[Any]
    """The groups that fall into pieces with no edge between them."""
    moves: list[dict[str, Any]] = field(repr=False)
    """The fewest nodes to move to reach a best partition, each with `node`, `from` and `to`."""
    objective: str
    resolution: float
    notices: list[str]
    """What the user should know about how the graph and the labels were read."""
    within: float
    """The most that `q` can fall short of the optimum, as a share of that; NaN if not known."""
    symbol: str = field(repr=False)

    def __str__(self) -> str:
        return " ".join(self._sentences())

    def _sentences(self) -> Iterator[str]:
        target = "the optimum" if self.proven else "the best known"
        standing = f"{spelt_gap(self.gap)} from {target}" if self.gap else f"which equals {target}"
        groups = counted(self.groups, "group")
        yield f"{self.name}: {self.symbol} = {self.q:z.6f} with {groups}, {standing}."
        if not (self.proven or np.isnan(self.gap_to_bound)):
            share = f" ({100 * self.within:g}%)" * (self.within > 0)
            yield f"It is at most {upper_bound(self.gap_to_bound)}{share} from the best possible."
        if self.runs:
            beaten = round(self.beats * self.runs)
            yield f"It matches or beats {beaten} of {counted(self.runs, 'run')} of {self.search}."
        if broken := first_few(list(map(str, self.disconnected)), _MOST_NAMED):
            yield f"Groups that are not connected: {broken}."
        if moves := [f"{m['node']} from {m['from']} to {m['to']}" for m in self.moves]:
            rest = "; `moves`, as in --json, has them all" * (len(moves) > _MOST_NAMED)
            some = first_few(moves, _MOST_NAMED)
            yield f"Moving {counted(len(moves), 'node')} reaches {target}: {some}{rest}."


def spelt_gap(gap: float) -> str:
    """To six decimals, unless that would hide it."""
    return f"{gap:.6f}" if gap >= 1e-6 else f"{gap:.1g}"


def score(
    graph: Any,
    labels: Any,
    *more: Any,
    objective: Any = None,
    resolution: float | None = None,
    time_limit: float | None = None,
    plugins: Any = (),
    output: str | Path | None = None,
    workers: int | None = None,
    quiet: bool | None = None,
    **options: Any,
) -> Any:
    """Score labels against the best partition: a `Score`, or a list of them for several sets.

    `graph` is what `optimum` takes. Labels are a node attribute, a file, a Series or mapping by
    node, an array in the nodes' order, sets of nodes, or a DataFrame with a column for each set.
    """
    given = _named([labels, *more])
    settings, options = {"time_limit": time_limit}, options | {"partitions": given}
    request = request_for(graph, objective, resolution, plugins, settings, options)
    scores, _ = score_request(request, output, workers, Terminal(quiet), given)
    return scores[0] if len(scores) == 1 else scores


def score_request(
    request: Request,
    output: str | Path | None,
    workers: int | None,
    terminal: Terminal,
    given: Mapping[str, Any] = {},
) -> tuple[list[Score], Goal]:
    """Score the partitions of a request's one graph. `given` has their labels' own types."""
    from benchbench.analysis.from_store import score_problem

    with solved(request, "score", output, workers, terminal) as (problem, objective, store):
        scored = score_problem(problem, objective, store, [], {})
        fixed = [series for series in scored.series if series.fixed]
        scores = [_score(scored, objective, each, _entry(given, each.label)) for each in fixed]
    return scores, problem.objective


def _named(entries: list[Any]) -> dict[str, Any]:
    """Each set of labels by name. A frame that may name its nodes in a column stays whole."""
    flat = []
    for entry in entries:
        by_index = hasattr(entry, "columns") and not counts_rows(entry)
        flat += [column for _, column in entry.items()] if by_index else [entry]
    if not flat:
        raise InputError("the table of labels has no columns; give one for each partition")
    return named_entries(flat)


def _entry(given: Mapping[str, Any], label: str) -> Any:
    """What a partition came from. A table's columns are labelled `table.column`."""
    return given.get(label, given.get(label.partition(".")[0]))


def _score(problem: "ScoredProblem", objective: Objective, series: "Series", given: Any) -> Score:
    network, table = problem.network, problem.partitions
    labels, texts = network.partitions[series.label]
    row = int(series.partition[0, 0])
    gaps, groups = table["gap"].to_numpy(), table["communities"].to_numpy()
    q = float(table["quality"].iloc[row])
    search = problem.series[0]
    runs = search.partition[search.partition >= 0] if search.seeks else np.empty(0, np.int64)
    # Gaps are differences of rounded values, so equal ones may differ in their last digits.
    beaten = gaps[runs] >= gaps[row] - 1e-3 * objective.slack(q)
    ties = np.flatnonzero(table["hit"].to_numpy())[:_MOST_TIES_TRIED]
    wanted = labels if not gaps[row] else _nearest(labels, problem.labels(ties), objective)
    names = _group_names(texts, given, int(wanted.max()) + 1)
    nodes = network.names if network.index is None else list(network.index)
    moved = np.flatnonzero(wanted != labels).tolist()
    return Score(
        name=series.label,
        q=q,
        q_reference=problem.q_reference,
        q_upper=problem.q_upper,
        proven=problem.proven,
        gap=float(gaps[row]),
        gap_to_bound=float(gaps[row]) + abs(problem.q_upper - problem.q_reference),
        beats=float(beaten.mean()) if len(runs) else np.nan,
        search=search.label,
        runs=len(runs),
        groups=int(groups[row]),
        groups_reference=int(groups[0]),
        disconnected=[names[group] for group in disconnected_groups(network.graph, labels)],
        moves=[{"node": nodes[n], "from": names[labels[n]], "to": names[wanted[n]]} for n in moved],
        objective=problem.objective.label,
        resolution=problem.resolution,
        notices=[*network.notices, *network.named_notices],
        within=problem.within(q),
        symbol=problem.objective.symbol,
    )


def _nearest(labels: Ints, best: Ints, objective: Objective) -> Ints:
    """The one of these partitions that takes the fewest moves, in the numbers of `labels`."""
    # An isolated node that costs nothing where it is need not move.
    placed = np.ones(len(labels), bool)
    placed[objective.lone] = False
    for left, right, _ in objective.pair_sum.products if objective.pair_sum else ():
        placed |= (left != 0) | (right != 0)
    options = np.tile(labels, (len(best), 1))
    for option, partition in zip(options, best, strict=True):
        option[placed] = fewest_moves(labels[placed], canonical(partition[placed]))
        # New labels start above those of the nodes left out too.
        option[placed & (option > labels[placed].max())] += labels.max() - labels[placed].max()
    nearest: Ints = options[(options != labels).sum(axis=1).argmin()]
    return nearest


def _group_names(texts: list[str], given: Any, how_many: int) -> list[Any]:
    """The user's own labels, then new ones of their kind."""
    values = given.values() if isinstance(given, Mapping) else given
    if hasattr(given, "columns"):
        values = [value for _, column in given.items() for value in column.tolist()]
    if values is None or isinstance(values, str | Path):
        values = ()
    own = {text_of(value): value for value in _distinct(values)}
    names = [own.get(text, text) for text in texts]
    if all(text.removeprefix("-").isdecimal() for text in texts):
        kind = str if isinstance(names[0], str) else int
        fresh: Iterator[Any] = map(kind, count(max(map(int, texts)) + 1))
    else:
        fresh = (name for number in count(1) if (name := f"new{number}") not in texts)
    return names + [next(fresh) for _ in range(how_many - len(names))]


def _distinct(values: Any) -> set[Any]:
    plain = values.tolist() if hasattr(values, "tolist") else values
    return {value for value in plain if isinstance(value, str | int | float)}
