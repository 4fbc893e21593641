"""Works out whether a table is a survey, and which columns hold its people and nominations."""

import re
from collections import defaultdict
from collections.abc import Sequence

from benchbench import InputError
from benchbench_plugins.readers._numbers import is_number
from benchbench_plugins.readers.tables import _headings as headings
from benchbench_plugins.readers.tables._layout import Layout, is_date
from benchbench_plugins.readers.tables._table import HEAD_ROWS

NOBODY = {*"-–—?.0", "--", "na", "n/a", "#n/a", "null", "none", "nobody", "no one"}
# A separator counts once so many cells list so many people: "Lee, Ann" may be one person.
_SEPARATORS = ((r"[;\n]", 1, 1), (r"[,/&+|、]|\sand\s", 1, 2), (r"\s", 2, 2))
_MOST_NAME_COLUMN = 10
_MOST_AGES = 3


def nominees(cells: list[str], people: set[str]) -> list[list[str]]:
    """The names in each cell of a column, which a form may fill with several."""
    answers = [[cell] if cell else [] for cell in cells]
    for separator, least_cells, least_people in _SEPARATORS:
        lists = {
            text: [part.strip() for part in re.split(separator, text) if part.strip()]
            for text in {text for answer in answers for text in answer} - people
            if re.search(separator, text) and text.casefold() not in NOBODY and not is_date(text)
        }
        telling = sum(len(people.intersection(parts)) >= least_people for parts in lists.values())
        if telling >= least_cells:
            answers = [
                [name for text in answer for name in lists.get(text, [text])] for answer in answers
            ]
    return answers


def looks_like_survey(layout: Layout, columns: Sequence[str | int] | None) -> bool:
    """Whether each row is a person's answers. `columns` is any pair that the user chose."""
    header = layout.header or []
    if columns is not None:
        person, choice = (layout.column("columns", each) for each in columns)
        return _lists_people(layout, choice, person) or (
            bool(header) and person == person_column(layout) and looks_like_survey(layout, None)
        )
    if headings.edge_ends(header):
        return False
    person = person_column(layout)
    people, numbered = set(layout.values(person)), layout.is_numeric(person)
    one_row_each = len(people) == len(layout.sample)
    _refuse_grid(layout)
    # If few answered, or the table is longer than its sample, few nominees have a row here.
    few = not numbered and (one_row_each or len(layout.sample) >= HEAD_ROWS - 20)
    choices = _columns_naming(layout, person, 0.01 if few else 0.5)
    ends = headings.numbered_ends(header)
    if ends and (len(choices) < 2 or person in ends or numbered):
        return False
    headed, weighted = _headed_choices(layout, person), headings.weight_columns(header)
    if len(headed) > 1 or any(_lists_people(layout, at, person) for at in choices):
        return True
    if headed and one_row_each and not weighted:
        unanswered = len(layout.values(headed[0])) < len(people)
        if unanswered or headings.plain(header[headed[0]]) != "friend":
            return True
    runs = [run for run in headings.series(header) if person not in run]
    if not numbered:
        named = [at for at in choices if not all(map(is_number, layout.values(at)))]
        from_a_form = one_row_each and not weighted and layout.holds_dates(0)
        return len(named) > (not from_a_form) or any({*run} & {*choices} for run in runs)
    if header and not header[person]:  # The row numbers that R and pandas write.
        return False
    if any({*run} <= {*choices} for run in runs):
        return True
    # Weights can pass for people who are numbered.
    unclear = max(choices, default=0) > 1 and not weighted if header else _names_two(layout, people)
    if one_row_each and unclear:
        raise InputError(
            "each row may be an edge with its weight, or a person with their nominations; "
            "set `format` to edges or survey"
        )
    return False


def person_column(layout: Layout) -> int:
    """The column whose values the other columns name most often."""
    if not layout.header:
        return 0
    header = layout.header
    in_series = {at for run in headings.series(header) for at in run}
    everything = [layout.values(at) for at in range(layout.width)]

    def fitness(column: int) -> tuple[bool, bool, bool, int, bool]:
        people = set(everything[column])
        named = sum(
            not people.isdisjoint(answer)
            for cells in everything
            if cells != everything[column]
            for answer in nominees(cells, people)
        )
        nominates = column in in_series or headings.names_choices(header[column])
        distinct = 4 * len(people) > 3 * len(layout.sample) or column == 0
        dates = layout.holds_dates(column)
        return not nominates, not dates, distinct, named, headings.names_nodes(header[column])

    return max(range(min(layout.width, _MOST_NAME_COLUMN)), key=fitness)


def choice_columns(layout: Layout, person: int, width: int) -> list[int]:
    """The columns that name people. They must all answer one question."""
    if not layout.header:
        return list(range(1, width))
    _refuse_grid(layout)
    header, numbered = layout.header, layout.is_numeric(person)
    naming, headed = _columns_naming(layout, person, 0.01), _headed_choices(layout, person)
    runs = [run for run in headings.series(header) if {*run} & {*(naming or headed)}]
    in_series = {at for run in runs for at in run} - {person}
    if numbered:  # Ages can pass for people, but a class has few different ones.
        likely = _columns_naming(layout, person, 0.5)
        likely = [at for at in likely if not runs or len({*layout.values(at)}) > _MOST_AGES]
        naming = [at for at in naming if at in headed or at in likely]
    questions = defaultdict(list)
    for at in sorted({*naming, *in_series} or headed):
        questions[headings.question(header[at])].append(at)
    choices = max(questions.values(), key=len, default=[])
    if len(questions) > 1:
        raise InputError(
            f"{layout.named(sorted(at for each in questions.values() for at in each))} may answer "
            "different questions, such as likes and dislikes; choose the names and then the "
            f"nominations. For {layout.named(choices)}, set {as_options(person, choices)}"
        )
    return choices


def as_options(person: int, choices: list[int]) -> str:
    """The options that read these columns as a survey."""
    return f"`format: survey` and `columns: {[at + 1 for at in (person, *choices)]}`"


def _names_two(layout: Layout, people: set[str]) -> bool:
    rows = [set(row.cells) for row in layout.sample]
    return layout.width == 3 and all(len(row) == 3 and row <= people for row in rows)


def _lists_people(layout: Layout, column: int, person: int) -> bool:
    """Whether some cell of the column lists several people."""
    cells = layout.values(column)
    most = max(map(len, nominees(cells, set(layout.values(person)))), default=0)
    if most == 2 and layout.width > 2 and all(map(is_number, cells)):  # 7,5 may be a weight.
        return column in _headed_choices(layout, person)
    return most > 1


def _columns_naming(layout: Layout, person: int, share: float) -> list[int]:
    """The columns in which at least this share of the answers name someone who has a row."""
    names, found = layout.values(person), []
    people = set(names)
    for at in range(layout.width):
        cells = [cell for cell in layout.values(at) if cell in people or cell.lower() not in NOBODY]
        naming = sum(not people.isdisjoint(answer) for answer in nominees(cells, people))
        if cells != names and naming >= share * len(cells) > 0:
            found.append(at)
    return found


def _headed_choices(layout: Layout, person: int) -> list[int]:
    """The columns headed as nominations, but for counts and ranks beside names."""
    return [
        at
        for at, heading in enumerate(layout.header or [])
        if at != person
        and headings.names_choices(heading)
        and (layout.is_numeric(person) or not layout.is_numeric(at))
    ]


def _refuse_grid(layout: Layout) -> None:
    """Refuse a form's grid, whose headings are such as `Your friends [Ann]`."""
    asked_about = {each.rpartition("[")[2][:-1] for each in layout.header or [] if "[" in each}
    for at in range(min(layout.width, _MOST_NAME_COLUMN)):
        if not layout.is_numeric(at) and len(asked_about.intersection(layout.values(at))) > 1:
            raise InputError(
                f"this is a grid with a column for each person in {layout.named([at])}; to make "
                "it a matrix, keep that column and one question's, head each with only the "
                "person's name, and mark each tie with 1"
            )
