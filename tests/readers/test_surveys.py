"""Surveys of one made-up class, typed and exported in many ways."""

import re

import networkx as nx
import numpy as np
import openpyxl
import pytest

from benchbench import InputError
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


CLASS = "Ada Ben Cleo Dan Eva Finn Gia Hugo Ines Jon Kim Leo Mia Nico Olga Pia Quin Rui Sara Tom"
CLASS = CLASS.split()


def made_up_class(seed, last="like", names=CLASS):
    """Rows of three choices among four circles of friends. The last may be a dislike."""
    rng = np.random.default_rng(seed)
    circle, taste = rng.permutation(len(names)) % 4, rng.normal(size=(len(names),) * 2)
    liking = 3 * (circle == circle[:, None]) + taste + taste.T / 2 - 99 * np.eye(len(names))
    best = np.argsort(-liking)[:, [0, 1, 2 if last == "like" else -3]]
    return [
        ",".join([name, *(names[at] for at in row)]) for name, row in zip(names, best, strict=True)
    ]


FULL = [f"{name} {name[::-1].title()}son" for name in CLASS]
MIXED = [*CLASS[1::2], *CLASS[0::2]]
SPANISH = "Nombre,Opción 1,Opción 2,Opción 3"


@pytest.mark.parametrize(
    ("names", "above", "below"),
    [
        (CLASS, "", "Klassenstärke,,,"),
        (MIXED, "", "Anzahl,,,"),
        (CLASS, "Max,Ada,Ben,", ""),
        (MIXED, "Erika Roe,Ada,Ben,", ""),
        (MIXED, "XXX1,Ada,Ben,", ""),
        (MIXED, "Max,Ada,Ben,\n,,,", ""),
        (MIXED, "Beispiel,Ada,Ben,", ""),
    ],
)
def test_a_first_or_last_row_that_breaks_the_pattern_is_in_doubt(files, names, above, below):
    lines = made_up_class(0, names=names)
    survey, clean = text(SPANISH, above, lines, below), files.read(text(SPANISH, lines))
    assert f"certain: {(above or below).split(',')[0]!r} (line" in files.refusal(survey)
    settled = files.read(survey, unmatched="drop")
    assert (settled.names, files.edges(settled)) == (names, files.edges(clean))


def test_an_example_that_lacks_what_every_pupil_has_is_in_doubt(files):
    lines = [f"{line},{'fm'[at % 2]}" for at, line in enumerate(made_up_class(0, names=MIXED))]
    assert "'Max' (line 2" in files.refusal(text(f"{SPANISH},Sexo", "Max,Ada,Ben,,", lines))


@pytest.mark.parametrize(
    ("names", "at", "line"),
    [
        (MIXED, 0, "Max,Ada,Ben,"),
        (MIXED, 20, "Max,,,"),
        (CLASS, 0, "Abe,,,"),
        (CLASS, 20, "Zoe,,,"),
        (FULL[::-1], 0, "Max Roe,,,"),
        (FULL[::-1], 10, "Max Roe,,,"),
    ],
)
def test_a_pupil_whom_nobody_names_stays_in_if_the_row_is_like_the_others(files, names, at, line):
    halves = [each for half in (names[:10], names[10:]) for each in made_up_class(1, names=half)]
    network = files.read(text(HEADER + ",Friend 3", halves[:at], line, halves[at:]))
    assert network.names == [*names[:at], line.split(",")[0], *names[at:]]


def test_dislikes_under_a_like_heading_are_told_by_where_they_fall(files):
    def refused(last):
        count = 0
        for seed in range(20):
            try:
                files.read(text(SPANISH, made_up_class(seed, last)))
            except InputError as error:
                count += "different questions" in str(error)
        return count

    assert refused("like") == 0 and refused("dislike") >= 16


def test_numbered_questions_are_not_pooled_unless_asked(files):
    survey = text("Nombre,Pregunta 1,Pregunta 2", rows())
    assert "different questions" in files.refusal(survey)
    assert is_the_class(files, files.read(survey, columns=[1, 2, 3]))


@pytest.mark.parametrize("header", [[], ["Nr,Wahl"], ["id,friend"]])
@pytest.mark.parametrize("code", ["99", "-1", "888"])
def test_a_code_among_one_choice_each_is_no_pupil(files, header, code):
    lines = [f"{n},{n % 8 + 1 if n % 4 else code}" for n in range(1, 9)]
    assert f"certain: {code!r} (" in files.refusal(text(header, lines))
    network = files.read(text(header, lines), unmatched="drop", directed=True)
    assert files.spelt(network) == "1>2 2>3 3>4 5>6 6>7 7>8"


@pytest.mark.parametrize("delimiter", " \t,")
@pytest.mark.parametrize("both_ends", [False, True])
def test_bare_lists_of_neighbours_are_undirected(files, delimiter, both_ends):
    graph = nx.relabel_nodes(nx.barbell_graph(4, 1), dict(enumerate(CLASS)))
    lines = nx.generate_adjlist(graph.to_directed() if both_ends else graph, delimiter)
    network = files.read(text(lines), "g.txt")
    assert files.edges(network) == {tuple(sorted(edge)): 1 for edge in graph.edges}
    assert not network.survey


@pytest.mark.parametrize(
    "lists",
    [
        "Al Bo Cy\nBo Cy Di\nCy Di Ed\n",
        "Al,Bo,Cy\nBo,Di\nDi,Ed\n",
        "Al,Bo,Cy,Di,Ed\nBo,Ed\nCy,Ed\nDi,Ed\n",
    ],
)
def test_lists_whose_neighbours_have_no_line_ask_for_their_format(files, lists):
    assert "`format: adjlist`" in files.refusal(lists, "g.txt")


@pytest.mark.parametrize(
    ("content", "options", "survey"),
    [
        (text(HEADER, rows()), {}, True),
        (text(HEADER, rows()), {"survey": False}, False),
        (text(HEADER, rows()), {"directed": False}, False),
        ("pupil,friend\na,b\na,c\n", {"directed": True}, True),
        ("from,to\na,b\na,c\n", {"directed": True}, False),
        ("from,to\na,b\na,c\n", {"survey": True}, True),
    ],
)
def test_which_graphs_are_surveys(files, content, options, survey):
    assert files.read(content, **options).survey is survey


def test_signed_ties_are_no_survey(files):
    assert "survey: " in files.refusal("a,b,1\nb,c,-1\n", survey=True)
