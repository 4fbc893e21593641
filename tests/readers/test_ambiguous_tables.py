"""Tables that are easy to misread. The class in them is made up."""

import datetime
import re

import pytest

NAMES = ["Ann", "Bo", "Cy", "Di", "Ed"]
NUMBERS = list("12345")


def survey(header, row, people=NAMES):
    """A row for each person {0}, where {1} and {2} are the next two round the table."""
    rows = (row.format(*people[at:], *people[:at], n=at + 1) for at in range(len(people)))
    return "\n".join([header, *rows]) + "\n"


def arcs(steps=(1, 2), people=NAMES):
    pairs = ((name, people[(at + step) % 5]) for at, name in enumerate(people) for step in steps)
    return " ".join(map(">".join, sorted(pairs)))


def advice(message):
    columns = re.search(r"`format: survey` and `columns: \[(.*)\]`", message)[1]
    return {"format": "survey", "columns": columns}


@pytest.mark.parametrize(
    "headings",
    [
        "First choice,Second choice",
        "Best friend,2nd friend",
        "Best friend,Second best friend",
        "Sit with (first),Sit with (second)",
        "첫번째 친구,두번째 친구",
        "Q3_1,Q3_2",
    ],
)
@pytest.mark.parametrize("people", [NAMES, NUMBERS])
def test_answers_to_one_question_are_pooled(files, headings, people):
    text = survey(f"Pupil,{headings}", "{0},{1},{2}", people)
    assert files.spelt(files.read(text)) == arcs(people=people)


@pytest.mark.parametrize(
    "headings",
    [
        "Who would you sit with?,Who don\u2019t you want to sit with?",
        "Play with,Argue with",
        "Best friend,Worst friend",
        "좋아하는 친구,싫어하는 친구",
        "Q1,Q2",
    ],
)
def test_different_questions_are_refused_with_advice_that_picks_one(files, headings):
    text = survey(f"Name,{headings}", "{0},{1},{2}")
    assert files.spelt(files.read(text, **advice(files.refusal(text)))) == arcs([1])


@pytest.mark.parametrize(("heading", "cell"), [("Number of friends", "2"), ("Avoids", "{3}")])
def test_other_numbers_are_not_pooled_with_numbered_friends(files, heading, cell):
    text = survey(f"Pupil,{heading},friend1,friend2", "{0}," + cell + ",{1},{2}", NUMBERS)
    assert files.spelt(files.read(text, **advice(files.refusal(text)))) == arcs(people=NUMBERS)


def test_a_heading_alone_makes_no_nominations(files):
    text = survey("Name,Friend 1,Why this friend?,Friend 2", "{0},{1},kind,{2}")
    assert files.spelt(files.read(text)) == arcs()


@pytest.mark.parametrize("separator", [",", ", ", ";", " / ", "/", " and ", " & ", " ", "\n"])
@pytest.mark.parametrize("people", [NAMES, NUMBERS])
def test_lists_in_a_cell_are_split(files, separator, people):
    text = survey("Pupil,Friends", '{0},"{1}' + separator + '{2}"', people)
    assert files.spelt(files.read(text)) == arcs(people=people)


def test_a_column_is_split_as_a_whole_and_names_stay_whole(files):
    text = 'Name,Friends\nAnn Lee,"Bo, Cyy"\nBo,"Ann Lee, Cy and Di Wu"\nCy,n/a\n'
    assert (
        files.spelt(files.read(text, unmatched="keep"))
        == "Ann Lee>Bo Ann Lee>Cyy Bo>Ann Lee Bo>Cy Bo>Di Wu"
    )


def test_decimal_commas_are_not_lists(files):
    assert files.spelt(files.read("1;2;1,2\n2;3;2,3\n3;1;3,1\n")) == "1-2:1.2 1-3:3.1 2-3:2.3"


@pytest.mark.parametrize("when", ["2026/09/03 9:1{n}:11 AM GMT+9", "1/2/2026 9:1{n}:11"])
@pytest.mark.parametrize("settings", [{}, {"columns": "3,4"}])
@pytest.mark.parametrize(("answer", "steps"), [('"{1}, {2}"', [1, 2]), ("{1}", [1])])
def test_a_forms_export(files, when, settings, answer, steps):
    text = survey("Zeit,E-Mail,Wer bist du?,Mit wem?", when + ",{0}@school.example,{0}," + answer)
    assert files.spelt(files.read(text, **settings)) == arcs(steps)


def test_a_forms_workbook(files):
    when = datetime.datetime(2026, 9, 3, 9)
    rows = [["시각", "성명", "누구"], [when, "a", "b, c"], [when, "b", "a"], [when, "c"]]
    assert files.spelt(files.read(rows, "g.xlsx")) == "a>b a>c b>a"


def test_numbered_people_take_their_names_if_those_differ(files):
    rows = "No,Name,First choice,Second choice\n1,Ann,2,3\n2,Bo,1,\n3,{},,\n"
    assert files.spelt(files.read(rows.format("Cy"))) == "Ann>Bo Ann>Cy Bo>Ann"
    assert files.spelt(files.read(rows.format("Bo"))) == "1>2 1>3 2>1"


RANKS = ",a,b,c\na,,1,2\nb,2,,1\nc,1,,\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (survey("Zeit,E-Mail,Mit wem?", "2026-09-0{n},{0}@school.example,{1}"), "dates"),
        (RANKS, "ranks.* `weight`"),
        ("0,1\n1,2\n1,3\n2,3\n", "pandas.* `header`"),
        ("Your name,Sit with,Play with\nAnn,Xi,Bo\nBo,Yu,Zed\nCy,Ann,Xi\n", "different questions"),
        (survey("Nr,Kind,Neben", "{0},x{0},{1}", NUMBERS), "`format` to edges or survey"),
        ("name,friend1,friend2\na,b,c\nb,a,c\nc,a,b\nb,c,a\n", "namesakes apart$"),
    ],
)
def test_refusals(files, text, words):
    assert re.search(words, files.refusal(text))


@pytest.mark.parametrize(
    ("text", "settings", "graph"),
    [
        (RANKS, {"weight": False}, "a>b a>c b>a b>c c>a"),
        (RANKS, {"weight": True}, "a>b a>c:2 b>a:2 b>c c>a"),
        ("0,1\nAnn,Bo\nBo,Cy\n", {}, "Ann-Bo Bo-Cy"),
        (",0,1\n0,0,1\n1,0,2\n2,2,3\n", {}, "0-1 0-2 2-3"),
        ("0,1\n1,2\n1,3\n", {"header": True}, "1-2 1-3"),
        ("0,1\n1,2\n1,3\n", {"header": False}, "0-1 1-2 1-3"),
        ("0,1\n1,2\n0,2\n", {}, "0-1 0-2 1-2"),
        ("0,1\n1,2\n2,3\n", {}, "0-1 1-2 2-3"),
        ("0 1\n1 2\n1 3\n", {}, "0-1 1-2 1-3"),
    ],
)
def test_readings(files, text, settings, graph):
    assert files.spelt(files.read(text, **settings)) == graph


def test_a_first_edge_that_may_be_a_header_is_pointed_out(files):
    assert any("pandas" in notice for notice in files.read("0,1\n1,2\n0,2\n").notices)


def test_ids_saved_as_floats_are_pointed_out(files):
    assert "'2.0', '2'" in files.read("from,to\n1,2.0\n2,20\n").named_notices[-1]


def test_only_named_notices_quote_headings(files):
    sheets = {"Notes": [["x"]], "Ann": [["Ann", "Bo", "Cy", "Di"], ["a", "b", 2, "c"]]}
    network = files.read(sheets, "g.xlsx", header=True, weight=3)
    assert not re.search("Ann|Bo|Cy|Di", " ".join(network.notices))
    assert "weights from column 3" in network.notices[0]
    assert "3 'Cy'" in network.named_notices[0]
