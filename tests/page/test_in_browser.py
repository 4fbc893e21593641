"""The page in Chromium. `opened` fails any test in which it makes a request or logs an error."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, network, problem
from defusedxml import ElementTree
from page.browser import CHROMIUM, EVERY_VIEW, block, chromium, opened, saved
from page.classes import NAME_BOXES, faults_of_names, thirty_pupils
from playwright.sync_api import expect

import benchbench
from benchbench import Graph
from support import graph_of

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")]

HOSTILE = ["=1+1", "@SUM(A1)", "</script><b>x", "[bold]", "a_b&c", "<!--%{x}$a$"]
LOOKALIKES = ["NA", "007", "7", "1e5", "True", "김민준"]
LABEL = "<i>%{y}&amp;"
NAMES = ".mark-text.role-mark"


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


def column(table, number):
    return table.locator(f"tbody td:nth-child({number})").all_inner_texts()


def test_charts_wait_until_seen_or_printed(browser, karate):
    with opened(browser, karate.folder / "report.html") as page:
        assert page.locator("[data-name=truth] .chart svg").count() == 0
        assert page.pdf().startswith(b"%PDF")
        assert page.locator(".chart").count() == page.locator(".chart:has(svg)").count() >= 10


def test_every_view_draws_and_fits_a_phone(browser, karate):
    with opened(browser, karate.folder / "report.html", width=320) as page:
        assert page.evaluate(EVERY_VIEW) == []
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_the_leaderboard_sorts_by_value(page, karate):
    by_time = karate.summary.sort_values("seconds_mean")["algorithm"].tolist()
    board = block(page, "leaderboard")
    for expected in (by_time, by_time[::-1]):
        board.get_by_role("button", name="Time").click()
        assert [text.split()[0] for text in column(board, 1)] == expected


def test_the_network_shows_any_answer_and_saves_under_its_name(page):
    drawing = block(page, "network")
    drawing.get_by_label("View").select_option("fast_greedy's answer")
    expect(drawing.locator(".role-legend-label").last).to_have_text("Differs from the best")
    with page.expect_download() as download:
        drawing.get_by_text("Save SVG").click()
    assert download.value.suggested_filename == "karate-the-network-fast-greedy-s-answer.svg"


def test_a_click_on_the_legend_hides_an_algorithm(page):
    chart = block(page, "cost")
    lines = chart.locator(".mark-line path")
    before = lines.count()
    chart.locator(".role-legend-label").get_by_text("louvain_ordered").click(force=True)
    expect(lines).to_have_count(before - 1)


def test_a_long_list_opens(browser, tmp_path):
    names = [f"n{number}" for number in range(64)]
    ring = Graph.from_edges(64, np.arange(64), (np.arange(64) + 1) % 64)
    with opened(
        browser, saved(tmp_path, problem({"a": ["0" * 64]}, network(ring, names=names)))
    ) as page:
        members = block(page, "members")
        assert "n63" not in members.inner_text()
        members.get_by_text("and 24 more").click()
        assert re.findall(r"n\d+", members.inner_text()) == names


@pytest.mark.parametrize("width", [320, 620])
def test_a_class_fits_the_screen_with_every_name_whole_and_clear(browser, tmp_path, width):
    with opened(browser, saved(tmp_path, thirty_pupils()), width) as page:
        assert page.locator(".answer-groups").bounding_box()["y"] < 200
        for name in ("choices", "given"):
            assert (
                block(page, name).locator(".scroll").evaluate("s => s.scrollWidth == s.clientWidth")
            )
        drawing = block(page, "network")
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert faults_of_names(drawing.evaluate(NAME_BOXES)) == []


@pytest.mark.parametrize("names", [HOSTILE, LOOKALIKES], ids=["code", "lookalikes"])
def test_users_text_stays_text(browser, tmp_path, names):
    graph = graph_of("ab ba bc ca cd de ef fd", directed=True)
    on = network(graph, HALVES, LABEL, names, truth_names=names[2:4], notices=[names[2]])
    on = replace(on, survey=True)
    answers = {LABEL: [f"{HALVES} {PAIRS}", f"{LOPSIDED} error"]}
    path = saved(
        tmp_path, problem(answers, on, **{LABEL: {"messages": {3: "<u>boom</u>"}}}), name=LABEL
    )
    with opened(browser, path) as page:
        page.evaluate(EVERY_VIEW)
        assert page.locator("h1").inner_text() == LABEL
        assert "<u>boom</u>" in page.locator(".topic-shortfalls").inner_text()
        assert page.locator("u, td b, tspan[style*=italic]").count() == 0
        assert sorted(column(block(page, "choices"), 1)) == sorted(names)
        assert LABEL in block(page, "distribution").locator("text").all_text_contents()
        assert block(page, "cost").locator(".role-legend-label").all_text_contents() == [LABEL]
        drawing = block(page, "network")
        shown = drawing.locator(NAMES).last.locator("text").all_text_contents()
        assert shown == names
        drawing.locator(".mark-symbol.role-mark:not([pointer-events=none]) path").nth(2).hover()
        assert page.locator("#vg-tooltip-element").text_content().startswith(names[2])
        with page.expect_download() as download:
            drawing.get_by_text("Save SVG").click()
        exported = set(ElementTree.fromstring(Path(download.value.path()).read_bytes()).itertext())
        assert {names[3], names[4], "Mutual"} <= exported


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


def test_one_problem_shows_at_a_time_and_the_address_follows(browser, tmp_path):
    answers = {"a": [HALVES, PAIRS], "b": [PAIRS, LOPSIDED]}
    path = saved(tmp_path, *(problem(answers, network(label=f"g{at}")) for at in range(3)))
    with opened(browser, path) as page:
        titles = page.locator(".problem:visible > h2")
        assert titles.all_inner_texts() == ["g0"]
        block(page, "problems").get_by_role("link", name="g2").click()
        expect(titles).to_have_text(["g2"])
        assert block(page, "network").locator(f"{NAMES} text").count() == 6
        page.locator("#chooser").select_option(label="All of them")
        expect(titles).to_have_text(["g0", "g1", "g2"])
        page.locator("#chooser").select_option(label="g1")
        expect(titles).to_have_text(["g1"])
        page.reload()
        expect(titles).to_have_text(["g1"])
        for shown in (["g0", "g1", "g2"], ["g2"], ["g0"]):
            page.go_back()
            expect(titles).to_have_text(shown)
        scores = block(page, "scores")
        assert column(scores.locator(".view:visible"), 2) == ["50.0%"] * 3
        scores.get_by_role("button", name="Groups").click()
        assert column(scores.locator(".view:visible"), 2) == ["2.5"] * 3
