"""A survey's plain answers."""

import html
import re

import pytest
from analysis.made import HALVES, network, problem, results
from page.reading import built, own_part

import benchbench
from benchbench_plugins.reports.findings import run_findings
from support import ROOT, graph_of


def answers_of(text):
    found = re.findall(r'class="answer-(\w+)">(.*?)</div>', text, re.S)
    lines = {name: re.findall("<p>(.*?)</p>", body) for name, body in found}
    return {k: [html.unescape(re.sub("<.*?>", "", x)) for x in each] for k, each in lines.items()}


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("survey")
    few = {"algorithms": ["leiden", "walktrap"], "seeds": 3, "orders": 3, "significance": 19}
    return benchbench.run(ROOT / "configs/survey.yaml", output=folder, workers=1, quiet=True, **few)


def test_the_shipped_survey_is_answered_before_any_jargon(shipped):
    text = own_part((shipped.folder / "report.html").read_text("utf-8"))
    answers = answers_of(text)
    assert list(answers) == ["groups", "unsure", "unchosen", "chance", "file"]
    assert answers["groups"][0] == "Group 1 Ada, Bea, Cleo, Dara and Elif"
    assert answers["groups"][-1] == "In no group Rui"
    assert [line.split()[0] for line in answers["unsure"]] == ["Jun"]
    assert answers["unchosen"][0].startswith("Quinn and Rui.")
    assert answers["chance"][0].startswith(
        "Yes. Shuffled choices gave groups this clear in none of"
    )
    assert answers["file"] == [
        "No choices from Pia and Rui. If they answered, add their choices.",
        "Spelt in two ways, so we read 'maya' as 'Maya'.",
        "No choice to or from 'Rui'. Delete any such row that is a title or a note.",
    ]
    words = re.sub(r"<script.*?</script>|<.*?>", " ", text, flags=re.S)
    plain = words[: words.index("How the groups were found")]
    assert not re.search(
        r"\b(nodes?|arcs?|Q|optimum|rewir\w*|algorithms?|partition)\b", plain, re.I
    )


def test_the_seating_is_not_called_the_truth(shipped):
    text = own_part((shipped.folder / "report.html").read_text("utf-8"))
    said = " ".join(finding.text for finding in run_findings(shipped))
    judging = re.compile(r"true group|the truth|wrong|placed apart", re.I)
    assert judging.findall(text + said) == []


def test_a_close_call_and_a_choice_of_oneself_are_named():
    graph = graph_of("ab ba ac cb cd ec de ed ef fd aa", directed=True)
    answers = answers_of(built(results(problem({"x": [HALVES]}, network(graph, survey=True)))))
    assert answers["unsure"] == ["c is in group 1, but is at least as closely linked to group 2."]
    assert answers["unchosen"] == ["Everyone was chosen."]
    assert answers["chance"] == ["That could not be tested: it is made up."]
    assert answers["file"] == ["a chose their own name."]


def test_several_surveys_open_with_the_first_one():
    graph = graph_of("ab ba bc cb de ed fd", directed=True)
    classes = (network(graph, label=label, survey=True) for label in "gh")
    text = built(results(*(problem({"x": [HALVES]}, each) for each in classes)))
    assert text.index("Who is in which group?") < text.index('class="tiles"')
    assert answers_of(text)["unchosen"][0].startswith("f.")


def test_a_food_web_has_no_pupils():
    web = network(graph_of("ab ac bc cd de df ef", directed=True), HALVES)
    text = built(results(problem({"x": [HALVES]}, web)))
    assert (answers_of(text), "true groups" in text, "--survey" in text) == ({}, True, True)
    assert not re.search("chose|given groups", text, re.I)


@pytest.mark.parametrize("secret", [None, "secret"])
def test_no_number_is_skipped_for_someone_in_no_group(secret):
    graph = graph_of("ab ba cd de ed ef fd", directed=True)
    found = results(problem({"x": ["001222"]}, network(graph, survey=True)), secret=secret)
    leads = [line[:7] for line in answers_of(built(found))["groups"]]
    assert leads == ["Group 1", "Group 2", "In no g"]
    assert found.groups["size"].tolist()[-1] == 1
    assert found.problems[0].partition().tolist() == found.nodes["best"].tolist()
