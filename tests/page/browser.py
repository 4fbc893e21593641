"""Opens a report in the system's Chromium, and records all that should not happen."""

import shutil
from contextlib import contextmanager
from dataclasses import replace

from analysis.made import results

from benchbench_plugins.reports.page import page as build

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
EVERY_VIEW = """async () => {
    const empty = [];
    for (const block of blocks.values()) {
        for (let view = block.chart ? block.choices.length : 0; view--; ) {
            await block.show(view);
            if (!block.chart.querySelector(".role-mark > *")) empty.push(block.choices[view]);
        }
    }
    return empty;
}"""
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def saved(folder, *problems, name="made"):
    manifest = {"config": {"graphs": ["</script><b>x"]}, "versions": {}, "hardware": {}}
    path = folder / "report.html"
    path.write_text(build(replace(results(*problems), manifest=manifest, name=name)), "utf-8")
    return path


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)


@contextmanager
def opened(browser, path, width=1280):
    """The page, which on leaving must have made no request and logged no complaint."""
    page = browser.new_page(viewport={"width": width, "height": 900})
    faults, own = [], (path.as_uri(), "data:", "blob:")
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    try:
        page.goto(path.as_uri())
        yield page
        assert faults == []
    finally:
        page.close()


def block(page, name):
    """Scroll to a block, and wait for its chart if it has one."""
    found = page.locator(f"[data-name={name}]:visible").first
    found.scroll_into_view_if_needed()
    if found.locator(".chart").count():
        found.locator(".chart svg .role-mark").first.wait_for(state="attached")
    return found
