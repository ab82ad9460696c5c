"""Opening whatever people have, and saving it with nothing else changed."""

import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.prompts import bodies
from tests.prompts.bodies import SHAPES, SYSTEM, source_of
from tests.prompts.page import MODEL, Page
from tokenprism import TokenprismError
from tokenprism.models import find_model
from tokenprism.prompts.json_source import rewritten

words = st.text('ab "\\\n{]é🦉', max_size=4)
values = st.recursive(
    words | st.integers(0, 2) | st.booleans() | st.none() | st.just(1.0),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=8,
)
containers = st.lists(values, max_size=4) | st.dictionaries(words, values, max_size=4)


@given(containers, containers, st.sampled_from([None, 1, "\t"]), st.booleans())
def test_a_rewritten_source_reads_as_the_new_value(old, new, indent, escaped):
    source = json.dumps(old, indent=indent, ensure_ascii=escaped)
    assert json.dumps(json.loads(rewritten(source, old, new))) == json.dumps(new)
    assert rewritten(source, old, json.loads(source)) == source


def test_saving_changes_only_the_edits():
    source = (
        '```json\r\n{ "temperature" : 1.50,\r\n  "messages": [\r\n'
        '    {"role":"system",  "content":"Be brief."},\r\n'
        '    {"role":"user", "content":"caf\\u00e9 \\/"} ,\r\n'
        '    {"role":"user", "content":"Bye"}\r\n  ], "x": 1E3 }\r\n```'
    )
    page = Page(source)
    assert page.saved() == source
    page.type(3, 0, '"très"\n')
    page.act("switch", items=['["messages", 2]'], on=False)
    edited = source.replace("Be brief", 'Be \\"tr\\u00e8s\\"\\nbrief')
    assert page.saved() == edited.replace(' ,\r\n    {"role":"user", "content":"Bye"}', "")
    page.act("switch", items=['["messages", 2]'], on=True)
    assert page.saved() == edited


@pytest.mark.parametrize("indent", [None, 4])
@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_comes_back_as_it_was_opened(shape, indent):
    page, source = Page("", is_json=False), source_of(shape, MODEL, indent)
    page.open(source)
    page.type(0, 0, "New. ")
    assert page.saved().replace("New. ", "") == source != page.saved()


@pytest.mark.parametrize("shape", SHAPES)
def test_what_is_added_takes_the_shape_of_the_body(shape):
    page = Page(source_of(shape, MODEL))
    read_as = page.editing.read_as
    page.act("add", tool="swell")
    page.type(0, 0, "Height of the waves.")
    assert page.editing.titles[page.editing.selected] == "swell: description"
    if shape is not bodies.messages:
        assert page.body().keys() == shape(MODEL).keys()
    page.act("add", role="user")
    page.type(0, 0, "And the wind?")
    request = page.editing.draft.read(MODEL)
    assert (request.api, request.messages[-1].text) == (read_as, "And the wind?")
    assert request.tools[-1].description == "Height of the waves."
    assert page.saved().rstrip() == json.dumps(page.body(), indent=2, ensure_ascii=False)


def test_several_pieces_make_one_request():
    page, turns = Page("", is_json=False), bodies.messages(MODEL)[1:]
    page.open(source_of(bodies.mcp_reply, MODEL), SYSTEM, json.dumps(turns))
    assert page.body()["messages"] == bodies.messages(MODEL)
    assert page.body()["tools"] == bodies.chat(MODEL)["tools"]
    page.open(SYSTEM)
    page.open(source_of(bodies.mcp_reply, MODEL), how="add")
    assert page.body() == bodies.chat(MODEL) | {"messages": bodies.messages(MODEL)[:1]}
    with pytest.raises(TokenprismError, match="Two of these are whole requests"):
        page.open(source_of(bodies.chat, MODEL), how="add")


@pytest.mark.parametrize(
    "text",
    [
        "[INST] Hello [/INST]",
        "{name}, you are a clerk.",
        '{"port": "Oban", "input": 3}',
        '[{"name": "Ann", "role": "captain"}, {"name": "Bo", "role": "cook"}]',
        "One\r\nTwo\r\n",
    ],
)
def test_other_text_is_a_text_prompt(text):
    page = Page("", is_json=False)
    page.open(text)
    assert (page.editing.draft.is_json, page.saved()) == (False, text)


def test_a_broken_request_is_not_counted_as_text():
    page = Page("Kept", is_json=False)
    data = base64.b64encode(b'{"messages": [\n{"role": "user",}]}').decode()
    with pytest.raises(TokenprismError, match=r"body\.json: .*line 2"):
        page.act("open", how="new", pieces=[{"name": "body.json", "data": data}])
    assert page.saved() == "Kept"


def test_a_file_can_be_given_an_encoding():
    page, file = Page("", is_json=False), {"name": "a.txt", "data": "oyA0MA=="}
    page.act("open", how="new", pieces=[file], encoding="windows-1252")
    assert page.saved() == "£ 40"


def test_a_links_model_overrides_the_bodys_and_its_broken_json_is_kept():
    page, source = Page("", is_json=False), source_of(bodies.chat, MODEL)
    page.act(
        "open",
        how="new",
        from_link=True,
        pieces=[{"name": "", "text": source}],
        model="mistral-nemo",
    )
    assert page.saved() == source_of(bodies.chat, "mistral-nemo")
    page.act("open", how="new", from_link=True, pieces=[{"name": "", "text": source[:-1]}])
    assert page.saved() == source[:-1]


def test_a_link_keeps_a_second_version_that_cannot_be_read():
    broken = source_of(bodies.chat, MODEL)[:-1]
    pieces = [{"name": "", "text": broken}]
    answer = Page("", is_json=False).act("open", how="other", from_link=True, pieces=pieces)
    assert answer["other"]["draft"]["source"] == broken


def test_a_body_that_names_no_model_gets_one_of_its_maker():
    nameless = {key: value for key, value in bodies.anthropic(MODEL).items() if key != "model"}
    for body, maker in [(bodies.gemini(MODEL), "Google"), (nameless, "Anthropic")]:
        page = Page("", is_json=False)
        assert find_model(page.open(json.dumps(body))["model"]).maker == maker
        assert page.body() == body
    page.act("model", name="claude-haiku-4-5")
    assert page.open(json.dumps(nameless))["model"] == "claude-haiku-4-5"
    for shape in (bodies.messages, bodies.anthropic):
        assert Page("", is_json=False).open(source_of(shape, MODEL))["model"] == MODEL
