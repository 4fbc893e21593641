"""Chooses a run's folder, so that one experiment never replaces another of the same name."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchbench.config.request import Request
from benchbench.errors import InputError
from benchbench.graphs.network import Network
from benchbench.planning.plan import Plan
from benchbench.planning.planner import portable
from benchbench.store.database import Mode, Store, open_store
from benchbench.store.location import move_store, store_path
from benchbench.store.plans import load_plan
from benchbench.workflows.terminal import Terminal

_SOURCES = "sources"


@contextmanager
def open_results(
    plan: Plan,
    request: Request,
    output: str | Path | None,
    terminal: Terminal,
    private: bool | None,
) -> Iterator[Store]:
    """Open the store for a plan. `private` moves it out of the folder, or back in."""
    config = request.file and portable(request.file)
    sources: dict[str, Any] = {"config": config, "graphs": list(map(_source, plan.networks))}
    folder = Path("results", plan.name) if output is None else Path(output)
    if output is None and request.config.name is None and _holds_another(folder, sources, plan):
        mark = hashlib.sha256(repr(config or sources["graphs"][0]).encode()).hexdigest()[:6]
        taken, folder = folder, folder.with_name(f"{folder.name}-{mark}")
        terminal.say(f"{taken} holds other results, so these go to {folder}.")
    if private is not None:
        keep_store(folder, private, "create")
    with open_store(folder, "create") as store:
        if private is not None or store.note(_SOURCES) is None:
            store.put_note(_SOURCES, sources)
        yield store


def keep_store(folder: Path, private: bool, mode: Mode = "write") -> None:
    """Put a folder's store beside it or inside it, once sure that no run is using it."""
    with open_store(folder, mode):
        pass
    move_store(folder, private)


def _source(network: Network) -> str:
    """A file or a dataset stays itself when edited. A graph from Python is known by its content."""
    return network.source or _content(network)


def _content(network: Network) -> str:
    return hashlib.sha256(repr((network.graph.digest, network.names)).encode()).hexdigest()


def _holds_another(folder: Path, sources: dict[str, Any], plan: Plan) -> bool:
    if not store_path(folder).is_file():
        return False
    try:
        with open_store(folder, "read") as store:
            if (theirs := store.note(_SOURCES)) is None:
                earlier = load_plan(store, "run") or load_plan(store, "optimum") or plan
                return set(map(_content, earlier.networks)).isdisjoint(map(_content, plan.networks))
    except InputError:  # Opening it for the run will say what is wrong.
        return False
    if theirs["config"] and sources["config"]:
        return bool(theirs["config"] != sources["config"])
    return set(theirs["graphs"]).isdisjoint(sources["graphs"])
