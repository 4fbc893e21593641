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
from benchbench.store.location import move_store, private_folder, store_path
from benchbench.store.plans import load_plan
from benchbench.workflows.terminal import Terminal

SOURCES = "sources"
"""The note that says which config and graphs a folder is for."""


def results_folder(
    plan: Plan, request: Request, output: str | Path | None, terminal: Terminal
) -> Path:
    """The folder that was asked for, or else one that holds no other experiment."""
    folder, sources = Path("results", plan.name), _sources(plan, request)
    if output is not None:
        return Path(output)
    if request.config.name is None and _holds_another(folder, sources, plan):
        mark = hashlib.sha256(repr(sources["config"] or sources["graphs"][0]).encode()).hexdigest()
        taken, folder = folder, folder.with_name(f"{folder.name}-{mark[:6]}")
        terminal.say(f"{taken} holds other results, so these go to {folder}.")
    return folder


@contextmanager
def open_results(
    folder: Path, plan: Plan, request: Request, private: bool | None = None
) -> Iterator[Store]:
    """Open the store for a plan. A run says whether it is `private`, and so where it lies."""
    if _lacks_its_store(folder):  # It may be anonymized, and a new store would hold names.
        raise InputError(
            f"{folder} holds a manifest.json but no store; put {private_folder(folder).name} back "
            "beside it if it was anonymized, or choose another --output"
        )
    if private is not None:
        keep_store(folder, private, "create")
    with open_store(folder, "create") as store:
        if private is not None or store.note(SOURCES) is None:
            store.put_note(SOURCES, _sources(plan, request))
        yield store


def _sources(plan: Plan, request: Request) -> dict[str, Any]:
    config = request.file and portable(request.file)
    return {"config": config, "graphs": list(map(_source, plan.networks))}


def _lacks_its_store(folder: Path) -> bool:
    return (folder / "manifest.json").exists() and not store_path(folder).exists()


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
        return _lacks_its_store(folder)
    try:
        with open_store(folder, "read") as store:
            if (theirs := store.note(SOURCES)) is None:
                earlier = load_plan(store, "run") or load_plan(store, "optimum") or plan
                return set(map(_content, earlier.networks)).isdisjoint(map(_content, plan.networks))
    except InputError:  # Opening it for the run will say what is wrong.
        return False
    if theirs["config"] and sources["config"]:
        return bool(theirs["config"] != sources["config"])
    return set(theirs["graphs"]).isdisjoint(sources["graphs"])
