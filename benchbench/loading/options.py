"""Checks the options of a graph entry, which come from YAML, Python or the command line."""

import reprlib
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from benchbench.errors import InputError, did_you_mean
from benchbench.loading.source import GRAPH_OPTIONS

# Each option's types, and how to say so.
_ALLOWED: dict[str, tuple[tuple[type, ...], str]] = {
    "directed": ((bool,), "true or false"),
    "largest_component": ((bool,), "true or false"),
    "header": ((bool, int), "true, false or the header's line number"),
    "weight": ((bool, int, str), "a column, an edge attribute, true or false"),
    "truth": ((bool, str, PathLike, Iterable), "a node attribute, a file or false"),
    "nodes": ((str, PathLike), "the path of a node table"),
    "repeats": ((str,), "sum or once"),
    "format": ((str,), "the name of a reader"),
    "sheet": ((str, int), "a sheet's name or number"),
    "encoding": ((str,), "a name such as cp1252"),
}


def checked_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were set, with "true" and "false" read as such where they can be."""
    options = {}
    for name, value in given.items():
        if name not in GRAPH_OPTIONS:
            raise InputError(f"unknown option {name!r}; {did_you_mean(name, GRAPH_OPTIONS)}")
        if value is None:
            continue
        types, wanted = _ALLOWED[name]
        if bool in types and isinstance(value, str):
            value = {"true": True, "false": False}.get(value.lower(), value)
        if name == "header" and isinstance(value, str) and value.isdecimal():
            value = int(value)
        fits = isinstance(value, types) and (bool in types or not isinstance(value, bool))
        if not fits or (name == "repeats" and value not in ("sum", "once")):
            raise InputError(f"{name}: {reprlib.repr(value)} is not allowed; give {wanted}")
        options[name] = value
    return options
