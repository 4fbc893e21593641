"""The options of a graph entry, which come from YAML, Python or the command line."""

import re
import reprlib
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any

from benchbench.errors import InputError, did_you_mean


@dataclass(frozen=True)
class GraphOption:
    """One option: its flag's help, and the values that it takes."""

    help: str
    metavar: str = ""
    """What follows its flag. A switch has none."""
    types: tuple[type, ...] = ()
    """Empty for a parameter of readers, which check it themselves."""
    wanted: str = "true or false"
    choices: tuple[str, ...] = ()
    flag: str = ""
    """How its flag is spelt, if not as its name. Such a flag with a value can be repeated."""


def _choice(help: str, *choices: str) -> GraphOption:
    return GraphOption(help, "|".join(choices), (str,), " or ".join(choices), choices)


OPTIONS = {
    "directed": GraphOption(
        "Override the file's direction.", types=(bool,), flag="--directed/--undirected"
    ),
    "weight": GraphOption(
        "The weights, or `false` for none.",
        "COLUMN",
        (bool, int, str),
        "a column, an edge attribute, true or false",
    ),
    "truth": GraphOption(
        "The true groups: a node attribute or a file.",
        "NAME",
        (bool, str, PathLike, Iterable),
        "a node attribute, a file or false",
    ),
    "partitions": GraphOption(
        "A partition of your own to score: a node attribute or a file. Repeatable.",
        "NAME",
        (str, PathLike, Iterable),
        "a node attribute or a file, or a list of them",
        flag="--partition",
    ),
    "nodes": GraphOption(
        "A node table, which may add isolated nodes.",
        "FILE",
        (str, PathLike),
        "the path of a node table",
    ),
    "two_mode": GraphOption(
        "Whether the two columns, or the rows and the columns, are different kinds of node.",
        types=(bool,),
    ),
    "survey": GraphOption("Whether the arcs are people's choices.", types=(bool,)),
    "unmatched": _choice("What becomes of a survey's answers that match nobody.", "keep", "drop"),
    "format": GraphOption(
        "The reader to use; `bench list` has them.", "NAME", (str,), "the name of a reader"
    ),
    "header": GraphOption(
        "Whether the first row names the columns.",
        types=(bool, int),
        wanted="true, false or the header's line number",
    ),
    "delimiter": GraphOption("What separates the columns.", "CHAR"),
    "decimal": GraphOption("The decimal mark: a point or a comma.", "CHAR"),
    "columns": GraphOption("The columns that hold the nodes.", "A,B"),
    "sheet": GraphOption(
        "The sheet of a workbook.", "NAME", (str, int), "a sheet's name or number"
    ),
    "matrix": GraphOption("One of a file's several matrices or relations.", "NAME"),
    "encoding": GraphOption(
        "Such as cp949. Default: UTF-8.", "NAME", (str,), "a name such as cp1252"
    ),
    "repeats": _choice("`sum` turns repeated edges into weights.", "sum", "once"),
    "largest_component": GraphOption(
        "Drop all other components.", types=(bool,), flag="--largest-component"
    ),
}
GRAPH_OPTIONS = frozenset(name for name, option in OPTIONS.items() if option.types)
"""The keys of a graph entry that say how to read it, and are never swept."""


def checked_options(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were set, with "true" and "false" read as such where they can be."""
    options = {}
    for name, value in given.items():
        if name not in GRAPH_OPTIONS:
            raise InputError(f"unknown option {name!r}; {did_you_mean(name, GRAPH_OPTIONS)}")
        if value is None:
            continue
        option = OPTIONS[name]
        if bool in option.types and isinstance(value, str):
            value = {"true": True, "false": False}.get(value.lower(), value)
        if name == "header" and isinstance(value, str) and value.isdecimal():
            value = int(value)
        fits = bool in option.types if isinstance(value, bool) else isinstance(value, option.types)
        if not fits or (option.choices and value not in option.choices):
            raise InputError(f"{name}: {reprlib.repr(value)} is not allowed; give {option.wanted}")
        options[name] = value
    if options.get("survey"):
        options.setdefault("directed", True)
    return options


def as_flags(message: str) -> str:
    """A message with each option that it suggests spelt for the command line.

    >>> as_flags("`directed: false`, `two_mode: false`, `header: 3` or `columns: [column 1, 2]`")
    "`--undirected`, `--no-two-mode`, `--header-line 3` or `--columns 'column 1,2'`"
    """
    return re.sub(rf"`({'|'.join(OPTIONS)}): ([^`]+)`", lambda m: f"`{_flag(m[1], m[2])}`", message)


def _flag(name: str, value: str) -> str:
    option, spelt = OPTIONS[name], name.replace("_", "-")
    if name == "header" and value.isdecimal():
        return f"--header-line {value}"
    if not option.metavar:
        on, _, off = (option.flag or f"--{spelt}/--no-{spelt}").partition("/")
        return off if value == "false" else on
    if name == "columns":
        value = value.strip("[]").replace(", ", ",")
    return f"{option.flag or '--' + spelt} {shlex.quote(value)}"
