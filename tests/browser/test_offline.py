"""A first start with empty caches, on a network that refuses every request."""

import pytest
from playwright.sync_api import expect

from tests.browser.compare import column, editor, expect_counts, opened
from tests.faults.hosts import cut_off, running_host, word_tokenizer
from tests.servers import serve

BUILT_IN = ["llama4", "llama3", "mistral-tekken"]


@pytest.fixture
def network():
    with running_host() as host:
        yield host


def expect_built_in_columns(page):
    for name in BUILT_IN:
        expect(column(page, name)).to_have_attribute("data-state", "ready")
    expect(page.locator("[data-tokenizer]")).to_have_count(3)
    expect(page.get_by_text("(cl100k_base) could not be downloaded")).to_be_visible()


def test_only_defaults_give_way_and_retry_works(network, visit, tmp_path):
    network.fault = (503, "")
    with serve(env=cut_off(network, tmp_path)) as server:
        page = visit(server.url, console_errors=True)
        editor(opened(page, "mistral-tekken")).fill("Low tide at noon")
        expect_built_in_columns(page)
        expect_counts(page, "Low tide at noon", BUILT_IN)
        tools = [page.get_by_role("button", name=name) for name in ("Upload", "By maker")]
        places = [tool.first.bounding_box() for tool in tools]

        page.goto(f"{server.url}/?t=cl100k_base&t=shore/words&t=llama3")
        editor(opened(page, "llama3")).fill("low tide")
        expect(column(page, "cl100k_base")).to_contain_text("cannot be reached")
        expect(column(page, "shore/words")).to_contain_text("answered 503")
        expect_counts(page, "low tide", ["llama3"])
        expect(page.locator("[data-tokenizer]")).to_have_count(3)
        assert [tool.first.bounding_box() for tool in tools] == places  # now with no notice

        network.fault = None
        network.add_repo("shore/words", {"tokenizer.json": word_tokenizer()})
        column(page, "shore/words").get_by_role("button", name="Retry").click()
        expect(column(page, "shore/words")).to_have_attribute("data-count", "2")
