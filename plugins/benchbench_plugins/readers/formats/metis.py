"""METIS graphs, as in the DIMACS clustering challenge."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._cells import Cells
from benchbench_plugins.readers._files import (
    check_count,
    node_at,
    patterns,
    read_text,
    whole_number,
    without_comments,
)
from benchbench_plugins.readers.formats._listing import Listing, weights_in


@reader(patterns=patterns("graph", "metis"))
def metis(path: Path, encoding: str | None = None) -> GraphData:
    """A METIS graph: line i lists the neighbours of node i. Node weights are left out."""
    text = read_text(path, encoding)
    cells = Cells.of_text(without_comments(text, "%"))
    line, header = (cells.lines[0], " ".join(cells.row(0))) if cells.lines.size else (1, "")
    stated = re.fullmatch(r"\s*(\S+)\s+(\S+)(?:\s+([01]{1,3})(?:\s+(\d{1,3}))?)?\s*", header)
    if not stated:
        raise InputError(
            f"line {line} is no METIS header; give the numbers of nodes and edges, or set `format`"
        )
    n_nodes, n_edges = (whole_number(word, line, "a count") for word in stated.group(1, 2))
    limits.NODES.check(n_nodes)
    limits.EDGES.check(n_edges)
    sizes, node_weights, weighted = map(int, (stated[3] or "").zfill(3))
    skipped = sizes + node_weights * int(stated[4] or 1)

    cells.keep(slice(1, None))
    for odd in cells.lines[
        (cells.widths > skipped) & ((cells.widths - skipped) * weighted % 2 > 0)
    ]:
        raise InputError(f"line {odd} ends without a weight; give one after each neighbour")
    rows, columns = (each[:: 1 + weighted] for each in cells.places(skipped))
    # A blank line is an isolated node's, and a comment is nobody's.
    counted = np.cumsum([not each.lstrip().startswith("%") for each in text.split("\n")])
    sources = counted[(lines := cells.lines[rows]) - 1] - counted[line - 1] - 1
    targets = cells.coded(columns, rows).each(partial(node_at, n_nodes=n_nodes))
    weights = weights_in(cells, columns + 1, rows) if weighted else np.ones(len(rows))
    # Editors drop the blank lines of isolated nodes at the end; the count of edges shows a cut.
    check_count(sources.max(initial=n_nodes - 1) + 1, n_nodes, "nodes", len(counted) - 1)
    check_count((len(rows) + (sources == targets).sum()) // 2, n_edges, "edges", len(counted) - 1)
    data = Listing(sources, targets, weights, lines).data(range(1, n_nodes + 1))
    if not data.fold_symmetric():
        raise InputError(
            "an edge is not listed alike at both its ends; list each at both, with one weight, "
            "and leave a line blank only for an isolated node"
        )
    return data
