"""`bench report` and `benchbench.rebuild`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchbench.errors import InputError
from benchbench.plugin.kinds import Plugin
from benchbench.plugin.registry import DROP_IN, Registry
from benchbench.store.database import Store, open_store
from benchbench.store.plans import load_plan, save_plan
from benchbench.workflows.discovery import (
    record_plugin_files,
    recorded_plugin_files,
    registry_for_folder,
)
from benchbench.workflows.folders import keep_store
from benchbench.workflows.publish import Published, check_outputs, publish
from benchbench.workflows.stages import describe_graphs, report_broken
from benchbench.workflows.terminal import Terminal

if TYPE_CHECKING:
    from benchbench.analysis.results import Results

Plugins = Sequence[str | Path | Plugin]


def rebuild(
    folder: str | Path,
    *,
    plugins: Plugins = (),
    anonymize: bool | None = None,
    quiet: bool | None = None,
) -> "Results":
    """Rebuild a run's outputs from its store, with today's metrics and reports. Nothing reruns."""
    return rebuild_folder(Path(folder), plugins, anonymize, Terminal(quiet)).results


def rebuild_folder(
    folder: Path, plugins: Plugins, anonymize: bool | None, terminal: Terminal
) -> Published:
    """Publish the folder's last run again."""
    with open_store(folder, "write") as store:
        if (manifest := store.note("manifest")) is None:
            raise InputError(f"{folder} holds no run; start one with `bench run`")
    if anonymize is None:
        anonymize = manifest["config"]["anonymize"]
    keep_store(folder, private=anonymize)
    with terminal.following(), open_store(folder, "write") as store:
        plan, manifest = load_plan(store, "run"), store.note("manifest")
        assert plan
        if anonymize != plan.config["anonymize"]:
            plan = replace(plan, config=plan.config | {"anonymize": anonymize})
            manifest["config"] = plan.config
            store.put_note("manifest", manifest)
            save_plan(store, "run", plan)
        registry = _registry(store, plugins, terminal)
        report_broken(registry, terminal)
        describe_graphs(plan, terminal)
        check_outputs(store, registry)
        return publish(plan, manifest, store, registry, terminal)


def _registry(store: Store, plugins: Plugins, terminal: Terminal) -> Registry:
    """The plugins for this store, and a word on those that are left out."""
    registry, (files, own) = registry_for_folder(store, plugins), recorded_plugin_files(store)
    loaded = {file.name for file in registry.scoring_files}
    if left_out := [file.name for file in files if file.name not in loaded]:
        terminal.warn(
            f"The run had plugins from {', '.join(left_out)}; to use them again, name each file "
            "with --plugin."
        )
    elif DROP_IN.is_dir() and not own and not plugins:
        terminal.warn(
            f"These results were made elsewhere, so only `--plugin {DROP_IN}` loads that."
        )
    if own:
        record_plugin_files(store, registry)
    return registry
