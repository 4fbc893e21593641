"""`bench explain`: one trial, with the steps that its plugin reports."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from benchbench.clock import clock
from benchbench.config.request import Request
from benchbench.errors import InputError, Skip, SolverFailed, did_you_mean
from benchbench.execution.calling import Caller
from benchbench.execution.isolation import isolated
from benchbench.execution.supervisor import CallFailed, TimedOut
from benchbench.execution.unpacking import unpack
from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.network import Network
from benchbench.limits import Limit
from benchbench.planning.objective_entries import objective_of
from benchbench.planning.orders import Orders
from benchbench.planning.plan import Call, SeriesPlan
from benchbench.plugin.answers import Step
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.progress import progress
from benchbench.problems.objective import Objective
from benchbench.workflows.stages import prepare
from benchbench.workflows.terminal import Terminal

_NODES = Limit(2_000, "nodes to explain", "choose a smaller graph")


@dataclass(frozen=True)
class Explanation:
    """A trial's steps and answer, with nodes numbered as in the graph as given."""

    network: Network
    objective: Objective
    series: SeriesPlan
    order: Ints
    steps: list[Step]
    """Each has canonical labels, and mentions that are a node or a sorted list of nodes."""
    labels: Ints


def explain(request: Request, order: str, terminal: Terminal) -> Explanation:
    """Run the request's one algorithm on its one problem, with its first seed.

    `order` is an order's number, "given", "reversed", or every node's name, joined by commas.
    """
    registry, plan, calls = prepare(request, terminal)
    if len(calls) != 1:
        raise InputError(f"that makes {len(calls)} trials; give one value for each option")
    [problem], [(series, call)] = plan.problems, calls.items()
    network = problem.network
    if not registry.get(Algorithm, series.name).takes("explain"):
        able = [each.name for each in registry.all(Algorithm) if each.takes("explain")]
        raise InputError(f"{series.name} reports no steps; {did_you_mean('', able)}")
    _NODES.check(network.graph.n_nodes)
    if series.skipped:
        raise InputError(f"{series.label} {series.skipped}")
    permutation = _permutation(order, network.names)
    trial = call, network.graph, series.seeds[0] if series.seeds else 0, permutation, series.timeout
    progress(f"Running {series.label}")
    try:
        steps, labels = isolated(_run_trial, *trial, timeout=series.timeout)
    except TimedOut:
        raise SolverFailed(
            f"{series.label} took over {series.timeout:g} s; raise --timeout"
        ) from None
    except CallFailed as error:
        raise SolverFailed(f"{series.label} failed: {error}\n{error.log}") from None
    return Explanation(network, objective_of(problem, registry), series, permutation, steps, labels)


def _permutation(order: str, names: list[str]) -> Ints:
    if order in ("given", "reversed") or (order.isdecimal() and len(order) < 10):
        choice = int(order) if order.isdecimal() else order
        return np.asarray(Orders(len(names), (choice,)).permutations(np.arange(1))[0])
    numbers = {name: node for node, name in enumerate(names)}
    listed = [name.strip() for name in order.split(",")]
    if len(listed) == 1:
        raise InputError(
            f"--order: {order!r} is not an order; give a number, `given`, `reversed`, or the "
            "nodes' names joined by commas"
        )
    for name in listed:
        if name not in numbers:
            raise InputError(
                f"--order: no node is named {name!r}; {did_you_mean(name, names[:50])}"
            )
    for name in names:
        if (count := listed.count(name)) != 1:
            raise InputError(f"--order: {name!r} is listed {count} times; list every node once")
    return np.array([numbers[name] for name in listed])


def _run_trial(
    call: Call, graph: Graph, seed: int, order: Ints, timeout: float
) -> tuple[list[Step], Ints]:
    def as_given(mention: Any) -> int | list[int]:
        if isinstance(mention, Integral):
            return int(order[int(mention)])
        return sorted(order[list(mention)].tolist())

    with clock.paused():
        code = unpack(call.shipment)
    caller = Caller(
        code.algorithm, call.arguments, code.objective.on(graph, **call.objective), timeout
    )
    try:
        result, _ = caller.once(seed, order, explain=True)
    except Skip as reason:
        raise InputError(f"{code.algorithm.name} cannot run on this graph: {reason}") from None
    steps = [
        Step(
            caller.partition(step.labels, order),
            step.note,
            list(map(as_given, step.mentions)),
            dict(step.figures),
        )
        for step in result.steps
    ]
    return steps, caller.partition(result.labels, order)
