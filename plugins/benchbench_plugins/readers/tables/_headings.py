"""What column headings mean, whatever their case, spacing and punctuation."""

import re
from collections import defaultdict
from collections.abc import Sequence

from benchbench_plugins.readers._numbers import is_number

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
}
_NODE = "node|vertex|id|name|person|pupil|student|actor|user|member|character|protein|gene|v|n"
_NAMES = re.compile(f"(your|full)?({_NODE}|label|child|respondent)(id|name|s)?")
_SIDE = re.compile(f"({_NODE})(id|name)?([12ab])(id|name)?")
_CHOICE = re.compile(r"friend|choice|nomin|^alter")
_ORDINAL = re.compile(
    r"\d+(st|nd|rd|th)?|best|first|second|third|(four|fif|six)th|(첫|두|둘|세|셋|네|넷|다섯)번?째"
)
_QUESTION_NUMBER = re.compile(r"^(q(?:uestion)?\W*\d+)?", re.I)
_WEIGHTS = {"value", "w", "wt", "count", "strength", "freq", "frequency", "edgeweight"}
_BOOKKEEPING = re.compile(r"(edge|row)?(id|index|no|nr|number|key|label)?|year|date|time(stamp)?")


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


def question(heading: str) -> str:
    """What a heading asks, without the number or ordinal of the answer.

    >>> question("Best friend"), question("2nd friend"), question("Q3_1")
    ('friend', 'friend', 'q3')
    """
    _, number, rest = _QUESTION_NUMBER.split(heading, maxsplit=1)
    return plain(number or "") + _ORDINAL.sub("", plain(rest))


def are_counted(headings: Sequence[str]) -> bool:
    """Whether the headings are 0, 1 or 0, 1, 2, as pandas writes for an edge list with none."""
    return list(headings) in (["0", "1"], ["0", "1", "2"])


def series(headings: Sequence[str]) -> list[list[int]]:
    """The groups of columns whose headings differ only in a number, such as `friend1`."""
    by_stem = defaultdict(list)
    for column, heading in enumerate(headings):
        if question(heading) != plain(heading) and not is_number(heading):
            by_stem[question(heading)].append(column)
    return [columns for columns in by_stem.values() if len(columns) > 1]


def names_nodes(heading: str) -> bool:
    """Whether the heading is one such as `id`, `name` or `pupil`."""
    return bool(_NAMES.fullmatch(plain(heading)))


def names_groups(heading: str) -> bool:
    """Whether the heading is one such as `group` or `community`."""
    return plain(heading) in ("truth", "groundtruth", "group", "community", "cluster")


def names_choices(heading: str) -> bool:
    """Whether the heading is one such as `best friend`."""
    return bool(_CHOICE.search(plain(heading)))


def weight_columns(headings: Sequence[str]) -> list[int]:
    """The columns headed `weight`, or failing that with a word that means it."""
    keys = list(map(plain, headings))
    exact = [column for column, key in enumerate(keys) if key in ("weight", "weights")]
    return exact or [column for column, key in enumerate(keys) if key in _WEIGHTS]


def is_bookkeeping(heading: str) -> bool:
    """Whether the heading is one such as `id` or `year`, whose numbers are no weights."""
    return bool(_BOOKKEEPING.fullmatch(plain(heading)))
