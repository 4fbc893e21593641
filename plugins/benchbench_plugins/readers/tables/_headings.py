"""What column headings mean, whatever their case, spacing and punctuation."""

import re
from collections.abc import Sequence
from functools import lru_cache

_TARGETS_OF = {
    "source": ("target", "destination", "dest"),
    "src": ("dst", "dest", "tgt", "trg"),
    "from": ("to",),
    "origin": ("destination",),
    "sender": ("receiver", "recipient"),
    "ego": ("alter",),
    "who": ("whom",),
    "tail": ("head",),
    "nominator": ("nominee",),
    "citing": ("cited",),
    "follower": ("followee",),
    "parent": ("child",),
}
_NODE = "node|vertex|id|name|person|pupil|student|actor|user|member|character|protein|gene|v|n"
_NAMES = re.compile(f"(your|full)?({_NODE}|label|child|respondent)(id|name|s)?")
_SIDE = re.compile(f"({_NODE})(id|name)?([123ab])(id|name)?")
_CHOICE = re.compile(r"friend|choice|nomin|^alter")
_GROUPS = re.compile(
    r"(ground)?truth|(group|community|cluster)(id)?|membership|seuratclusters|modularityclass"
)
_WEIGHTS = {"value", "w", "wt", "count", "strength", "freq", "frequency", "edgeweight"}
_BOOKKEEPING = re.compile(
    r"(edge|row)?(id|suid|index|no|nr|number|key|label)?|year|date|time(stamp)?"
)


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """A heading reduced to its letters and digits, in lower case."""
    return re.sub(r"[\W_]", "", heading.casefold())


def edge_ends(headings: Sequence[str]) -> tuple[int, int] | None:
    """The two columns that are headed as the ends of an edge.

    >>> edge_ends(["Id", "Target", "Source"])
    (2, 1)
    """
    keys = list(map(plain, headings))
    short = [re.sub(r"(node)?(id|name)?$", "", key) for key in keys]
    for spelt in (keys, short):
        for source, key in enumerate(spelt):
            for other in _TARGETS_OF.get(key, ()):
                if other in spelt:
                    return source, spelt.index(other)
    return None


def numbered_ends(headings: Sequence[str]) -> tuple[int, int] | None:
    """Two columns such as `node1` and `node2`, which could also be names of nodes."""
    sides = [
        (at, side) for at, key in enumerate(map(plain, headings)) if (side := _SIDE.fullmatch(key))
    ]
    if [side[3] for _, side in sides] in (["1", "2"], ["a", "b"]):
        return sides[0][0], sides[1][0]
    return None


def are_counted(headings: Sequence[str]) -> bool:
    """Whether the headings are 0, 1 or 0, 1, 2, as pandas writes for an edge list with none."""
    return list(headings) in (["0", "1"], ["0", "1", "2"])


def names_nodes(heading: str) -> bool:
    """Whether the heading is one such as `id`, `name` or `pupil`."""
    return bool(_NAMES.fullmatch(plain(heading)))


def names_groups(heading: str) -> bool:
    """Whether the heading is one such as `group` or `community`."""
    return bool(_GROUPS.fullmatch(plain(heading)))


def names_choices(heading: str) -> bool:
    """Whether the heading is one such as `best friend`."""
    return bool(_CHOICE.search(plain(heading)))


def ask_choices(ends: Sequence[str]) -> bool:
    """Whether an edge list's ends are headed as people's choices, as `pupil` and `friend` are."""
    return any(map(names_choices, ends)) or "chosen" in map(plain, ends)


def weight_columns(headings: Sequence[str]) -> list[int]:
    """The columns headed `weight`, or failing that with a word that means it."""
    keys = list(map(plain, headings))
    exact = [column for column, key in enumerate(keys) if key in ("weight", "weights")]
    return exact or [column for column, key in enumerate(keys) if key in _WEIGHTS]


def is_bookkeeping(heading: str) -> bool:
    """Whether the heading is one such as `id` or `year`, whose numbers are no weights."""
    return bool(_BOOKKEEPING.fullmatch(plain(heading)))
