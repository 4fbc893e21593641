"""The parts of charts that are ours: layouts, colours, scales and the matching of groups."""

import numpy as np
import pytest
from analysis.made import HALVES, network, problem, results
from defusedxml import ElementTree
from hypothesis import given, settings
from hypothesis import strategies as st
from page.reading import legend, marks

from benchbench import Graph
from benchbench_plugins.reports._charts import parts, render
from benchbench_plugins.reports._charts.groupings import other_groupings
from benchbench_plugins.reports._charts.layout import packed, positions
from benchbench_plugins.reports._charts.network import Drawing
from benchbench_plugins.reports._charts.styles import BEST, algorithm_styles, group_style
from benchbench_plugins.reports._charts.trials import merged
from benchbench_plugins.reports._charts.vega import Axis, Chart
from support import graph_of, random_graph


def test_no_two_algorithms_share_a_colour():
    answers = {f"a{number}": [HALVES] for number in range(60)}
    roles = {f"a{n}": {"exact": n < 3, "baseline": n > 2} for n in range(6)}
    styles = algorithm_styles(results(problem(answers, **roles)))
    assert len({style.colour for style in styles.values()}) == 60


def test_like_groups_keep_their_colour_between_views():
    (one,) = results(problem({"a": [HALVES]}, network(truth="111002"))).problems
    assert other_groupings(one, [])["True"].styles == list(map(group_style, (1, 0, 2)))


def test_an_answer_is_numbered_as_the_best_and_rings_the_nodes_that_differ():
    (one,) = results(problem({"a": [HALVES], "b": ["011222"]})).problems
    answer = other_groupings(one, one.scored.series)["b's answer"]
    chart = Drawing(one).chart(answer).specification()
    assert legend(chart) == ["Group 1 (2)", "Group 2 (3)", "Group 3 (1)", "Differs from the best"]
    nodes, rings = marks(chart, "symbol")
    assert (rings["x"], rings["y"]) == (nodes["x"][:1], nodes["y"][:1])


def test_merged_dots_keep_their_weight_and_hits_apart():
    gaps = np.linspace(0, 0.1, 1000)
    means, totals = merged(gaps, gaps, np.full(1000, 0.001), most=10)
    assert len(totals) <= 10
    assert totals[means == 0].tolist() == [0.001]
    assert (totals.sum(), totals @ means) == pytest.approx((1, 0.05))


@pytest.mark.parametrize(
    ("gaps", "drawn", "labels"),
    [
        ([0, 0.002, 0.1], [0.0001, 0.002, 0.1], ["0", "0.001", "0.01", "0.1"]),
        ([0, 1e-80, 1], [1e-5, 1e-5, 1], ["≤1e-05", "0.0001", "0.001", "0.01", "0.1", "1"]),
        ([0, 0, 0], [0.1] * 3, ["0"]),
    ],
)
def test_a_scale_of_gaps_calls_only_zero_zero(gaps, drawn, labels):
    layer = parts.points("a", BEST, [1, 2, 3], gaps)
    chart = Chart([layer], Axis(), parts.gap_axis("Gap")).specification()
    assert marks(chart, "symbol")[0]["y"] == drawn
    assert chart["signals"][-1] == {"name": "yLabels", "value": labels}


@settings(derandomize=True, deadline=None, max_examples=10)
@given(st.text("<>&\"'\\${}[].ab", min_size=1, max_size=8) | st.just("__proto__"))
def test_a_drawing_shows_text_as_it_is(text):
    layers = parts.curve(text, BEST, [1, 2], [0, 0], [text] * 2)
    chart = Chart(layers, Axis(text), parts.row_axis([text]), {text: BEST})
    assert list(ElementTree.fromstring(render.svg(chart, 400)).itertext()).count(text) == 3


def test_the_script_is_bundled_once_and_needs_no_cache(monkeypatch, tmp_path):
    bundles = iter("abc")
    monkeypatch.setattr(render.vl_convert, "javascript_bundle", lambda _: next(bundles))
    monkeypatch.setattr(render, "user_cache_path", lambda name: tmp_path / name)
    assert [render.script(), render.script()] == ["a", "a"]
    (tmp_path / "file").touch()
    monkeypatch.setattr(render, "user_cache_path", lambda name: tmp_path / "file" / name)
    assert render.script() == "b"


@pytest.mark.parametrize("seed", range(20))
def test_the_layout_is_repeatable_and_no_two_boxes_overlap(seed):
    graph = random_graph(seed, most_nodes=30)
    groups = np.arange(graph.n_nodes) % 3
    places = positions(graph, groups)
    assert (places == positions(graph, groups)).all()
    boxes = np.random.default_rng(seed).uniform(15, [120, 50], (graph.n_nodes, 2))
    centres, canvas = packed(places, boxes, np.array([280.0, 100.0]))
    apart = (abs(centres[:, None] - centres) >= (boxes[:, None] + boxes) / 2).any(axis=2)
    assert (apart | np.eye(graph.n_nodes, dtype=bool)).all()
    assert canvas[0] == 280
    assert (abs(centres - canvas / 2) <= (canvas - boxes) / 2).all()


def test_a_single_node_has_a_place():
    assert positions(graph_of("aa"), np.zeros(1, int)).tolist() == [[0, 0]]


def test_the_layout_parts_groups_that_the_edges_do_not():
    groups = np.arange(12) % 2
    places = positions(Graph.from_edges(12, *np.triu_indices(12, 1)), groups)
    left, right = sorted((places[groups == group, 0] for group in (0, 1)), key=np.mean)
    assert left.max() < right.min()
