"""The wheel, installed outside the checkout and served from a folder full of look-alikes."""

import os
import subprocess
import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.compare import ADDRESS, editor, expect_counts, opened
from tests.conftest import ROOT
from tests.servers import serve

ANSWERS = {
    "Languages": ".js-plotly-plot",
    "Images": ".picture",
    "Prompt": "[data-total]",
    "Files": ".js-plotly-plot",
    "Learn": "[data-id]",
}
OTHER_APPS_SETTINGS = """
server.baseUrlPath = "elsewhere"
theme.light.backgroundColor = "#ff0000"
theme.sidebar.font = "monospace"
client.toolbarMode = "developer"
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    build = ["hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run([sys.executable, "-m", *build], cwd=ROOT, check=True)
    install = ["pip", "install", "--no-deps", "--no-index", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", *install, *folder.glob("*.whl")], check=True)
    return folder / "site"


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit" / "config.toml").write_text(OTHER_APPS_SETTINGS)
    for module in ("app", "components", "pages", "streamlit", "tiktoken"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('the wrong module')")
    return tmp_path


def test_the_wheel_serves_every_page(installed, elsewhere, visit):
    command = [installed / "bin" / "tokenprism", "serve", "--no-browser", "--port"]
    env = {"PYTHONPATH": str(installed)}
    with serve(command=command, cwd=elsewhere, env=env) as server:
        page = opened(visit(server.url + ADDRESS, dark=True))
        editor(page).fill("Low tide at noon")
        expect_counts(page, "Low tide at noon")
        expect(page.locator(".stApp")).to_have_css("background-color", "rgb(18, 20, 27)")
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
        for title, answer in ANSWERS.items():
            page.get_by_role("link", name=title).first.click()
            expect(page).to_have_title(f"{title} · tokenprism")
            expect(page.locator(".stApp")).to_have_attribute("data-test-script-state", "notRunning")
            expect(page.locator(f"[data-testid=stMain] {answer}").first).to_be_visible()
            expect(page.locator("[data-testid=stAlertContentError]")).to_have_count(0)
        page.close()
        assert psutil.Process(server.process.pid).cwd() == str(installed / "tokenprism" / "_app")


def test_python_dash_m_ignores_the_current_folder_and_opens_a_tab(installed, elsewhere):
    opened_tabs = elsewhere / "tabs"
    os.mkfifo(opened_tabs)
    env = {
        "PYTHONPATH": str(installed),
        "STREAMLIT_SERVER_HEADLESS": "false",
        "BROWSER": f"sh -c 'echo %s > {opened_tabs}'",
    }
    command = [sys.executable, "-m", "tokenprism", "serve", "--port"]
    with serve(command=command, cwd=elsewhere, env=env) as server:
        tab = subprocess.run(["cat", opened_tabs], capture_output=True, text=True, timeout=30)
        assert tab.stdout == f"{server.url}\n"
