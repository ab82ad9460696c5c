"""Every page and tab in both themes: axe-core, the console, and other origins."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.compare import ADDRESS
from tests.browser.test_shell import PAGES

# Colours that are still fading in would be measured half-way.
NO_FADING = "* { transition: none !important; animation: none !important; }"
RUN_AXE = "options => axe.run('[data-testid=stMain]', options).then(found => found.violations)"


def wait_until_drawn(page):
    expect(page.locator(".st-key-_hidden_tab_page")).to_be_attached()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-testid=stSkeleton], [data-stale=true]")).to_have_count(0)


def serious_findings(page, rules=None):
    options = {"resultTypes": ["violations"]} | ({"runOnly": rules} if rules else {})
    found = page.evaluate(RUN_AXE, options)
    return [
        f"{violation['id']}: {node['html'][:230]} {node['failureSummary'][:230]}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
        # Streamlit's own scrolling boxes, which the browser makes focusable by itself.
        if not (violation["id"] == "scrollable-region-focusable" and "st-emotion" in node["html"])
    ]


def findings_in_both_themes(page):
    """Leaves the page in the other theme, as each change draws all of it again."""
    found = serious_findings(page)
    other = page.evaluate("matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark'")
    page.emulate_media(color_scheme=other)
    expect(page.get_by_test_id("stApp")).to_have_css("color-scheme", other)
    return found + serious_findings(page, ["color-contrast"])


def test_no_serious_finding_and_no_overflow_on_a_phone(open_page):
    page = open_page(ADDRESS)
    page.add_style_tag(content=NO_FADING)
    page.evaluate(Axe().axe_script)
    findings, desktop = [], page.viewport_size
    for name in PAGES:
        page.set_viewport_size({"width": 390, "height": 844})
        page.locator(".st-key-app_pages").get_by_role("link", name=name).click()
        expect(page).to_have_title(f"{name} · tokenprism")
        wait_until_drawn(page)
        expect(page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", 390)

        page.set_viewport_size(desktop)
        tabs = page.get_by_role("tablist").first.get_by_role("tab")
        for index in range(max(tabs.count(), 1)):
            if index:
                tabs.nth(index).click()
                expect(page.get_by_role("tabpanel").first).not_to_be_empty()
            wait_until_drawn(page)
            findings += [f"{name}: {finding}" for finding in findings_in_both_themes(page)]
            expect(page.get_by_text("Something went wrong")).to_have_count(0)
    assert list(dict.fromkeys(findings)) == []
