"""Expands the entries of `objective`, and fits each objective to a graph."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.config.recording import jsonable
from benchbench.config.request import split_entry
from benchbench.errors import InputError, at, describe
from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.network import Network
from benchbench.graphs.partitions import canonical
from benchbench.planning.algorithm_entries import beside
from benchbench.planning.plan import ProblemPlan
from benchbench.plugin.kinds import ObjectivePlugin
from benchbench.plugin.labels import label_of
from benchbench.plugin.parameters import checked, sweep
from benchbench.plugin.registry import Registry
from benchbench.problems.objective import Objective

_MOST_EDGES_TO_PROBE = 100_000


@dataclass(frozen=True, eq=False)
class Aim:
    """An objective with one value for each parameter that the config sets."""

    plugin: ObjectivePlugin
    values: dict[str, Any]
    label: str
    """With paths as the config has them."""

    def at(self, resolution: float) -> "Aim":
        """The same at another resolution, or `InputError` if the objective does not allow that."""
        with at(self.plugin.name):
            return replace(
                self, values=_values(self.plugin, self.values | {"resolution": resolution})
            )

    def on(self, network: Network, registry: Registry) -> Objective:
        """The objective on this graph, or `InputError` if it is not defined there."""
        plugin, graph = self.plugin, network.graph
        if graph.signed and not plugin.signed:
            able = [each.name for each in registry.all(ObjectivePlugin) if each.signed]
            raise InputError(
                f"{network.negative_edge or 'an edge has a negative weight'}, and {plugin.name} "
                f"takes no negative weights; set `objective` to {' or '.join(able)}"
            )
        plugin.require_available()
        try:
            objective = plugin.on(graph, **self.values)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"the objective {plugin.name} raised {describe(error)}") from error
        # A fault is better found before the trials than after. Scoring checks the best partition.
        probed = objective.check(_probes(graph)).tolist()
        return objective.with_goal(replace(objective.goal, label=self.label, probed=probed))


def aims_of(
    entry: Any, resolutions: list[float] | None, registry: Registry, folder: Path = Path()
) -> list[Aim]:
    """The objectives that one entry stands for. Its own `resolution` replaces the config's."""
    name, keys = split_entry(entry, "OBJECTIVE")
    plugin = registry.get(ObjectivePlugin, name)
    if resolutions and plugin.takes("resolution"):
        keys.setdefault("resolution", resolutions)
    aims = []
    with at(plugin.name):
        for parameters in sweep(plugin, keys):
            if json.loads(json.dumps(jsonable(parameters))) != parameters:
                raise InputError("give numbers, text or lists of them, which results can record")
            values = {key: beside(folder, v) for key, v in _values(plugin, parameters).items()}
            shown = {key: value for key, value in parameters.items() if key != "resolution"}
            aims.append(Aim(plugin, values, label_of(plugin.name, shown)))
    return aims


def objective_of(problem: ProblemPlan, registry: Registry) -> Objective:
    """The objective of a planned problem, with its code, which a stored plan does not hold."""
    goal = problem.objective
    fix = "name its file with --plugin, or from Python pass it in `plugins`"
    if goal.name not in (each.name for each in registry.all(ObjectivePlugin)):
        raise InputError(
            f"these results are for the objective {goal.name}, which is not loaded; {fix}"
        )
    plugin = registry.get(ObjectivePlugin, goal.name)
    objective = plugin.on(problem.network.graph, **_values(plugin, goal.parameters))
    now = objective.as_defined(_probes(objective.graph)) if goal.probed else np.empty(0)
    same = (abs(a - b) <= objective.slack(a) for a, b in zip(goal.probed, now, strict=True))
    if objective.lower_is_better != goal.lower_is_better or not all(same):
        raise InputError(
            f"the objective {goal.name} has changed since these results were stored; run again, "
            f"or if they are for another of that name, {fix}"
        )
    return objective.with_goal(goal)


def _probes(graph: Graph) -> Ints:
    """A few partitions whose values tell one objective from another. The store keeps the values."""
    nodes = np.arange(graph.n_nodes)
    if graph.n_edges > _MOST_EDGES_TO_PROBE:
        return canonical([nodes % 3])
    return canonical([nodes % 3, nodes // 2, nodes * 0, nodes, np.sqrt(nodes).astype(int)])


def _values(plugin: ObjectivePlugin, parameters: dict[str, Any]) -> dict[str, Any]:
    found_later = plugin.find_resolution and "resolution" not in parameters
    return checked(plugin, parameters, apart=("resolution",) if found_later else ())
