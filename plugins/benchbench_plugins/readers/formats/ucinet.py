"""UCINET's DL files.

igraph reads few of their forms, and no weights in a matrix, so they are read here.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path
from reprlib import repr as brief

import numpy as np

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._cells import Cells, words
from benchbench_plugins.readers._files import (
    check_count,
    choose_matrix,
    line_at,
    node_at,
    patterns,
    read_text,
    whole_number,
)
from benchbench_plugins.readers.formats._listing import Listing

_FORMATS = {"fm": "fullmatrix", "lh": "lowerhalf", "uh": "upperhalf"}
_FORMATS |= {"el1": "edgelist1", "nl1": "nodelist1", "el2": "edgelist2", "nl2": "nodelist2"}
_EMBEDDED = re.compile(r"(?i)\b(?:(row|col|column)\s+)?labels\s*[:=]?\s*embedded\b:?")
_LABELS = re.compile(r"(?i)\b(?:(row|col|column|level|matrix)\s+)?labels\s*:")
_SETTING = re.compile(r"(?im)\b(n|nr|nc|nm|format|diagonal)(?:\s*=\s*|[ \t]+(?=\w))(\w+)")
_NEXT_SETTING = re.compile(r"(?im)^\s*(?:n|nr|nc|nm|format|diagonal)\s*=")


@dataclass
class _Side:
    """The rows or the columns."""

    size: int
    labels: list[str]
    embedded: bool
    position: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.position = {label: node for node, label in enumerate(self.labels)}

    def node(self, word: str, line: int) -> int:
        if not self.embedded:
            return node_at(word, line, self.size)
        if self.position.setdefault(word, len(self.position)) >= self.size:
            raise InputError(
                f"line {line}: {brief(word)} is one node more than n={self.size}; fix either"
            )
        return self.position[word]

    @property
    def names(self) -> list[str] | range:
        return self.labels or list(self.position) or range(1, self.size + 1)


@reader(patterns=patterns("dl"))
def ucinet(
    path: Path,
    encoding: str | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
    matrix: str | int | None = None,
) -> GraphData:
    """A matrix of a UCINET DL file: directed, unless it is symmetric, one half, or two-mode."""
    text = read_text(path, encoding)
    start = re.search(r"(?im)(?:^|\s)data[ \t]*:", text)
    if not (start and re.match(r"(?i)\s*dl\b", text)):
        raise InputError(
            "line 1: a DL file starts with `DL n=...` and has a `data:` line; add them"
        )
    head = text[: start.start()]
    settings, labels = _settings(_EMBEDDED.sub("", head))
    form = settings.get("format", "fullmatrix")
    if (form := _FORMATS.get(form, form)) not in _FORMATS.values():
        raise InputError(f"format={form} is not read; save it as {', '.join(_FORMATS.values())}")
    embedded = {kind.lower()[:3] for kind in _EMBEDDED.findall(head)}
    down, across = (
        _side(settings, labels, embedded, kind, line_at(text, start.start()))
        for kind in ("row", "col")
    )
    count = whole_number(settings.get("nm", "1"), 1, "nm, the number of matrices,")
    if not 0 < count < len(text):
        raise InputError(f"line 1: it cannot hold nm={count} matrices; correct the count")
    titles = labels.get("lev") or labels.get("mat") or []
    chosen = choose_matrix(titles if len(titles) == count else range(1, count + 1), matrix)
    cells = Cells.of_text(_spaced(text[start.end() :]), after=line_at(text, start.end()) - 1)
    last, marks = cells.lines.max(initial=1), cells.coded([0]).each(lambda word, _: word == "!")
    marks &= cells.widths == 1  # A line with only ! ends a matrix.
    cells.keep(marks == 0)

    apart = form.endswith("2") or down.size != across.size
    if "list" in form:
        if not (apart or two_mode):
            across = down = down if down.labels or not across.labels else across
        check_count(marks.sum() + 1 - (marks.sum() == count and marks[-1]), count, "matrices", last)
        for line in cells.lines[cells.widths > 3] if form.startswith("edge") else ():
            raise InputError(f"line {line} has over three cells; give two nodes and any weight")
        other, first = None if across is down else across.node, 1 if "node" in form else None
        listing = Listing.of_rows(cells, down.node, other, first)  # The others may name more nodes.
        kept = np.isin(listing.lines, cells.lines[np.cumsum(marks)[marks == 0] == chosen])
        listing = Listing._make(each[kept] for each in listing)
    else:
        diagonal = settings.get("diagonal") != "absent"
        listing = _matrix(cells, (chosen, count), form, down, across, diagonal)
    if down.labels and across.labels and down.labels != across.labels and not (apart or two_mode):
        if not set(down.labels).isdisjoint(across.labels):
            raise InputError(
                "the row and column labels differ; put them in one order, or set `two_mode: true`"
            )
        apart = True
    apart = apart or bool(two_mode)
    data = listing.data(down.names if apart or down.position or down.labels else across.names)
    if form.endswith("half"):
        data.drop_diagonal()
    elif apart or "list" not in form:
        data.settle_matrix(across.names if apart else None, directed)
    else:
        data.directed = True
        if not directed and data.fold_symmetric():
            data.notices.append("Every tie is returned, so the graph is undirected.")
    if absent := down.size + across.size * apart - len(data.names):
        data.notices.append(f"Nodes left out, with no label and no tie: {absent:,}.")
    return data


def _spaced(text: str) -> str:
    """The text with spaces for the commas outside quotes."""
    return re.sub(r'("[^"\n]*")|,', r" \1 ", text) if '"' in text else text.replace(",", " ")


def _settings(head: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The settings above the data, and the lists of labels by the start of their kind."""
    plain, *lists = _LABELS.split(head)
    labels = {}
    for kind, listed in zip(lists[::2], lists[1::2], strict=True):
        end = found.start() if (found := _NEXT_SETTING.search(listed)) else len(listed)
        plain += f"\n{listed[end:]}"
        labels[(kind or "").lower()[:3]] = words(_spaced(listed[:end]))
    return {key.lower(): value.lower() for key, value in _SETTING.findall(plain)}, labels


def _side(
    settings: dict[str, str], labels: dict[str, list[str]], embedded: set[str], kind: str, line: int
) -> _Side:
    stated = settings.get(f"n{kind[0]}") or settings.get("n") or settings.get("nr", "")
    limits.NODES.check(size := whole_number(stated, 1, "n, the number of nodes,"))
    if listed := labels.get(kind) or labels.get("", []):
        check_count(len(listed), size, "labels", line)
    return _Side(size, listed, bool(embedded & {"", kind}))


def _matrix(
    cells: Cells, which: tuple[int, int], form: str, down: _Side, across: _Side, diagonal: bool
) -> Listing:
    """The entries of one matrix of several. They may wrap over lines."""
    size, top = down.size, across.size * across.embedded
    each = size * across.size if form == "fullmatrix" else size * (size + 1) // 2
    each += size * (down.embedded - (not diagonal)) + top
    check_count(cells.widths.sum(), each * which[1], "cells", cells.lines.max(initial=1))
    filled = np.ones((size, across.size), bool)
    filled = {"lowerhalf": np.tril, "upperhalf": np.triu}.get(form, np.asarray)(filled)
    np.fill_diagonal(filled, diagonal)
    sources, targets = np.nonzero(np.c_[np.full(size, down.embedded), filled])
    at, (rows, columns) = each * which[0] + np.arange(each), cells.places()
    for side, labels in ((across, at[:top]), (down, at[top:][targets == 0])):
        side.labels = cells.coded(columns[labels], rows[labels]).cells() or side.labels
    entry = targets > 0
    return Listing.of_entries(cells, at[top:][entry], sources[entry], targets[entry] - 1)
