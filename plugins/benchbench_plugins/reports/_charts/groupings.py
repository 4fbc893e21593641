"""The partitions that a network can be coloured by, numbered so that like groups look alike."""

from typing import NamedTuple

import numpy as np

from benchbench import Ints, ProblemResults, Series
from benchbench_plugins.reports._charts.styles import Style, group_style
from benchbench_plugins.reports.wording import true


class Grouping(NamedTuple):
    """A partition to show, with a name and a style for each group. Label -1 is no group."""

    labels: Ints
    numbers: Ints
    """For each group, that of the best partition which it stands for, or else a new one."""
    names: list[str]
    styles: list[Style]
    marked: Ints
    """The nodes to draw a ring around."""
    mark: str
    """What the ring means."""


def best_grouping(problem: ProblemResults, unsure: Ints, mark: str) -> Grouping:
    """The best partition, with its unsure nodes marked."""
    assert problem.best is not None
    return _grouping(problem, problem.best)._replace(marked=unsure, mark=mark)


def other_groupings(problem: ProblemResults, series: list[Series]) -> dict[str, Grouping]:
    """The consensus, the truth, the cores and each algorithm's commonest answer, by name."""
    assert problem.best is not None
    network, found = problem.network, {}
    if problem.consensus:
        found["Consensus"] = _grouping(problem, problem.consensus.labels)
    if network.truth is not None:
        found[true(problem).title()] = _grouping(problem, network.truth)._replace(
            names=network.truth_names, marked=np.empty(0, int)
        )
    near = problem.scored.near
    if near and near.cores is not None and near.cores.max() > problem.best.max():
        cores = _grouping(problem, near.cores)
        names = [f"Core {number + 1}" for number in range(len(cores.names))]
        found["Cores"] = cores._replace(names=names, marked=np.empty(0, int))
    for each in series:
        rows, counts = each.counts()
        if len(rows):
            labels = problem.scored.labels(rows[[counts.argmax()]])[0]
            found[f"{each.label}'s answer"] = _grouping(problem, labels)
    return found


def _grouping(problem: ProblemResults, labels: Ints) -> Grouping:
    assert problem.best is not None
    numbers = _matched(labels, problem.best)
    styles = list(map(group_style, numbers.tolist()))
    if problem.network.graph.sides is not None:  # Shapes then tell the two kinds of node apart.
        styles = [Style(style.colour) for style in styles]
    names = [f"Group {number + 1}" for number in numbers]
    differing = np.flatnonzero(numbers[labels] != problem.best)
    return Grouping(labels, numbers, names, styles, differing, "Differs from the best")


def _matched(labels: Ints, model: Ints) -> Ints:
    """Number each group as the model's group that it overlaps most, using no number twice."""
    known, width = labels >= 0, int(model.max()) + 1
    cells = labels[known].astype(np.int64) * width + model[known]
    cells, overlaps = np.unique(cells, return_counts=True)
    numbers, taken = np.full(int(labels.max()) + 1, -1), set()
    for cell in cells[np.argsort(-overlaps, kind="stable")].tolist():
        group, number = divmod(cell, width)
        if numbers[group] < 0 and number not in taken:
            numbers[group] = number
            taken.add(number)
    numbers[numbers < 0] = width + np.arange((numbers < 0).sum())
    return numbers
