"""The page in the system's Firefox, which Playwright cannot drive, so Mozilla's Marionette does."""

import shutil
import socket
from pathlib import Path

import pytest
from analysis.made import HALVES, LOPSIDED, PAIRS, network, problem
from page.browser import EVERY_VIEW, saved
from page.classes import NAME_BOXES, faults_of_names, thirty_pupils

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="Firefox is not on PATH")]

SHOWN = "[...document.querySelectorAll('.problem:not([hidden]) > h2')].map((h) => h.textContent)"


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    marionette = pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    client = marionette.Marionette(
        port=port,
        app="fxdesktop",
        bin=str(Path(FIREFOX).resolve()),
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "log"),
        prefs={"network.dns.disabled": True},
    )
    try:
        client.start_session()
        yield client
    finally:
        instance = client.instance
        client.cleanup()
        instance.close(clean=True)


def evaluate(client, expression):
    script = f"const {{ blocks }} = window; return {expression}"
    return client.execute_script(script, sandbox=None)


def test_every_view_draws_and_the_address_follows(firefox, tmp_path):
    from marionette_driver import Wait

    answers = {"a": [f"{HALVES} {PAIRS}", f"{LOPSIDED} {HALVES}"], "b": [PAIRS, LOPSIDED]}
    problems = (problem(answers, network(truth=HALVES, label=label)) for label in "gh")
    firefox.navigate(saved(tmp_path, *problems).as_uri())
    assert evaluate(firefox, f"({EVERY_VIEW})()") == []
    firefox.find_element("css selector", "option[value=problem-2]").click()
    Wait(firefox).until(lambda _: evaluate(firefox, SHOWN) == ["h"])
    firefox.refresh()
    assert evaluate(firefox, SHOWN) == ["h"]
    firefox.go_back()
    Wait(firefox).until(lambda _: evaluate(firefox, SHOWN) == ["g"])


@pytest.mark.parametrize("width", [288, 860])
def test_every_name_is_whole_and_clear(firefox, tmp_path, width):
    firefox.navigate(saved(tmp_path, thirty_pupils()).as_uri())
    boxes = f"""(async () => {{
        document.querySelector("main").style.width = "{width}px";
        const block = blocks.get(document.querySelector("[data-name=network]"));
        await block.draw();
        return ({NAME_BOXES})(block.root);
    }})()"""
    assert faults_of_names(evaluate(firefox, boxes)) == []
