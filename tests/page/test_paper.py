"""`bench paper`, and results in a notebook."""

import base64
import html
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, WHOLE, cut, network, problem, results
from defusedxml import ElementTree
from page.reading import marks

import benchbench
from benchbench import InputError
from benchbench.workflows.paper import write_paper
from benchbench.workflows.terminal import Terminal
from benchbench_plugins.reports._charts.ranks import ranks
from benchbench_plugins.reports._charts.styles import algorithm_styles
from benchbench_plugins.reports.findings import run_findings
from benchbench_plugins.reports.page import notebook
from benchbench_plugins.reports.paper import paper_figures, paper_tables
from support import QUICK, graph_of

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not on PATH")
HOSTILE = r"[a_b] & 5% \input{x} $^~#"
PLUGIN = """
from pathlib import Path
from benchbench import report

Path("loaded").touch()

@report(target="paper", file="mine.txt")
def mine(results):
    return results.name
"""


def rows_of(table):
    return [row.split(" & ") for row in re.findall(r"^(.*) \\\\$", table, re.M)]


def paper(folder, output=None):
    return write_paper(Path(folder), output and Path(output), [], Terminal(quiet=True))


def compiled(folder, names):
    inputs = "".join(rf"\input{{{name}}}" for name in names if name.endswith(".tex"))
    start = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    (folder / "main.tex").write_text(start + inputs + r"\end{document}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "main"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert not re.search("Overfull|too large", done.stdout)


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    graphs = {
        "dataset": "planted_partition",
        "groups": 2,
        "degree": 4,
        "size": [6, 12, 24],
        "seed": [0, 1],
    }
    run = benchbench.run(
        graphs=graphs,
        algorithms=["louvain", "label_propagation"],
        budget=[0.001, 0.01],
        output=tmp_path_factory.mktemp("swept"),
        workers=1,
        **QUICK,
    )
    return run, paper(run.folder)


@pytest.fixture
def small(write):
    write("friends.csv", "from,to\nZelda,Yorick\nYorick,Xenia\nXenia,Zelda\nXenia,Wanda\n")
    plugins = [write("mine.py", PLUGIN)]
    few = {"algorithms": "louvain", "workers": 1}
    return benchbench.run("friends.csv", plugins=plugins, output="out", **few, **QUICK)


def test_the_table_has_means_spreads_the_best_and_the_marks():
    answers = {"a": [HALVES] * 2, "b": [HALVES, WHOLE, "error"], "c": [], "d": [HALVES]}
    problems = [
        problem(answers, network(label=label), proven, d={"exact": True})
        for label, proven in (("g", True), ("h", False))
    ]
    table = paper_tables(results(*problems))["table.tex"]
    header, proven, open_ = rows_of(table)
    spread = re.fullmatch(r"0.1786\$\^{\\dagger}\${\\scriptsize\\,\$\\pm\$\\,(.*)}", proven.pop(3))
    assert float(spread[1]) == pytest.approx(results(*problems).summary["q_std"][1], abs=1e-4)
    assert header == ["", "Best known", "a", "b", "c", "d"]
    assert proven == ["g", "0.3571$^{*}$", r"\textbf{0.3571}$^{*}$", "--", "0.3571$^{*}$"]
    assert "*" not in "".join(open_)
    assert (table.count(r"\caption"), table.count(r"\label{tab:made}")) == (1, 1)


def test_the_table_marks_an_algorithm_that_could_not_use_the_whole_problem():
    scored = problem({"a": [HALVES], "b": [WHOLE]}, b={"ignored": ["direction"]})
    table = paper_tables(results(scored))["table.tex"]
    assert [r"\ddagger" in cell for cell in rows_of(table)[1]] == [False, False, False, True]
    assert "ignored the weights, direction" in table


def test_where_lower_is_better_the_lowest_is_bold():
    on = network()
    found = results(problem({"a": [WHOLE], "b": [HALVES]}, on, by=cut.on(on.graph)))
    table = paper_tables(found)["table.tex"]
    assert re.findall(r"textbf{(.*?)}", table) == ["3.2500"]
    assert "cut and size (lower is better)" in table


def test_the_seeds_of_a_family_are_one_row(swept):
    run, written = swept
    rows = rows_of((written.folder / "table.tex").read_text())[1:]
    own = run.summary[run.summary["algorithm"] == "louvain"]["q_mean"].to_numpy().reshape(3, 2)
    printed = [list(map(float, re.findall(r"\d\.\d+", row[2]))) for row in rows]
    assert printed == pytest.approx(np.c_[own.mean(1), own.std(1, ddof=1)], abs=6e-5)


def test_the_diagram_joins_only_what_the_tests_do_not_part():
    answers = {"best": [HALVES], "same": [HALVES], "worst": [WHOLE]}
    graphs = [graph_of("ab ac bc cd de df ef" + " ab" * extra) for extra in range(9)]
    found = results(*(problem(answers, network(g, label=f"g{at}")) for at, g in enumerate(graphs)))
    chart = ranks(found, algorithm_styles(found)).specification()
    assert [(bar["x"], bar["x2"]) for bar in marks(chart, "rule")[2:]] == [(1.5, 1.5)]
    assert marks(chart, "text")[0]["text"] == ["1.50", "1.50", "3.00"]


def test_each_kind_of_figure_is_a_vector_drawing_one_column_wide(swept):
    _, written = swept
    kinds = {name.split("-")[0].removesuffix(".pdf") for name in written.names if ".pdf" in name}
    assert (kinds, written.faults) == ({"ranks", "ami", "gap", "quality", "scaling", "network"}, {})
    for path in written.folder.glob("*.svg"):
        assert ElementTree.parse(path).getroot().get("width") == "241pt"
        content = path.with_suffix(".pdf").read_bytes()
        assert re.search(rb"/MediaBox \[0 0 241[ .]", content)
        assert b"/Subtype /Image" not in content


@needs_tex
def test_the_latex_compiles_with_its_figures(swept):
    compiled(swept[1].folder, swept[1].names)


@needs_tex
def test_a_large_table_with_any_labels_compiles_and_fits(tmp_path):
    answers = {f"{HOSTILE}{number}": [HALVES, LOPSIDED] for number in range(6)}
    many = results(*(problem(answers, network(label=f"{HOSTILE}{at}")) for at in range(45)))
    one = results(problem({HOSTILE: [PAIRS], "b": [HALVES]}, network(label=HOSTILE)))
    files = paper_tables(many) | paper_figures(one)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    compiled(tmp_path, files)


def test_edits_are_kept_and_anonymizing_leaves_no_name(small):
    assert not Path("out/mine.txt").exists()
    for output in (None, "manuscript"):
        table = paper("out", output).folder / "table.tex"
        table.write_text("mine")
        with pytest.raises(InputError, match=r"table\.tex was edited"):
            paper("out", output)
        assert table.read_text() == "mine"
        table.unlink()
    assert "Zelda" in Path("out/paper/network-friends.svg").read_text()
    benchbench.rebuild("out", anonymize=True, quiet=True)
    assert list(Path("out/paper").iterdir()) == []
    assert not any(b"Zelda" in Path("out/paper", name).read_bytes() for name in paper("out").names)


def test_only_ones_own_folder_loads_its_plugins(small):
    paper("out")
    assert "mine.txt" in paper("out").names  # Its own files are replaced.
    Path("loaded").unlink()
    shutil.copytree("out", "theirs")
    assert "mine.txt" not in paper("theirs").names
    assert not Path("loaded").exists()


def test_a_notebook_shows_the_findings_the_table_and_a_chart_as_text():
    label = "<b>$a$"
    found = results(problem({label: [HALVES, PAIRS]}))
    shown = notebook(found)
    assert all(finding.text in html.unescape(shown) for finding in run_findings(found))
    assert f">{html.escape(label)}</td>" in shown
    assert label not in shown
    drawing = base64.b64decode(re.search('base64,(.*?)"', shown)[1])
    assert label in ElementTree.fromstring(drawing).itertext()


def test_a_run_shows_itself_with_the_chart_that_it_was_made_for(swept):
    assert 'alt="Quality against time"' in swept[0]._repr_html_()
