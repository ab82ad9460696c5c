"""Every page and tab in both themes: axe-core, the console, and other origins."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PAGES = ["/", "/languages", "/images", "/prompt", "/learn"]


def repair_surrogates(page):
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    page.wait_for_timeout(300)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-testid=stSkeleton], [data-stale=true]")).to_have_count(0)
    page.wait_for_timeout(300)  # colours fade in


def serious_findings(page):
    found = Axe().run(page, context="[data-testid=stMain]").response["violations"]
    return [
        f"{violation['id']}: {node['html'][:230]} {node['failureSummary'][:230]}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
        # Streamlit's own scrolling boxes, which the browser makes focusable by itself.
        if not (violation["id"] == "scrollable-region-focusable" and "st-emotion" in node["html"])
    ]


@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
@pytest.mark.parametrize("path", PAGES)
def test_no_serious_finding(open_page, path, dark):
    page = open_page(path, dark=dark)
    repair_surrogates(page)
    findings = serious_findings(page)
    tabs = page.get_by_role("tablist").first.get_by_role("tab")
    for index in range(1, tabs.count()):
        tabs.nth(index).click()
        repair_surrogates(page)
        findings += serious_findings(page)
    assert list(dict.fromkeys(findings)) == []
    expect(page.get_by_text("Something went wrong")).to_have_count(0)


@pytest.mark.parametrize("path", PAGES)
def test_nothing_overflows_a_phone(open_page, path):
    page = open_page(path, phone=True)
    repair_surrogates(page)
    assert page.get_by_test_id("stMain").evaluate("e => e.scrollWidth - e.clientWidth") == 0
