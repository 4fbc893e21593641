import subprocess
import sys
from pathlib import Path

import pytest

from benchbench.config.request import read_request
from benchbench.config.strict_yaml import parse_yaml
from benchbench.planning.planner import make_plan
from benchbench.workflows.discovery import registry_for


def plan_of(target=None, **keys):
    request = read_request(target, keys)
    return make_plan(request, registry_for(request))[0]


def labels_of(plan):
    return [series.label for series in plan.problems[0].series]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "graphs: [karate]\nalgorithms: [leiden, luvain]",
            "algorithms[1]: unknown algorithm 'luvain'; did you mean 'louvain'?",
        ),
        ("graphs: [karate]\nseedz: 3", "unknown key 'seedz'; did you mean 'seeds'?"),
        ("graphs: [karat]", "graphs[0]: unknown dataset 'karat'; did you mean 'karate'?"),
        ("graphs: [{dataset: karate, wieghted: true}]", "did you mean 'weighted'?"),
        ("graphs: [{dataset: karate, truht: club}]", "did you mean 'truth'?"),
        ("graphs: karate\nalgorithms: [{name: walktrap, step: 2}]", "did you mean 'steps'?"),
        ("graphs: karate\nalgorithms: [{name: walktrap, steps: two}]", "steps: 'two' is not"),
        ("graphs: karate\nalgorithms: [{name: walktrap, steps: []}]", "has no value to run"),
        ("graphs: karate\nalgorithms: [{name: walktrap, k: 0}]", "k: 0 is not allowed"),
        ("graphs: karate\nalgorithms: [{name: louvain, k: 2}]", "louvain has no parameter 'k'"),
        ("graphs: karate\nalgorithms: [{name: louvain, seed: 2}]", "top-level key `seeds`"),
        ("graphs: karate\nalgorithms: [{walktrap: {steps: 2}}]", "has no `name`"),
        ("graphs: karate\nalgorithms: [leiden, leiden]", "leiden is listed twice"),
        ("graphs: [karate, karate]", "karate is listed twice"),
        ("graphs: karate\noptimum: {timelimit: 3}", "did you mean 'time_limit'?"),
        ("graphs: karate\noptimum: {solver: louvain}", "louvain proves nothing"),
        ("graphs: karate\nseeds: 0", "seeds: 0 is not allowed"),
        ("graphs: karate\nseeds: true", "seeds: True is not allowed"),
        ("graphs: karate\nseeds: [1, 1]", "seeds: [1, 1] is not allowed"),
        ("graphs: karate\norders: [given, 0]", "orders: ['given', 0] is not allowed"),
        ("graphs: karate\nresolution: -1", "resolution: -1 is not allowed"),
        ("graphs: karate\ntimeout: 1:30", "timeout: '1:30' is not allowed"),
        ("graphs: karate\nmemory: 500", "with its unit"),
        ("graphs: karate\nname: ../up", "name: '../up' is not allowed"),
        ("graphs: karate\nplugins: [gone.py]", "'gone.py' is not a .py file"),
        ("graphs: karate\nseeds: 1\nseeds: 2", "line 3: the key 'seeds' is repeated"),
        ("graphs: [karate\nseeds: 1", "line 2"),
        ("graphs: &a [*a]", "alias *a"),
        ("graphs: !!python/name:os.system x", "tag"),
        ("seeds: 3", "graphs: missing"),
        ("", "it has no keys"),
        ("graphs: karate\norders: all", "34 nodes for `orders: all`, but the limit is 9"),
        ("graphs: karate\nseeds: 100000\norders: 100000", "planned trials, but the limit"),
        ("graphs: " + "[" * 5000, "levels of nesting"),
        ("graphs: karate\n" + "#" * 1_000_000, "bytes of config"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_config_exits_2_before_anything_runs(bench, write, text, message):
    finished = bench("run", write("bad.yaml", text))
    assert finished.status == 2
    assert finished.err.startswith("error: bad.yaml: ")
    assert message in finished.err
    assert not Path("results").exists()


def test_scalars_are_read_as_people_mean_them():
    text = "[no, on, 010, 1e-3, 1.0e3, 2024-13-01, 1:30, true, null, 1_000, '7']"
    expected = ["no", "on", "010", 0.001, 1000.0, "2024-13-01", "1:30", True, None, 1000, "7"]
    assert parse_yaml(text) == expected


def test_a_config_saved_on_windows(workdir):
    Path("c.yaml").write_bytes("graphs:\r\n  - karate # 한글\r\n".encode("utf-8-sig"))
    assert plan_of("c.yaml").problems[0].network.label == "karate"


def test_lists_sweep_and_show_in_labels(workdir):
    plan = plan_of(
        graphs=[{"dataset": "ring_of_cliques", "cliques": [4, 5]}],
        algorithms=[
            {"name": "walktrap", "steps": [2, 4]},
            "fast_greedy[k=truth]",
            {"name": "walktrap", "label": "Walks", "steps": 3, "k": "truth"},
        ],
        resolution=[1, 2],
    )
    assert [(each.network.label, each.objective.resolution) for each in plan.problems] == [
        (f"ring_of_cliques[cliques={n}]", resolution) for n in (4, 5) for resolution in (1, 2)
    ]
    expected = ["walktrap[steps=2]", "walktrap[steps=4]", "fast_greedy[k=truth]", "Walks[k=truth]"]
    assert labels_of(plan) == expected


def test_a_list_parameter_is_taken_whole_and_a_list_of_lists_sweeps(write):
    write(
        "study/mine.py",
        """
        from benchbench import algorithm

        @algorithm
        def sized(graph, sizes: list[int]): ...
        """,
    )
    config = write(
        "study/c.yaml",
        """
        graphs: [karate]
        plugins: [mine.py]
        algorithms: [{name: sized, sizes: [1, 2]}, {name: sized, sizes: [[3], [4, 5]]}]
        """,
    )
    expected = ["sized[sizes=(1 2)]", "sized[sizes=(3)]", "sized[sizes=(4 5)]"]
    assert labels_of(plan_of(config)) == expected


def test_choosing_an_algorithm_keeps_its_parameters_in_the_config(write):
    config = write("c.yaml", "graphs: karate\nalgorithms: [leiden, {name: walktrap, steps: 2}]")
    plan = plan_of(config, algorithms=["walktrap", "random"])
    assert labels_of(plan) == ["walktrap[steps=2]", "random"]


def test_trial_counts_follow_the_signature(workdir):
    plan = plan_of("karate", algorithms=["louvain", "fast_greedy", "ilp"], seeds=3, orders=5)
    assert [series.shape for series in plan.problems[0].series] == [(5, 3), (5, 1), (1, 1)]


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "benchbench", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "scipy", "pandas", "numba", "igraph", "networkx"}


def test_loading_the_built_in_plugins_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "benchbench", "list"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "louvain" in finished.stdout
    assert "Failed to load" not in finished.stdout
    assert not imported & {"scipy", "pandas", "numba", "igraph", "networkx", "pulp", "plotly"}


def test_a_trials_default_limit_grows_with_the_graph(monkeypatch):
    def limit(**keys):
        return plan_of("karate", algorithms=["louvain"], **keys).problems[0].series[0].timeout

    assert limit() == 60
    monkeypatch.setattr("benchbench_plugins.defaults._EDGES_IN_A_MINUTE", 30)
    assert (limit(), limit(timeout=5)) == (180, 5)


def test_advice_is_spelt_as_it_can_be_followed(bench, write):
    write("class.csv", "name,friend1,friend2\nAda,Bea,Cleo\nBea,Ada,Cleo\nCleo,Ada,Zygmunt\n")
    write("class.yaml", "graphs: [class.csv]")
    assert "`unmatched: drop`" in bench("run", "class.yaml").err
    assert "`--unmatched drop`" in bench("optimum", "class.csv").err
    assert bench("optimum", "class.csv", "--unmatched", "drop").status == 0
