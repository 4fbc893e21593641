"""Results folders as people share, receive and move them."""

import shutil
from pathlib import Path

import networkx as nx
import openpyxl
import pandas as pd
import pytest

import benchbench
from support import QUICK

ONE = {"algorithms": ["random"], "seeds": 1, "orders": 1, **QUICK}
FLAGS = ["--algorithm=random", "--seeds=1", "--orders=1", "--no-optimum", "--significance=0"]
PUPILS = ["Annika", "Bogdan", "Cyprian", "Dilara", "Edmundo", "Florin"]
SECRETS = [*PUPILS, "MsOkafor", "Seatmates", "Windowside", "Doorside"]


@pytest.fixture
def survey(workdir):
    book = openpyxl.Workbook()
    book.active.title = "MsOkafor"
    book.active.append(["name", "choice 1", "choice 2", "Seatmates"])
    for number, name in enumerate(PUPILS):
        table = number // 3
        friends = [PUPILS[3 * table + (number + step) % 3] for step in (1, 2)]
        book.active.append([name, *friends, ("Windowside", "Doorside")[table]])
    book.save("class.xlsx")
    return {"file": "class.xlsx", "sheet": "MsOkafor", "truth": "Seatmates"}


def secrets_in(folder):
    contents = b"".join(file.read_bytes() for file in Path(folder).rglob("*") if file.is_file())
    return [secret for secret in SECRETS if secret.encode() in contents]


def test_an_anonymized_folder_names_nobody_and_its_owner_can_go_on(survey, capsys):
    named = benchbench.run(graphs=[survey], **ONE | {"optimum": True})
    assert secrets_in("results/class") == SECRETS
    hidden = benchbench.run(graphs=[survey], anonymize=True, **ONE | {"optimum": True})
    assert secrets_in("results/class") == []
    table = Path("results/class.private/names.txt")
    assert str(table) in capsys.readouterr().err
    assert hidden.problems[0].scored.series[0].reused == 1
    assert benchbench.verify("results/class")[0].outcome == "verified"

    real = dict(line.split("\t") for line in table.read_text().splitlines()[1:])
    looked_up = dict(zip(hidden.nodes.node.map(real), hidden.nodes.truth.map(real), strict=True))
    assert looked_up == dict(zip(named.nodes.node, named.nodes.truth, strict=True))
    assert benchbench.run(graphs=[survey], **ONE | {"optimum": True}).nodes.equals(hidden.nodes)
    assert benchbench.rebuild("results/class", anonymize=False).nodes.equals(named.nodes)
    assert benchbench.rebuild("results/class", anonymize=True).nodes.equals(hidden.nodes)
    table.parent.rename("somewhere safe")
    benchbench.optimum(survey)
    assert secrets_in("results/class") == []


def test_two_sheets_of_a_workbook_keep_their_names_out_of_the_labels(survey):
    results = benchbench.run(graphs=["class.xlsx", survey], anonymize=True, output="out", **ONE)
    assert results.overview.graph.nunique() == 2
    assert secrets_in("out") == []


def test_an_edited_file_that_may_hold_names_fails_the_anonymizing(survey, bench, write):
    bench("run", "class.xlsx", *FLAGS, "--output=out")
    write("out/class.groups.graphml", "edited, and about Annika")
    finished = bench("run", "barbell", *FLAGS, "--output=out", "--anonymize")
    assert (finished.status, "class.groups.graphml" in finished.err) == (1, True)


@pytest.mark.parametrize(("where", "folder"), [("theirs/out", "."), ("theirs", "out")])
def test_someone_elses_plugins_do_not_run(bench, write, workdir, monkeypatch, where, folder):
    bench("run", "barbell", *FLAGS, "--output=out")
    shutil.copytree("out", "theirs/out")
    write(f"{where}/plugins/theirs.py", f"open({str(workdir / 'ran')!r}, 'w').close()")
    monkeypatch.chdir(where)
    assert [bench(command, folder).status for command in ("verify", "report")] == [0, 0]
    assert not (workdir / "ran").exists()


def test_metrics_and_reports_added_since_the_run_survive_a_move(bench, write):
    bench("run", "barbell", *FLAGS, "--output=out")
    write(
        "more.py",
        """
        from benchbench import metric, report

        @metric
        def seven(labels): return 7

        @report(file="mine.txt")
        def mine(results): return "mine"
        """,
    )
    bench("report", "out", "--plugin=more.py")
    Path("out").rename("moved")
    assert "seven" in bench("report", "moved", "--quiet").err
    assert pd.read_csv("moved/trials.csv").seven.tolist() == [7]
    assert Path("moved/mine.txt").read_text() == "mine"


def test_files_of_one_name_get_a_folder_each(write):
    def folder(year, last):
        return benchbench.run(write(f"{year}/class.csv", f"a,b\nb,c\nc,{last}\n"), **ONE).folder

    first, second = folder(2023, "d"), folder(2024, "e")
    assert first.name == "class" != second.name
    assert pd.read_csv(first / "nodes.csv").node.tolist() == list("abcd")
    assert [folder(2024, "corrected"), folder(2023, "mended")] == [second, first]


def test_unnamed_graphs_from_python_get_a_folder_each(workdir):
    folders = [benchbench.run(nx.path_graph(size), **ONE).folder for size in (4, 5, 4)]
    assert folders[0] == folders[2] != folders[1]


def test_quiet_still_says_what_was_read(bench, write):
    finished = bench("run", write("g.txt", "a b\na b\nb c\n"), *FLAGS, "--quiet")
    assert "3 nodes, 2 edges" in finished.err
    assert "Merged 1 repeated edge" in finished.err
