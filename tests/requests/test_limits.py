import json

import pytest

from tests.caps import capped, refusal
from tests.requests.samples import chat, pdf

HUGE_RUNS = """
from tests.requests.samples import chat, count_text
from tokenprism import request_tokens
from tokenprism.requests.layout import ProseMap
for unit in ["a", "🇫🇷", "`", "[", "<code>", "<a>\\n", "</a>\\n", "<a "]:
    assert count_text(unit * 50_000).tokens
    ProseMap(unit * 50_000)
turns = [{"role": "user", "content": "Hi"}] * 20_000
assert request_tokens(turns, "mistral-nemo").tokens > 20_000
"""


def many_pages():
    file = {"filename": "a.pdf", "file_data": pdf(*"x" * 1001)}
    return json.dumps(chat([{"type": "file", "file": file}]))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (lambda: "[" * 5_000_000, "more than 100 levels"),
        (lambda: json.dumps({"model": "llama3", "messages": [{}] * 100_001}), "limit is 100,000"),
        (many_pages, "limit is 1,000"),
    ],
    ids=["nesting", "messages", "pages"],
)
def test_a_request_past_a_limit_is_refused(source, message, tmp_path):
    (tmp_path / "body.json").write_text(source())
    assert message in refusal("request", tmp_path / "body.json")


def test_long_runs_of_one_thing_stay_within_the_caps():
    assert capped("-c", HUGE_RUNS).returncode == 0
