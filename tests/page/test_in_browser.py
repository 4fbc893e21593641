"""The page in Chromium. `opened` fails any test in which it makes a request or logs an error."""

from dataclasses import replace
from pathlib import Path

import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, network, problem, results
from defusedxml import ElementTree
from page.browser import CHROMIUM, block, chromium, opened

import benchbench
from benchbench_plugins.reports.page import page as build
from support import graph_of

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

HOSTILE = ["=1+1", "@SUM(A1)", "</script><b>x", "[bold]", "a_b&c", "<!--%{x}$a$"]
LOOKALIKES = ["NA", "007", "7", "1e5", "True", "김민준"]
LABEL = "<i>%{y}&amp;"
EVERY_VIEW = """() => [...blocks.values()].flatMap((block) => block.figures.map((_, view) => {
    block.chosen = block.switches.map((_, at) => at === block.switches.length - 1 ? view : 0);
    block.draw();
    return [block.root.dataset.name, block.chart.querySelectorAll(".point, .hm image").length];
}))"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def karate(tmp_path_factory):
    return benchbench.run(
        "karate",
        algorithms=["louvain", "louvain_ordered", "fast_greedy", "random"],
        seeds=4,
        orders=10,
        significance=19,
        output=tmp_path_factory.mktemp("karate"),
        workers=1,
        quiet=True,
    )


@pytest.fixture(scope="module")
def page(browser, karate):
    """Karate's page, shared by tests that each touch a block of their own."""
    with opened(browser, karate.folder / "report.html") as shared:
        yield shared


def saved(folder, *problems):
    manifest = {"config": {"graphs": [HOSTILE[2]]}, "versions": {}, "hardware": {}}
    path = folder / "report.html"
    path.write_text(build(replace(results(*problems), manifest=manifest, name=LABEL)), "utf-8")
    return path


def column(table, number):
    return table.locator(f"tbody td:nth-child({number})").all_inner_texts()


def test_charts_wait_until_seen_or_printed(browser, karate):
    with opened(browser, karate.folder / "report.html") as page:
        assert page.locator("[data-name=truth] .main-svg").count() == 0
        assert page.pdf().startswith(b"%PDF")
        assert page.locator(".chart").count() == page.locator(".chart:has(.main-svg)").count() == 10


def test_every_view_draws_and_fits_a_phone(browser, karate):
    with opened(browser, karate.folder / "report.html", width=390) as page:
        assert [name for name, marks in page.evaluate(EVERY_VIEW) if not marks] == []
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_leaderboard_sorts_by_value(page, karate):
    by_time = karate.summary.sort_values("seconds_mean")["algorithm"].tolist()
    board = block(page, "leaderboard")
    for expected in (by_time, by_time[::-1]):
        board.get_by_role("button", name="Time").click()
        assert [text.split()[0] for text in column(board, 1)] == expected


def test_the_colour_switch(page):
    fills = "points => new Set(points.map((p) => p.style.fill).filter((f) => f != 'none')).size"
    drawing = block(page, "network")
    assert drawing.locator(".point").evaluate_all(fills) == 4
    drawing.get_by_role("button", name="True").click()
    assert drawing.locator(".point").evaluate_all(fills) == 2


def test_nodes_named_by_numbers_label_their_own_rows(page):
    chart = block(page, "coassignment").locator(".chart")
    ticks = chart.locator(".ytick text").all()
    from_the_top = sorted(ticks, key=lambda tick: tick.bounding_box()["y"])
    assert [tick.text_content() for tick in from_the_top] == chart.evaluate("c => c.data[0].y")


@pytest.mark.parametrize("names", [HOSTILE, LOOKALIKES], ids=["code", "lookalikes"])
def test_users_text_stays_text(browser, tmp_path, names):
    graph = graph_of("ab ba bc ca cd de ef fd", directed=True)
    on = network(graph, HALVES, LABEL, names, truth_names=names[2:4], notices=[names[2]])
    answers = {LABEL: [f"{HALVES} {PAIRS}", f"{LOPSIDED} error"]}
    path = saved(tmp_path, problem(answers, on, **{LABEL: {"messages": {3: "<u>boom</u>"}}}))
    with opened(browser, path) as page:
        page.evaluate(EVERY_VIEW)
        assert page.locator("h1").inner_text() == LABEL
        assert "<u>boom</u>" in page.locator(".topic-shortfalls").inner_text()
        assert page.locator("u, td b, tspan[style*=italic]").count() == 0
        assert sorted(column(block(page, "choices"), 1)) == sorted(names)
        assert block(page, "distribution").locator(".ytick").all_text_contents() == [LABEL]
        assert block(page, "cost").locator(".legend").inner_text() == LABEL
        assert block(page, "coassignment").locator(".ytick").count() == 6
        drawing = block(page, "network")
        assert sorted(drawing.locator(".textpoint").all_text_contents()) == sorted(names)
        for name, chart, trace, point in (
            (names[2], drawing, 2, 2),
            (LABEL, block(page, "cost"), 0, 0),
        ):
            at = {"curveNumber": trace, "pointNumber": point}
            chart.locator(".chart").evaluate("(chart, at) => Plotly.Fx.hover(chart, [at])", at)
            assert chart.locator(".hovertext").text_content().startswith(name)
        with page.expect_download() as download:
            drawing.get_by_text("Save SVG").click()
        exported = set(ElementTree.fromstring(Path(download.value.path()).read_bytes()).itertext())
        assert {*names, "Mutual"} <= exported


def test_the_policy_forbids_requests_and_foreign_scripts(browser, karate):
    with browser.new_page() as page:
        page.goto((karate.folder / "report.html").as_uri())
        refusal = """() => new Promise((resolve) => {
            addEventListener("securitypolicyviolation", (e) => resolve(e.effectiveDirective));
            setTimeout(resolve, 5000, "allowed");
            document.body.append(Object.assign(document.createElement(TAG), PROPERTIES));
        })"""
        for tag, properties, directive in (
            ("'img'", "{src: 'summary.csv'}", "img-src"),
            ("'script'", "{text: 'window.ran = true'}", "script-src-elem"),
        ):
            attempt = refusal.replace("TAG", tag).replace("PROPERTIES", properties)
            assert page.evaluate(attempt) == directive


def test_one_problem_shows_at_a_time(browser, tmp_path):
    answers = {"a": [HALVES, PAIRS], "b": [PAIRS, LOPSIDED]}
    path = saved(tmp_path, *(problem(answers, network(label=f"g{at}")) for at in range(3)))
    with opened(browser, path) as page:
        titles = page.locator(".problem:visible > h2")
        assert titles.all_inner_texts() == ["g0"]
        block(page, "problems").get_by_role("link", name="g2").click()
        assert titles.all_inner_texts() == ["g2"]
        assert block(page, "network").locator(".textpoint").count() == 6
        page.locator("#chooser").select_option(label="All of them")
        assert titles.all_inner_texts() == ["g0", "g1", "g2"]
        scores = block(page, "scores")
        assert column(scores.locator(".view:visible"), 2) == ["50%"] * 3
        scores.get_by_role("button", name="Groups").click()
        assert column(scores.locator(".view:visible"), 2) == ["2.5"] * 3
