"""Words an explained trial for someone checking hand work."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from benchbench.graphs.graph import Ints
from benchbench.phrases import counted, first_few
from benchbench.plugin.answers import Step
from benchbench.problems.modularity import MODULARITY
from benchbench.workflows.explain import Explanation
from benchbench.workflows.terminal import paragraph

_MOST_EDGES_FOR_FRACTIONS = 200
_MOST_NODES_FOR_PARTITIONS = 16
_NAMES_IN_A_MENTION = 12


def narrate(explanation: Explanation) -> Iterator[str]:
    """A heading, a table of the steps, and the answer."""
    return _Narrator(explanation).lines()


class _Narrator:
    def __init__(self, explanation: Explanation) -> None:
        self._trial, self._names = explanation, explanation.network.names
        graph = explanation.network.graph
        self._objective, self._symbol = explanation.objective, explanation.objective.goal.symbol
        pair_sum = self._objective.pair_sum
        by_hand = not graph.weighted and graph.n_edges <= _MOST_EDGES_FOR_FRACTIONS
        # Every value over one denominator, as in hand work.
        self._unit = pair_sum.unit if by_hand and pair_sum and pair_sum.exact else None

    def lines(self) -> Iterator[str]:
        yield from self._heading()
        yield ""
        yield from self._table()
        yield ""
        labels = self._trial.labels
        q, groups = self._numerator(labels), _groups(labels)
        decimal = f" = {self._objective.values(q):.6f}" if self._unit else ""
        yield f"Answer: {self._symbol} = {self._q(q)}{decimal} with {counted(len(groups), 'group')}"
        for number, group in enumerate(groups, 1):
            yield paragraph(self._listed(group), f"{number}: ")

    def _heading(self) -> Iterator[str]:
        trial, series = self._trial, self._trial.series
        seed = f", seed {series.seeds[0]}" if series.seeds else ""
        goal = self._objective.goal
        tuned = goal.resolution != 1 and not math.isnan(goal.resolution)
        resolution = f", {goal.label}" * (goal.label != MODULARITY)
        resolution += f", resolution {goal.resolution:.15g}" * tuned
        yield paragraph(f"{series.label} on {trial.network.label}{seed}{resolution}")
        if len(trial.order) <= _MOST_NODES_FOR_PARTITIONS:
            yield paragraph(self._listed(trial.order.tolist()), "Order: ")
        if series.ignored:
            ignored = " and ".join(f"the {feature}" for feature in series.ignored)
            yield paragraph(f"It ignores {ignored}; {self._symbol} and gains do not.")
        if goal.lower_is_better:
            yield f"A lower {self._symbol} is better, so a good step has a negative gain."

    def _table(self) -> Iterator[str]:
        rows = [(["Step", "Groups", "Gain", self._symbol], "", "")]
        before: Step | None = None
        q_before = 0
        for number, step in enumerate(self._trial.steps):
            q = self._numerator(step.labels)
            changed = before is not None and not np.array_equal(before.labels, step.labels)
            gain = self._q(q - q_before, sign="+") if changed else ""
            partition = ""
            if changed and len(self._names) <= _MOST_NODES_FOR_PARTITIONS:
                partition = " ".join(f"{{{self._listed(group)}}}" for group in _groups(step.labels))
            cells = [str(number), str(step.labels.max() + 1), gain, self._q(q)]
            rows.append((cells, self._note(step), partition))
            before, q_before = step, q
        widths = [max(len(cells[column]) for cells, _, _ in rows) for column in range(4)]
        for cells, note, partition in rows:
            figures = "".join(
                f"{cell:>{width}}  " for cell, width in zip(cells, widths, strict=True)
            )
            yield paragraph(note, figures)
            if partition:
                yield paragraph(partition, " " * (len(figures) + 2))

    def _note(self, step: Step) -> str:
        first, *pieces = step.note.split("{}")
        mentions = map(self._mention, step.mentions)
        text = first + "".join(next(mentions, "{}") + piece for piece in pieces)
        figures = ", ".join(f"{name} {self._figure(value)}" for name, value in step.figures.items())
        return f"{text} ({figures})" if figures else text

    def _mention(self, nodes: Any) -> str:
        if isinstance(nodes, int):
            return self._names[nodes]
        return f"{{{first_few([self._names[node] for node in nodes], _NAMES_IN_A_MENTION)}}}"

    def _listed(self, nodes: list[int]) -> str:
        return ", ".join(self._names[node] for node in nodes)

    def _numerator(self, labels: Ints) -> Any:
        return self._objective.merits(labels[None])[0].item()

    def _q(self, numerator: Any, sign: str = "") -> str:
        if self._unit:
            above, below = self._unit.as_integer_ratio()
            return f"{numerator * above:{sign}}" + f"/{below}" * (below > 1)
        return f"{float(self._objective.values(numerator)):{sign}z.6f}"

    def _figure(self, value: float) -> str:
        if self._unit and np.isfinite(value):
            fraction = Fraction(float(value)).limit_denominator(1000)
            if abs(fraction - value) < 1e-11:
                return str(fraction)
        return f"{value:.6g}"


def _groups(labels: Ints) -> list[list[int]]:
    return [np.flatnonzero(labels == group).tolist() for group in range(labels.max() + 1)]
