"""What the page says and leaves out, read from its HTML."""

import html
import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, WHOLE, cut, network, problem, results
from hypothesis import given, settings
from hypothesis import strategies as st

import benchbench
from benchbench import Graph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.reports.findings import run_findings
from benchbench_plugins.reports.page import _document, page
from benchbench_plugins.reports.page._layout import positions
from benchbench_plugins.reports.page._network import groupings
from benchbench_plugins.reports.page._plotting import literal
from benchbench_plugins.reports.page._search import _merged
from benchbench_plugins.reports.page._styles import algorithm_styles
from support import QUICK, graph_of, random_graph

VARIED = {"a": [f"{HALVES} {PAIRS}", f"{LOPSIDED} {HALVES}"], "b": [WHOLE, HALVES]}


def built(found):
    """The page without its style and programs."""
    manifest = {"config": {}, "versions": {}, "hardware": {}}
    return own_part(page(replace(found, manifest=manifest)))


def own_part(text):
    return text[text.index("<main>") : text.index("</main>")]


def blocks_of(text):
    found = re.findall(r'data-name="(\w+)".*?<script type="application/json">(.*?)<', text, re.S)
    return {name: json.loads(data) for name, data in found}


def test_every_finding_is_on_the_page():
    found = results(problem(VARIED, network(truth="000011"), rewirings=19))
    text = html.unescape(built(found))
    assert [f.topic for f in run_findings(found) if f.text not in text] == []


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
    assert shown["network"]["switches"] == [["Best", "Consensus"]]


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
    traces = blocks_of(text)["network"]["figures"][2]["traces"]
    assert [trace["meta"] for trace in traces[:3]] == ["t0 (2)", "t1 (2)", "Not known (2)"]


def test_the_trial_map_has_seeds_down_and_orders_across():
    answers = {"a": [f"{HALVES} {PAIRS}", f"{HALVES} error", f"{HALVES} not_run"]}
    heatmap, *keys = blocks_of(built(results(problem(answers))))["trials"]["figures"][0]["traces"]
    meanings = {key["marker"]["color"]: key["meta"] for key in keys}
    read = [[meanings[heatmap["colorscale"][code][1]] for code in row] for row in heatmap["z"]]
    assert read == [["Hit"] * 3, ["Miss A: 0.0816", "Failed", "Not run"]]


def test_a_survey_opens_with_its_groups_and_the_unchosen():
    graph = graph_of("ab ba bc cb de ed fd", directed=True)
    text = built(results(problem({"x": [HALVES]}, network(graph))))
    assert list(blocks_of(text))[:3] == ["network", "members", "choices"]
    assert re.findall(r'<td>(\w)<em class="warning">unchosen', text) == ["f"]
    drawn = {t["meta"]: len(t["x"]) // 3 for t in blocks_of(text)["network"]["beneath"]}
    assert drawn == {"One way": 1, "Mutual": 3}


def test_a_signed_graph_is_drawn_with_its_signs_and_laid_out_by_its_positive_edges():
    pairs = np.triu_indices(6, 1)
    signs = np.where(pairs[0] // 3 == pairs[1] // 3, 1, -1)
    graph = Graph.from_edges(6, *pairs, signs, signed=True)
    text = built(results(problem({"a": [HALVES]}, network(graph), by=cpm.on(graph))))
    drawn = {t["meta"]: len(t["x"]) // 3 for t in blocks_of(text)["network"]["beneath"]}
    assert drawn == {"Negative": 9, "Positive": 6}
    places = positions(graph, np.zeros(6, int), (0.05, 0.05))
    lengths = np.linalg.norm(places[pairs[0]] - places[pairs[1]], axis=1)
    assert lengths[signs > 0].mean() < lengths[signs < 0].mean()


def test_the_two_kinds_of_node_have_two_shapes():
    graph = Graph.from_edges(6, [0, 0, 3, 3], [1, 2, 4, 5], sides=[0, 1, 1, 0, 1, 1])
    text = built(results(problem({"a": [HALVES]}, network(graph))))
    traces = blocks_of(text)["network"]["figures"][0]["traces"]
    assert traces[0]["marker"]["symbol"] == ["circle", "square", "square"]
    assert [trace["meta"] for trace in traces[2:]] == ["First kind of node (2)", "Second kind (4)"]


def test_where_lower_is_better_the_charts_put_it_to_the_right():
    on = network(truth="000011")
    text = built(results(problem(VARIED, on, by=cut.on(on.graph))))
    chart = blocks_of(text)["distribution"]["figures"][0]
    assert sorted(chart["traces"][1]["x"]) == [3.25, 9]
    assert chart["layout"]["xaxis"] == {
        "title": {"text": "Cut and size, C"},
        "autorange": "reversed",
    }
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
    assert "network" not in blocks_of(text)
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
    assert "The page shows 100 of 120" in text
    assert len(blocks_of(text)["distribution"]["figures"][0]["traces"]) == 100
    assert len(blocks_of(text)["sweep"]["figures"][0]["traces"][0]["x"]) == 120


def test_a_sweep_is_drawn_in_the_order_of_its_values():
    answers = {"a[k=10]": [HALVES], "a[k=2]": [WHOLE]}
    settings_ = {label: {"parameters": {"k": int(label[4:-1])}} for label in answers}
    sweep = blocks_of(built(results(problem(answers, **settings_))))["sweep"]
    (line,) = sweep["figures"][sweep["switches"][1].index("Groups")]["traces"]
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


def test_many_algorithms_all_look_different():
    series = problem({f"a{number}": [HALVES] for number in range(60)}).series
    assert len(set(algorithm_styles(series, []).values())) == 60


def test_like_groups_keep_their_colour_between_views():
    shown = groupings(results(problem({"a": [HALVES]}, network(truth="111002"))).problems[0])
    best, true = shown["Best"].styles, shown["True"].styles
    assert (true[1], true[0]) == (best[0], best[1])
    assert true[2] not in best


def test_merged_dots_keep_their_weight_and_hits_apart():
    gaps = np.linspace(0, 0.1, 1000)
    shares = np.full(1000, 0.001)
    merged, _, totals = _merged(gaps, 0.4 - gaps, shares, most=10)
    assert len(totals) <= 10
    assert totals[merged == 0].tolist() == [0.001]
    assert (totals.sum(), totals @ merged) == pytest.approx((1, 0.05))


@settings(derandomize=True, deadline=None)
@given(st.text("<>&%${}#;/ab ") | st.text(st.characters(categories=["L", "N", "P"])))
def test_chart_text_has_no_markup_and_decodes_to_itself(text):
    assert not set(literal(text)) & set("<>%$")
    assert html.unescape(literal(text)) == text


@pytest.mark.parametrize("seed", range(20))
def test_the_layout_is_repeatable_and_puts_no_two_nodes_together(seed):
    graph = random_graph(seed, most_nodes=30)
    groups = np.arange(graph.n_nodes) % 3
    places = positions(graph, groups, (0.05, 0.05))
    gaps = np.linalg.norm(places[:, None] - places, axis=2) + np.eye(graph.n_nodes)
    assert gaps.min() > 0.03
    assert (places.min(), places.max()) == (0, 1)
    assert (places == positions(graph, groups, (0.05, 0.05))).all()


def test_a_single_node_has_a_place():
    assert positions(graph_of("aa"), np.zeros(1, int), (0.05, 0.05)).tolist() == [[0, 0]]


def test_the_layout_parts_groups_that_the_edges_do_not():
    groups = np.arange(12) % 2
    places = positions(Graph.from_edges(12, *np.triu_indices(12, 1)), groups, (0.05, 0.05))
    left, right = sorted((places[groups == group, 0] for group in (0, 1)), key=np.mean)
    assert left.max() < right.min()
