"""Gives every node one name of its own, and keeps track of nodes as they are renumbered."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from benchbench.errors import InputError
from benchbench.graphs.data import GraphData
from benchbench.phrases import first_few

_FLOATS = (float, np.floating)
_MOST_LISTED = 10
_MOST_TYPED_BY_HAND = 20_000
_AS_FLOAT = re.compile(r"-?\d+(\.0+|(\.\d+)?e\+\d\d)")
# Signs tell names apart, as in -1 and CD4-, and so do marks between digits.
_DIGITS_OR_SLIP = re.compile(
    r"((?<=\d)\W++(?=\d))|(?<=\w)\s*[-\u2010-\u2014]\s*(?=\w)"
    r"|[\s.,;:!?'\"`()\[\]{}_*•·。、\u2018-\u201f\u200b-\u200f\ufeff]"
)


def text_of(value: object) -> str:
    """A name or a group as text: composed, without surrounding spaces, and empty if missing.

    >>> text_of(" 007 "), text_of(7.0), text_of(float("nan"))
    ('007', '7', '')
    """
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    if type(value) is int:
        return str(value)
    if isinstance(value, _FLOATS):
        return "" if value != value else str(value).removesuffix(".0")
    return "" if value is None or repr(value) in ("<NA>", "NaT") else text_of(str(value))


def plain_number(text: str) -> str:
    """A whole number that pandas or R wrote as 2.0 or 1e+05, in digits. Other text stays."""
    if _AS_FLOAT.fullmatch(text) and (number := Decimal(text)) == number.to_integral():
        return f"{number:.0f}"
    return text


def spelling(name: str) -> str:
    """What all typings of a name share, whatever their case, spacing and punctuation.

    >>> [spelling(name) for name in ("Anne-Marie  O'Neil.", "2.0", "1e+05", "-1", "11, 2")]
    ['annemarieoneil', '2', '100000', '-1', '11, 2']
    """
    if name.isascii() and name.isalnum():
        return name.lower()
    text = plain_number(unicodedata.normalize("NFKC", name).casefold().strip())
    return _DIGITS_OR_SLIP.sub(r"\1", text)


def listed(names: Sequence[str]) -> str:
    """The first few names, for a message."""
    return first_few(list(map(repr, names)), _MOST_LISTED)


def tidy_names(data: GraphData) -> None:
    """Merge the spellings of one name, and tell apart nodes that the source named alike."""
    if isinstance(data.names, range):
        data.names = list(map(str, data.names))
        return
    typed = list(data.names)
    plain = {str} >= set(map(type, typed)) and "".join(typed).isascii()
    data.names = names = list(map(str.strip if plain else text_of, typed))
    distinct = set(names)
    if "" in distinct:
        raise InputError(f"node {names.index('') + 1:,} has a blank name; name every node")
    if len(distinct) == len(names):
        return
    if len(set(typed)) < len(typed):
        _number_namesakes(data, names)
    else:
        rearrange(data, list(dict.fromkeys(names)))


def note_lookalikes(data: GraphData) -> None:
    """Point out names that may be one node typed in two ways. They are never merged."""
    names = list(map(str, data.names))
    if len(names) > _MOST_TYPED_BY_HAND:
        joined = "".join(names)
        if "e+" not in joined and ".0" not in joined:
            return
    spell = plain_number if len(names) > _MOST_TYPED_BY_HAND else spelling
    spellings = defaultdict(list)
    for name in names:
        spellings[spell(name)].append(name)
    if alike := [name for names in spellings.values() if len(names) > 1 for name in names]:
        data.named_notices.append(
            "Kept apart, though they differ only in case, spacing, a mark or the way a number is "
            f"written: {listed(alike)}."
        )


def rearrange(data: GraphData, names: list[str]) -> None:
    """Renumber the nodes to follow `names`, which may add some. Those left out lose their edges."""
    position = {name: number for number, name in enumerate(names)}
    moved = np.array([position.get(str(name), -1) for name in data.names], np.int32)
    origin = np.full(len(names), -1)
    origin[moved[moved >= 0]] = np.flatnonzero(moved >= 0)
    data.sources, data.targets = moved[np.asarray(data.sources)], moved[np.asarray(data.targets)]
    if moved.min() < 0:
        data.keep_edges(np.flatnonzero(np.minimum(data.sources, data.targets) >= 0))
    data.attributes = {
        key: [values[old] if old >= 0 else None for old in origin.tolist()]
        for key, values in data.attributes.items()
    }
    if data.sides is not None:
        second = [name.startswith(f"{data.kinds[1]} ") for name in names]
        data.sides = np.where(origin >= 0, np.asarray(data.sides)[origin], second)
    data.names = names


def _number_namesakes(data: GraphData, names: list[str]) -> None:
    taken = Counter(names)
    shared = [name for name, count in taken.items() if count > 1]
    last = dict.fromkeys(shared, 0)
    for node, name in enumerate(names):
        while name in last and names[node] in taken:
            last[name] += 1
            names[node] = f"{name} ({last[name]})"
    data.named_notices.append(
        f"Different nodes share a name, so they are numbered (1), (2) and so on: {listed(shared)}."
    )
