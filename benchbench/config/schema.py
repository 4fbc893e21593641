"""The config's keys and the values each allows."""

import reprlib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
)

from benchbench import limits
from benchbench.errors import InputError, did_you_mean

T = TypeVar("T")


def _plain(value: Any) -> Any:
    """Python callers pass ranges, tuples and numpy values where YAML has lists and numbers."""
    if isinstance(value, range):
        limits.TRIALS.check(len(value))
    if isinstance(value, range | tuple):
        return list(value)
    return value.tolist() if type(value).__module__ == "numpy" else value


def _listed(value: Any) -> list[Any]:
    value = _plain(value)
    return value if isinstance(value, list) else [value]


def _in_bytes(size: Any) -> int:
    return int(TypeAdapter(ByteSize).validate_python(size))


def _distinct(values: list[T]) -> list[T]:
    if len({0 if value == "given" else value for value in values}) < len(values):
        raise ValueError("repeated")
    return values


def _rising(ends: list[float]) -> list[float]:
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError("no range")
    return ends


def _ends(span: dict[str, float]) -> dict[str, float]:
    _rising([span[end] for end in ("from", "to") if end in span])
    return span


Several = Annotated[list[T], Field(min_length=1), AfterValidator(_distinct)]
Entries = Annotated[list[Any], BeforeValidator(_listed), Field(min_length=1)]
Count = Annotated[int, Field(ge=1, le=limits.TRIALS.most)]
Number = Annotated[int, Field(ge=0, lt=2**32)]
Positive = Annotated[float, Field(gt=0, le=1e9)]
Resolution = Annotated[float, Field(ge=0, le=1e9)]
Span = Annotated[list[Resolution], AfterValidator(_rising)]
FromTo = Annotated[dict[Literal["from", "to"], Resolution], AfterValidator(_ends)]
_SECONDS = "a number of seconds above 0"


class _Section(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", frozen=True, defer_build=True)


class OptimumSettings(_Section):
    """The `optimum` key. What is left out comes from the plugins' defaults."""

    solver: str | None = Field(default=None, description="the name of an exact algorithm")
    time_limit: Positive | None = Field(default=None, description=_SECONDS)
    within: Annotated[float, Field(ge=0, allow_inf_nan=False)] | None = Field(
        default=None, description="a margin from 0 up"
    )
    most: Annotated[int, Field(ge=1, le=100_000)] | None = Field(
        default=None, description="a number of partitions from 1 to 100,000"
    )
    resolution_range: Annotated[Span, BeforeValidator(_listed)] | None = Field(
        default=None, description="two resolutions, the lower first"
    )


class Config(_Section):
    """A checked config. Entries that name plugins are checked against those later."""

    graphs: Entries = Field(description="a list of datasets or files")
    algorithms: Entries | None = Field(None, description="a list of algorithms")
    seeds: Annotated[Count | Several[Number] | None, BeforeValidator(_plain)] = Field(
        None,
        description=f"a count from 1 to {limits.TRIALS.most:,}, or a list of different whole "
        "numbers from 0 to 2^32 - 1",
    )
    orders: Annotated[
        Count | Literal["all"] | Several[Number | Literal["given", "reversed"]] | None,
        BeforeValidator(_plain),
    ] = Field(
        None,
        description=f"a count from 1 to {limits.TRIALS.most:,}, `all`, or a list of different "
        "orders such as [given, reversed, 7]",
    )
    objective: Entries | None = Field(None, description="an objective, or a list of them")
    resolution: Annotated[Several[Resolution], BeforeValidator(_listed)] | FromTo | None = Field(
        None,
        description="a number from 0 up, a list of different ones, or a range such as "
        "{from: 0.5, to: 2}",
    )
    optimum: OptimumSettings | bool = Field(
        True, description="false, or a mapping such as {time_limit: 60}"
    )
    timeout: Positive | None = Field(None, description=_SECONDS)
    memory: Annotated[int, Field(ge=50_000_000), BeforeValidator(_in_bytes)] | None = Field(
        None, description="a size of at least 50MB with its unit, such as 2GB"
    )
    significance: Annotated[int, Field(ge=0, le=100_000)] | Literal[False] | None = Field(
        None, description="a number of rewirings up to 100,000, or false"
    )
    budget: Annotated[Several[Positive], BeforeValidator(_listed)] | None = Field(
        None, description="CPU seconds above 0, or a list of different ones"
    )
    rank_by: str | None = Field(None, description="a metric, or a column of summary.csv")
    focus: str | None = Field(None, description="the name or label of one of the algorithms")
    anonymize: bool | None = Field(None, description="true or false")
    plugins: Annotated[list[Any], BeforeValidator(_listed)] = Field(
        [], description="a list of files or folders"
    )
    name: Annotated[str, Field(pattern=r"^\w[\w .+-]{0,99}$")] | None = Field(
        None, description="letters, digits, spaces and dashes, to name the results folder"
    )

    @property
    def resolutions(self) -> list[float] | None:
        """Those to pose the problems at. A range is posed at its low end until it has pieces."""
        return [self.resolution["from"]] if isinstance(self.resolution, dict) else self.resolution

    def plugin_paths(self, folder: Path) -> list[Path]:
        """The files and folders under `plugins`."""
        return [folder / item for item in self.plugins if isinstance(item, str | Path)]


def check_config(keys: Mapping[Any, Any]) -> Config:
    """Check a config's keys and values, or raise `InputError` for the first that is wrong."""
    keys = dict(keys)
    if isinstance(keys.get("optimum"), Mapping):
        keys["optimum"] = _checked(OptimumSettings, keys["optimum"], "optimum: ")
    return _checked(Config, keys, "")


S = TypeVar("S", bound=_Section)


def _checked(section: type[S], keys: Mapping[Any, Any], place: str) -> S:
    fields = section.model_fields
    for key in keys:
        if key not in fields:
            raise InputError(f"{place}unknown key {key!r}; {did_you_mean(key, fields)}")
    try:
        return section.model_validate(dict(keys))
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        fault = f"{reprlib.repr(keys[key])} is not allowed" if key in keys else "missing"
        raise InputError(f"{place}{key}: {fault}; give {fields[key].description}") from None
