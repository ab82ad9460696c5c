"""The tabs under the editor, with no browser."""

import json

from components.state import links
from tests.components.apps import open_app, rerun, shared_values
from tokenprism import load

MODEL = "llama-3.3-70b"
TEXT = "The tide is high. The ferry leaves at nine."


def opened(source, **values):
    held = {"prompt_source": source, "prompt_is_json": source != TEXT, "prompt_model": MODEL}
    return open_app("prompt", links.pack(held | {"prompt_ranked": ["mistral-nemo"]} | values))


def test_cost_assumes_no_volume_until_one_is_given():
    app = opened(json.dumps([{"role": "user", "content": TEXT}]), prompt_tab="cost")
    assert "A month" not in app.table[0].value.to_string()
    ranking = app.dataframe[-1].value
    assert set(ranking["Model"]) == {"Llama 3.3 70B", "Mistral NeMo"}
    app.number_input(key="prompt_calls").set_value(1000)
    ranking = rerun(app).dataframe[-1].value
    assert "A month" in app.table[0].value.to_string()
    assert (ranking["Per month"] == 1000 * ranking["Per call"]).all()


def test_usage_needs_no_valid_request_and_asks_for_its_model():
    usage = '{"prompt_tokens": 2000000, "completion_tokens": 0}'
    app = opened("{", prompt_tab="cost", prompt_usage_open=True, prompt_usage=usage)
    assert "Not valid JSON" in app.error[0].value
    app.text_input(key="prompt_usage_model").set_value("gpt-4o")
    assert "$5\\.00" in rerun(app).table[0].value.to_string()


def test_a_link_leaves_out_a_response_that_is_not_on_the_screen():
    app = opened(TEXT, prompt_tab="cost", prompt_usage='{"secret": 1}')
    held = shared_values(app, with_text=True)
    assert (held["prompt_source"], held["prompt_model"]) == (TEXT, MODEL)
    assert "secret" not in str(held)


def test_split_shows_the_chunks_of_the_selected_text():
    app = opened(TEXT, prompt_tab="trim", prompt_budget=8)
    assert [code.value for code in app.code] == load(MODEL).split(TEXT, 8)
