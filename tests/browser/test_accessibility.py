"""Every page and tab in both themes: axe-core, the console, and other origins."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.compare import ADDRESS

PAGES = ["/", "/languages", "/images", "/prompt", "/files", "/learn"]
# Colours that are still fading in would be measured half-way.
NO_FADING = "* { transition: none !important; animation: none !important; }"


def wait_until_drawn(page):
    expect(page.locator(".st-key-_hidden_tab_page")).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-testid=stSkeleton], [data-stale=true]")).to_have_count(0)


def serious_findings(page, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    found = Axe().run(page, context="[data-testid=stMain]", options=options).response["violations"]
    return [
        f"{violation['id']}: {node['html'][:230]} {node['failureSummary'][:230]}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
        # Streamlit's own scrolling boxes, which the browser makes focusable by itself.
        if not (violation["id"] == "scrollable-region-focusable" and "st-emotion" in node["html"])
    ]


def findings_in_both_themes(page):
    found = serious_findings(page)
    page.emulate_media(color_scheme="dark")
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "dark")
    found += serious_findings(page, ["color-contrast"])
    page.emulate_media(color_scheme="light")
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", "light")
    return found


@pytest.mark.parametrize("path", PAGES)
def test_no_serious_finding_and_no_overflow_on_a_phone(open_page, path):
    page = open_page(path + ADDRESS.removeprefix("/"))
    page.add_style_tag(content=NO_FADING)
    wait_until_drawn(page)
    findings = findings_in_both_themes(page)
    tabs = page.get_by_role("tablist").first.get_by_role("tab")
    for index in range(1, tabs.count()):
        tabs.nth(index).click()
        expect(page.get_by_role("tabpanel").first).not_to_be_empty()
        wait_until_drawn(page)
        findings += findings_in_both_themes(page)
    assert list(dict.fromkeys(findings)) == []
    expect(page.get_by_text("Something went wrong")).to_have_count(0)

    if tabs.count():
        tabs.first.click()
    page.set_viewport_size({"width": 390, "height": 844})
    wait_until_drawn(page)
    expect(page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", 390)
