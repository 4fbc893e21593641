"""Saves a plan with its graphs, so that reports and proofs need nothing but the store."""

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np

from benchbench.config.recording import jsonable
from benchbench.errors import InputError
from benchbench.graphs.graph import Graph
from benchbench.graphs.network import Network
from benchbench.planning.orders import Orders
from benchbench.planning.plan import Plan, ProblemPlan, SeriesPlan
from benchbench.problems.objective import Goal
from benchbench.store.database import Store

Purpose = Literal["run", "optimum"]
"""A folder keeps the last plan of each command."""

# The stored keys that hold a field as it is. Changing them takes a new format, and a migration.
_NETWORK = (
    *("label", "stem", "shown", "names", "truth_names", "notices", "named_notices", "facts"),
    *("origin", "parameters"),
)
_OBJECTIVE = (
    *("name", "label", "parameters", "resolution", "title", "symbol", "lower_is_better"),
    *("chance", "summary", "probed"),
)
_SERIES = (
    *("label", "stem", "shown", "name", "parameters", "key", "timeout", "memory", "exact"),
    *("baseline", "certifies", "explains", "ignored", "skipped", "seeks", "optimises", "variant"),
    *("restarts", "patient", "fixed", "budget", "question"),
)
_SOLVES = ("solver", "near", "sweep")
_EARLIER = "earlier plans"
_EDGE_TYPES = ("<i4", "<i4", "<f8")


class ChangedGraph(InputError):
    """A stored graph is not the one that its trials and proofs were made on."""


def save_plan(store: Store, purpose: Purpose, plan: Plan) -> None:
    """Keep a plan in place of the last one."""
    series = [each for problem in plan.problems for each in problem.series if each.seeds]
    record = {
        "name": plan.name,
        "config": plan.config,
        # Series share one list of seeds, which may be long; an exact one takes its first.
        "seeds": max((each.seeds or [] for each in series), key=len, default=[]),
        "networks": [_network_record(store, network) for network in plan.networks],
        "problems": [
            {
                "network": problem.network.label,
                "objective": _fields(problem.objective, _OBJECTIVE),
                "series": list(map(_series_record, problem.series)),
                **{
                    key: each and _series_record(each)
                    for key, each in _fields(problem, _SOLVES).items()
                },
                "chance": list(map(_series_record, problem.chance)),
                "untested": problem.untested,
            }
            for problem in plan.problems
        ],
    }
    if purpose == "run" and (last := store.note("plan run")) and _supersedes(record, last):
        earlier = store.note(_EARLIER) or 0
        store.put_note(f"plan earlier {earlier}", last)
        store.put_note(_EARLIER, earlier + 1)
    store.put_note(f"plan {purpose}", record)


def load_plan(store: Store, purpose: Purpose) -> Plan | None:
    """The plan that `save_plan` kept, if any."""
    record = store.note(f"plan {purpose}")
    return None if record is None else _plan(store, record)


def earlier_plans(store: Store) -> Iterator[Plan]:
    """The runs with trials that the next run did not share, as of an old version; latest first."""
    for number in reversed(range(store.note(_EARLIER) or 0)):
        yield _plan(store, store.note(f"plan earlier {number}"))


def _supersedes(record: dict[str, Any], last: dict[str, Any]) -> bool:
    def keys(plan: dict[str, Any]) -> dict[object, str]:
        return {
            (problem["network"], repr(problem["objective"]["parameters"]), series["label"]): series[
                "key"
            ]
            for problem in plan["problems"]
            for series in problem["series"]
        }

    now = keys(record)
    return any(now.get(place) != key for place, key in keys(last).items())


def _plan(store: Store, record: dict[str, Any]) -> Plan:
    networks = {each["label"]: _network(store, each) for each in record["networks"]}
    shared: dict[Orders, Orders] = {}

    def series(saved: dict[str, Any], network: Network) -> SeriesPlan:
        choice = tuple(saved["orders"]) if isinstance(saved["orders"], list) else saved["orders"]
        orders = Orders(network.graph.n_nodes, choice)
        seeds = record["seeds"] if saved["seeds"] == "all" else saved["seeds"]
        plain = {key: saved[key] for key in _SERIES}
        return SeriesPlan(orders=shared.setdefault(orders, orders), seeds=seeds, **plain)

    problems = []
    for saved in record["problems"]:
        network = networks[saved["network"]]
        problems.append(
            ProblemPlan(
                network,
                Goal(**{key: saved["objective"][key] for key in _OBJECTIVE}),
                [series(each, network) for each in saved["series"]],
                chance=[series(each, network) for each in saved["chance"]],
                untested=saved["untested"],
                **{key: saved[key] and series(saved[key], network) for key in _SOLVES},
            )
        )
    return Plan(record["name"], problems, record["config"])


def _fields(value: object, keys: tuple[str, ...]) -> dict[str, Any]:
    fields = {key: getattr(value, key) for key in keys}
    return fields | {key: jsonable(fields[key]) for key in fields.keys() & {"parameters", "shown"}}


def _series_record(plan: SeriesPlan) -> dict[str, Any]:
    seeds = "all" if plan.seeds and not (plan.exact or plan.variant) else plan.seeds
    return _fields(plan, _SERIES) | {"orders": plan.orders.choice, "seeds": seeds}


def _network_record(store: Store, network: Network) -> dict[str, Any]:
    graph = network.graph
    columns = zip((graph.sources, graph.targets, graph.weights), _EDGE_TYPES, strict=True)
    store.put_edges(graph.digest, (column.astype(kind).tobytes() for column, kind in columns))
    sides = None if graph.sides is None else graph.sides.tolist()
    return _fields(network, _NETWORK) | {
        # Enough to give labels back on the user's own index, unless that holds other objects.
        "integer_nodes": network.index is not None and _is_integers(network.index),
        "graph": {"digest": graph.digest, "directed": graph.directed, "sides": sides},
        "survey": network.survey,
        "truth": None if network.truth is None else network.truth.tolist(),
        "overlapping": None if network.overlapping is None else network.overlapping.tolist(),
    }


def _network(store: Store, record: dict[str, Any]) -> Network:
    digest, directed, sides = (record["graph"][key] for key in ("digest", "directed", "sides"))
    columns = zip(store.edges(digest) or (b"",) * 3, _EDGE_TYPES, strict=True)
    sources, targets, weights = (np.frombuffer(column, kind) for column, kind in columns)
    graph = Graph(len(record["names"]), sources, targets, weights, directed, sides=sides)
    if graph.digest != digest:
        raise ChangedGraph(
            f"{store.path}: the graph {record['label']} has changed since it was stored; run it "
            "again"
        )
    truths: dict[str, Any] = {
        key: record[key] and np.array(record[key]) for key in ("truth", "overlapping")
    }
    index = list(map(int, record["names"])) if record["integer_nodes"] else None
    plain = {key: record[key] for key in _NETWORK}
    # Stores from before this key tell it only in words.
    survey = record.get("survey", any(n.startswith("Read as a survey") for n in record["notices"]))
    return Network(graph=graph, index=index, survey=survey, **truths, **plain)


def _is_integers(index: Any) -> bool:
    return all(isinstance(node, int | np.integer) and type(node) is not bool for node in index)
