"""Expands the entries of `graphs` into one source for each graph."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchbench.config.request import split_label
from benchbench.errors import InputError, did_you_mean
from benchbench.loading.options import GRAPH_OPTIONS
from benchbench.loading.source import GraphSource
from benchbench.plugin.kinds import Dataset
from benchbench.plugin.labels import label_of
from benchbench.plugin.parameters import checked, sweep
from benchbench.plugin.registry import Registry

UNNAMED = "graph"
_KINDS = ("dataset", "file", "graph")


def graph_sources(
    entry: Any, registry: Registry, folder: Path = Path(), overrides: Mapping[str, Any] = {}
) -> list[GraphSource]:
    """The graphs that one entry stands for. `overrides` are options from the command line."""
    keys = _as_keys(entry, registry, folder)
    keys |= {key: _from_here(value, folder) for key, value in overrides.items()}
    kinds = [kind for kind in _KINDS if kind in keys]
    if len(kinds) != 1:
        raise InputError(
            f"{list(keys)} must have exactly one of `dataset` and `file`; "
            "write {dataset: NAME} or {file: PATH}"
        )
    what, name = keys.pop(kinds[0]), keys.pop("name", None)
    options = {key: keys.pop(key) for key in list(keys) if key in GRAPH_OPTIONS}
    common: dict[str, Any] = {"options": options, "folder": folder}
    if kinds == ["graph"]:
        return [GraphSource(str(name or UNNAMED), library_graph=what, parameters=keys, **common)]
    if kinds == ["file"]:
        if not isinstance(what, str | Path):
            raise InputError(f"file: {what!r} is not a path; give one file for each entry")
        stem = Path(Path(what).name.removesuffix(".gz")).stem
        return [GraphSource(str(name or stem), file=folder / what, parameters=keys, **common)]
    dataset = registry.get(Dataset, what.name if isinstance(what, Dataset) else str(what))
    for key in keys.keys() - dataset.parameters.keys():
        if not dataset.open_ended:
            fix = did_you_mean(key, {*dataset.parameters, *GRAPH_OPTIONS, "name"})
            raise InputError(f"{dataset.name} has no parameter {key!r}; {fix}")
    sources = []
    for parameters in (combinations := sweep(dataset, keys)):
        checked(dataset, parameters)
        label = label_of(str(name or dataset.name), parameters)
        if name and len(combinations) == 1:
            label = str(name)
        sources.append(GraphSource(label, dataset.name, parameters=parameters, **common))
    return sources


def _as_keys(entry: Any, registry: Registry, folder: Path) -> dict[str, Any]:
    if isinstance(entry, Mapping):
        return {str(key): value for key, value in entry.items()}
    if isinstance(entry, Dataset):
        return {"dataset": entry}
    if isinstance(entry, Path):
        return {"file": entry}
    if isinstance(entry, list | int | float | None):
        raise InputError(f"{entry!r} is not a graph; give a dataset's name or a file")
    if not isinstance(entry, str):
        return {"graph": entry}
    name, parameters = split_label(entry)
    known = name in (dataset.name for dataset in registry.all(Dataset))
    if not known and ((folder / entry).is_file() or not name.replace("-", "_").isidentifier()):
        return {"file": entry}
    return {"dataset": name, **parameters}


def _from_here(value: Any, folder: Path) -> Any:
    """A file named on the command line is relative to the user, not to the config."""
    if isinstance(value, list):
        return [_from_here(item, folder) for item in value]
    elsewhere = folder != Path() and isinstance(value, str) and Path(value).is_file()
    return str(Path(value).resolve()) if elsewhere else value
