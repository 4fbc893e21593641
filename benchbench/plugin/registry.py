"""Loads plugins through pluggy and looks them up by name."""

import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from contextvars import ContextVar
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import pluggy

from benchbench.clock import clock
from benchbench.errors import InputError, describe, did_you_mean, last_line_in
from benchbench.graphs.graph import Graph
from benchbench.plugin import hooks
from benchbench.plugin.kinds import (
    Algorithm,
    Dataset,
    Metric,
    ObjectivePlugin,
    Plugin,
    Reader,
    Report,
)
from benchbench.plugin.sources import (
    FileSource,
    ObjectSource,
    Source,
    file_sources,
    forget_neighbours,
    installation,
    installed_sources,
    is_built_in,
    submodules,
)

KINDS: tuple[type[Plugin], ...] = (Algorithm, ObjectivePlugin, Dataset, Reader, Metric, Report)
DROP_IN = Path("plugins")
P = TypeVar("P", bound=Plugin)
Vet = Callable[[FileSource], None]

_loading = ContextVar("loading", default=False)


class Registry:
    """Every plugin from the given sources. A source that fails to load is noted in `broken`."""

    def __init__(self, sources: Iterable[Source], vet: Vet | None = None) -> None:
        """`vet` sees each file before it is loaded, and raises if it must not be."""
        self._vet = vet
        self.broken: dict[Source, str] = {}
        self.replacing: list[Plugin] = []
        """The plugins that took the place of a built-in one of their name."""
        self._manager = pluggy.PluginManager("benchbench")
        self._manager.add_hookspecs(hooks)
        self._plugins: dict[type[Plugin], dict[str, Any]] = {kind: {} for kind in KINDS}
        self._sources: dict[Plugin, Source] = {}
        for source in dict.fromkeys(sources):
            self._add(source)

    @classmethod
    def discover(
        cls, extra: Iterable[str | Path | Plugin] = (), vet: Vet | None = None, drop_in: bool = True
    ) -> "Registry":
        """Load installed plugins, `./plugins/*.py`, and the given files, folders and objects."""
        if _loading.get():
            raise InputError('it starts a run; put that under `if __name__ == "__main__":`')
        forget_neighbours()
        wanted = list(extra)
        nearby = [DROP_IN] if drop_in and DROP_IN.is_dir() else []
        files = file_sources(
            nearby + [Path(item) for item in wanted if not isinstance(item, Plugin)]
        )
        objects = [ObjectSource(item) for item in wanted if isinstance(item, Plugin)]
        if own := [*files, *objects]:
            return cls([*installed_sources(), *own], vet)
        return _installed_registry(installation())

    def all(self, kind: type[P]) -> list[P]:
        """The plugins of one kind, in the order they were registered."""
        return list(self._plugins[kind].values())

    def get(self, kind: type[P], name: str) -> P:
        """The plugin of this name; `InputError` with a suggestion if there is none."""
        known: dict[str, P] = self._plugins[kind]
        if name in known:
            return known[name]
        fix = did_you_mean(name, known)
        for source, reason in self.broken.items():
            fix += f"\nIt may be in {source}, which failed to load: {reason}"
        raise InputError(f"unknown {kind.kind} {name!r}; {fix}")

    @property
    def scoring_files(self) -> list[Path]:
        """The plugin files that hold objectives, metrics or reports."""
        kinds = (ObjectivePlugin, Metric, Report)
        sources = [self._sources[each] for kind in kinds for each in self._plugins[kind].values()]
        return [each.path for each in dict.fromkeys(sources) if isinstance(each, FileSource)]

    def source_of(self, plugin: Plugin) -> Source:
        """Where a plugin came from."""
        return self._sources[plugin]

    def defaults(self, n_nodes: int, n_edges: int) -> hooks.Defaults:
        """What runs on a graph of this size where the config does not say."""
        chosen: hooks.Defaults = self._manager.hook.benchbench_defaults(
            n_nodes=n_nodes, n_edges=n_edges
        )
        return chosen

    def default_objective(self, graph: Graph) -> str:
        """The name of this graph's objective where the config names none."""
        return str(self._manager.hook.benchbench_default_objective(graph=graph))

    def _add(self, source: Source) -> None:
        before = self._manager.get_plugins()
        token = _loading.set(True)
        try:
            if self._vet and isinstance(source, FileSource):
                self._vet(source)
            with redirect_stdout(sys.stderr):  # Standard output is for results.
                loaded = source.load()
            offered = self._register(loaded, others=before)
        except (Exception, SystemExit) as error:
            for added in self._manager.get_plugins() - before:
                self._manager.unregister(added)
            self.broken[source] = _where(error, source) + describe(error)
            return
        finally:
            _loading.reset(token)
        for plugin in offered:
            self._enter(plugin, source)
        for submodule in submodules(loaded):
            self._add(submodule)

    def _register(self, loaded: object, others: set[Any]) -> list[Plugin]:
        """Register a module's hooks and decorated functions, and return the plugins they offer."""
        decorated = [value for value in vars(loaded).values() if isinstance(value, Plugin)]
        short_form = {
            _hook_name(kind): _offering([item for item in decorated if isinstance(item, kind)])
            for kind in KINDS
            if any(isinstance(item, kind) for item in decorated)
        }
        for holder in (loaded, SimpleNamespace(**short_form)):
            self._manager.register(_Hooks(holder))
        self._manager.check_pending()
        return [
            plugin
            for kind in KINDS
            for offered in self._manager.subset_hook_caller(_hook_name(kind), others)()
            for plugin in offered
        ]

    def _enter(self, plugin: Plugin, source: Source) -> None:
        rival = self._plugins[type(plugin)].setdefault(plugin.name, plugin)
        # A module may import a plugin from another, which offers the same one again.
        if rival is plugin or _definition(rival) == _definition(plugin):
            self._sources.setdefault(rival, source)
        elif is_built_in(self._sources[rival]) and not is_built_in(source):
            # Otherwise each new built-in name would break someone's plugin.
            del self._plugins[type(plugin)][plugin.name]
            self._enter(plugin, source)
            self.replacing.append(plugin)
        elif rival not in self.replacing or plugin not in self._sources:
            raise InputError(
                f"two {plugin.kind}s are named {plugin.name!r}, in {self._sources[rival]} and in "
                f"{source}; rename one"
            )


@lru_cache(maxsize=1)
def _installed_registry(_installation: object) -> Registry:
    """Kept for the next call in a loop."""
    return Registry(installed_sources())


@cache
def built_in(name: str) -> Algorithm:
    """A built-in algorithm for a plugin to call, as in `built_in("leiden")(graph, seed)`."""
    with clock.paused():
        return Registry(filter(is_built_in, installed_sources())).get(Algorithm, name)


class _Hooks:
    """The hook functions of a module, without the rest of its names for pluggy to inspect."""

    def __init__(self, holder: object) -> None:
        for name, value in vars(holder).items():
            if callable(value) and "benchbench_impl" in getattr(value, "__dict__", ()):
                setattr(self, name, value)

    def __dir__(self) -> list[str]:
        return list(vars(self))


def _hook_name(kind: type[Plugin]) -> str:
    return f"benchbench_{kind.kind}s"


def _offering(plugins: list[Plugin]) -> Callable[[], list[Plugin]]:
    return hooks.hookimpl(lambda: plugins)


def _definition(plugin: Plugin) -> object:
    code = getattr(plugin.function, "__code__", None)
    if code is None or plugin.function.__closure__:
        return plugin.function
    return code, Path(code.co_filename).resolve()


def _where(error: BaseException, source: Source) -> str:
    line = isinstance(source, FileSource) and last_line_in(str(source.path), error)
    return f"line {line}: " if line else ""
