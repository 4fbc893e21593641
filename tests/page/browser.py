"""Opens a report in the system's Chromium, and records all that should not happen."""

import shutil
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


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
