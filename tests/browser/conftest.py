"""One server and one Chromium for all browser tests."""

import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import missing
from tests.servers import serve

expect.set_options(timeout=20_000)
# Even headless, Chromium starts processes that draw each window's address bar, at a second of CPU
# a visitor. The switch replaces Playwright's own, so the second half repeats that.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,"
    "InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess,"
    "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,"
    "HttpsFirstBalancedModeAutoEnable,LensOverlay,MediaRouter,PaintHolding,OptimizationHints,"
    "NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch"
)


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        missing("needs chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=[f"--disable-features={UNUSED_FEATURES}"]
        )


@pytest.fixture(scope="session")
def app_url():
    with serve() as server:
        yield server.url


@pytest.fixture
def visit(browser):
    """visit(url) opens a new visitor's tab. A console error or a foreign request fails the test."""
    contexts, faults = [], []

    def open_url(url, dark=False, phone=False, console_errors=False):
        context = browser.new_context(
            viewport={"width": 390, "height": 844} if phone else {"width": 1440, "height": 900},
            color_scheme="dark" if dark else "light",
            has_touch=phone,
            permissions=["clipboard-read", "clipboard-write"],
        )
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(20_000)

        def on_console(message):
            # On a deep link Streamlit first looks for its endpoints under the page's path.
            probe = "/_stcore/" in message.location.get("url", "")
            if message.type == "error" and not probe and not console_errors:
                faults.append(f"console: {message.text} {message.location.get('url')}")

        def on_request(request):
            target = urlsplit(request.url)
            if target.scheme in ("http", "https") and target.netloc != urlsplit(url).netloc:
                faults.append(f"foreign request: {request.url}")

        page.on("console", on_console)
        page.on("request", on_request)
        page.on("pageerror", lambda error: faults.append(f"script: {error}"))
        page.goto(url)
        return page

    yield open_url
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def open_page(visit, app_url):
    return lambda path="/", **options: visit(app_url + path, **options)
