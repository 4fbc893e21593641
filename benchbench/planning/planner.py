"""Makes the plan for a request: checks every entry, loads the graphs and keys every series."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from benchbench import limits
from benchbench.config.recording import jsonable
from benchbench.config.request import Request
from benchbench.config.schema import Config, OptimumSettings
from benchbench.errors import InputError, at, did_you_mean
from benchbench.graphs.network import Network
from benchbench.loading.load import load_network
from benchbench.loading.source import GraphSource
from benchbench.planning.algorithm_entries import Choice, algorithm_choices
from benchbench.planning.graph_entries import graph_sources
from benchbench.planning.keys import input_files, series_key
from benchbench.planning.orders import Orders
from benchbench.planning.plan import GRACE_SECONDS, Call, Plan, ProblemPlan, SeriesPlan
from benchbench.planning.shipment import Shipment, pack
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.parameters import label_of
from benchbench.plugin.progress import progress
from benchbench.plugin.registry import Registry

_MOST_EDGES_FOR_STEPS = 700
Calls = dict[SeriesPlan, Call]


def make_plan(request: Request, registry: Registry, solve_only: bool = False) -> tuple[Plan, Calls]:
    """Plan a run, or raise `InputError` before anything has run."""
    config = request.config
    sources = _sources(request, registry)
    choices = _choices(config.algorithms or [], request, registry)
    with at(request.file):
        limits.SERIES.check(len(sources) * len(config.resolution) * max(len(choices), 1))
    networks = []
    for place, source in sources:
        progress(f"Reading {source.label}")
        with at(place):
            networks.append(load_network(source, registry))
    config = _with_defaults(config, networks, registry)
    if not choices and not solve_only:
        choices = _choices(config.algorithms or [], request, registry)
    planner = _Planner(replace(request, config=config), registry)
    problems = [
        planner.problem(network, resolution, choices)
        for network in networks
        for resolution in config.resolution
    ]
    name = config.name or (request.file.stem if request.file else _folder_name(networks[0].label))
    record = jsonable(dict(config) | {"name": name} | config.model_dump(include={"optimum"}))
    if request.graph_options:
        record["graphs"] = [_as_entry(source) for _, source in sources]
    return Plan(name, problems, record), planner.calls


class _Planner:
    def __init__(self, request: Request, registry: Registry) -> None:
        self.calls: Calls = {}
        self._request, self._config, self._registry = request, request.config, registry
        self._shipments: dict[str, Shipment] = {}
        self._orders: dict[Orders, Orders] = {}
        self._trials = 0
        seeds = self._config.seeds
        self._seeds = range(seeds) if isinstance(seeds, int) else seeds or []
        self._solver = self._solver_choice()

    @cached_property
    def _seed_list(self) -> list[int]:
        return list(self._seeds)

    def problem(self, network: Network, resolution: float, choices: list[Choice]) -> ProblemPlan:
        series = [self._series(choice, network, resolution) for choice in choices]
        solver = self._series(self._solver, network, resolution) if self._solver else None
        return ProblemPlan(network, resolution, series, solver)

    def _solver_choice(self) -> Choice | None:
        optimum = self._config.optimum
        if not isinstance(optimum, OptimumSettings):
            return None
        with at(self._request.place("optimum")):
            [choice] = algorithm_choices(optimum.solver, self._registry)
            if not choice.algorithm.exact:
                exact = [each.name for each in self._registry.all(Algorithm) if each.exact]
                raise InputError(f"{choice.label} proves nothing; {did_you_mean('', exact)}")
        return choice

    def _series(self, choice: Choice, network: Network, resolution: float) -> SeriesPlan:
        algorithm, graph = choice.algorithm, network.graph
        skipped, limit = choice.reason_to_skip(network), self._time_limit(choice)
        arguments = choice.arguments(network, resolution, self._request.folder)
        if algorithm.takes("time_limit"):
            arguments["time_limit"] = limit
        if algorithm.name not in self._shipments:
            self._shipments[algorithm.name] = pack(algorithm.name, self._registry)
        orders = self._orders_for(network, once=algorithm.exact)
        seeded = algorithm.takes("seed")
        if not skipped:
            self._trials += len(orders) * (
                len(self._seeds) if seeded and not algorithm.exact else 1
            )
        with at(self._request.file):
            limits.TRIALS.check(self._trials)
        with at(self._request.file), at(choice.label):
            files = {} if skipped else input_files(choice, arguments)
            call = Call(self._shipments[algorithm.name], arguments, files)
            key = "" if skipped else series_key(choice, call, graph, resolution)
        seeds = self._seed_list if seeded else None
        plan = SeriesPlan(
            label=choice.label,
            name=algorithm.name,
            parameters=jsonable(choice.parameters),
            key=key,
            seeds=seeds and seeds[:1] if algorithm.exact else seeds,
            orders=orders,
            timeout=limit + GRACE_SECONDS * algorithm.takes("time_limit"),
            memory=self._config.memory,
            exact=algorithm.exact,
            baseline=algorithm.baseline,
            certifies=algorithm.check_certificate is not None,
            explains=algorithm.takes("explain") and graph.n_edges <= _MOST_EDGES_FOR_STEPS,
            ignored=algorithm.ignored(graph, resolution),
            skipped=skipped,
        )
        self.calls[plan] = call
        return plan

    def _time_limit(self, choice: Choice) -> float:
        optimum, limit = self._config.optimum, self._config.timeout
        if self._solver and choice.algorithm.name == self._solver.algorithm.name:
            assert isinstance(optimum, OptimumSettings) and optimum.time_limit
            limit = optimum.time_limit
        elif (argument := choice.algorithm.arguments.get("time_limit")) and not (
            choice.algorithm.exact or argument.default in (None, argument.empty)
        ):
            limit = min(limit, argument.default)
        return float(choice.parameters.get("time_limit", limit))

    def _orders_for(self, network: Network, once: bool) -> Orders:
        choice = 1 if once else self._config.orders or 1
        with at(self._request.place("orders")), at(network.label):
            orders = Orders(
                network.graph.n_nodes, tuple(choice) if isinstance(choice, list) else choice
            )
        return self._orders.setdefault(orders, orders)  # Shared, so each is hashed once.


def _sources(request: Request, registry: Registry) -> list[tuple[str, GraphSource]]:
    found: dict[str, tuple[str, GraphSource]] = {}
    for index, entry in enumerate(request.config.graphs):
        place = request.place("graphs", index)
        with at(place):
            for source in graph_sources(entry, registry, request.folder, request.graph_options):
                for label in _labels(source, index):
                    if label not in found:
                        break
                else:
                    raise InputError(f"{source.label} is listed twice; remove one, or add `name`")
                found[label] = place, replace(source, label=label)
            limits.SWEEP.check(len(found))
    return list(found.values())


def _labels(source: GraphSource, index: int) -> Iterator[str]:
    """A graph's label, then what tells it from an earlier graph with the same."""
    yield source.label
    if source.library_graph is not None:
        yield f"{source.label}{index + 1}"
    elif source.options:
        yield label_of(source.label, jsonable(source.options))


def _choices(entries: Iterable[Any], request: Request, registry: Registry) -> list[Choice]:
    found: dict[str, Choice] = {}
    for index, entry in enumerate(entries):
        with at(request.place("algorithms", index)):
            for choice in algorithm_choices(entry, registry, request.folder):
                if found.setdefault(choice.label, choice) is not choice:
                    raise InputError(f"{choice.label} is listed twice; remove one")
            limits.SWEEP.check(len(found))
    return list(found.values())


def _with_defaults(config: Config, networks: list[Network], registry: Registry) -> Config:
    """Fill in what the config leaves out. The largest graph decides, so all are treated alike."""
    defaults = registry.defaults(
        max(network.graph.n_nodes for network in networks),
        max(network.graph.n_edges for network in networks),
    )
    filled: dict[str, Any] = {
        "algorithms": config.algorithms or list(defaults.algorithms),
        "seeds": config.seeds or defaults.seeds,
        "orders": config.orders or defaults.orders,
    }
    if config.optimum is not False:
        given = OptimumSettings() if config.optimum is True else config.optimum
        filled["optimum"] = OptimumSettings(
            solver=given.solver or defaults.solver,
            time_limit=given.time_limit or defaults.time_limit,
        )
    return config.model_copy(update=filled)


def _as_entry(source: GraphSource) -> Any:
    what = {"dataset": source.dataset, "file": source.file, "graph": source.library_graph}
    named = {key: value for key, value in what.items() if value is not None}
    return jsonable(named | source.parameters | source.options)


def _folder_name(label: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", label).strip("._")[:100] or "graph"
