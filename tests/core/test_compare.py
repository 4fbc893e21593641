"""`bench compare` and `bench repeat`."""

import json
import shutil
import sys
from pathlib import Path

import pytest

import benchbench
from support import QUICK

MINE = """
    import numpy as np
    from benchbench import algorithm

    @algorithm
    def mine(graph, seed):
        labels = np.array(graph.igraph.community_fastgreedy().as_clustering().membership)
        spoilt = np.random.default_rng(seed).choice(graph.n_nodes, SPOILT, replace=False)
        labels[spoilt] = graph.n_nodes
        return labels
"""
CONFIG = """
    graphs: [{file: data/g.csv, truth: data/t.csv}, karate]
    algorithms: [mine, louvain]
    plugins: [mine.py]
    seeds: 8
    orders: 3
    optimum: false
    significance: false
"""
EDGES = "from,to\na,b\nb,c\na,c\nc,d\nd,e\ne,f\nd,f\nf,g\ng,d\n"


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.fixture
def project(write):
    write("study/data/g.csv", EDGES)
    write("study/data/t.csv", "node,group\na,x\nb,x\nc,x\nd,y\ne,y\nf,y\ng,y\n")
    write("study/mine.py", MINE.replace("SPOILT", "4"))
    write("study/s.yaml", CONFIG)
    return benchbench.run("study/s.yaml", quiet=True, workers=1)


def test_another_algorithm_under_one_label_is_named_and_is_no_version(write, bench):
    for name in ("leiden", "louvain"):
        entry = {"name": name, "label": "ours"}
        benchbench.run("karate", algorithms=[entry], output="out", **QUICK)
    assert bench("compare", "out").out.startswith("ours against leiden")


def test_versions_and_folders_are_paired_alike(project, write, bench):
    assert "no earlier version" in bench("compare", "results/s").err
    shutil.copytree("results/s", "first")
    write("study/mine.py", MINE.replace("SPOILT", "1"))
    later = benchbench.run("study/s.yaml", quiet=True, workers=1, seeds=[7, 6, 5, 4, 3, 2, 9, 10])
    kept = contents(".")
    rows = [json.loads(line) for line in bench("compare", "results/s", "--json").out.splitlines()]
    assert [(row["algorithm"], row["pairs"]) for row in rows] == [("mine", 18)] * 2
    before, after = (
        run.trials.query("algorithm == 'mine' and graph == 'karate' and 2 <= seed <= 7")
        for run in (project, later)
    )
    assert rows[1]["change"] == pytest.approx(after["quality"].mean() - before["quality"].mean())
    assert (
        rows[1]["better"]
        == (after["quality"].to_numpy().reshape(3, 6)[:, ::-1].ravel() > before["quality"]).sum()
    )

    table = benchbench.compare("first", "results/s", metric="vi").problems
    [row] = table.query("algorithm == 'mine' and graph == 'karate'").itertuples()
    assert row.change == pytest.approx(after["vi"].mean() - before["vi"].mean())
    assert row.change_low < row.change < 0 and row.better > row.worse
    out = " ".join(bench("compare", "results/s", "first").out.split())
    assert "louvain against the first folder's: the same partition in all 36 paired" in out
    assert "makes the test weak" in out and contents(".") == kept


def test_a_repeat_runs_only_named_code_and_says_what_differs(project, write, bench):
    kept = contents("results/s")
    refused = bench("repeat", "results/s")
    assert refused.status == 2 and "name its file with --plugin" in refused.err
    named = "repeat", "results/s", "--plugin", "study/mine.py", "--workers", "1"
    assert "outside it" in bench(*named, "--output", "results/s/again").err
    same = bench(*named)
    assert same.status == 0 and "96 of 96 trials came out the same.\nEvery version" in same.out

    write("study/mine.py", MINE.replace("SPOILT", "4 + (seed == 5)"))
    write("elsewhere/g.csv", EDGES + "a,g\n")
    shutil.copy("study/data/t.csv", "elsewhere")
    other = bench(*named, "--files", "elsewhere")
    assert other.status == 1 and "mine on karate: 3 of 24, first at seed 5, order 0" in other.out
    assert "g: its edges" in other.out and "the code of mine" in other.out
    assert contents("results/s") == kept


def test_a_stored_config_starts_no_program_unasked(write, bench):
    write("p.py", "open('ran', 'w').close(); print(*[0] * 34)")
    program = {"name": "command", "argv": [sys.executable, "p.py"]}
    benchbench.run("karate", algorithms=[program], orders=1, workers=1, **QUICK)
    Path("ran").unlink()
    assert "--programs" in bench("repeat", "results/karate").err and not Path("ran").exists()
    assert bench("repeat", "results/karate", "--programs").status == 0 and Path("ran").exists()
