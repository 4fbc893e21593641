"""What the page says and leaves out, read from its HTML."""

import html
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, WHOLE, cut, network, problem, results
from page.reading import blocks_of, built, legend, marks, own_part

import benchbench
from benchbench import Graph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.reports._charts.layout import positions
from benchbench_plugins.reports._text import table
from benchbench_plugins.reports.findings import run_findings
from benchbench_plugins.reports.page import _document, page
from support import QUICK, graph_of

VARIED = {"a": [f"{HALVES} {PAIRS}", f"{LOPSIDED} {HALVES}"], "b": [WHOLE, HALVES]}


def test_answers_that_never_repeat_are_not_called_common():
    assert "commonest answers" in built(results(problem(VARIED)))
    assert "commonest answers" not in built(results(problem({"a": [HALVES, PAIRS, WHOLE]})))


def test_every_finding_is_on_the_page():
    found = results(problem(VARIED, network(truth="000011"), rewirings=19))
    text = html.unescape(built(found))
    assert [f.topic for f in run_findings(found) if f.text not in text] == []


def test_a_list_that_a_finding_cuts_short_is_there_in_full():
    labels = [f"a{number}" for number in range(30)]
    ignoring = {label: {"ignored": ["weights"]} for label in labels}
    text = built(results(problem(dict.fromkeys(labels, (HALVES,)), **ignoring)))
    assert "a18 and 11 more ignored weights" in text
    assert f"Show all</summary>{', '.join(labels[:-1])} and a29 ignored weights" in text


def test_nothing_unproven_is_called_an_optimum():
    def run(proven):
        graphs = (network(truth="000011", label=f"g[x={x}]", parameters={"x": x}) for x in (1, 2))
        return built(results(*(problem(VARIED, on, proven) for on in graphs))).lower()

    assert "optimum" in run(proven=True)
    assert "optimum" not in run(proven=False)


def test_an_open_interval_is_rounded_outwards():
    open_ = replace(problem(VARIED, proven=False), solver="exact", q_upper=0.4000001)
    assert "not proven; at most 0.400001" in built(results(open_))


def test_one_trial_without_truth_has_only_what_applies():
    shown = blocks_of(built(results(problem({"a": [HALVES]}))))
    assert list(shown) == ["leaderboard", "network", "members"]
    assert list(shown["network"]) == ["Best", "Consensus", "a's answer"]


def test_shortfalls_stand_in_the_leaderboard():
    answers = {"a": [f"{HALVES} error", "timeout not_run"], "b": [], "c": [PAIRS]}
    text = built(results(problem(answers, c={"ignored": ["weights"]})))
    warnings = re.findall(r'<em class="warning">(.*?)</em>', text)
    assert warnings == ["failed in 2 of 3 trials; 1 not run", "ignored weights", "skipped: needs k"]


@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("answers", [{"a": ["error error"]}, {"a": []}])
def test_a_run_without_any_partition_still_has_a_page(answers, count):
    graphs = (network(truth=HALVES, label=f"g{number}") for number in range(count))
    text = built(results(*(problem(answers, on, proven=False) for on in graphs)))
    assert "Neither the solver nor any trial gave a partition." in text
    assert "network" not in blocks_of(text)
    assert not re.search(r"\bnan\b", text, re.I)


def test_partial_truth_is_said_and_drawn_as_unknown():
    text = built(results(problem(VARIED, network(truth="00?11?"))))
    assert "Only the 4 of 6 nodes with a true group" in text
    assert legend(blocks_of(text)["network"]["True"]) == ["t0 (2)", "t1 (2)", "Not known (2)"]


def test_the_trial_map_has_seeds_down_and_orders_across():
    answers = {"a": [f"{HALVES} {PAIRS}", f"{HALVES} error", f"{HALVES} not_run"]}
    (cells,) = marks(blocks_of(built(results(problem(answers))))["trials"]["a"], "rect")
    read = dict(zip(zip(cells["x"], cells["y"], strict=True), cells["key"], strict=True))
    assert [[read[order, seed] for order in range(3)] for seed in range(2)] == [
        ["Hit"] * 3,
        ["Miss A: 0.0816", "Failed", "Not run"],
    ]


def test_a_signed_graph_is_drawn_with_its_signs_and_laid_out_by_its_positive_edges():
    pairs = np.triu_indices(6, 1)
    signs = np.where(pairs[0] // 3 == pairs[1] // 3, 1, -1)
    graph = Graph.from_edges(6, *pairs, signs, signed=True)
    text = built(results(problem({"a": [HALVES]}, network(graph), by=cpm.on(graph))))
    drawn = {t["key"]: len(t["x"]) for t in marks(blocks_of(text)["network"]["Best"], "rule")}
    assert drawn == {"Negative": 9, "Positive": 6}
    places = positions(graph, np.zeros(6, int))
    lengths = np.linalg.norm(places[pairs[0]] - places[pairs[1]], axis=1)
    assert lengths[signs > 0].mean() < lengths[signs < 0].mean()


def test_the_two_kinds_of_node_have_two_shapes():
    graph = Graph.from_edges(6, [0, 0, 3, 3], [1, 2, 4, 5], sides=[0, 1, 1, 0, 1, 1])
    text = built(results(problem({"a": [HALVES]}, network(graph))))
    chart = blocks_of(text)["network"]["Best"]
    assert marks(chart, "symbol")[0]["shape"] == ["circle", "square", "square"] * 2
    assert legend(chart)[2:] == ["First kind of node (2)", "Second kind (4)"]


def test_where_lower_is_better_the_charts_put_it_to_the_right():
    on = network(truth="000011")
    text = built(results(problem(VARIED, on, by=cut.on(on.graph))))
    chart = blocks_of(text)["distribution"]["C"]
    assert {3.25, 9} < set(marks(chart, "symbol")[0]["x"])
    assert (chart["axes"][0]["title"], chart["scales"][0]["reverse"]) == ("Cut and size, C", True)
    assert not re.search(r"\bQ\b|odularity|\bnan\b", text)


def test_several_objectives_open_with_which_is_closest_to_the_truth():
    on = network(truth=HALVES)
    text = built(results(problem(VARIED, on), problem({"a": [PAIRS]}, on, by=cut.on(on.graph))))
    assert next(iter(blocks_of(text))) == "objectives"
    assert re.findall(r"<td>(\w+) <small>closest", text) == ["modularity"]


def test_a_large_graph_is_summarised():
    count = 20_000
    ring = Graph.from_edges(count, np.arange(count), (np.arange(count) + 1) % count)
    halves = "0" * (count // 2) + "1" * (count // 2)
    on = network(ring, names=list(map(str, range(count))))
    text = built(results(problem({"a": [halves, halves[9:] + halves[:9]]}, on)))
    assert "sizes" in blocks_of(text)
    (groups,) = marks(blocks_of(text)["network"][""], "symbol")
    assert groups["tooltip"] == ["Group 1: 10,000 nodes", "Group 2: 10,000 nodes"]
    assert len(text) < 150_000


def test_problems_past_the_size_limit_are_left_to_the_tables(monkeypatch):
    found = results(*(problem(VARIED, network(label=f"g{number}")) for number in range(4)))
    found = replace(found, manifest={"config": {}, "versions": {}, "hardware": {}})
    limit = len(page(found).encode()) - 5000
    monkeypatch.setattr(_document, "MOST_BYTES", limit)
    text = page(found)
    assert len(text.encode()) <= limit
    assert "the first 3 of 4 problems" in text
    assert re.findall(r'href="#problem-(\d)"', text) == ["1", "2", "3"]


def test_a_sweep_of_very_many_settings_is_cut_short_and_says_so():
    answers = {f"a[k={k}]": [HALVES, PAIRS] for k in range(120)}
    settings_ = {label: {"parameters": {"k": k}} for k, label in enumerate(answers)}
    text = built(results(problem(answers, **settings_)))
    assert "These are the first 100; summary.csv has them all." in text
    shown = blocks_of(text)
    assert len(set(marks(shown["distribution"]["Q"], "symbol")[0]["y"])) == 100
    assert len(marks(shown["sweep"]["g, Gap"], "line")[0]["x"]) == 120


def test_a_sweep_is_drawn_in_the_order_of_its_values():
    answers = {"a[k=10]": [HALVES], "a[k=2]": [WHOLE]}
    settings_ = {label: {"parameters": {"k": int(label[4:-1])}} for label in answers}
    sweep = blocks_of(built(results(problem(answers, **settings_))))["sweep"]
    (line,) = marks(sweep["g, Groups"], "line")
    assert (line["x"], line["y"]) == ([2, 10], [1, 2])


def test_an_anonymized_page_holds_no_name_or_path(write):
    rows = "Zelda,Yorick Yorick,Xenia Xenia,Zelda Wanda,Vito Vito,Ulla Ulla,Wanda Zelda,Wanda"
    path = write("Quigley/class.csv", "from,to,Tamsin\n" + rows.replace(" ", ",x\n") + ",x\n")
    truth = write("Quigley/Rupert.csv", "node,group\nZelda,Sven\nWanda,Otto\nStranger,Otto\n")
    secrets = re.compile(
        "Zelda|Yorick|Xenia|Wanda|Vito|Ulla|Tamsin|Quigley|Rupert|Sven|Otto|Stranger"
    )
    graphs = [{"file": str(path), "truth": str(truth), "directed": True}]
    run = benchbench.run(graphs=graphs, algorithms=["louvain"], output="out", workers=1, **QUICK)
    plain = own_part(Path("out/report.html").read_text("utf-8"))
    benchbench.rebuild("out", anonymize=True, quiet=True)
    hidden = own_part(Path("out/report.html").read_text("utf-8"))
    assert len(set(secrets.findall(plain))) == 12
    assert secrets.findall(hidden) == []
    assert run.problems[0].network.graph.digest[:8] not in hidden  # It depends on their order.


def test_the_config_on_the_page_repeats_the_run(write):
    algorithms = [{"name": "louvain_ordered", "levels": [1, 2]}]
    first = benchbench.run("karate", algorithms=algorithms, orders=5, workers=1, **QUICK)
    text = (first.folder / "report.html").read_text("utf-8")
    config = write("again.yaml", html.unescape(re.search('id="config">(.*?)</pre>', text, re.S)[1]))
    second = benchbench.run(config, output="again", workers=1, quiet=True)
    assert second.trials["partition"].tolist() == first.trials["partition"].tolist()


def test_a_sweep_opens_on_the_mean_with_the_other_algorithms_and_has_no_empty_view():
    def on(label, short, long, other, **more):
        answers = {"a[k=1]": [short], "a[k=2]": [long], "b": [other]}
        return problem(answers, network(label=label, **more))

    found = results(on("g", WHOLE, HALVES, PAIRS), on("h", PAIRS, HALVES, HALVES, truth=HALVES))
    sweep = blocks_of(built(found))["sweep"]
    assert next(iter(sweep)) == "Mean over graphs, ARI"
    assert "h, ARI" in sweep
    assert "g, ARI" not in sweep
    groups = sweep["Mean over graphs, Groups"]
    assert marks(groups, "line")[0]["y"] == [(1 + 3) / 2, 2]
    assert [(level["key"], level["y"]) for level in marks(groups, "rule")] == [("b", (3 + 2) / 2)]


def test_different_shares_have_different_shades():
    answers = {"a": [HALVES], "b": [HALVES, PAIRS, PAIRS], "c": [PAIRS]}
    text = built(results(*(problem(answers, network(label=label)) for label in "gh")))
    shades = dict(re.findall(r"--shade:([\d.]+)>([\d.]+%)", text))
    assert (shades["1.00"], shades["0.33"]) == ("100%", "33.3%")


def test_no_test_favours_anything_on_too_few_graphs():
    graphs = (network(graph_of(f"ab ac bc cd de df {last}"), label=last) for last in ("ef", "ae"))
    text = built(results(*(problem({"a": [HALVES], "b": [WHOLE]}, on) for on in graphs)))
    assert "Head to head" in text
    assert "Test favours" not in text


def test_each_kind_of_failure_is_counted_and_the_log_is_named():
    messages = dict(enumerate(["ValueError: no"] * 4 + ["KeyError: 3"]))
    text = built(results(problem({"a": ["error"] * 5 + [HALVES]}, a={"messages": messages})))
    assert "(error 5): ValueError: no (4); KeyError: 3 (1). errors.log has" in text


def test_the_terminal_breaks_long_labels_between_their_settings():
    label = "spectral_clustering[normalised=true,dimensions=12,restarts=100]"
    lines = table({"algorithm": [label], "x" * 38: ["1"], "y" * 10: ["2"]}).splitlines()[2:]
    pieces = [line.split()[0] for line in lines]
    assert pieces == ["spectral_clustering", "[normalised=true,", "dimensions=12,restarts=100]"]
