"""UCINET's DL files that hold one square matrix.

igraph reads few of their forms, and no weights in a matrix, so they are read here.
"""

import re
from pathlib import Path
from reprlib import repr as brief

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._direction import fold_symmetric
from benchbench_plugins.readers._files import (
    check_count,
    line_at,
    node_at,
    patterns,
    read_text,
    whole_number,
)
from benchbench_plugins.readers._listing import Listing

_Rows = list[tuple[int, list[str]]]
_FORMATS = {"fm": "fullmatrix", "el1": "edgelist1", "nl1": "nodelist1"}
_FORMATS |= {"lh": "lowerhalf", "uh": "upperhalf"}
_EMBEDDED = re.compile(r"(?i)\b(?:(?:row|col|column)\s+)?labels\s*[:=]?\s*embedded\b:?")
_LABELS = re.compile(r"(?i)\b(?:(row|col|column|level|matrix)\s+)?labels\s*:")
_SETTING = re.compile(r"(?im)\b(n|nr|nc|nm|format|diagonal)(?:\s*=\s*|[ \t]+(?=\w))(\w+)")
_NEXT_SETTING = re.compile(r"(?im)^\s*(?:n|nr|nc|nm|format|diagonal)\s*=")


@reader(patterns=patterns("dl"))
def ucinet(path: Path, encoding: str = "utf-8", directed: bool | None = None) -> GraphData:
    """A UCINET DL file with one matrix: directed, unless it is symmetric or gives one half."""
    text = read_text(path, encoding)
    start = re.search(r"(?im)(?:^|\s)data[ \t]*:", text)
    if not (start and re.match(r"(?i)\s*dl\b", text)):
        raise InputError(
            "line 1: a DL file starts with `DL n=...` and has a `data:` line; add them"
        )
    head, embedded = _EMBEDDED.subn("", text[: start.start()])
    settings, labels = _settings(head)
    size = whole_number(settings.get("n") or settings.get("nr", ""), 1, "n, the number of nodes,")
    form = settings.get("format", "fullmatrix")
    form = _FORMATS.get(form, form)
    two_mode = settings.get("nc", str(size)) != str(size)
    if settings.get("nm", "1") != "1" or two_mode or form not in _FORMATS.values():
        raise InputError(
            f"only one square matrix is read, as {', '.join(_FORMATS.values())}; save one alone"
        )
    limits.NODES.check(size)
    if labels:
        check_count(len(labels), size, "labels", line_at(text, start.start()))
    lines = enumerate(text[start.end() :].split("\n"), line_at(text, start.end()))
    rows = [(line, cells) for line, content in lines if (cells := _cells(content))]

    listing = Listing()
    if form.endswith("list1"):
        labels = _read_lists(rows, form, size, labels, bool(embedded), listing)
    else:
        diagonal = settings.get("diagonal") != "absent"
        labels = _read_matrix(rows, form, size, bool(embedded), diagonal, listing) or labels
    data = listing.data(labels or range(1, size + 1), directed=not form.endswith("half"))
    if data.directed and not directed and fold_symmetric(data):
        data.notices.append("Every tie is returned, so the graph is undirected.")
    if labels and len(labels) < size:
        data.notices.append(f"Nodes left out, with no label and no tie: {size - len(labels):,}.")
    return data


def _cells(text: str) -> list[str]:
    return [bare or quoted.strip() for quoted, bare in re.findall(r'"([^"\n]*)"|([^\s,]+)', text)]


def _settings(head: str) -> tuple[dict[str, str], list[str]]:
    """The settings above the data, and the nodes' labels if they are listed there."""
    plain, *lists = _LABELS.split(head)
    labels: list[str] = []
    for kind, listed in zip(lists[::2], lists[1::2], strict=True):
        end = found.start() if (found := _NEXT_SETTING.search(listed)) else len(listed)
        plain += f"\n{listed[end:]}"
        if (kind or "").lower() not in ("level", "matrix"):
            if labels and labels != _cells(listed[:end]):
                raise InputError("the row and column labels differ; give one set of nodes")
            labels = _cells(listed[:end])
    return {key.lower(): value.lower() for key, value in _SETTING.findall(plain)}, labels


def _read_lists(
    rows: _Rows, form: str, size: int, labels: list[str], embedded: bool, listing: Listing
) -> list[str]:
    position = {label: node for node, label in enumerate(labels)}

    def node(word: str, line: int) -> int:
        if not embedded:
            return node_at(word, line, size)
        if position.setdefault(word, len(position)) >= size:
            raise InputError(
                f"line {line}: {brief(word)} is one node more than n={size}; fix either"
            )
        return position[word]

    for line, cells in rows:
        source = node(cells[0], line)
        if form == "nodelist1":
            for word in cells[1:]:
                listing.add(line, source, node(word, line))
        elif len(cells) in (2, 3):
            listing.add(line, source, node(cells[1], line), *cells[2:])
        else:
            raise InputError(f"line {line} has {len(cells)} cells; give two nodes and any weight")
    return labels or list(position)


def _read_matrix(
    rows: _Rows, form: str, size: int, embedded: bool, diagonal: bool, listing: Listing
) -> list[str]:
    """Add the entries, which may wrap over lines, and return any embedded labels."""
    cells = [(line, cell) for line, row in rows for cell in row]
    entries = (size**2 if form == "fullmatrix" else size * (size + 1) // 2) - size * (not diagonal)
    check_count(len(cells), entries + 2 * size * embedded, "cells", rows[-1][0] if rows else 1)
    stream = iter(cells)
    labels = [next(stream)[1] for _ in range(size * embedded)]
    for source in range(size):
        if embedded and (label := next(stream))[1] != labels[source]:
            raise InputError(
                f"line {label[0]} is for {brief(label[1])}, not {brief(labels[source])}; "
                "put the rows in the order of the columns"
            )
        span = {"lowerhalf": range(source + 1), "upperhalf": range(source, size)}
        for target in span.get(form, range(size)):
            if diagonal or target != source:
                listing.add_entry(source, target, *next(stream))
    return labels
