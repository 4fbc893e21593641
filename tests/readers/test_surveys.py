"""Surveys of one made-up class, typed and exported in many ways."""

import re

import openpyxl
import pytest

from support import ROOT

CHOICES = {"Mia": "Tom Ida", "Tom": "Mia Ida", "Ida": "Mia", "Leo": "Uma Ben", "Uma": "Leo Tom"}
CHOICES |= {"Ben": "", "Zoe": ""}  # Ben did not answer, and Zoe has no tie at all.
GRAPH = " ".join(sorted(f"{name}>{other}" for name in CHOICES for other in CHOICES[name].split()))
HEADER = "Name,Friend 1,Friend 2"


def rows(line="{name},{a},{b}", spell=str, join=", "):
    """A line for each pupil. {c} is someone they dislike, and {n}, {i} and {j} are numbers."""
    names, lines = list(CHOICES), []
    for at, name in enumerate(names):
        chosen = CHOICES[name].split()
        a, b, *_ = *map(spell, chosen), "", ""
        i, j, *_ = *(names.index(each) + 1 for each in chosen), "", ""
        listed = join.join(map(spell, chosen))
        lines.append(line.format(**locals(), c=names[(at + 3) % 6], n=at + 1, sex="fm"[at % 2]))
    return lines


def text(*parts):
    return "".join(
        f"{line}\n" for part in parts for line in ([part] if isinstance(part, str) else part)
    )


def is_the_class(files, network):
    return files.spelt(network) == GRAPH and sorted(network.names) == sorted(CHOICES)


QUALTRICS = (
    "StartDate,Finished,Q1,Q2_1,Q2_2",
    "Start Date,Finished,Your name,Pick - 1,Pick - 2",
    ",".join(
        f'"{{""ImportId"":""{each}""}}"'
        for each in ("startDate", "finished", "QID1_TEXT", "QID2_1", "QID2_4")
    ),
)
READ = {
    "upper case": text(HEADER, rows(spell=str.upper)),
    "full stops": text(HEADER, rows(spell="{}.".format)),
    "stray marks": text(HEADER, rows(spell="({})!".format)),
    "no-break space": text(HEADER, rows(spell="{}\u00a0".format)),
    "totals": text(HEADER, rows(), "Summe,5,4"),
    "totals and means": text(HEADER, rows(), "", "Count,5,4", "Mean,0.7,0.6"),
    "a bare total": text(HEADER, rows(), "Total,,"),
    "footnote": text(HEADER, rows(), "* Ben was away,,"),
    "sentence": text(HEADER, rows(), "Ben was away on the day"),
    "note with a comma": text(HEADER, rows(), "Note: one was away, another is new"),
    "titles with colons": text(HEADER, "Table 1:", rows()[:3], "Table 2:", rows()[3:]),
    "titles in the numbers": text(f"No,{HEADER}", "Girls", rows("{n},{name},{a},{b}")),
    "titles with no number": text(f"No,{HEADER}", ",Girls", rows("{n},{name},{a},{b}")),
    "header again": text(HEADER, rows()[:3], HEADER, rows()[3:]),
    "spare rows": text(f"No,{HEADER}", rows("{n},{name},{a},{b}"), "8,,,", "9,,,"),
    "numbered, with spare rows": text(f"No,{HEADER}", rows("{n},{name},{i},{j}"), "8,,,"),
    "numbered, with totals": text(f"No,{HEADER}", rows("{n},{name},{i},{j}"), "Total,,5,4"),
    "one class": text("Name,Class,Friend 1,Friend 2", rows("{name},5b,{a},{b}")),
    "title of two cells": text("Teacher:,Ms Gray", "Kind,1. Wahl,2. Wahl", rows()),
    "title apart": text("Klasse,5b", "", "Kind,Wahl 1,Wahl 2", rows()),
    "french ordinals": text("Élève,1er choix,2e choix", rows()),
    "circled numbers": text("氏名,友達①,友達②", rows()),
    "chinese ordinals": text("姓名,第一选择,第二选择", rows()),
    "ideographic commas": text("名前,友達", rows("{name},{listed}", join="、")),
    "columns swapped": text("Name,Friend 2,Friend 1", rows("{name},{b},{a}")),
    "one heading for two": text("Name,Friends,", rows()),
    "headings alike": text("Name,Friend,Friend", rows()),
    "renamed by pandas": text("Name,Friend,Friend.1", rows()),
    "bare numbers": text("Name,1,2", rows()),
    "heading above": text(",Whom do you like?,", "Kind,1,2", rows()),
    "heading below": text("Name,Whom do you like?,", ",Response 1,Response 2", rows()),
    "qualtrics": text(*QUALTRICS, rows("2026-09-0{n} 10:00,True,{name},{a},{b}")),
    "bullets": text("Name,Friends", rows('{name},"{listed}"', "- {}".format, "\n")),
    "numbered in line": text("Name,Friends", rows("{name},{listed}", "1) {}".format, " ")),
    "typed": text(rows("{name}: {listed}")),
    "typed with a title": text("Class 5b, spring", "", rows("{name}: {listed}", join="; ")),
    "typed with arrows": text(rows("{name} -> {listed}")),
    "typed with dashes": text(rows("{name} - {listed}")),
    "from R": text('"Name","f1","f2"', rows('"{name}","{a}","{b}"')).replace('""', "NA"),
}


@pytest.mark.parametrize("how", READ)
def test_layouts(files, how):
    network = files.read(READ[how])
    assert files.spelt(network) == GRAPH
    assert network.names == list(CHOICES)


@pytest.mark.parametrize(
    ("roster", "answer"),
    [
        ("{0} {0}son", "{0}"),
        ('"{0}son, {0}"', "{0}"),
        ('"{0}son, {0}"', "{0} {0}son"),
        ("{0} {0}son", '"{0}son, {0}"'),
        ("{0} Lee", "{0} L."),
        ("{0}é Núñez", "{0}e"),
        ("{0} Maria Lee", "{0} Lee"),
        ("{0}-Jo O'Neil", "{0} jo oneil"),
    ],
)
def test_answers_match_other_forms_of_a_name(files, roster, answer):
    lines = [
        re.sub(r"^\w+", lambda name: roster.format(name[0]), row)
        for row in rows(spell=answer.format)
    ]
    network = files.read(text(HEADER, lines))
    short = dict(zip(network.names, CHOICES, strict=True))
    assert " ".join(sorted(f"{short[a]}>{short[b]}" for a, b in files.edges(network))) == GRAPH


def test_a_first_name_that_two_share_matches_neither(files):
    message = files.refusal(text(HEADER, "Bo Wu,Cy,", "Bo Kim,Cy,", "Cy Lee,Bo,Bo K"))
    assert "'Bo' (named once; did you mean 'Bo Wu' or 'Bo Kim'?)." in message


def test_a_pupil_with_no_tie_amid_the_others_stays_in(files):
    assert is_the_class(files, files.read(text(HEADER, rows()[:1], rows()[6:], rows()[1:6])))


def test_an_answer_with_another_accent_is_another_name(files):
    assert "'Hạ' (named once" in files.refusal(text(HEADER, "Hà,Lan,", "Lan,Hạ,Minh", "Minh,Ha,"))


def test_a_list_is_not_the_person_it_spells(files):
    survey = text("Name,Friends", "Ann,Lena", "Lena,Ann Lena", 'Ann Lena,"Ann, Lena"')
    assert files.spelt(files.read(survey)) == "Ann>Lena Ann Lena>Ann Ann Lena>Lena Lena>Ann Lena"


@pytest.mark.parametrize(
    ("line", "word"),
    [("{name},{a},{b}", word) for word in ("keiner", "99", "Mja", "Tom Smith", "not Tom")]
    + [("{n},{i},{j}", word) for word in ("99", "-1", "-2", "2.3")],
)
def test_what_matches_nobody_is_refused_until_settled(files, line, word):
    survey = text(HEADER, [re.sub(",$", f",{word}", row) for row in rows(line)])
    assert f"{word!r} (named 3 times" in files.refusal(survey)
    assert files.spelt(files.read(survey, unmatched="drop")) == files.spelt(
        files.read(text(HEADER, rows(line)))
    )
    assert len(files.read(survey, unmatched="drop").names) == 7
    kept = files.read(survey, unmatched="keep")
    assert (kept.names[7:], kept.graph.n_edges) == ([word], 12)
    assert not any(word in notice for notice in kept.notices)


def test_near_names_are_offered_and_unlike_ones_are_not(files):
    message = files.refusal(text(HEADER, "Alice,Bo,Grace", "Bo,Alise,"))
    assert "'Grace' (named once), 'Alise' (named once; did you mean 'Alice'?)" in message


def test_a_class_list_vouches_for_someone_absent(files):
    files.write("class.csv", text("name", list(CHOICES)))
    survey = text(HEADER, rows()[:5])
    assert "'Ben'" in files.refusal(survey)
    assert is_the_class(files, files.read(survey, nodes="class.csv"))


@pytest.mark.parametrize(
    ("lines", "doubted"),
    [
        (["Girls", *rows()[:3], "Boys", *rows()[3:]], "'Girls' (line 2"),
        ([*rows()[:3], "Table 2", *rows()[3:]], "'Table 2' (line 5"),
        ([*rows()[:3], "Jungen", *rows()[3:]], "'Jungen' (line 5"),
        (["Klasse", *rows()], "'Klasse' (line 2"),
        ([*rows(), "※Ben"], "'※Ben' (line 9"),
        ([*rows(), "xxx"], "'xxx' (line 9"),
        (["(example),Mia,Tom", *rows()], "'(example)' (line 2"),
        (["Class", *sorted(rows())], "'Class' (line 2"),
        ([*rows(), "2026-09-10"], "'2026-09-10' (line 9"),
        ([*rows(), "", "Checked"], "'Checked' (line 10"),
        ([*rows(), "Summe,7 pupils"], "'Summe' (line 9"),
    ],
)
def test_a_row_in_doubt_is_the_users_to_settle(files, lines, doubted):
    assert doubted in files.refusal(text(HEADER, lines))
    assert is_the_class(files, files.read(text(HEADER, lines), unmatched="drop"))


@pytest.mark.parametrize(
    "headings",
    [
        ["Name,Choice 1,Choice 2,Choice -1"],
        ["Name,+1,+2,-1"],
        ["Name,1+,2+,1-"],
        ["Name,👍 1,👍 2,👎 1"],
        ["Name,1_1,1_2,2_1"],
        ["Name,1/1,1/2,2/1"],
        ["Name,Frage 1 Wahl 1,Frage 1 Wahl 2,Frage 2 Wahl 3"],
        [",Likes,,Dislikes", ",up to two,,one", "", "Name,Choice 1,Choice 2,Choice 3"],
        ["Name,Q1.1,Q1.2,Q2.1"],
        ["Name,Friend 1,Friend 2,Friend 1"],
        ["Name,Friend 1,Friend 2,Friend 1.1"],
        ["Name,Friend 1,Friend 2,Friend 3 (least liked)"],
        ["Name,friend1_t1,friend2_t1,friend1_t2"],
        ["Name,Friend 1 2025,Friend 2 2025,Friend 1 2026"],
        ["Name,Likes,,Dislikes"],
        [",Likes,,Dislikes", "Name,Choice 1,Choice 2,Choice 3"],
        [",Frage 1,,Frage 2", "Kind,1,2,3"],
        ["Name,Likes,,Dislikes", ",1st,2nd,3rd"],
    ],
    ids=" / ".join,
)
def test_different_questions_are_never_pooled(files, headings):
    survey = text(headings, rows("{name},{a},{b},{c}"))
    advice = re.search(r"different questions.*`columns: (.*)`", files.refusal(survey))
    assert is_the_class(files, files.read(survey, format="survey", columns=advice[1]))


@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("Name,Frage 1,Frage 2,Frage 3", "{name},{a},{b},{c}"),
        ("Name,Frage 1,Frage 2", "{name},{a},{a}"),
        ("Name,Frage 1,Frage 2", '{name},"{listed}","{c}, {a}"'),
    ],
)
def test_answers_can_show_that_like_headings_ask_different_things(files, header, line):
    assert "different questions" in files.refusal(text(header, rows(line)))


@pytest.mark.parametrize("header", ["Class,Pupil,Sits with", "Klasse,Kind,Neben"])
def test_one_choice_each_is_a_survey(files, header):
    network = files.read(text(header, rows("5b,{name},{a}")))
    assert (network.graph.directed, network.graph.n_edges, len(network.names)) == (True, 5, 7)


def test_a_workbook_with_headings_merged_both_ways(files):
    cells = [["Name", "Likes", None, "Dislikes"], [None, 1, 2, 1]]
    path = files.write("g.xlsx", cells + [row.split(",") for row in rows("{name},{a},{b},{c}")])
    book = openpyxl.load_workbook(path)
    for span in ("A1:A2", "B1:C1"):
        book.active.merge_cells(span)
    book.save(path)
    assert "`columns: [1, 2, 3]`" in files.refusal(path.read_bytes(), "g.xlsx")
    assert is_the_class(files, files.load(path, columns=[1, 2, 3]))


def test_a_title_that_is_merged_across_is_no_pupil(files):
    path = files.write("g.xlsx", [row.split(",") for row in (HEADER, "Girls", *rows())])
    book = openpyxl.load_workbook(path)
    book.active.merge_cells("A2:C2")
    book.save(path)
    assert is_the_class(files, files.load(path))


def test_the_made_up_class(files):
    network = files.load(ROOT / "configs" / "made-up-class.csv")
    assert network.describe().startswith("18 nodes, 46 arcs, directed")
    assert network.named_notices[1] == "Matched to a row: 'maya' as 'Maya'."
    assert network.named_notices[2].startswith("Read as people with no tie: 'Rui'. ")
