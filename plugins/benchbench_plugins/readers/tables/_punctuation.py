"""Takes off the punctuation that every line of a printed or typed list shares."""

import re
from collections.abc import Sequence
from functools import lru_cache

_NUMBER = r"[-+]?\d*\.?\d+(?:e[-+]?\d+)?"
_LINK = re.compile(r"\s*(<?[-=–—]{1,2}>|<-{1,2}|--|[→←↔]|(?<=\s)[-–—](?=\s|$)|:(?=\s|$))\s*")
_HYPHEN = re.compile(r"(?<=\w)([-–])(?=\w)")
_WEIGHT = re.compile(rf"(?:(?<!\d),\s*|[:(\[]\s*|(?<![,;\s])\s+[(\[]?)(?:\w+=)?({_NUMBER})[)\]]?$")
_RULE = r"(?m)^(```\w*|[|:+ ]*(---|===)[-=|:+ ]*)$"
_QUOTED = re.compile(r"""(?<![\w"])['\u2018\u201c]([^'"\n]*?)['\u2019\u201d](?![\w"])""")
_LIST_MARK = re.compile(r"(?m)^ *(?:[-–•*]|\d+[.)]) +(?=[^\W\d]\w)")
_BRACKETED = re.compile(r"[\[{]?\s*([(\[{][^()\[\]{}]*[)\]}])?[,;]?\s*[\]}]?")


def sample_of(text: str) -> list[str]:
    """The first lines that are neither blank nor comments."""
    lines = [line.strip() for line in text[: 1 << 16].split("\n")[:-1][:100]]
    return [line for line in lines if line and line[0] not in "#%"]


def without_dictionaries(text: str) -> str:
    """Reduce the `{'weight': 2}` that ends each edge from networkx to its weight."""
    if not re.match(r"(?:#.*\n)*.+[ ,;\t]\{('.*)?\}(\n|\))", text[: 1 << 16]):
        return text
    unweighted = "1" if "'weight':" in text else ""

    @lru_cache(maxsize=4096)
    def weight(dictionary: str) -> str:
        found = re.search(r"'weight': (?:np\.\w+\()?([^,})]*)", dictionary)
        return found[1] if found else unweighted

    return re.sub(r"(?m)\{('.*?)?\}(?=\)|$)", lambda found: weight(found[0]), text)


def without_brackets(text: str) -> str:
    r"""Undo the printing of pairs, one to a line or all in one list.

    >>> without_brackets("[('a', 'b'), ('b', 'c')]\n")
    '"a", "b"\n"b", "c"\n'
    """
    if not (sample := sample_of(text) or [text[:9]])[0].startswith(("(", "[", "{")):
        return text
    plain = re.sub(r"np\.\w+\(([^()]*)\)", r"\1", text)
    if re.match(r"[\[{]\s*[(\[{]", sample[0]):
        plain = re.sub(r"(?<=[)\]}]), *(?=[(\[{])", "\n", plain)
    if not all(map(_BRACKETED.fullmatch, sample_of(plain))):
        return text
    plain = re.sub(r"(?m)^[ \t(\[{]+|[)\]}][ \t)\]},;]*$", "", plain)
    return _QUOTED.sub(r'"\1"', plain)


def without_frames(text: str) -> str:
    """Blank Markdown's rules, and take off odd quotes or list marks that start every line."""
    if re.search(_RULE, text[: 1 << 16]):
        text = re.sub(_RULE, "", text)
    for mark, plain in ((_QUOTED, r'"\1"'), (_LIST_MARK, "")):
        if (sample := sample_of(text)) and all(map(mark.match, sample)):
            text = mark.sub(plain, text)
    return text


def without_last_marks(text: str) -> str:
    """Take off a mark that ends the lines and stands nowhere else, as in `1 2;`."""
    sample = sample_of(text)
    for mark in ";,.":
        ended = sum(line.endswith(mark) for line in sample)
        inside = mark != "." and any(mark in line[:-1] for line in sample)
        if ended >= max(2, len(sample) - 2, len(sample) * 0.6) and not inside:
            return re.sub(rf"(?m)\{mark}[ \t]*$", "", text)
    return text


def without_bare_na(text: str) -> str:
    """Blank what R writes for a missing value. It would have quoted the name NA."""
    if not re.search(r"NA(?<![^\s,;|]NA)(?![^\s,;|])", text):
        return text
    return re.sub(r'("[^"]*")|(?<![^\s,;|])NA(?![^\s,;|])', lambda found: found[1] or '""', text)


def as_columns(text: str) -> tuple[str, bool | None] | None:
    r"""Lines such as `a -> b` or `Ann: Bo, Cy` with tabs instead, and whether they are arcs.

    >>> as_columns("a -> b 2\nc <- b 3\n")
    ('a\tb\t2\nb\tc\t3\n', True)
    """
    sample = sample_of(re.sub(r"\A(.+\n){1,2}\s*\n(?=.+\n.+\n)", "", text[: 1 << 16]))
    unspaced = not any(re.search(r"[\s,;|]", line) for line in sample)
    link = _HYPHEN if unspaced and not any(map(_LINK.search, sample)) else _LINK
    if not _are_linked(sample, link):
        return None
    rows = [
        [line] if line.startswith(("#", "%")) else link.split(line.strip(), maxsplit=1)
        for line in text.split("\n")
    ]
    linked = [row for row in rows if len(row) == 3]
    kinds = {_is_arc(mark) for _, mark, _ in linked}
    weighable = not any(mark == ":" or _WEIGHT.search(left) for left, mark, _ in linked)
    for row in linked:
        left, mark, right = row
        right, *weight = _WEIGHT.split(right)[:2] if weighable else [right]
        ends = [right, left] if _is_arc(mark) and mark[0] in "<←" else [left, right]
        kind = ["directed" if _is_arc(mark) else "undirected"] * (len(kinds) > 1)
        row[:] = *ends, *weight, *kind
    return "\n".join(map("\t".join, rows)), kinds == {True} or None


def _is_arc(mark: str) -> bool:
    return (mark[0] in "<←") != (mark[-1] in ">→")


def _are_linked(sample: Sequence[str], link: re.Pattern[str]) -> bool:
    """Whether a link is what first parts each line, and is not within a name or a matrix."""
    parts = [link.split(line) for line in sample]
    if any(re.search(r"[,;\t|]", each[0]) for each in parts):
        return False
    if any(re.search(r"\d +-$|^- +\d", line) for line in sample):
        return False
    once = sum(len(each) == 3 or each[3::2] == [":"] != each[1:2] for each in parts if each[0])
    bare = sum(len(each) == 1 and " " not in each[0] for each in parts)
    return once > 1 and once >= 0.8 * (len(parts) - bare - 1) and 2 * once > len(parts)
