"""`bench paper`: the files of the reports that are made for a manuscript."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple

from benchbench.errors import InputError, describe
from benchbench.plugin.registry import Registry
from benchbench.store.database import Store, open_store
from benchbench.store.outputs import Content, Outputs
from benchbench.workflows.compare import run_of
from benchbench.workflows.discovery import registry_for_folder
from benchbench.workflows.publish import reports_for, stored_results
from benchbench.workflows.rebuild import Plugins
from benchbench.workflows.stages import report_broken
from benchbench.workflows.terminal import Terminal


class Written(NamedTuple):
    """Where the files went, and the metrics and reports that failed."""

    folder: Path
    names: list[str]
    faults: dict[str, str]


def write_paper(folder: Path, output: Path | None, plugins: Plugins, terminal: Terminal) -> Written:
    """Write from the folder's last run. If any file is in the way, none is written."""
    with terminal.following(), open_store(folder, "write") as store, redirect_stdout(sys.stderr):
        plan = run_of(store)
        registry, faults = registry_for_folder(store, plugins), dict[str, str]()
        report_broken(registry, terminal)
        if not store.note("finished"):
            faults["the run"] = "it was stopped early; `bench run` resumes it"
        results = stored_results(plan, store.note("manifest"), store, registry, terminal, faults)
        outputs, prefix = _outputs(store, output)
        files = _files(registry, results, faults)
        for name in files:
            outputs.check(prefix + name)
        for name, content in files.items():
            outputs.write(prefix + name, content)
        if outputs.folder != store.folder and (earlier := outputs.left_over()):
            terminal.warn(f"Left from an earlier `bench paper`: {', '.join(earlier)}.")
    for who, reason in faults.items():
        terminal.warn(f"Failed: {who}: {reason}")
    return Written(output or folder / "paper", list(files), faults)


def _outputs(store: Store, output: Path | None) -> tuple[Outputs, str]:
    """Files in the results folder are the run's own, which a new run or anonymizing removes."""
    if output is None:
        return Outputs(store), "paper/"
    if output.resolve().is_relative_to(store.folder):
        inside = output.resolve().relative_to(store.folder)
        return Outputs(store), "".join(f"{part}/" for part in inside.parts)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"--output: {output}: {error.strerror}; choose another folder") from None
    return Outputs(store, output.resolve()), ""


def _files(registry: Registry, results: Any, faults: dict[str, str]) -> dict[str, Content]:
    files: dict[str, Content] = {}
    for report in reports_for(registry, "paper"):
        try:
            content = report(results)
            made = dict(({report.file: content} if report.file else content) if content else {})
        except (Exception, SystemExit) as error:
            faults[f"the report {report.name}"] = describe(error)
            continue
        for name in made.keys() & files.keys():
            raise InputError(f"two reports write {name!r}; give yours another file name")
        files |= made
    return files
