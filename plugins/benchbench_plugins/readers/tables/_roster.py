"""Matches what people typed to the people who have a row."""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, pairwise

from benchbench import spelling
from benchbench_plugins.readers.tables._layout import is_date, is_word

_NOBODY = {"0", "na", "n/a", "#n/a", "nan", "null", "none", "nobody", "noone"}
# A separator counts once a cell lists so many people with it: "Lee, Ann" may be one person.
_SEPARATORS = (
    (re.compile(r"(?m)[;\n]|(?<![^\s,])\d\d?[.):]\s*(?=[^\W\d])|^\s*[-–•*]\s"), 1),
    (re.compile(r"[,/&+|、，]|\sand\s"), 2),  # noqa: RUF001
)
_ANY_SEPARATOR = re.compile("[,;、，]")  # noqa: RUF001
_BREAK = re.compile(r"[^\w.]|\.\D")
_MOST_WORDS = 5
_MOST_COMPARED = 2000


def listed_in(cell: str) -> list[str]:
    """The cell split at every mark that can part names, for when the people are not yet known."""
    return [part.strip() for part in _ANY_SEPARATOR.split(cell)]


def is_nobody(answer: str) -> bool:
    """Whether an answer is a dash or the like, which says that there is none."""
    return not any(map(str.isalnum, answer)) or spelling(answer) in _NOBODY


class Roster:
    """The people of a survey.

    >>> roster = Roster(["Ann Lee", "Bo Wu", "Bo Kim"])
    >>> roster.named_in(["ANN; Wu, Bo", "bo", "-"])
    [['Ann Lee', 'Bo Wu'], ['bo'], ['-']]
    """

    def __init__(self, names: Iterable[str]) -> None:
        self.names = dict.fromkeys(names)
        self._found: dict[str, list[str]] = {}

    def find(self, answer: str) -> str | None:
        """The one person whom an answer can mean."""
        if answer in self.names:
            return answer
        fitting = self._fitting(answer)
        return fitting[0] if len(fitting) == 1 else None

    def near(self, answer: str) -> list[str]:
        """The people whom an answer that matches nobody may mean."""
        key = spelling(answer)
        if (fitting := self._fitting(answer)) or not is_word(answer):
            return fitting[:3]
        full, short = self._spellings
        known = dict(islice((short | full).items(), _MOST_COMPARED))
        # One slip changes much of a short name, and little of a long one.
        close = difflib.get_close_matches(key, known, 1, 0.5 if len(key) < 4 else 0.7)
        parts = [name for word in answer.split() if (name := self.find(word))]
        return (known[close[0]] if close else parts)[:3]

    def named_in(self, cells: Sequence[str]) -> list[list[str]]:
        """Whom each cell of a column names, with what matches nobody left as typed."""
        answers = [[cell] if cell else [] for cell in cells]
        for separator, least in _SEPARATORS:
            lists = {
                text: self._parts(text, separator)
                for text in self._open(answers)
                if separator.search(text)
            }
            if any(sum(map(self._is_known, parts)) >= least for parts in lists.values()):
                answers = _replaced(answers, lists)
        lists = {text: self._runs(text) for text in self._open(answers) if " " in text}
        known = {text: list(map(self._is_known, runs)) for text, runs in lists.items()}
        # Unless spaces part the names here, "Ann Smith" is not Ann and someone else.
        if sum((True, True) in pairwise(each) for each in known.values()) < 2:
            lists = {text: runs for text, runs in lists.items() if sum(known[text]) > 1}
        return [[self.find(text) or text for text in each] for each in _replaced(answers, lists)]

    def _is_known(self, answer: str) -> bool:
        return self.find(answer) is not None

    def _open(self, answers: list[list[str]]) -> list[str]:
        """The answers that may be lists."""
        texts = {text for answer in answers for text in answer}.difference(self.names)
        return [text for text in texts if _BREAK.search(text) and self._may_be_list(text)]

    def _may_be_list(self, text: str) -> bool:
        if not self._is_known(text):
            return not (is_nobody(text) or is_date(text))
        # "Ann, Lena" is a list, even beside someone called Ann Lena.
        parts = re.split(r"[,;\n]", text)
        return len(parts) > 1 and all(map(self._is_known, parts))

    def _parts(self, text: str, separator: re.Pattern[str]) -> list[str]:
        """The text split, but for a comma within one name, as in `Lee, Ann, Wu, Bo`."""
        parts: list[str] = []
        for part in filter(None, (each.strip(" ,\t") for each in separator.split(text))):
            both = f"{parts[-1]}, {part}" if parts and f", {part}" in text else ""
            apart = both and self._is_known(parts[-1]) and self._is_known(part)
            if both and (both in self.names or (self._is_known(both) and not apart)):
                parts[-1] = both
            else:
                parts.append(part)
        return parts

    def _runs(self, text: str) -> list[str]:
        """The text split at spaces into the longest names, and what lies between them."""
        words, runs, at, between = text.split(), list[str](), 0, False
        while at < len(words):
            spans = range(min(_MOST_WORDS, len(words) - at), 0, -1)
            span = next((n for n in spans if self._is_known(" ".join(words[at : at + n]))), 0)
            run = " ".join(words[at : at + (span or 1)])
            runs.append(f"{runs.pop()} {run}" if between and not span else run)
            at, between = at + (span or 1), not span
        return runs

    def _fitting(self, answer: str) -> list[str]:
        if answer not in self._found:
            full, short = self._spellings
            decimal_comma = "," in answer and "0" not in self.names
            key = spelling(re.sub(r"(?<=\d),0+$", "", answer) if decimal_comma else answer)
            unpadded = key.lstrip("0") if key.isdecimal() else key
            self._found[answer] = (key and (full.get(key) or short.get(unpadded))) or []
        return self._found[answer]

    @cached_property
    def _spellings(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """The people by their names, and by the shorter or reordered forms of them."""
        full, short = defaultdict(list), defaultdict(list)
        for name in self.names:
            full[key := spelling(name)].append(name)
            forms = {key.lstrip("0")} if key.isdecimal() else {key, *_other_forms(name)}
            for form in forms | set(map(_without_accents, forms)):
                short[form].append(name)
        return dict(full), dict(short)


def _other_forms(name: str) -> set[str]:
    if re.fullmatch("[가-힣]{3}", name):  # A Korean family name is one syllable, with no space.
        return {name[1:]}
    family, _, given = name.rpartition(",")
    if len(words := f"{given} {family}".split()) < 2:
        return set()
    first, last = words[0], words[-1]
    forms = first, words[:-1], words, [first, last], [first, last[0]], [last, *words[:-1]]
    return {spelling(form if isinstance(form, str) else " ".join(form)) for form in forms}


def _without_accents(name: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
    return unicodedata.normalize("NFC", bare)


def _replaced(answers: list[list[str]], lists: dict[str, list[str]]) -> list[list[str]]:
    return [[name for text in answer for name in lists.get(text, [text])] for answer in answers]
