"""Scoring people's own labels."""

import json
import random
from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import benchbench
from benchbench import canonical
from benchbench.analysis.moves import fewest_moves
from support import QUICK, enumerated_optimum, plain_modularity, random_graph

BARBELL = nx.barbell_graph(3, 0)


def test_the_matching_moves_as_few_nodes_as_any_renumbering():
    for seed in range(200):
        rng = random.Random(seed)
        labels, wanted = (canonical(rng.choices(range(rng.randint(1, 3)), k=8)) for _ in range(2))
        moved = fewest_moves(labels, wanted)
        assert canonical(moved).tolist() == wanted.tolist()
        least = min(
            (np.array(names)[wanted] != labels).sum() for names in permutations(range(6), 3)
        )
        assert (moved != labels).sum() == least


def test_scores_agree_with_enumeration_and_the_moves_reach_the_optimum(workdir):
    for seed in range(25):
        graph = random_graph(seed, 7)
        labels = random.Random(seed).choices([5, 7, 9], k=graph.n_nodes)
        score = benchbench.score(graph, labels)
        best = enumerated_optimum(graph)
        assert score.q == pytest.approx(float(plain_modularity(graph, labels)))
        assert (score.proven, score.q_reference) == (True, pytest.approx(best))
        assert score.gap == pytest.approx(best - score.q, abs=1e-9)
        for move in score.moves:
            assert labels[int(move["node"])] == move["from"]
            labels[int(move["node"])] = move["to"]
        assert float(plain_modularity(graph, labels)) == pytest.approx(best)


def test_labels_are_joined_by_node_and_answers_keep_the_users_types(workdir, capsys):
    labels = pd.Series(["b", "b", "a", "b", "a", "a"], [5, 4, 3, 2, 1, 0], name="mine")
    score = benchbench.score(BARBELL, labels)
    assert (score.name, score.beats, score.disconnected) == ("mine", 0, ["a", "b"])
    assert score.moves == [{"node": 2, "from": "b", "to": "a"}, {"node": 3, "from": "a", "to": "b"}]
    assert benchbench.modularity(BARBELL, labels) == score.q == pytest.approx(-3 / 14)
    assert capsys.readouterr() == ("", "")
    assert str(score).startswith("mine: Q = -0.214286 with 2 groups, 0.571429 from the optimum.")


def test_any_tied_optimum_needs_no_move(workdir):
    for shift in range(3):
        score = benchbench.score(nx.cycle_graph(6), [(node + shift) % 6 // 3 for node in range(6)])
        assert (score.gap, score.beats, score.moves) == (0, 1, [])


def test_the_command_ranks_several_files_and_prints_a_line_of_json_for_each(bench, write):
    for name, groups in {"poor": "aabbbb", "good": "aaabbb"}.items():
        rows = "".join(f"{node},{group}\n" for node, group in enumerate(groups, 1))
        write(f"{name}.csv", f"node,group\n{rows}")
    table = bench("score", "barbell", "poor.csv", "good.csv").out
    assert table.index("good") < table.index("poor")
    assert "3 from b to a" in table
    lines = bench("score", "barbell", "poor.csv", "good.csv", "--json").out.splitlines()
    assert [(each["name"], each["beats"]) for each in map(json.loads, lines)] == [
        ("poor", 0),
        ("good", 1),
    ]
    assert bench("verify", "results/barbell").out.startswith("verified")


@pytest.mark.parametrize(
    ("nodes", "named"), [([0, 1, 2, 3, 4], "5"), ([*range(6), 9], "9"), ([*range(6), 4], "4")]
)
def test_missing_extra_and_repeated_nodes_are_named(workdir, nodes, named):
    with pytest.raises(benchbench.InputError, match=f"'{named}'"):
        benchbench.score(BARBELL, pd.Series(range(len(nodes)), nodes))


def test_a_run_enters_fixed_partitions_and_they_count_as_best_known(workdir):
    given = {"partitions": {"mine": [0, 0, 0, 1, 1, 1]}, "algorithms": ["random[k=6]"]}
    results = benchbench.run(BARBELL, seeds=1, orders=1, **QUICK | given)
    for table in (results.summary, benchbench.rebuild(results.folder).summary):
        assert table[["algorithm", "hits"]].values.tolist() == [["random[k=6]", 0], ["mine", 1]]


def test_a_partition_may_have_the_name_of_an_algorithm(workdir):
    given = {"partitions": {"louvain": [0, 1] * 3}, "algorithms": ["louvain"]}
    summary = benchbench.run(BARBELL, seeds=1, orders=1, **QUICK | given).summary
    assert summary[["algorithm", "hits"]].values.tolist() == [
        ["louvain", 1],
        ["louvain (given)", 0],
    ]


def test_scoring_new_labels_leaves_a_runs_labels_of_that_name_alone(workdir):
    given = {"partitions": {"labels": [0, 0, 0, 1, 1, 1]}, "algorithms": ["random"]}
    results = benchbench.run(BARBELL, seeds=1, orders=1, **QUICK | given)
    assert benchbench.score(BARBELL, [0, 1] * 3).q < 0
    assert benchbench.rebuild(results.folder).summary.q_mean[1] == pytest.approx(5 / 14)


def test_labels_are_never_matched_by_an_order_that_nobody_can_see():
    edges = pd.DataFrame(list(BARBELL.edges)[::-1], columns=["source", "target"])
    halves = [0, 0, 0, 1, 1, 1]
    with pytest.raises(benchbench.InputError, match="a Series or a mapping"):
        benchbench.modularity(edges, halves)
    table = pd.DataFrame({"node": range(6), "group": halves}).iloc[[3, 0, 4, 1, 5, 2]]
    for labels in (pd.Series(halves), table, table.reset_index(drop=True)):
        assert benchbench.modularity(edges, labels) == 5 / 14


def test_each_column_of_a_frame_is_scored_even_under_one_heading(workdir):
    graph = nx.relabel_nodes(BARBELL, "abcdef".__getitem__)
    frame = pd.DataFrame([[0, 0]] * 3 + [[1, 0]] * 3, list("abcdef"), ["leiden", "leiden"])
    assert [score.q for score in benchbench.score(graph, frame)] == [5 / 14, 0]
