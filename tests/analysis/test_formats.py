import csv
import io
import re
import shutil
import subprocess
from itertools import product

import numpy as np
import pandas as pd
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, everything, network, problem, results
from markdown_it import MarkdownIt

from benchbench import modularity
from benchbench.plugin.labels import label_of
from benchbench_plugins.reports.graphml import graphml
from benchbench_plugins.reports.leaderboards import latex_text
from support import ROOT, graph_of

WORDS = ["NA", "null", "007", "1e5", "C#", "김민준"]
CODE = ["=1+1", "@SUM(A1)", "</script><b>x", "[bold]", "a_b&c", "-2+3"]
MORE = ["\\input{x}", "a|b", "*a* `b`", "$x^2$ ~%", "![a](b) www.a.org", 'a"b,c;d']


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def hostile(labels):
    return everything(
        results(problem({label: [HALVES] for label in labels}, network(label=labels[0])))
    )


@pytest.mark.parametrize("names", [WORDS, MORE, ["a\nb", "a\rb", "7", "-1", "True", "a b"]])
def test_names_are_spelt_as_typed(names):
    text = everything(results(problem({"a": [HALVES]}, network(names=names))))["nodes.csv"]
    assert [row["node"] for row in rows_of(text)] == names
    assert text.startswith("\ufeff") == (names is WORDS)


def test_formulas_stay_text_and_numbers_stay_numbers():
    on = network(names=CODE, label="+g", truth="000111", truth_names=["=a", " =b"])
    found = results(problem({"@a": ["012345", "error"]}, on))
    files = {name: rows_of(text) for name, text in everything(found).items() if ".csv" in name}
    assert [row["node"] for row in files["nodes.csv"]][:2] == ["'=1+1", "'@SUM(A1)"]
    assert found.nodes.node.tolist() == CODE
    assert float(files["trials.csv"][0]["modularity"]) == pytest.approx(-34 / 196)
    for cell in (cell for rows in files.values() for row in rows for cell in row.values()):
        if cell.lstrip().startswith(tuple("=+-@")):
            assert float(cell) < 0


def test_the_files_hold_the_frames():
    answers = {"a": [f"{HALVES} error", f"{PAIRS} not_run"], "b": [PAIRS], "c": []}
    found = results(problem(answers, network(truth="000111")), problem(answers, resolution=2.0))
    outputs = everything(found)
    for name in ("summary", "trials", "nodes", "overview", "groups", "placements", "landscape"):
        plain = getattr(found, name).to_csv(index=False).replace("=boom", "'=boom")
        ours, theirs = (pd.read_csv(io.StringIO(text)) for text in (outputs[f"{name}.csv"], plain))
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-11)


def test_markdown_shows_names_as_text():
    tokens = MarkdownIt("commonmark").enable("table").parse(hostile(CODE + MORE)["leaderboard.md"])
    cells = [tokens[at + 1].children for at, token in enumerate(tokens) if token.type == "td_open"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    assert set(CODE + MORE) <= {"".join(part.content for part in cell) for cell in cells}


def test_latex_escapes():
    assert latex_text(r"\input{x}") == r"\textbackslash{}input\{x\}"
    assert latex_text("[bold] a--b") == "{[}bold{]} a-{}-b"
    assert r"a\_b\&c & " in hostile(CODE)["leaderboard.tex"]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(tmp_path):
    body = hostile(CODE + MORE)["leaderboard.tex"]
    head = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "t.tex").write_text(f"{head}\n{body}\\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "t.tex"]
    assert subprocess.run(command, cwd=tmp_path, check=False).returncode == 0


def test_the_terminal_shows_names_as_text():
    screen = hostile(["[bold]", "a\x1b[2Jb\nc"])["terminal"]
    assert "\n[bold] " in screen
    assert r"a\x1b[2Jb\nc" in screen


def test_no_file_holds_a_terminal_escape():
    names = ["a\x1b[2Jb", "\x9b31m", "c\x07", "\u202edcba", "e", "f"]
    on = network(names=names, label=names[0], truth=HALVES, truth_names=names[:2])
    found = results(problem({names[1]: [HALVES]}, on))
    outputs = everything(found)
    assert rows_of(outputs["nodes.csv"])[0]["node"] == r"a\x1b[2Jb"
    assert not re.search("[\x1b\x9b\x07\u202e]", "".join(outputs.values()))
    assert not re.search("[\x1b\x9b\x07]", "".join(*graphml(found).values()))


def swept_values(**settings):
    """The parameter and value of each row of sweeps.csv for an algorithm swept over these."""
    shown = [dict(zip(settings, values, strict=True)) for values in product(*settings.values())]
    series = {label_of("a", each): {"stem": "a", "shown": each} for each in shown}
    found = results(problem({label: [HALVES] for label in series}, **series))
    return {(row["parameter"], row["value"]) for row in rows_of(everything(found)["sweeps.csv"])}


def test_a_swept_value_is_written_as_it_was_given():
    assert swept_values(normalized=[False, True], steps=[1, 2]) == {
        ("normalized", "False"), ("normalized", "True"), ("steps", "1"), ("steps", "2"),
    }  # fmt: skip
    assert swept_values(sizes=[[10, 10], [12, 12]]) == {
        ("sizes", "[10, 10]"),
        ("sizes", "[12, 12]"),
    }
    assert swept_values(text=["x,k=1", "]"], k=[1]) == {("text", "x,k=1"), ("text", "]")}


ROSTER = ["Ann", "Bea", "Cyd", "Dov", "Eli", "Fay"]


def class_of_six(rewirings=0, **options):
    graph = graph_of("ab:2 ba ac bc cd de:3 ed df", directed=True)
    more = {"truth_names": ["Ann's", "Eli's"], "named_notices": ["Ann chose Zed"]}
    on = network(graph, "00?111", names=ROSTER, **more)
    return results(problem({"a": [HALVES, HALVES, LOPSIDED]}, on, rewirings=rewirings), **options)


def test_anonymized_outputs_hold_no_name_or_original_id():
    found = class_of_six(secret="s")
    text = "".join(everything(found).values()) + str(found.problems[0].network)
    assert not [word for word in [*ROSTER, "Zed", HALVES] if word in text.replace(".000111", "")]
    assert found.problems[0].network.graph.given.tolist() == list(range(6))


def test_anonymizing_changes_no_figure():
    plain, hidden = class_of_six(19), class_of_six(19, secret="s")
    pd.testing.assert_frame_equal(plain.summary, hidden.summary)
    pd.testing.assert_frame_equal(*(r.overview.drop(columns="partition") for r in (plain, hidden)))
    columns = ["stability", "choices_made", "choices_received"]
    assert sorted(plain.nodes[columns].values.tolist()) == sorted(
        hidden.nodes[columns].values.tolist()
    )
    shuffled = hidden.problems[0]
    assert modularity(shuffled.network.graph, shuffled.best) == plain.summary.q_best[0]


def test_the_order_follows_the_stores_secret_and_not_the_roster():
    def place_of_unknown(secret):
        return int(np.argmin(class_of_six(secret=secret).problems[0].network.truth))

    assert {place_of_unknown(str(n)) for n in range(40)} == set(range(6))


def test_the_manual_explains_every_column():
    manual = (ROOT / "docs" / "figures.md").read_text()
    found = class_of_six()
    names = (
        "summary",
        "trials",
        "nodes",
        "overview",
        "placements",
        "landscape",
        "restarts",
        "sweeps",
        "groups",
        "objectives",
        "overlaps",
    )
    frames = [
        *(getattr(found, name) for name in names),
        found.ranking.ranks,
        found.ranking.comparisons,
    ]
    columns = {re.sub("^(ari|vi)_", "NAME_", column) for frame in frames for column in frame}
    columns = {re.sub("^.*_(mean|rate)_(low|high)$", r"COLUMN_\2", column) for column in columns}
    assert [column for column in columns if f"`{column}`" not in manual] == []
