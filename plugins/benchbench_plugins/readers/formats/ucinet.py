"""UCINET's DL files.

igraph reads few of their forms, and no weights in a matrix, so they are read here.
"""

import re
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from reprlib import repr as brief

from benchbench import GraphData, InputError, limits, reader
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

_Rows = list[tuple[int, list[str]]]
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
    lines = enumerate(text[start.end() :].split("\n"), line_at(text, start.end()))
    rows = [(line, cells) for line, content in lines if (cells := _cells(content))]

    listing, apart = Listing(), form.endswith("2") or down.size != across.size
    if "list" in form:
        if not (apart or two_mode):
            across = down = down if down.labels or not across.labels else across
        _read_lists(_lists(rows, count), chosen, form, down, across, listing)
    else:
        diagonal = settings.get("diagonal") != "absent"
        _read_matrix(rows, (chosen, count), form, down, across, diagonal, listing)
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


def _cells(text: str) -> list[str]:
    return [bare or quoted.strip() for quoted, bare in re.findall(r'"([^"\n]*)"|([^\s,]+)', text)]


def _settings(head: str) -> tuple[dict[str, str], dict[str, list[str]]]:
    """The settings above the data, and the lists of labels by the start of their kind."""
    plain, *lists = _LABELS.split(head)
    labels = {}
    for kind, listed in zip(lists[::2], lists[1::2], strict=True):
        end = found.start() if (found := _NEXT_SETTING.search(listed)) else len(listed)
        plain += f"\n{listed[end:]}"
        labels[(kind or "").lower()[:3]] = _cells(listed[:end])
    return {key.lower(): value.lower() for key, value in _SETTING.findall(plain)}, labels


def _side(
    settings: dict[str, str], labels: dict[str, list[str]], embedded: set[str], kind: str, line: int
) -> _Side:
    stated = settings.get(f"n{kind[0]}") or settings.get("n") or settings.get("nr", "")
    limits.NODES.check(size := whole_number(stated, 1, "n, the number of nodes,"))
    if listed := labels.get(kind) or labels.get("", []):
        check_count(len(listed), size, "labels", line)
    return _Side(size, listed, bool(embedded & {"", kind}))


def _lists(rows: _Rows, count: int) -> list[_Rows]:
    """The rows of each matrix. A line with ! ends one."""
    lists: list[_Rows] = [[]]
    for is_end, run in groupby(rows, lambda row: row[1] == ["!"]):
        if is_end:
            lists += [[] for _ in run]
        else:
            lists[-1] += run
    found = len(lists) - (len(lists) > count and not lists[-1])
    check_count(found, count, "matrices", rows[-1][0] if rows else 1)
    return lists


def _read_lists(
    lists: list[_Rows], chosen: int, form: str, down: _Side, across: _Side, listing: Listing
) -> None:
    for number, rows in enumerate(lists):
        kept = listing if number == chosen else Listing()  # The others may name more nodes.
        for line, cells in rows:
            source = down.node(cells[0], line)
            if form.startswith("node"):
                for word in cells[1:]:
                    kept.add(line, source, across.node(word, line))
            elif len(cells) in (2, 3):
                kept.add(line, source, across.node(cells[1], line), *cells[2:])
            else:
                raise InputError(
                    f"line {line} has {len(cells)} cells; give two nodes and any weight"
                )


def _read_matrix(
    rows: _Rows,
    which: tuple[int, int],
    form: str,
    down: _Side,
    across: _Side,
    diagonal: bool,
    listing: Listing,
) -> None:
    """Add the entries of one matrix of several. They may wrap over lines."""
    cells = [(line, cell) for line, row in rows for cell in row if cell != "!"]
    size = down.size
    each = size * across.size if form == "fullmatrix" else size * (size + 1) // 2
    each += size * (down.embedded - (not diagonal)) + across.size * across.embedded
    check_count(len(cells), each * which[1], "cells", rows[-1][0] if rows else 1)
    stream = iter(cells[each * which[0] :])
    if across.embedded:
        across.labels = [next(stream)[1] for _ in range(across.size)]
    labels = []
    for source in range(size):
        labels += [next(stream)[1]] if down.embedded else []
        span = {"lowerhalf": range(source + 1), "upperhalf": range(source, size)}
        for target in span.get(form, range(across.size)):
            if diagonal or target != source:
                listing.add_entry(source, target, *next(stream))
    down.labels = labels or down.labels
