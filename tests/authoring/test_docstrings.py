"""The examples in plugins' docstrings. Doctest passes over them, as a plugin is no function."""

import doctest

import pytest

from benchbench.plugin.registry import KINDS, Registry
from benchbench.plugin.sources import installed_sources

REGISTRY = Registry(installed_sources())
WITH_EXAMPLES = [
    plugin
    for kind in KINDS
    for plugin in REGISTRY.all(kind)
    if ">>>" in (plugin.function.__doc__ or "")
]


@pytest.mark.parametrize("plugin", WITH_EXAMPLES, ids=lambda plugin: plugin.name)
def test_example(plugin):
    [example] = doctest.DocTestFinder().find(plugin.function)
    assert doctest.DocTestRunner().run(example).failed == 0
