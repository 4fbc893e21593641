"""The checks of an objective. Each raises `Broken` on a fault, and `Skip` where none applies."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from benchbench.errors import InputError, Skip, describe
from benchbench.graphs.partitions import canonical
from benchbench.plugin.kinds import ObjectivePlugin
from benchbench.problems.objective import Objective
from benchbench.testing import probes
from benchbench.testing.subject import Broken

Check = Callable[[Objective], None]


def run_check(name: str, plugin: ObjectivePlugin, parameters: dict[str, Any]) -> None:
    """Make one check on every graph that the objective does not refuse."""
    tried = False
    for where, objective in _accepted(plugin, parameters):
        tried = True
        try:
            OBJECTIVE_CHECKS[name](objective)
        except (Broken, InputError) as fault:
            raise Broken(f"on {where}: {fault}") from None
    if not tried:
        raise Skip("refuses every graph")


def _accepted(plugin: ObjectivePlugin, values: dict[str, Any]) -> Iterator[tuple[str, Objective]]:
    for where, graph in probes.for_objectives(plugin.signed, plugin.two_mode).items():
        labels = np.arange(graph.n_nodes) % 2
        try:
            objective = plugin.on(graph, **values)
            plugin(graph, labels[None] if plugin.batch else labels, **objective.plain_arguments)
        except InputError:
            continue
        except Exception as error:
            raise Broken(
                f"on {where}: raised {describe(error)}; handle such a graph, or raise "
                "benchbench.InputError with the reason"
            ) from None
        yield where, objective


def _value(objective: Objective) -> None:
    rows = probes.partitions(objective.graph)
    if (objective.as_defined(rows) != objective.as_defined(rows)).any():
        raise Broken("one partition got two values; keep nothing between calls")


def _node_order(objective: Objective) -> None:
    rows = probes.partitions(objective.graph)[::7]
    order = np.random.default_rng(0).permutation(objective.graph.n_nodes)
    reordered = objective.on(objective.graph.reordered(order))
    pairs = zip(
        objective.as_defined(rows), reordered.as_defined(canonical(rows[:, order])), strict=True
    )
    if any(abs(one - other) > objective.slack(one) for one, other in pairs):
        raise Broken("the value changes with the numbers of the nodes or groups; use neither")


def _pair_sum(objective: Objective) -> None:
    if objective.terms_function is None:
        raise Skip("has no pair sum")
    objective.check(probes.partitions(objective.graph))


OBJECTIVE_CHECKS: dict[str, Check] = {
    "value": _value,
    "node_order": _node_order,
    "pair_sum": _pair_sum,
}
