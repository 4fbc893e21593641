"""What whoever surveyed a class wants to know, in everyday words, before any algorithm."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchbench import Ints, ProblemResults, counted
from benchbench_plugins.reports._charts.groupings import Grouping, best_grouping
from benchbench_plugins.reports._charts.styles import UNKNOWN, Style
from benchbench_plugins.reports.findings._groups import names_of, unsteady
from benchbench_plugins.reports.page import _groups
from benchbench_plugins.reports.page._blocks import Block, Cell, Detail, Table, cells
from benchbench_plugins.reports.wording import listed

_MOST_ROWS = 60
_ALONE = "In no group"
_VERDICTS = {
    "distinct": "Yes. Shuffled choices {shuffled}, and the groups stay much the same when some "
    "names are left out.",
    "unclear": "It is not clear. Shuffled choices {shuffled}, but the groups change when some "
    "names are left out. Treat them as loose.",
    "chance": "Perhaps not. Shuffled choices {shuffled}. Do not read much into the groups.",
}
_PLAINER = {
    "Matched to a row": "Spelt in two ways, so we read",
    "Read as people with no tie": "No choice to or from",
}
_NOT_A_FAULT = "Headings"
"""The one notice that names what is in the file without casting doubt on it."""


class Line(NamedTuple):
    """One sentence or list of an answer, after the group that it is about."""

    text: str
    lead: str = ""
    style: Style | None = None


class Answer(NamedTuple):
    """A question, and the lines that answer it."""

    name: str
    question: str
    lines: list[Line]


def described(problem: ProblemResults) -> str:
    """What was read."""
    assert problem.choices
    made = counted(problem.choices.made.sum(), "choice")
    return f"{counted(len(problem.network.names), 'name')} and {made}"


def answers(problem: ProblemResults, notices: Sequence[str]) -> list[Answer]:
    """`notices` are those that may quote the file."""
    assert problem.choices
    nobody = _all(names_of(problem, np.flatnonzero(problem.choices.received == 0)))
    unchosen = f"{nobody}. That may only mean that they are new, or were away."
    unsure = [Line(why, problem.network.names[node]) for node, why in _either_way(problem).items()]
    return [
        Answer("groups", "Who is in which group?", list(_members(problem))),
        Answer("unsure", "Who could go either way?", unsure or [Line("Nobody.")]),
        Answer(
            "unchosen",
            "Whom did nobody choose?",
            [Line(unchosen if nobody else "Everyone was chosen.")],
        ),
        Answer("chance", "Are the groups more than chance?", [Line(_verdict(problem))]),
        Answer(
            "file", "Anything to check in the file?", list(map(Line, _faults(problem, notices)))
        ),
    ]


def _all(names: list[str]) -> str:
    return listed(names, len(names))


def _members(problem: ProblemResults) -> Iterator[Line]:
    best = _best(problem)
    sizes = np.bincount(best.labels)
    for group in np.flatnonzero(sizes > 1).tolist():
        members = _all(names_of(problem, np.flatnonzero(best.labels == group)))
        yield Line(members, best.names[group], best.styles[group])
    if alone := names_of(problem, np.flatnonzero(sizes[best.labels] == 1)):
        yield Line(_all(alone), _ALONE)


def _best(problem: ProblemResults) -> Grouping:
    best = best_grouping(problem, np.array(list(_either_way(problem)), int), "Could go either way")
    for group in np.flatnonzero(np.bincount(best.labels) == 1).tolist():
        best.names[group], best.styles[group] = _ALONE, UNKNOWN
    return best


def _group_cell(best: Grouping, group: int) -> Cell:
    alone = best.names[group] == _ALONE
    return Cell("none") if alone else Cell(str(group + 1), style=best.styles[group])


def _either_way(problem: ProblemResults) -> dict[int, str]:
    """The nodes whose group is a close call, each with the reason."""
    graph, best = problem.network.graph, problem.best
    assert best is not None
    sizes, between = np.bincount(best), graph.sources != graph.targets
    links = np.zeros((len(best), len(sizes)))
    for one, other in ((graph.sources, graph.targets), (graph.targets, graph.sources)):
        np.add.at(links, (one[between], best[other[between]]), graph.weights[between])
    own = links[np.arange(len(best)), best]
    links[np.arange(len(best)), best] = 0
    firsts = names_of(problem, np.unique(best, return_index=True)[1])
    others = [f"group {at + 1}" if size > 1 else firsts[at] for at, size in enumerate(sizes)]
    reasons = dict.fromkeys(
        unsteady(problem).tolist(), "but the computer often finds other company for them"
    )
    reasons |= dict.fromkeys(_loose(problem).tolist(), "but fits about as well elsewhere")
    for node in np.flatnonzero((links.max(1) >= own * (1 - 1e-9)) & (own > 0)).tolist():
        reasons[node] = f"but is at least as closely linked to {others[links[node].argmax()]}"
    places = [f"in group {group + 1}" if sizes[group] > 1 else "in no group" for group in best]
    return {node: f"is {places[node]}, {reasons[node]}." for node in sorted(reasons)}


def _loose(problem: ProblemResults) -> Ints:
    """The linked nodes that a partition as good as the best, or nearly, parts from their group."""
    near, best = problem.scored.near, problem.best
    if near is None or near.cores is None or best is None:
        return np.empty(0, int)
    minor = 2 * np.bincount(near.cores)[near.cores] <= np.bincount(best)[best]
    return np.setdiff1d(np.flatnonzero(minor), problem.network.graph.isolated)


def _verdict(problem: ProblemResults) -> str:
    verdict, test = problem.verdict, problem.significance
    if not (verdict.word and test):
        return f"That could not be tested: {verdict.reason}."
    times = f"{test.as_high:,}" if test.as_high else "none"
    shuffled = f"gave groups this clear in {times} of {len(test.rewired):,} tries"
    return _VERDICTS[verdict.word].format(shuffled=shuffled)


def _faults(problem: ProblemResults, notices: Sequence[str]) -> list[str]:
    assert problem.choices
    graph = problem.network.graph
    who = {
        "No choices from {}. If they answered, add their choices.": problem.choices.made == 0,
        "{} chose their own name.": np.isin(
            np.arange(graph.n_nodes), graph.sources[graph.sources == graph.targets]
        ),
    }
    faults = [
        text.format(_all(names_of(problem, np.flatnonzero(them))))
        for text, them in who.items()
        if them.any()
    ]
    for notice in notices:
        opening, colon, rest = notice.partition(":")
        if opening != _NOT_A_FAULT:
            faults.append(_PLAINER.get(opening, opening + colon) + rest)
    return faults or ["Nothing that we noticed."]


def blocks(problem: ProblemResults, detail: Detail) -> Iterator[Block]:
    """The picture, everyone's choices, and the groups that came with the file."""
    best = _best(problem)
    if detail.draws(problem):
        reading = (
            "An arrow is a choice, and a thick line joins two who chose each other. “Best” shows "
            "the groups above; the menu has other ways to group them. Groups are drawn apart on "
            "purpose, so the gaps mean nothing."
        )
        drawn = _groups.network(problem, best, detail)
        yield replace(drawn, title="Who chose whom", reading=reading, width="full")
    yield _choices(problem, best)
    if len(overlaps := problem.overlaps):
        by_group = dict(list(overlaps.groupby("group")))
        columns = {
            "Group": [_group_cell(best, group - 1) for group in by_group],
            "Its members are from": [
                Cell(", ".join(f"{row.truth} ({row.nodes})" for row in rows.itertuples()))
                for rows in by_group.values()
            ],
        }
        reading = "How the groups above compare with the ones that you gave. They need not agree."
        yield Block("given", "The groups that you gave", reading, {(): Table(columns)}, "full")


def _choices(problem: ProblemResults, best: Grouping) -> Block:
    choices, names = problem.choices, problem.network.names
    assert choices
    friends: list[list[str]] = [[] for _ in names]
    for one, other in choices.pairs.tolist():
        friends[one].append(names[other])
        friends[other].append(names[one])
    order = np.lexsort((choices.mutual, choices.received)).tolist()
    most = max(choices.received.max(), 1)
    columns = {
        "Name": [Cell(names[at]) for at in order],
        "Chosen by": [Cell(str(n), n, bar=(n / most,)) for n in choices.received[order].tolist()],
        "Chose": cells(choices.made[order], str),
        "Group": [_group_cell(best, at) for at in best.labels[order].tolist()],
        "Mutual with": [Cell(_all(friends[at]) or "nobody") for at in order],
    }
    reading = "The least chosen come first. A choice is mutual when both made it."
    table = Table(columns, folded=len(names) > _MOST_ROWS)
    return Block("choices", "Who was chosen", reading, {(): table}, "full")
