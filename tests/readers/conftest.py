import gzip
from pathlib import Path

import openpyxl
import pytest

from benchbench import InputError
from benchbench.loading.load import load_network
from benchbench.loading.options import GRAPH_OPTIONS
from benchbench.loading.source import GraphSource
from benchbench.plugin.registry import Registry
from benchbench.plugin.sources import ModuleSource, ObjectSource


class Files:
    """Writes small files and loads them."""

    def __init__(self, folder):
        self.folder = folder

    def write(self, name, content):
        """Write text, bytes, or a workbook given as rows or as rows by sheet."""
        path = self.folder / name
        if isinstance(content, list | dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in (content if isinstance(content, dict) else {"S": content}).items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        elif isinstance(content, str):
            path.write_bytes((gzip.compress if name.endswith(".gz") else bytes)(content.encode()))
        else:
            path.write_bytes(content)
        return path

    def load(self, given, plugins=(), **settings):
        """Load a path, a dataset's name or a library's graph."""
        field = {str: "dataset"}.get(type(given), "library_graph")
        options = {key: settings.pop(key) for key in GRAPH_OPTIONS & settings.keys()}
        where = {"file" if isinstance(given, Path) else field: given}
        source = GraphSource("g", **where, options=options, parameters=settings, folder=self.folder)
        registry = Registry(
            [ModuleSource("benchbench_plugins.readers"), *map(ObjectSource, plugins)]
        )
        return load_network(source, registry)

    def read(self, content, name="g.csv", **settings):
        return self.load(self.write(name, content), **settings)

    def refusal(self, content, name="g.csv", **settings):
        """The message for a file that is refused on purpose, and not by a crash."""
        with pytest.raises(InputError) as caught:
            self.read(content, name, **settings)
        assert " failed: " not in str(caught.value)
        return str(caught.value)

    @staticmethod
    def edges(network):
        """Weights by pair of names."""
        graph, names = network.graph, network.names
        ends = [(names[a], names[b]) for a, b in zip(graph.sources, graph.targets, strict=True)]
        pairs = ends if graph.directed else [tuple(sorted(pair)) for pair in ends]
        return dict(zip(pairs, graph.weights.tolist(), strict=True))

    def spelt(self, network):
        """The graph as sorted text, such as "a-b b-c:2" or "a>b"."""
        mark = ">" if network.graph.directed else "-"
        return " ".join(
            mark.join(pair) + f":{weight:g}" * (weight != 1)
            for pair, weight in sorted(self.edges(network).items())
        )

    @staticmethod
    def groups(network):
        names = [*network.truth_names, None]
        return {node: names[at] for node, at in zip(network.names, network.truth, strict=True)}


@pytest.fixture
def files(tmp_path):
    return Files(tmp_path)
