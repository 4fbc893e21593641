"""METIS graphs, as in the DIMACS clustering challenge."""

import re
from pathlib import Path

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._files import (
    check_count,
    node_at,
    patterns,
    read_text,
    whole_number,
)
from benchbench_plugins.readers.formats._listing import Listing


@reader(patterns=patterns("graph", "metis"))
def metis(path: Path, encoding: str | None = None) -> GraphData:
    """A METIS graph: line i lists the neighbours of node i. Node weights are left out."""
    text = read_text(path, encoding)
    numbered = enumerate(text[:-1].split("\n"), 1)
    lines = ((line, content) for line, content in numbered if not content.lstrip().startswith("%"))
    line, header = next(((line, content) for line, content in lines if content.strip()), (1, ""))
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

    listing, rows, loops = Listing(), 0, 0
    for node, (line, content) in enumerate(lines):
        cells = content.split()[skipped:]
        if cells or node < n_nodes:
            rows = node + 1
        if weighted and len(cells) % 2:
            raise InputError(f"line {line} ends without a weight; give one after each neighbour")
        for at in range(0, len(cells), 1 + weighted):
            neighbour = node_at(cells[at], line, n_nodes)
            listing.add(line, node, neighbour, cells[at + 1] if weighted else "1")
            loops += neighbour == node
    # Editors drop the blank lines of isolated nodes at the end; the count of edges shows a cut.
    check_count(max(rows, n_nodes), n_nodes, "nodes", line)
    check_count((len(listing) + loops) // 2, n_edges, "edges", line)
    data = listing.data(range(1, n_nodes + 1))
    if not data.fold_symmetric():
        raise InputError(
            "an edge is not listed alike at both its ends; list each at both, with one weight, "
            "and leave a line blank only for an isolated node"
        )
    return data
