"""Plans the series of each problem: the solver's, the algorithms' and those against chance."""

import hashlib
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import NamedTuple

from benchbench import limits
from benchbench.config.recording import jsonable
from benchbench.config.request import Request
from benchbench.config.schema import Config, OptimumSettings
from benchbench.errors import InputError, at, did_you_mean
from benchbench.graphs.network import Network
from benchbench.graphs.partitions import canonical
from benchbench.planning.algorithm_entries import Choice, algorithm_choices
from benchbench.planning.keys import Keys, question_key, watched_files
from benchbench.planning.objective_entries import Aim
from benchbench.planning.orders import Orders
from benchbench.planning.plan import GRACE_SECONDS, Call, ProblemPlan, SeriesPlan, Variant
from benchbench.planning.questions import SECONDS_UNASKED, Inquiry, near_inquiry, range_inquiry
from benchbench.planning.shipment import pack
from benchbench.plugin.kinds import Algorithm, ObjectivePlugin
from benchbench.plugin.registry import Registry
from benchbench.problems.objective import Objective
from benchbench.variants.effort import effort

Calls = dict[SeriesPlan, Call]

_MOST_EDGES_FOR_STEPS = 700
_SECONDS_FOR_A_VARIANT = 60.0
"""The least limit on searching one, since `timeout` may be set tight to test an algorithm."""


class _Problem(NamedTuple):
    network: Network
    objective: Objective
    key: str


class SeriesPlanner:
    """Plans one problem after another, and keeps how to call each series in `calls`."""

    def __init__(
        self, request: Request, config: Config, registry: Registry, n_problems: int, tested: bool
    ) -> None:
        """`config` is the request's, with its defaults filled in."""
        self.calls: Calls = {}
        self._request, self._config, self._registry = request, config, registry
        self._n_problems, self._tested = n_problems, tested
        self._pack, self._keys = cache(partial(pack, registry=registry)), Keys()
        self._orders: dict[Orders, Orders] = {}
        assert config.timeout
        self._timeout, self._trials = config.timeout, 0
        seeds = self._config.seeds
        self._seeds = range(seeds) if isinstance(seeds, int) else seeds or []
        self._solver = self._solver_choice()

    def problem(
        self, network: Network, aim: Aim, objective: Objective, choices: list[Choice]
    ) -> ProblemPlan:
        """Plan all that runs on one graph under one objective."""
        problem = _Problem(network, objective, self._keys.problem(aim.plugin, objective))
        series = [self._series(choice, problem) for choice in choices]
        series += [self._fixed(name, problem) for name in network.partitions]
        solver = self._series(self._solver, problem) if self._solver else None
        if solver and not solver.skipped and "objective" in solver.ignored:
            solver = replace(solver, skipped=f"does not optimise {objective.name}")
        chance, untested = self._against_chance(problem) if self._tested else ([], "")
        goal = objective.goal
        plan = ProblemPlan(network, goal, series, solver, chance, untested)
        return self._with_questions(plan, aim, objective)

    def _with_questions(self, plan: ProblemPlan, aim: Aim, objective: Objective) -> ProblemPlan:
        settings, solver, span = self._config.optimum, plan.solver, self._config.resolution
        if not (solver and self._solver and isinstance(settings, OptimumSettings)):
            return plan
        ends = settings.resolution_range
        if isinstance(span, dict) and objective.resolution == span["from"]:
            ends = [span["from"], span["to"]]
        elif self._tested and not aim.plugin.takes("resolution"):
            ends = None
        algorithm, unasked = self._solver.algorithm, self._tested and not solver.skipped
        alone = self._n_problems == 1 and not isinstance(span, dict)
        with at(self._request.file):
            near = near_inquiry(settings, algorithm, objective, unasked)
            sweep = range_inquiry(ends, algorithm, aim, objective, unasked and alone)
            if solver.skipped and (near or sweep):
                raise InputError(f"{solver.label} {solver.skipped}; choose another solver")
        if near:
            plan = replace(plan, near=self._question(solver, near, solver.key))
        if sweep:  # The same range serves the problem at any resolution.
            about = self._keys.problem(aim.plugin, objective.at(sweep.parameters["low"]))
            plan = replace(plan, sweep=self._question(solver, sweep, about))
        return plan

    def _question(self, solver: SeriesPlan, inquiry: Inquiry, about: str) -> SeriesPlan:
        question, parameters, asked = inquiry
        assert self._solver
        call, limit = self.calls[solver], self._time_limit(self._solver)
        limit = limit if asked else min(limit, SECONDS_UNASKED)
        plan = replace(
            solver,
            label=f"{solver.label}, {'listing' if question == 'near' else 'range'}",
            parameters=parameters,
            key=question_key(about, call, parameters),
            timeout=limit + GRACE_SECONDS,
            explains=False,
            patient=asked,
            question=question,
        )
        arguments = parameters | {"time_limit": limit}
        self.calls[plan] = replace(call, arguments=arguments, late=frozenset())
        return plan

    @cached_property
    def _seed_list(self) -> list[int]:
        return list(self._seeds)

    def _solver_choice(self) -> Choice | None:
        optimum = self._config.optimum
        if not isinstance(optimum, OptimumSettings):
            return None
        with at(self._request.place("optimum")):
            choice, *others = algorithm_choices(optimum.solver, self._registry)
            if others:
                raise InputError(
                    f"solver: {optimum.solver!r} makes {len(others) + 1} solvers; give one value "
                    "for each parameter, or sweep it under `algorithms`"
                )
            if not choice.algorithm.exact:
                exact = [each.name for each in self._registry.all(Algorithm) if each.exact]
                raise InputError(f"{choice.label} proves nothing; {did_you_mean('', exact)}")
        return choice

    def _series(self, choice: Choice, problem: _Problem) -> SeriesPlan:
        algorithm, network = choice.algorithm, problem.network
        skipped = choice.reason_to_skip(network, problem.objective)
        orders = self._orders_for(network, once=algorithm.exact)
        seeded = algorithm.takes("seed")
        if not skipped:
            self._trials += len(orders) * (
                len(self._seeds) if seeded and not algorithm.exact else 1
            )
        with at(self._request.file):
            limits.TRIALS.check(self._trials)
        seeds = self._seed_list if seeded else None
        limit = self._time_limit(choice)
        call = self._call(choice, problem, limit, skipped)
        ignored = algorithm.ignored(problem.objective)
        with at(self._request.file), at(choice.label):
            key = "" if skipped else self._keys.series(problem.key, choice, call)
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
            explains=algorithm.takes("explain") and network.graph.n_edges <= _MOST_EDGES_FOR_STEPS,
            ignored=ignored,
            skipped=skipped,
            stem=choice.stem,
            shown=jsonable(choice.shown),
            seeks=algorithm.seeks(problem.objective)
            and not (ignored or algorithm.exact or algorithm.baseline),
            optimises=algorithm.optimises,
            budget=choice.budget,
            patient=self._is_patient(choice) or not algorithm.takes("patient"),
        )
        self.calls[plan] = call
        return plan

    def _fixed(self, name: str, problem: _Problem) -> SeriesPlan:
        orders = self._orders_for(problem.network, once=True)
        labels = canonical(problem.network.partitions[name][0])
        key = f"partition {hashlib.sha256(labels.tobytes()).hexdigest()} {problem.key}"
        return SeriesPlan(name, name, {}, key, None, orders, timeout=0, stem=name, fixed=True)

    def _against_chance(self, problem: _Problem) -> tuple[list[SeriesPlan], str]:
        """The series on rewirings and resamples, and why any is missing."""
        graph, objective, asked = (
            problem.network.graph,
            problem.objective,
            self._config.significance,
        )
        counts = effort(graph, self._n_problems, None if asked is None else int(asked))
        if not (counts.rewirings or counts.resamples):
            return [], counts.reason
        if not objective.goal.chance:
            return [], f"rewired graphs are no fair comparison for {objective.goal.title}"
        name = self._registry.defaults(graph.n_nodes, graph.n_edges).search
        [search] = algorithm_choices(name, self._registry)
        if skipped := search.reason_to_skip(problem.network, objective):
            return [], f"the search, {name}, {skipped}"
        if search.algorithm.ignored(objective):
            return [], f"the search, {name}, cannot optimise {objective.goal.title}"
        limit = max(self._timeout, _SECONDS_FOR_A_VARIANT)
        call = self._call(search, problem, limit, "")

        def series(label: str, variant: Variant, count: int) -> SeriesPlan:
            plan = SeriesPlan(
                label=label,
                name=search.algorithm.name,
                parameters={},
                key=self._keys.series(problem.key, search, call, variant, counts.restarts),
                seeds=list(range(count)),
                orders=self._orders_for(problem.network, once=True),
                timeout=limit,
                memory=self._config.memory,
                variant=variant,
                restarts=counts.restarts,
            )
            self.calls[plan] = call
            return plan

        planned = [series("rewirings", "rewired", counts.rewirings + 1)] * bool(counts.rewirings)
        planned += [series("resamples", "resampled", counts.resamples)] * bool(counts.resamples)
        return planned, counts.reason

    def _call(self, choice: Choice, problem: _Problem, limit: float, skipped: str) -> Call:
        algorithm, objective = choice.algorithm, problem.objective
        arguments = choice.arguments(problem.network, objective, self._request.folder)
        if algorithm.takes("time_limit"):
            arguments["time_limit"] = limit
        if algorithm.takes("patient"):
            arguments["patient"] = self._is_patient(choice)
        late = frozenset(filter(algorithm.takes, ("incumbent", "cores") if algorithm.exact else ()))
        shipment = self._pack(Algorithm, algorithm.name)
        shipment = shipment.under(self._pack(ObjectivePlugin, objective.name))
        with at(self._request.file), at(choice.label):
            watched = [] if skipped else watched_files(choice, arguments)
        return Call(shipment, arguments, objective.goal.parameters, watched, late)

    def _is_patient(self, choice: Choice) -> bool:
        """Whether the user set its limit."""
        asked = self._request.config.optimum
        limited = isinstance(asked, OptimumSettings) and asked.time_limit is not None
        solves = self._solver is not None and choice.algorithm.name == self._solver.algorithm.name
        return (limited and solves) or "time_limit" in choice.parameters

    def _time_limit(self, choice: Choice) -> float:
        optimum, limit = self._config.optimum, self._timeout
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
