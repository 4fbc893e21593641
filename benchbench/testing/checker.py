"""Runs the checks in a worker, so that a plugin that hangs or crashes only fails them."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from benchbench.config.request import read_request, split_label
from benchbench.errors import InputError, Skip
from benchbench.execution.supervisor import CallFailed, TimedOut, Worker
from benchbench.execution.unpacking import unpack
from benchbench.planning.plan import Call
from benchbench.planning.planner import make_plan
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import FileSource
from benchbench.testing import probes
from benchbench.testing.contract import CHECKS
from benchbench.testing.subject import Broken, Subject
from benchbench.workflows.discovery import registry_for

_K = 3
"""The number of groups for an algorithm that needs one."""


@dataclass(frozen=True)
class Verdict:
    """How one check went. `message` says what to change, or why the check does not apply."""

    outcome: Literal["ok", "FAILED", "skipped"]
    message: str = ""


@dataclass(frozen=True)
class Checked:
    """One algorithm's verdicts, by the name of the check."""

    algorithm: str
    verdicts: dict[str, Verdict]

    @property
    def failed(self) -> list[str]:
        """The names of the checks that it fails."""
        return [name for name, verdict in self.verdicts.items() if verdict.outcome == "FAILED"]


def check(plugin: Any, *, plugins: Iterable[Any] = (), timeout: float = 10.0) -> list[Checked]:
    """Check every algorithm in a plugin file, or those of one entry of a config's `algorithms`.

    An entry is a decorated function, a name such as "walktrap[steps=2]" or a mapping. `plugins` are
    more files or folders to look in, and `timeout` is the seconds that one call may take.
    """
    in_file = isinstance(plugin, Path) or (isinstance(plugin, str) and plugin.endswith(".py"))
    keys = {"graphs": [probes.BARBELL], "optimum": False, "timeout": timeout}
    keys["plugins"] = [*plugins, plugin] if in_file else list(plugins)
    registry = registry_for(
        read_request(None, keys | ({} if in_file else {"algorithms": [plugin]}))
    )
    entries = _algorithms_in(Path(plugin), registry) if in_file else [plugin]
    keys["algorithms"] = [_with_k(entry, registry) for entry in entries]
    _, calls = make_plan(read_request(None, keys), registry)
    checked = []
    for series, call in calls.items():
        if reason := registry.get(Algorithm, series.name).unavailable:
            raise InputError(f"{series.label} {reason}; install it")
        checked.append(Checked(series.label, _verdicts(call, series.timeout)))
    return checked


def _algorithms_in(file: Path, registry: Registry) -> list[str]:
    source = FileSource(file.resolve())
    if source in registry.broken:
        raise InputError(f"{file} failed to load: {registry.broken[source]}")
    found = [each for each in registry.all(Algorithm) if registry.source_of(each) == source]
    if not found:
        raise InputError(f"{file} defines no algorithm; name a .py file that uses @algorithm")
    for algorithm in found:
        for name, parameter in algorithm.parameters.items():
            if parameter.default is parameter.empty and name not in ("k", "time_limit"):
                raise InputError(
                    f"{file}: {algorithm.name} has no default for {name!r}; give it one, or run "
                    f"bench check '{algorithm.name}[{name}=VALUE]' --plugin {file}"
                )
    return [algorithm.name for algorithm in found]


def _with_k(entry: Any, registry: Registry) -> Any:
    """The checks' graphs have no ground truth to take `k` from."""
    if isinstance(entry, Mapping):
        keys = dict(entry)
    else:
        name, parameters = split_label(entry) if isinstance(entry, str) else (entry, {})
        keys = {"name": name, **parameters}
    named = keys.get("name")
    k = registry.get(Algorithm, str(getattr(named, "name", named))).arguments.get("k")
    if keys.get("k") == "truth" or (k and k.default is k.empty and "k" not in keys):
        keys["k"] = _K
    return keys


def _verdicts(call: Call, timeout: float) -> dict[str, Verdict]:
    verdicts = dict.fromkeys(CHECKS, Verdict("skipped", "not run, as the first check failed"))
    waiting = list(CHECKS)
    while waiting:
        with closing(Worker()) as worker:
            while waiting and worker.alive:
                name = waiting.pop(0)
                verdicts[name] = _ask(worker, name, call, timeout)
                if verdicts["partition"].outcome == "FAILED":  # The rest would only repeat it.
                    return verdicts
    return verdicts


def _ask(worker: Worker, name: str, call: Call, timeout: float) -> Verdict:
    try:
        return worker.call(_run_check, name, call, timeout)
    except TimedOut:
        fix = "look for a loop that never ends, or raise the timeout"
        return Verdict("FAILED", f"took over {timeout:g} s on a graph of under 20 nodes; {fix}")
    except CallFailed as error:
        return Verdict("FAILED", f"{error}; it must return a partition or raise an exception")


_loaded: dict[str, Algorithm] = {}


def _run_check(name: str, call: Call, timeout: float) -> Verdict:
    key = call.shipment.fingerprint
    if key not in _loaded:
        _loaded[key] = unpack(call.shipment)
    try:
        CHECKS[name](Subject(_loaded[key].configured(call.arguments), call.arguments, timeout))
    except Broken as fault:
        return Verdict("FAILED", str(fault))
    except Skip as reason:
        return Verdict("skipped", str(reason))
    return Verdict("ok")
