"""Runs the checks in a worker, so that a plugin that hangs or crashes only fails them."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from benchbench.clock import clock
from benchbench.config.request import read_request, split_entry
from benchbench.errors import InputError, Skip
from benchbench.execution.supervisor import CallFailed, TimedOut, Worker
from benchbench.execution.unpacking import Unpacked, unpack, unpack_plugin
from benchbench.planning.objective_entries import aims_of
from benchbench.planning.plan import Call
from benchbench.planning.planner import make_plan
from benchbench.planning.shipment import Shipment, pack
from benchbench.plugin.kinds import Algorithm, ObjectivePlugin, Plugin
from benchbench.plugin.labels import label_of
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import FileSource
from benchbench.testing import objectives, probes
from benchbench.testing.contract import CHECKS
from benchbench.testing.subject import Broken, Subject
from benchbench.workflows.discovery import registry_for

_FILLED_IN = ("k", "time_limit", "resolution")
_K = 3
"""The number of groups for an algorithm that needs one."""


@dataclass(frozen=True)
class Verdict:
    """How one check went. `message` says what to change, or why the check does not apply."""

    outcome: Literal["ok", "FAILED", "skipped"]
    message: str = ""


@dataclass(frozen=True)
class Checked:
    """One algorithm's or objective's verdicts, by the name of the check."""

    algorithm: str
    verdicts: dict[str, Verdict]

    @property
    def failed(self) -> list[str]:
        """The names of the checks that it fails."""
        return [name for name, verdict in self.verdicts.items() if verdict.outcome == "FAILED"]


def check(plugin: Any, *, plugins: Iterable[Any] = (), timeout: float = 10.0) -> list[Checked]:
    """Check every algorithm and objective in a plugin file, or those of one entry of a config.

    An entry is a decorated function, a name such as "walktrap[steps=2]" or a mapping. `plugins` are
    more files or folders to look in, and `timeout` is the seconds that one call may take.
    """
    in_file = isinstance(plugin, Path) or (isinstance(plugin, str) and plugin.endswith(".py"))
    keys = {"graphs": [probes.BARBELL], "optimum": False, "significance": 0, "timeout": timeout}
    keys["plugins"] = [*plugins, plugin] if in_file else list(plugins)
    registry = registry_for(
        read_request(None, keys | ({} if in_file else {"algorithms": [plugin]}))
    )
    if in_file:
        aims, entries = _plugins_in(Path(plugin), registry)
    elif _is_objective(plugin, registry):
        aims, entries = [plugin], []
    else:
        aims, entries = [], [plugin]
    checked = []
    for aim in (aim for entry in aims for aim in aims_of(entry, None, registry)):
        shipment = pack(ObjectivePlugin, aim.plugin.name, registry)
        subject = _check_objective, shipment, aim.values
        verdicts = _verdicts(list(objectives.OBJECTIVE_CHECKS), subject, timeout)
        checked.append(Checked(label_of(aim.plugin.name, aim.values), verdicts))
    if not entries:
        return checked
    keys["algorithms"] = [_with_k(entry, registry) for entry in entries]
    _, calls = make_plan(read_request(None, keys), registry)
    for series, call in calls.items():
        registry.get(Algorithm, series.name).require_available()
        verdicts = _verdicts(list(CHECKS), (_check_algorithm, call), series.timeout)
        checked.append(Checked(series.label, verdicts))
    return checked


def _is_objective(entry: Any, registry: Registry) -> bool:
    if isinstance(entry, Plugin):
        return isinstance(entry, ObjectivePlugin)
    name, _ = split_entry(entry, "ALGORITHM")
    kinds = ObjectivePlugin, Algorithm
    known = [name in (each.name for each in registry.all(kind)) for kind in kinds]
    return known == [True, False]


def _plugins_in(file: Path, registry: Registry) -> tuple[list[str], list[str]]:
    """The names of a file's objectives, and of its algorithms."""
    source = FileSource(file.resolve())
    if source in registry.broken:
        raise InputError(f"{file} failed to load: {registry.broken[source]}")
    plugins = [*registry.all(ObjectivePlugin), *registry.all(Algorithm)]
    found = [each for each in plugins if registry.source_of(each) == source]
    if not found:
        raise InputError(
            f"{file} defines no algorithm or objective; name a .py file that uses @algorithm"
        )
    for plugin in found:
        for name, parameter in plugin.parameters.items():
            if parameter.default is parameter.empty and name not in _FILLED_IN:
                raise InputError(
                    f"{file}: {plugin.name} has no default for {name!r}; give it one, or run "
                    f"bench check '{plugin.name}[{name}=VALUE]' --plugin {file}"
                )
    return (
        [each.name for each in found if isinstance(each, ObjectivePlugin)],
        [each.name for each in found if isinstance(each, Algorithm)],
    )


def _with_k(entry: Any, registry: Registry) -> Any:
    """The checks' graphs have no ground truth to take `k` from."""
    name, keys = split_entry(entry, "ALGORITHM")
    k = registry.get(Algorithm, name).arguments.get("k")
    if keys.get("k") == "truth" or (k and k.default is k.empty and "k" not in keys):
        keys["k"] = _K
    return {"name": name, **keys}


def _verdicts(names: list[str], subject: tuple[Any, ...], timeout: float) -> dict[str, Verdict]:
    """`subject` is a function that makes a check, and its arguments after the name and timeout."""
    verdicts = dict.fromkeys(names, Verdict("skipped", "not run, as the first check failed"))
    waiting = list(names)
    while waiting:
        with closing(Worker()) as worker:
            while waiting and worker.alive:
                name = waiting.pop(0)
                verdicts[name] = _ask(worker, name, subject, timeout)
                if verdicts[names[0]].outcome == "FAILED":  # The rest would only repeat it.
                    return verdicts
    return verdicts


def _ask(worker: Worker, name: str, subject: tuple[Any, ...], timeout: float) -> Verdict:
    try:
        return worker.call(_run_check, name, timeout, *subject)
    except TimedOut:
        fix = "look for a loop that never ends, or raise the timeout"
        return Verdict("FAILED", f"took over {timeout:g} s on a graph of under 20 nodes; {fix}")
    except CallFailed as error:
        return Verdict("FAILED", f"{error}; it must return a partition or raise an exception")


def _run_check(name: str, timeout: float, make: Callable[..., None], *arguments: Any) -> Verdict:
    try:
        make(name, timeout, *arguments)
    except Broken as fault:
        return Verdict("FAILED", str(fault))
    except Skip as reason:
        return Verdict("skipped", str(reason))
    return Verdict("ok")


_loaded: dict[str, Unpacked] = {}


def _check_algorithm(name: str, timeout: float, call: Call) -> None:
    key = call.shipment.fingerprint
    if key not in _loaded:
        _loaded[key] = unpack(call.shipment)
    algorithm, objective, _ = _loaded[key]
    CHECKS[name](Subject(algorithm.configured(call.arguments), call.arguments, timeout, objective))


def _check_objective(name: str, timeout: float, shipment: Shipment, values: dict[str, Any]) -> None:
    plugin = unpack_plugin(shipment)
    clock.start(0, timeout)
    objectives.run_check(name, plugin, values)
