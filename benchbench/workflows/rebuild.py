"""`bench report` and `benchbench.rebuild`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchbench.errors import InputError
from benchbench.plugin.kinds import Plugin
from benchbench.store.database import Store, open_store
from benchbench.store.plans import load_plan, save_plan
from benchbench.workflows.discovery import find_plugins
from benchbench.workflows.execute import describe_graphs, report_broken
from benchbench.workflows.provenance import home_of
from benchbench.workflows.publish import Published, check_outputs, publish
from benchbench.workflows.terminal import Terminal

if TYPE_CHECKING:
    from benchbench.analysis.results import Results

Plugins = Sequence[str | Path | Plugin]


def rebuild(
    folder: str | Path, *, plugins: Plugins = (), anonymize: bool | None = None, quiet: bool = False
) -> "Results":
    """Rebuild a run's outputs from its store, with today's metrics and reports. Nothing reruns."""
    return rebuild_folder(Path(folder), plugins, anonymize, Terminal(quiet)).results


def rebuild_folder(
    folder: Path, plugins: Plugins, anonymize: bool | None, terminal: Terminal
) -> Published:
    """Publish the folder's last run again."""
    with terminal.following(), open_store(folder, "write") as store:
        plan, manifest = load_plan(store, "run"), store.note("manifest")
        if plan is None:
            raise InputError(f"{folder} holds no run; start one with `bench run`")
        if anonymize is not None:
            plan = replace(plan, config=plan.config | {"anonymize": anonymize})
            manifest["config"] = plan.config
            store.put_note("manifest", manifest)
            save_plan(store, "run", plan)
        registry = find_plugins([*_plugin_files(store, terminal), *plugins])
        report_broken(registry, terminal)
        describe_graphs(plan, terminal)
        check_outputs(store, registry)
        return publish(plan, manifest, store, registry, terminal)


def _plugin_files(store: Store, terminal: Terminal) -> list[Path]:
    """The run's own plugin files. A folder from someone else does not get to run code."""
    recorded = store.note("plugin files")
    files = [Path(file) for file in recorded["files"]]
    trusted = [file for file in files if recorded["home"] == home_of(store) and file.is_file()]
    if left_out := [file.name for file in files if file not in trusted]:
        terminal.say(
            f"The run had metrics or reports from {', '.join(left_out)}; to use them again, name "
            "each file with --plugin."
        )
    return trusted
