"""What an algorithm may return, and the check that it is a partition."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from benchbench.graphs.graph import Ints


@dataclass(frozen=True)
class Step:
    """One partition on the way to the answer, and what led to it.

    Each `{}` in `note` stands for one of `mentions`: a node, or a collection of nodes, which
    `bench explain` shows by name. `figures` are numbers behind the choice, such as a betweenness.
    """

    labels: Any
    note: str
    mentions: Sequence[int | Collection[int]] = ()
    figures: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Result:
    """A partition with more to say: a bound on Q, a proof, or the steps that led to it."""

    labels: Any
    upper_bound: float | None = None
    proven: bool = False
    certificate: bytes | None = None
    steps: Sequence[Step] = ()


@dataclass(frozen=True)
class Listing:
    """The partitions within a margin of the optimum, or the best of them. See `Algorithm.lister`.

    `complete` says that no other is within the margin, and `ties_complete` that no other ties.
    Two nodes share a label of `cores` if all those within the margin, listed or not, keep them
    together. `runner_up` is a best partition of those that do not tie. Give each only if proven.
    """

    partitions: Any
    complete: bool = False
    ties_complete: bool = False
    cores: Any = None
    runner_up: Any = None


@dataclass(frozen=True)
class Sweep:
    """`partitions[i]` is the best known from `turns[i]` to `turns[i + 1]`. See `Algorithm.sweeper`.

    At each turn, `proven` says whether the partitions that meet there are optimal, and
    `certificates` may hold the proof, for the algorithm's verifier.
    """

    turns: Sequence[Fraction]
    partitions: Sequence[Any]
    proven: Sequence[bool]
    certificates: Sequence[bytes | None] = ()


class NotAPartition(ValueError):
    """An algorithm's answer does not put every node in exactly one group."""


def to_labels(answer: Any, n_nodes: int) -> Ints:
    """Turn one label per node, or a collection of node sets, into a new array of integers."""
    if isinstance(answer, Mapping):
        if missing := [node for node in range(n_nodes) if node not in answer]:
            raise NotAPartition(f"node {missing[0]} has no label; label every node")
        answer = [answer[node] for node in range(n_nodes)] + [None] * (len(answer) - n_nodes)
    if isinstance(answer, str | bytes) or not isinstance(answer, Iterable):
        raise NotAPartition(
            f"returned {type(answer).__name__}; return one label per node, or sets of nodes"
        )
    if isinstance(answer, np.ndarray) and answer.shape == (n_nodes,) and answer.dtype.kind in "iu":
        return answer.astype(np.int64)
    items = list(answer)
    if items and isinstance(items[0], Iterable) and not isinstance(items[0], str | bytes):
        return _labels_of_groups(items, n_nodes)
    if isinstance(answer, set | frozenset):
        raise NotAPartition("returned a single set; return one label per node, or sets of nodes")
    if len(items) != n_nodes:
        raise NotAPartition(f"returned {len(items)} labels for {n_nodes} nodes; give one per node")
    if set(map(type, items)) != {int}:
        _check_labels(items)
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in items])


def _check_labels(labels: list[Any]) -> None:
    for node, label in enumerate(labels):
        whole = isinstance(label, Real) and float(label).is_integer()
        if not (whole or isinstance(label, str | np.bool_)):
            raise NotAPartition(f"node {node} has the label {label!r}; use integers or text")


def _labels_of_groups(groups: list[Any], n_nodes: int) -> Ints:
    labels = [-1] * n_nodes
    for number, group in enumerate(groups):
        if not isinstance(group, Iterable):
            raise NotAPartition(f"group {number} is {group!r}; make each group a set of nodes")
        for node in group:
            if not isinstance(node, int | np.integer) or not 0 <= node < n_nodes:
                raise NotAPartition(
                    f"group {number} holds {node!r}; nodes are numbered 0 to {n_nodes - 1}"
                )
            if labels[node] >= 0:
                raise NotAPartition(f"node {node} is listed twice; groups must not overlap")
            labels[node] = number
    if -1 in labels:
        raise NotAPartition(f"node {labels.index(-1)} is in no group; place every node")
    return np.array(labels)
