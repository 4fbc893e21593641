"""`bench repeat`: runs a folder's experiment again, and says what came out differently."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from benchbench.analysis.pairing import Pairs, paired, same_problems, same_series
from benchbench.config.request import Request, split_entry
from benchbench.config.schema import check_config
from benchbench.errors import InputError, at
from benchbench.planning.plan import Plan, ProblemPlan, SeriesPlan
from benchbench.plugin.kinds import Algorithm
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import is_built_in
from benchbench.store.database import Store, open_store
from benchbench.store.location import private_folder
from benchbench.store.records import Status
from benchbench.workflows.compare import run_of
from benchbench.workflows.discovery import registry_for
from benchbench.workflows.folders import SOURCES
from benchbench.workflows.publish import MANIFEST
from benchbench.workflows.run import run_request
from benchbench.workflows.terminal import Terminal


@dataclass(frozen=True)
class Difference:
    """The trials of one algorithm on one problem that did not repeat."""

    problem: str
    algorithm: str
    trials: int
    differing: int
    first: str
    """The seed and order of the first of them."""
    timed: bool
    """Whether a time limit decides its answers."""


@dataclass(frozen=True)
class Repeated:
    """How a second run stands to the first."""

    folder: Path
    trials: int
    """Those that both runs have."""
    differences: list[Difference]
    unmatched: list[str]
    """What only one run has, in words."""
    versions: dict[str, tuple[str, str]]
    """The libraries, algorithms and hardware that differ: then, and now."""


def repeat(
    folder: Path,
    plugins: Sequence[Path],
    files: Path | None,
    output: Path | None,
    programs: bool,
    workers: int | None,
    terminal: Terminal,
) -> Repeated:
    """Rerun every trial into another folder. The first is only read, and chooses no code to run."""
    with open_store(folder, "read") as old:
        plan, manifest = run_of(old), old.note("manifest")
        config = (old.note(SOURCES) or {}).get("config")
    whole = folder.resolve()
    output = output or whole.with_name(f"{whole.name}-repeat")
    if any(output.resolve().is_relative_to(each) for each in (whole, private_folder(whole))):
        raise InputError(f"--output: {output} would change {folder}; choose a folder outside it")
    if files is None:
        files = Path(config).parent if config and Path(config).is_file() else Path()
    elif not files.is_dir():
        raise InputError(f"--files: {files} is not a folder; name the one with the graph files")
    with at(folder):
        request = _request(plan, plugins, files)
        registry = registry_for(request)
        _check_algorithms(request, registry, programs)
        run_request(request, terminal, output, workers, None, fresh=True, retry_failed=False)
    with open_store(folder, "read") as old, open_store(output, "read") as new:
        every, unmatched = _matched(plan, old, run_of(new), new)
        versions = _versions(manifest, new.note("manifest"))
    differences = [_difference(pairs, registry) for pairs in every if pairs.differing.any()]
    differences.sort(key=lambda each: each.timed)  # The others are the surprise.
    trials = sum(int(pairs.ran.sum()) for pairs in every)
    return Repeated(output, trials, differences, unmatched, versions)


def _request(plan: Plan, plugins: Sequence[Path], files: Path) -> Request:
    keys = {key: value for key, value in plan.config.items() if value is not None}
    keys["plugins"] = [path.resolve() for path in plugins]
    for key in keys.keys() & {"graphs", "algorithms", "objective"}:
        keys[key] = _relocated(keys[key], files)
    if keys["optimum"] and not any(each.solver and each.solver.patient for each in plan.problems):
        # Spelt out, the default limit would make the solver use all of it.
        keys["optimum"] = {k: v for k, v in keys["optimum"].items() if k != "time_limit"}
    return Request(check_config(keys), files / MANIFEST)


def _relocated(value: Any, files: Path) -> Any:
    """The config with each path that leads nowhere here changed to the file of that name."""
    if isinstance(value, dict):
        return {key: _relocated(item, files) for key, item in value.items()}
    if isinstance(value, list):
        return [_relocated(item, files) for item in value]
    if not isinstance(value, str):
        return value
    if value.startswith("<") and value.endswith(">"):
        raise InputError(f"the run had {value}, an object in Python; repeat it with that script")
    name = PureWindowsPath(value).name  # It splits at either slash.
    there, moved = map(os.path.exists, (files / value, files / name))  # Any text is safe to try.
    return name if moved and not there and name else value


def _check_algorithms(request: Request, registry: Registry, programs: bool) -> None:
    """An algorithm that is handed the config's folder can start a program that the config names."""
    for entry in request.config.algorithms or []:
        name, parameters = split_entry(entry, "ALGORITHM")
        if name not in (each.name for each in registry.all(Algorithm)):
            raise InputError(f"the algorithm {name} is not loaded; name its file with --plugin")
        algorithm = registry.get(Algorithm, name)
        if (
            not programs
            and algorithm.takes("folder")
            and is_built_in(registry.source_of(algorithm))
        ):
            raise InputError(
                f"{name} would start a program, with {parameters}; add --programs if you trust it"
            )


def _matched(then: Plan, old: Store, now: Plan, new: Store) -> tuple[list[Pairs], list[str]]:
    every = []
    unmatched = [
        f"{earlier.title}: its edges or its objective are not those of the first run"
        for later, earlier in same_problems(now, then)
        if later is None
    ]
    for earlier, problem in same_problems(then, now):
        if earlier is None:
            continue
        if not np.array_equal(earlier.network.cover, problem.network.cover):  # type: ignore[arg-type]
            unmatched.append(f"{problem.title}: its true groups are not those of the first run")
        for before, after in _counterparts(earlier, problem):
            pairs = paired(problem, (before, old), (after, new))
            every += [pairs] if pairs else []
            counts = [_ran(before, old), _ran(after, new)]
            if counts[0] != counts[1]:
                why = "".join(f" ({each.skipped})" for each in (before, after) if each.skipped)
                tally = f"{counts[0]:,} trials then, and {counts[1]:,} now{why}"
                unmatched.append(f"{after.label} on {problem.title}: {tally}")
    return every, unmatched


def _counterparts(then: ProblemPlan, now: ProblemPlan) -> Iterator[tuple[SeriesPlan, SeriesPlan]]:
    yield from same_series(then.series, now.series)
    if then.solver and now.solver:
        yield then.solver, now.solver


def _ran(series: SeriesPlan, store: Store) -> int:
    return int(
        np.isin(store.grid(series).status, (Status.NOT_RUN, Status.SKIPPED), invert=True).sum()
    )


def _difference(pairs: Pairs, registry: Registry) -> Difference:
    row, column = np.argwhere(pairs.differing)[0]
    seed = f"seed {pairs.seeds[column]}, " if pairs.seeds else ""
    plan = pairs.after.plan
    timeouts = any((side.status == Status.TIMEOUT).any() for side in (pairs.before, pairs.after))
    return Difference(
        pairs.problem.title,
        plan.label,
        int(pairs.ran.sum()),
        int(pairs.differing.sum()),
        f"{seed}order {pairs.orders[row]}",
        timeouts or registry.get(Algorithm, plan.name).takes("time_limit"),
    )


def _versions(then: dict[str, Any], now: dict[str, Any]) -> dict[str, tuple[str, str]]:
    def flat(manifest: dict[str, Any]) -> Any:
        code = {f"the code of {name}": mark[:12] for name, mark in manifest["algorithms"].items()}
        return (
            manifest["versions"]
            | code
            | {k: manifest["hardware"][k] for k in ("system", "machine")}
        )

    old, new = flat(then), flat(now)
    both = {name: (old.get(name, "none"), new.get(name, "none")) for name in old | new}
    return {name: pair for name, pair in both.items() if pair[0] != pair[1]}
