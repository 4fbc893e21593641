"""`bench explain` against hand work and against `bench run`."""

import re

import pytest

import benchbench


def words(done):
    assert done.status == 0, done.err
    assert max(map(len, done.out.splitlines())) <= 80
    return " ".join(done.out.split())


def test_girvan_newman_in_fractions(bench):
    said = words(bench("explain", "classroom8", "girvan_newman"))
    assert "1 2 +190/576 190/576 cut S5 - S6 (betweenness 15) {S1, S2, S3, S4, S5} {S6," in said
    assert "cut S1 - S3 (betweenness 5/3)" in said
    assert said.endswith("Q = 190/576 = 0.329861 with 2 groups 1: S1, S2, S3, S4, S5 2: S6, S7, S8")


def test_the_order_decides_louvains_first_level(bench):
    explain = "explain", "classroom8", "louvain_ordered[levels=1]"
    assert "Answer: Q = 130/576" in words(bench(*explain))
    said = words(bench(*explain, "--order", "S8,S7,S6,S5,S4,S3,S2, S1"))
    assert "+40/576 -38/576 move S8 to {S7}" in said
    assert "Answer: Q = 190/576" in said


def test_ends_where_a_run_does(bench):
    said = words(bench("explain", "dolphins", "louvain", "--seed", 5, "--order", 7))
    keys = {"seeds": [5], "orders": [7], "optimum": False, "significance": 0}
    nodes = benchbench.run("dolphins", algorithms=["louvain"], **keys).nodes
    groups = re.split(r" \d+: ", said.partition("Answer: ")[2])[1:]
    assert {frozenset(group.split(", ")) for group in groups} == {
        frozenset(group.node) for _, group in nodes.groupby("best")
    }


def test_a_plugins_own_steps_with_awkward_names(bench, write):
    source = """
        from benchbench import Result, Step, algorithm

        @algorithm
        def pairs(graph, explain):
            step = Step([0, 0, 1, 1], "{0} pair {} with {}", (0, {1}), {"luck": 0.25})
            return Result(step.labels, steps=[step])
    """
    write("plugins/pairs.py", source)
    write("class.csv", "source,target,weight\n{},[bold],3\n[bold],c,1\nc,d,3\n")
    said = words(bench("explain", "class.csv", "pairs"))
    assert "It ignores the weights" in said
    assert "0.357143 {0} pair {} with {[bold]} (luck 0.25)" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["barbell", "leiden_igraph"], "leiden_igraph reports no steps; choose from"),
        (["barbell", "walktrap[steps=[2,3]]"], "that makes 2 trials"),
        (["barbell", "walktrap[k=9]"], "this graph has 6 nodes"),
        (["barbell", "louvain", "--order", "backwards"], "'backwards' is not an order"),
        (["barbell", "louvain", "--order", "1,2,9"], "no node is named '9'"),
        (["barbell", "louvain", "--order", "1,2,3,4,5,5"], "'5' is listed 2 times"),
        (["ring_of_cliques[cliques=700]", "louvain"], "2,100 nodes to explain"),
    ],
)
def test_bad_input(bench, arguments, message):
    done = bench("explain", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
