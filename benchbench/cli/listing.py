"""`bench list`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchbench.cli.options import Plugins
from benchbench.workflows.terminal import paragraph, printable_lines

if TYPE_CHECKING:
    from benchbench.plugin.kinds import Plugin

_INDENT = " " * 23


def command(plugins: Plugins = None) -> None:
    """List the plugins, their parameters and capabilities, and why one is unavailable."""
    from benchbench.plugin.registry import KINDS
    from benchbench.workflows.discovery import find_plugins

    registry = find_plugins(plugins or [])
    sections = []
    for kind in KINDS:
        lines = [f"{kind.kind.capitalize()}s"]
        for plugin in sorted(registry.all(kind), key=lambda plugin: plugin.name):
            margin = f"  {plugin.name} ".ljust(len(_INDENT))
            for fact in list(filter(None, _facts(plugin))) or [""]:
                lines.append(paragraph(fact, margin, _INDENT))
                margin = _INDENT
        sections.append("\n".join(lines))
    if registry.replacing:
        instead = (f"  {each.name}: {registry.source_of(each)}" for each in registry.replacing)
        sections.append("\n".join(["In place of built-in plugins", *instead]))
    if registry.broken:
        broken = (f"  {source}: {reason}" for source, reason in registry.broken.items())
        sections.append("\n".join(["Failed to load", *broken]))
    print(printable_lines("\n\n".join(sections)))


def _facts(plugin: "Plugin") -> Iterator[str]:
    yield plugin.summary
    flags = ("weighted", "directed", "signed", "two_mode", "exact", "baseline", "lower_is_better")
    traits = [flag.replace("_", " ") for flag in flags if getattr(plugin, flag, False)]
    if getattr(plugin, "list_terms", None):
        traits.append("pair sum")
    if sought := getattr(plugin, "optimises", ""):
        traits.append(f"optimises {sought}")
    traits += [
        name
        for name in ("seed", "resolution", "objective", "pair_sum", "truth")
        if name in plugin.supplied and plugin.takes(name)
    ]
    if most := getattr(plugin, "max_nodes", None):
        traits.append(f"up to {most:,} nodes")
    traits += [*getattr(plugin, "patterns", ()), *filter(None, [getattr(plugin, "file", None)])]
    yield f"[{', '.join(traits)}]" if traits else ""
    parameters = [
        name if each.default in (each.empty, None) else f"{name}={each.default}"
        for name, each in plugin.parameters.items()
    ]
    yield f"parameters: {', '.join(parameters)}" if parameters else ""
    yield plugin.unavailable and f"UNAVAILABLE: {plugin.unavailable}"
