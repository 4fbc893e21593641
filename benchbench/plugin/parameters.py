"""Checks a config's values against a plugin's signature, and expands lists into sweeps."""

import inspect
import itertools
import json
import math
import reprlib
import types
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from benchbench import limits
from benchbench.errors import InputError, did_you_mean
from benchbench.plugin.kinds import Plugin

_TYPE_OF_DEFAULT = {
    bool: bool,
    int: int | float,
    float: float,
    str: str,
    list: list,
    tuple: list,
}


def sweep(plugin: Plugin, given: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Every combination of the given values. A parameter that is a list takes a list whole."""
    choices = {}
    for name, value in given.items():
        if isinstance(value, np.ndarray | np.generic) and name in plugin.parameters:
            is_data = value.ndim and name != "k" and _annotation(plugin, name) in (Any, np.ndarray)
            value = value if is_data else value.tolist()
        whole = _list_depth(_annotation(plugin, name)) if name in plugin.parameters else 0
        choices[name] = list(value) if _value_depth(value) > whole else [value]
        if not choices[name]:
            raise InputError(f"{name}: [] has no value to run; give at least one")
    count = math.prod(map(len, choices.values()))
    limits.SWEEP.check(count)
    return [
        dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())
    ]


def checked(plugin: Plugin, given: Mapping[str, Any], apart: Sequence[str] = ()) -> dict[str, Any]:
    """The given values, as the plugin's signature wants them; `InputError` if one is wrong.

    The parameters in `apart` are the caller's to check and fill in.
    """
    values = {}
    for name, value in given.items():
        if name in plugin.parameters:
            if name not in apart:
                values[name] = _converted(name, value, _annotation(plugin, name))
        elif plugin.open_ended and not plugin.is_supplied(name):
            values[name] = value
        else:
            fix = did_you_mean(name, plugin.parameters)
            raise InputError(f"{plugin.name} has no parameter {name!r}; {fix}")
    for name, parameter in plugin.parameters.items():
        if parameter.default is parameter.empty and name not in {*values, *apart}:
            raise InputError(f"{plugin.name} needs the parameter {name!r}; add `{name}: VALUE`")
    return values


def names_paths(plugin: Plugin, name: str) -> bool:
    """Whether a parameter holds paths, by its annotation or its default."""

    def holds(annotation: Any) -> bool:
        return annotation is Path or any(map(holds, typing.get_args(annotation)))

    return name in plugin.parameters and (
        holds(_annotation(plugin, name)) or isinstance(plugin.parameters[name].default, Path)
    )


def _annotation(plugin: Plugin, name: str) -> Any:
    parameter = plugin.parameters[name]
    annotation = parameter.annotation
    if annotation is parameter.empty:
        return _TYPE_OF_DEFAULT.get(type(parameter.default), Any)
    if isinstance(annotation, str):
        try:
            return eval(annotation, inspect.unwrap(plugin.function).__globals__)
        except Exception:  # A remark, or a name imported only for type checkers.
            return Any
    return annotation


def _list_depth(annotation: Any) -> int:
    origin, inner = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin is Annotated:
        return _list_depth(inner[0])
    if origin in (typing.Union, types.UnionType):
        return max(map(_list_depth, inner))
    if origin in (list, tuple, Sequence):
        return 1 + max(map(_list_depth, inner), default=0)
    return 0


def _value_depth(value: Any) -> int:
    if isinstance(value, list | tuple | range):
        return 1 + max(map(_value_depth, value), default=0)
    return 0


def _converted(name: str, value: Any, annotation: Any) -> Any:
    if annotation is Any:
        return value
    from pydantic import ConfigDict, TypeAdapter, ValidationError

    adapter = TypeAdapter(annotation, config=ConfigDict(arbitrary_types_allowed=True))
    try:
        try:
            # JSON's strict mode takes text for a path and a list for a tuple, as YAML needs.
            return adapter.validate_json(json.dumps(value), strict=True)
        except TypeError:
            return adapter.validate_python(value)
    except ValidationError as error:
        rule = error.errors()[0]["msg"].replace("Input", "it", 1)
        raise InputError(f"{name}: {reprlib.repr(value)} is not allowed; {rule}") from None
