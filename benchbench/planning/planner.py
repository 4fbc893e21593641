"""Makes the plan for a request: checks every entry, loads the graphs and poses the problems."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from benchbench import limits
from benchbench.config.recording import jsonable
from benchbench.config.request import Request
from benchbench.config.schema import Config, OptimumSettings
from benchbench.errors import InputError, at, did_you_mean
from benchbench.graphs.network import Network
from benchbench.loading.load import load_network
from benchbench.loading.source import GraphSource
from benchbench.planning.algorithm_entries import Choice, algorithm_choices
from benchbench.planning.graph_entries import UNNAMED, graph_sources
from benchbench.planning.objective_entries import Aim, aims_of
from benchbench.planning.plan import Plan, ProblemPlan
from benchbench.planning.series import Calls, SeriesPlanner
from benchbench.plugin.kinds import Algorithm, ObjectivePlugin
from benchbench.plugin.labels import label_of
from benchbench.plugin.progress import progress
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import is_built_in
from benchbench.problems.objective import Objective

Purpose = Literal["run", "optimum", "score"]

_MOST_RUNS_TO_BEAT = 100
_SECONDS_TO_SCORE = 15.0


class _Entry(NamedTuple):
    """A graph to load, where the config lists it, and the parts of its label."""

    source: GraphSource
    place: str
    stem: str
    shown: dict[str, Any]


def make_plan(request: Request, registry: Registry, purpose: Purpose = "run") -> tuple[Plan, Calls]:
    """Plan a run, or raise `InputError` before anything has run."""
    config = request.config
    if isinstance(config.resolution, dict) and (purpose != "run" or config.optimum is False):
        raise InputError(
            f"{request.place('resolution')}: a range is for a run with the solver on; give a number"
        )
    entries = _entries(request, registry)
    choices = _choices(config.algorithms or [], request, registry)
    aims = _aims(config.objective or [], request, registry)
    n_problems = len(entries) * (len(aims) or len(config.resolutions or [1]))
    if purpose == "run":
        _refuse_too_much(n_problems, choices, request, registry)
    networks = [_loaded(entry, registry) for entry in entries]
    config = _with_defaults(config, networks, registry, purpose)
    if not choices and purpose != "optimum":
        choices = _choices(config.algorithms or [], request, registry)
    if purpose == "run":
        networks = [_partitions_told_apart(network, choices) for network in networks]
    planner = SeriesPlanner(request, config, registry, n_problems, purpose == "run")
    problems = [
        planner.problem(network, aim, objective, choices)
        for entry, network in zip(entries, networks, strict=True)
        for aim, objective in _posed(entry, network, aims, request, registry)
    ]
    name = config.name or (request.file.stem if request.file else _folder_name(networks[0].label))
    record = jsonable(
        dict(config) | {"name": name} | config.model_dump(include={"optimum"}, exclude_none=True)
    )
    if request.graph_options:
        record["graphs"] = [_as_entry(entry.source) for entry in entries]
    record["focus"] = _focus(choices, request, registry)
    goals = [problem.objective for problem in problems]
    if not config.objective and len({goal.name for goal in goals}) == 1:
        record["objective"] = [goals[0].name]
    if not config.resolution and all(goal.resolution == 1 for goal in goals):
        record["resolution"] = [1.0]
    return Plan(name, problems, record), planner.calls


def at_resolutions(
    plan: Plan, chosen: Mapping[ProblemPlan, list[float]], request: Request, registry: Registry
) -> tuple[Plan, Calls]:
    """The plan of a run with each `chosen` problem posed at these resolutions in its range."""
    config = _with_defaults(request.config, plan.networks, registry, "run")
    choices = _choices(config.algorithms or [], request, registry)
    n_problems = sum(len(chosen.get(problem, [1])) for problem in plan.problems)
    _refuse_too_much(n_problems, choices, request, registry)
    planner, problems = SeriesPlanner(request, config, registry, n_problems, True), []
    for problem in plan.problems:
        network, goal = problem.network, problem.objective
        aim = Aim(registry.get(ObjectivePlugin, goal.name), goal.parameters, goal.label)
        for each in map(aim.at, chosen[problem]) if problem in chosen else [aim]:
            posed = planner.problem(network, each, each.on(network, registry), choices)
            problems.append(replace(posed, sweep=problem.sweep))
    return replace(plan, problems=problems), planner.calls


def _refuse_too_much(
    n_problems: int, choices: list[Choice], request: Request, registry: Registry
) -> None:
    """Count what is sure to run before any graph is loaded, since that may take all the memory."""
    config = request.config
    if not choices:
        fewest = registry.defaults(limits.NODES.most, limits.EDGES.most)
        choices = _choices(fewest.algorithms, request, registry)
    seeds, orders = (
        count if isinstance(count, int) else len(count) if isinstance(count, list) else 1
        for count in (config.seeds, config.orders)
    )
    each = sum(
        orders * (seeds if choice.algorithm.takes("seed") else 1)
        for choice in choices
        if not (choice.algorithm.exact or choice.algorithm.unavailable)
    )
    with at(request.file):
        limits.SERIES.check(n_problems * len(choices))
        limits.TRIALS.check(n_problems * each)


def _focus(choices: list[Choice], request: Request, registry: Registry) -> str | None:
    """What the findings lead with: as asked, or else the user's own. A stem is its best setting."""
    wanted = request.config.focus
    for choice in choices:
        source = registry.source_of(registry.get(Algorithm, choice.algorithm.name))
        named = wanted in (choice.stem, choice.algorithm.name)
        own = wanted is None and not (is_built_in(source) or choice.algorithm.baseline)
        if wanted == choice.label:
            return choice.label
        if named or own:
            return choice.stem
    if wanted is not None:
        fix = did_you_mean(wanted, (choice.label for choice in choices))
        raise InputError(f"{request.place('focus')}: {wanted!r} is not among the algorithms; {fix}")
    return None


def _loaded(entry: _Entry, registry: Registry) -> Network:
    progress(f"Reading {entry.source.label}")
    with at(entry.place):
        network = load_network(entry.source, registry)
    source = entry.source
    if source.file:
        place = f"{portable(source.file)} {source.options.get('sheet', '')}"
    else:
        place = source.dataset or ("" if source.label.startswith(UNNAMED) else source.label)
    return replace(network, stem=entry.stem, shown=entry.shown, source=place)


def _partitions_told_apart(network: Network, choices: list[Choice]) -> Network:
    """A stored clustering often has the name of the algorithm that made it."""
    partitions, taken = {}, {choice.label for choice in choices}
    for name, partition in network.partitions.items():
        while name in taken:
            name += " (given)"
        taken.add(name)
        partitions[name] = partition
    return replace(network, partitions=partitions)


def portable(path: Path) -> str:
    """A path as it stays when the whole project moves. Windows has none between drives."""
    whole = path.resolve()
    return os.path.relpath(whole) if whole.drive == Path.cwd().drive else str(whole)


def _posed(
    entry: _Entry, network: Network, aims: list[Aim], request: Request, registry: Registry
) -> Iterator[tuple[Aim, Objective]]:
    aims = aims or _aims([registry.default_objective(network.graph)], request, registry)
    seen = set()
    for aim in aims:
        with at(entry.place), at(entry.source.file or network.label):
            objective = aim.on(network, registry)
        if (setting := (objective.goal.label, repr(objective.resolution))) in seen:
            raise InputError(f"{request.place('objective')}: {setting[0]} is listed twice")
        seen.add(setting)
        yield aim, objective


def _aims(entries: list[Any], request: Request, registry: Registry) -> list[Aim]:
    resolutions, aims = request.config.resolutions, []
    with at(request.place("objective") if request.config.objective else request.file):
        for entry in entries:
            aims += aims_of(entry, resolutions, registry, request.folder)
            limits.SWEEP.check(len(aims))
        if resolutions and aims and not any(aim.plugin.takes("resolution") for aim in aims):
            raise InputError(f"{aims[0].plugin.name} has no resolution; remove `resolution`")
    return aims


def _entries(request: Request, registry: Registry) -> list[_Entry]:
    found: dict[str, _Entry] = {}
    for index, listed in enumerate(request.config.graphs):
        place = request.place("graphs", index)
        with at(place):
            for source in graph_sources(listed, registry, request.folder, request.graph_options):
                for stem, shown in _labels(source, index):
                    if (label := label_of(stem, shown)) not in found:
                        break
                else:
                    raise InputError(f"{source.label} is listed twice; remove one, or add `name`")
                found[label] = _Entry(replace(source, label=label), place, stem, shown)
            limits.SWEEP.check(len(found))
    return list(found.values())


def _labels(source: GraphSource, index: int) -> Iterator[tuple[str, dict[str, Any]]]:
    """A graph's label in parts, then what tells it from an earlier graph with the same."""
    stem = source.label.removesuffix(label_of("", source.parameters))
    shown = {} if stem == source.label else dict(source.parameters)
    yield stem, shown
    if source.library_graph is not None:
        yield f"{stem}{index + 1}", shown
    elif source.options:
        yield stem, shown | jsonable(source.options)


def _choices(entries: Iterable[Any], request: Request, registry: Registry) -> list[Choice]:
    found: dict[str, Choice] = {}
    for index, entry in enumerate(entries):
        with at(request.place("algorithms", index)):
            listed = algorithm_choices(entry, registry, request.folder)
            for choice in (
                one for each in listed for one in each.within(request.config.budget or [])
            ):
                if found.setdefault(choice.label, choice) is not choice:
                    raise InputError(f"{choice.label} is listed twice; remove one")
            limits.SWEEP.check(len(found))
    return list(found.values())


def _with_defaults(
    config: Config, networks: list[Network], registry: Registry, purpose: Purpose
) -> Config:
    """Fill in what the config leaves out. The largest graph decides, so all are treated alike."""
    defaults = registry.defaults(
        max(network.graph.n_nodes for network in networks),
        max(network.graph.n_edges for network in networks),
    )
    if purpose == "score":  # Someone is waiting, and only the search's runs are compared with.
        runs = min(defaults.seeds * defaults.orders, _MOST_RUNS_TO_BEAT)
        limit = min(defaults.time_limit, _SECONDS_TO_SCORE)
        defaults = replace(
            defaults, algorithms=[defaults.search], seeds=runs, orders=1, time_limit=limit
        )
    filled: dict[str, Any] = {
        "algorithms": config.algorithms or list(defaults.algorithms),
        "seeds": config.seeds or defaults.seeds,
        "orders": config.orders or defaults.orders,
        "timeout": config.timeout or defaults.timeout,
    }
    if config.optimum is not False:
        given = OptimumSettings() if config.optimum is True else config.optimum
        solver, limit = given.solver or defaults.solver, given.time_limit or defaults.time_limit
        filled["optimum"] = given.model_copy(update={"solver": solver, "time_limit": limit})
    return config.model_copy(update=filled)


def _as_entry(source: GraphSource) -> Any:
    what = {"dataset": source.dataset, "file": source.file, "graph": source.library_graph}
    named = {key: value for key, value in what.items() if value is not None}
    return jsonable(named | source.parameters | source.options)


def _folder_name(label: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", label).strip("._")[:100] or "graph"
