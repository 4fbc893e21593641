"""Works out whether a table is a survey, and which columns hold its people and nominations."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout
from benchbench_plugins.readers.tables._questions import by_question, series
from benchbench_plugins.readers.tables._roster import Roster, is_nobody
from benchbench_plugins.readers.tables._table import HEAD_ROWS

_MOST_NAME_COLUMN = 25  # Qualtrics writes 17 columns of its own first.
_MOST_AGES = 3
_MOST_IN_CLASS = 300
_ROWS_OF_EVIDENCE = 60


class Answers:
    """A table's sample, read as if one column held the people."""

    def __init__(self, layout: Layout, person: int, most_rows: int | None = None) -> None:
        self.layout, self.person = layout, person
        self._rows = layout.sample[:most_rows]
        self.people = layout.values(person)
        self.roster = Roster(self.people)
        self.numbered = layout.is_numeric(person)
        self.one_row_each = len(self.roster.names) == len(self.people)
        self.width = max(layout.width, *(len(row.cells) for row in layout.sample))
        self._read: dict[int, list[list[str]]] = {}

    def of(self, column: int) -> list[list[str]]:
        """Whom each row names in a column, and what matches nobody."""
        if column not in self._read:
            cells = [row.cell(column) for row in self._rows]
            self._read[column] = [
                [name for name in answer if name in self.roster.names or not is_nobody(name)]
                for answer in self.roster.named_in(cells)
            ]
        return self._read[column]

    def hits(self, column: int) -> int:
        """How many rows name someone else who has a row."""
        return sum(
            any(name in self.roster.names and name != row.cell(self.person) for name in answer)
            for row, answer in zip(self._rows, self.of(column), strict=True)
        )

    def naming(self, share: float) -> list[int]:
        """The columns in which at least this share of the answers name someone who has a row."""
        others = (at for at in range(self.width) if at != self.person)
        return [at for at in others if self.hits(at) >= share * sum(map(bool, self.of(at))) > 0]

    def lists_people(self, column: int) -> bool:
        """Whether some cell of the column lists several people."""
        most = max(map(len, self.of(column)), default=0)
        if most == 2 and self.layout.width > 2 and all(map(is_number, self.layout.values(column))):
            return column in self.headed  # 7,5 may be a weight.
        return most > 1

    @cached_property
    def headed(self) -> list[int]:
        """The columns headed as nominations, but for counts and ranks beside names."""
        return [
            at
            for at, heading in enumerate(self.layout.header or [])
            if at != self.person
            and headings.names_choices(heading)
            and (self.numbered or not self.layout.is_numeric(at))
        ]

    @cached_property
    def runs(self) -> list[list[int]]:
        """The groups of columns that are headed alike."""
        groups = series(self.layout.heading_rows, self.width) if self.layout.header else []
        return [group for group in groups if self.person not in group]


def likely_answers(layout: Layout) -> Answers:
    """The reading whose people the other columns name most often."""
    if not (header := layout.header):
        return Answers(layout, 0)
    groups = series(layout.heading_rows, len(header))
    in_series = {at for group in groups if header[group[1]] for at in group}

    def fitness(answers: Answers) -> tuple[bool, bool]:
        column = answers.person
        nominates = column in in_series or headings.names_choices(header[column])
        distinct = 4 * len(answers.roster.names) > 3 * len(answers.people) or column == 0
        filled = 2 * len(answers.people) > len(layout.sample)
        return not nominates, distinct and filled

    def evidence(answers: Answers) -> tuple[int, bool]:
        others = (at for at in range(answers.width) if at != answers.person)
        return sum(map(answers.hits, others)), headings.names_nodes(header[answers.person])

    columns = range(min(len(header), _MOST_NAME_COLUMN))
    readings = [Answers(layout, at, _ROWS_OF_EVIDENCE) for at in columns]
    best = max(map(fitness, readings))
    fitting = [each for each in readings if fitness(each) == best]
    return Answers(layout, (max(fitting, key=evidence) if fitting[1:] else fitting[0]).person)


def looks_like_survey(layout: Layout, columns: Sequence[str | int] | None) -> bool:
    """Whether each row is a person's answers. `columns` is any pair that the user chose."""
    header = layout.header or []
    if columns is not None:
        person, choice = (layout.column("columns", each) for each in columns)
        return Answers(layout, person).lists_people(choice) or (
            bool(header)
            and person == likely_answers(layout).person
            and looks_like_survey(layout, None)
        )
    if headings.edge_ends(header):
        return False
    cells = "".join(cell for row in layout.sample for cell in row.cells)
    repeated = len(set(layout.values(0))) < len(layout.sample)
    if not header and repeated and cells.replace(".", "").isdecimal():
        return False  # Bare numbers, with several rows for one node. Matching them takes time.
    answers = likely_answers(layout)
    person, numbered, one_row_each = answers.person, answers.numbered, answers.one_row_each
    # If few answered, or the table is longer than its sample, few nominees have a row here.
    few = not numbered and (one_row_each or len(layout.sample) >= HEAD_ROWS - 20)
    choices = answers.naming(0.01 if few else 0.5)
    ends = headings.numbered_ends(header)
    if ends and (len(choices) < 2 or person in ends or numbered):
        return False
    headed, weighted = answers.headed, headings.weight_columns(header)
    if len(headed) > 1 or any(map(answers.lists_people, choices)):
        return True
    if header and one_row_each and not weighted and _asks_one_choice(answers, choices):
        return True
    if not numbered:
        further = {cell for row in layout.sample for cell in row.cells[2:] if not is_number(cell)}
        ragged = further and len({len(row.cells) for row in layout.sample}) > 1
        if (
            not header
            and one_row_each
            and (ragged or further & {*answers.people, *layout.values(1)})
        ):
            return True
        named = [at for at in choices if not all(map(is_number, layout.values(at)))]
        return len(named) > 1 or any({*run} & {*choices} for run in answers.runs)
    if header and not header[person]:  # The row numbers that R and pandas write.
        return False
    if any({*run} <= {*choices} for run in answers.runs):
        return True
    # Weights can pass for people who are numbered.
    unclear = max(choices, default=0) > 1 and not weighted if header else _names_two(answers)
    if one_row_each and unclear:
        raise InputError(
            "each row may be an edge with its weight, or a person with their nominations; "
            "set `format` to edges or survey. A node table goes in `nodes`"
        )
    return False


def choice_columns(answers: Answers) -> list[int]:
    """The columns that name people. They must all answer one question."""
    layout, headed = answers.layout, answers.headed
    if not layout.header:
        return list(range(1, answers.width))
    naming = answers.naming(0.01)
    runs = [run for run in answers.runs if {*run} & {*(naming or headed)}]
    if answers.numbered:  # Ages can pass for people, but a class has few different ones.
        likely = answers.naming(0.5)
        likely = [at for at in likely if not runs or len({*layout.values(at)}) > _MOST_AGES]
        naming = [at for at in naming if at in headed or at in likely]
    found = sorted({*naming, *(at for run in runs for at in run)} or headed)
    questions = by_question(layout.heading_rows, found)
    if len(questions) == 1 and not _answered_as_one(answers, found):
        questions = [[at] for at in found]
    choices = max(questions, key=len, default=[])
    if len(questions) > 1:
        option = layout.as_option([answers.person, *choices])
        raise InputError(
            f"{layout.named(found)} may answer different questions, such as likes and dislikes; "
            "choose the names and then all the columns of one question. For "
            f"{layout.named(choices)}, set `format: survey` and {option}. If all are one "
            "question, list them all there"
        )
    return choices


def _asks_one_choice(answers: Answers, choices: list[int]) -> bool:
    """Whether a table with a row for each person is a survey, though few columns name people."""
    layout, person = answers.layout, answers.person
    header = layout.header or []
    if headed := answers.headed:
        if headings.plain(header[headed[0]]) != "friend":
            return True
    elif not (choices and choices[0] < len(header)) or (answers.numbered and layout.width > 2):
        return False
    column = (headed or choices)[0]
    pairs = {(row.cell(person), row.cell(column)) for row in layout.sample}
    # An edge list has no blank ends, and an undirected one lists no pair both ways.
    if any(
        not target or (source != target and (target, source) in pairs) for source, target in pairs
    ):
        return True
    asked = headings.names_nodes(header[person]) and len(header[column].split()) > 1
    return not answers.numbered and (asked or layout.holds_dates(0))


def _answered_as_one(answers: Answers, columns: list[int]) -> bool:
    """Whether columns that are headed alike are also filled in as the slots of one question."""
    read = [answers.of(at) for at in columns]
    if sum(3 * sum(len(each) > 1 for each in column) > len(column) for column in read) > 1:
        return False
    if set(columns) <= set(answers.headed):
        return True
    known, least = answers.roster.names, max(2, len(read[0]) / 4)
    rows = (
        [name for each in row for name in each if name in known] for row in zip(*read, strict=True)
    )
    twice = sum(len(set(names)) < len(names) for names in rows)
    # Whoever leaves one slot empty leaves the next one empty too.
    after_gaps = (
        sum(bool(late and not early) for early, late in zip(*pair, strict=True))
        for pair in pairwise(read)
    )
    return (
        twice < least and max(after_gaps, default=0) < least and not _leaves_circles(answers, read)
    )


def _leaves_circles(answers: Answers, read: list[list[list[str]]]) -> bool:
    """Whether some columns hold friendships, which are returned, and a later one ignores them.

    One more friend is often among one's admirers or friends' friends, and a dislike is not.
    """
    position = {name: at for at, name in enumerate(answers.roster.names)}
    if (size := len(position)) > _MOST_IN_CLASS or not 1 < len(read) < 10:
        return False
    chosen, own = np.zeros((len(read), size, size), bool), np.eye(size, dtype=bool)
    for ties, column in zip(chosen, read, strict=True):
        for row, answer in zip(answers.layout.sample, column, strict=True):
            if (person := position.get(row.cell(answers.person))) is not None:
                ties[person, [position[name] for name in answer if name in position]] = True
    for at in range(1, len(read)):
        others = np.delete(chosen, at, 0).any(axis=0) & ~own
        linked, free = (others | others.T).astype(float), ~others & ~own
        near = (linked + linked @ linked > 0) & free
        by_chance = chosen[at].sum(axis=1) @ (near.sum(axis=1) / free.sum(axis=1).clip(1))
        mutual = (others & others.T).sum() >= max(6, 3 * others.mean() * others.sum())
        if mutual and by_chance >= 1.5 and (chosen[at] & near).sum() < 0.9 * by_chance:
            return True
    return False


def _names_two(answers: Answers) -> bool:
    rows = [set(row.cells) for row in answers.layout.sample]
    people = answers.roster.names.keys()
    return answers.layout.width == 3 and all(len(row) == 3 and row <= people for row in rows)
