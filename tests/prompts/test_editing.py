import html
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import need, needs_ctok
from tests.prompts import bodies
from tests.prompts.bodies import SHAPES, SYSTEM, source_of
from tests.prompts.page import MODEL, Page
from tokenprism import TokenprismError, load, request_tokens

PIECES = ["a", " ", "\n", "# H\n", "\r\n", "1", '"', "\\", "é", "🦉", "<x>", "<|eot_id|>", " the"]
typed = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
steps = st.tuples(
    st.sampled_from(["type"] * 5 + ["clear", "select", "select", "switch", "remove", "add"]),
    st.integers(0, 999),
    typed,
)


def number(written):
    return int(written.replace(",", "").replace("−", "-") or 0)


def take(page, step, at, text):
    editing = page.editing
    items = [row for row in page.rows() if row["item"]]
    if step in ("type", "clear") and editing.selected:
        length = len(editing.text.text)
        start = 0 if step == "clear" else at % (length + 1)
        removed = length if step == "clear" else min(at % 3, length - start)
        page.type(start, removed, text[: at % 2] if step == "clear" else text)
    elif step == "select" and editing.titles:
        editing.select(list(editing.titles)[at % len(editing.titles)])
    elif step == "switch" and items:
        row = items[at % len(items)]
        page.act("switch", items=[row["item"]], on=not row["on"])
    elif step == "remove" and items:
        page.act("remove", item=items[at % len(items)]["item"], label="it")
    elif step == "add":
        page.act("add", **[{"role": "user"}, {"role": "assistant"}, {"tool": f"t{at}"}][at % 3])


@pytest.mark.parametrize(
    "model",
    [MODEL, "mistral-nemo", "gpt-4o", pytest.param("claude-sonnet-4-5", marks=needs_ctok)],
)
@settings(max_examples=max(settings.default.max_examples // 2, 1))
@given(st.sampled_from(SHAPES), st.lists(steps, max_size=10))
def test_the_live_total_is_that_of_the_saved_body(model, shape, random_edits):
    need(model)
    page = Page(source_of(shape, model), model=model)
    for edit in random_edits:
        try:
            take(page, *edit)
        except TokenprismError:
            continue  # refused, and so must have changed nothing
        frame, total = page.frame(), request_tokens(page.body(), model).tokens
        assert frame["bar"]["total"] == total
        assert frame["editor"]["tokens"] == load(model).count(page.editing.text.text)
        assert sum(number(r["tokens"]) for r in page.rows() if r["on"] and not r["depth"]) == total


@given(typed, st.lists(st.tuples(st.integers(0, 99), typed), max_size=6))
def test_the_colours_lie_on_the_text_and_the_lines_add_up(text, edits):
    page = Page(text, is_json=False)
    frame = page.frame()
    for at, new in edits:
        frame = page.type(at % (len(page.saved()) + 1), 0, new)
    lines = frame["editor"]["tints"]["lines"]
    drawn = [html.unescape(re.sub("<[^>]*>", "", spans)) for _, _, spans in lines]
    assert drawn == re.split(r"\r\n?|\n", page.saved())
    assert sum(number(count) for count, _, _ in lines) == load(MODEL).count(page.saved())


def test_a_window_in_a_long_line_counts_the_whole_line():
    line = "the 🦉 ferry leaves " * 2000
    page = Page(f"One\r\nTwo\r\n{line}\r\nEnd", is_json=False)
    page.editing.look_at(20_000, 21_000)
    tints = page.frame()["editor"]["tints"]
    [(count, skipped, spans)] = tints["lines"]
    assert (tints["first"], number(count)) == (2, load(MODEL).count(line + "\r\n"))
    rest = line.encode("utf-16-le")[2 * skipped :].decode("utf-16-le")
    assert rest.startswith(re.sub("<[^>]*>", "", spans))
    assert 1000 <= len(re.sub("<[^>]*>", "", spans)) < 2500


@pytest.mark.parametrize("shape", [bodies.chat, bodies.responses, bodies.anthropic, bodies.gemini])
def test_the_outline_names_what_fills_the_request(shape):
    page = Page(source_of(shape, MODEL))
    labels = [row["label"] for row in page.rows() if row["depth"] < 2]
    assert labels[:7] == ["System", "Role", "<fares>", "Tools, 3 of 3", "tide", "fare", "wind"]
    assert labels[7:9] == ["Conversation", "1 user · How high is the tide?"]
    assert "3 result of tide" in labels
    assert page.editing.text.text == SYSTEM
    assert page.row("<fares>")["at"] == SYSTEM.index("<fares>")
    sizes = [number(row["tokens"]) for row in page.rows(largest_first=True) if not row["depth"]]
    assert sizes == sorted(sizes, reverse=True)


def test_each_row_has_its_own_change_whatever_moves():
    page = Page(source_of(bodies.chat, MODEL))
    first, sizes = page.frame()["bar"]["total"], {r["label"]: r["tokens"] for r in page.rows()}
    page.type(SYSTEM.index("passengers"), 0, "our many ")
    page.act("remove", item=page.row("1 user")["item"], label="it")
    page.act("switch", items=['["tools", 1]'], on=False)
    changes = {row["label"]: row["change"] for row in page.rows() if row["change"]}
    changes.pop("Framing"), changes.pop("Roles and message markers")
    assert changes == {
        "System": "+2",
        "Role": "+2",
        "Tools, 2 of 3": f"−{sizes['fare']}",
        "fare": f"−{sizes['fare']}",
        "Conversation": f"−{sizes['1 user · How high is the tide?']}",
    }
    bar = page.frame(target="100")["bar"]
    assert bar["change"].startswith(f"−{first - bar['total']} (")
    assert bar["left"] == f"{bar['total'] - 100} to cut"


def test_a_bad_edit_of_json_names_its_place_and_changes_nothing():
    source = source_of(bodies.chat, MODEL)
    page = Page(source)
    page.act("switch", items=['["tools", 1]'], on=False)
    before = page.saved()
    page.editing.retype(source.replace('"user",', '"user"', 1))
    assert "line 10, column 7" in page.editing.unread["json"]
    page.editing.retype(source.replace('"user"', '"usr"', 1))
    assert "messages[1].role" in page.editing.unread["json"]
    page.select("Schema")
    page.type(0, 1, "")
    assert [problem[:12] for problem in page.editing.unread.values()][1] == "tide: schema"
    assert page.saved() == before
    page.type(0, 0, "{")
    body = bodies.chat(MODEL)
    del body["tools"][0]
    page.editing.retype(json.dumps(body))
    assert page.editing.unread == {}
    assert [tool["function"]["name"] for tool in page.body()["tools"]] == ["wind"]


@pytest.mark.parametrize("clicked", ["2 assistant", "result of tide"])
@pytest.mark.parametrize(
    ("shape", "key", "call"),
    [
        (bodies.chat, "messages", 2),
        (bodies.responses, "input", 1),
        (bodies.anthropic, "messages", 1),
        (bodies.gemini, "contents", 1),
    ],
)
def test_a_tool_call_and_its_result_go_together(shape, key, call, clicked):
    page, without = Page(source_of(shape, MODEL)), shape(MODEL)
    del without[key][call : call + 2]
    item = page.row(clicked)["item"]
    assert "go together" in page.act("switch", items=[item], on=False)["notice"]
    assert page.body() == without
    page.act("switch", items=[item], on=True)
    assert page.body() == shape(MODEL)
    page.act("remove", item=item, label="it")
    assert page.body() == without


def test_only_a_calls_own_results_go_with_it():
    body = bodies.gemini(MODEL)
    asked, call, result = body["contents"]
    twice = [turn | {"parts": turn["parts"] * 2} for turn in (call, result)]
    twice[1]["parts"].append({"text": "Hurry."})
    body["contents"] += twice
    page = Page(json.dumps(body))
    page.act("switch", items=[page.row("5 result")["item"]], on=False)
    hurry = {"role": "user", "parts": [{"text": "Hurry."}]}
    assert page.body()["contents"] == [asked, call, result, hurry]
    page.act("switch", items=[page.row("4 assistant")["item"]], on=True)
    page.act("remove", item=page.row("Hurry.")["item"], label="it")
    assert page.body()["contents"] == [asked, call, result]


def test_a_message_that_cannot_be_counted_is_not_free():
    picture = {"type": "image_url", "image_url": {"url": "https://example.com/map.png"}}
    row = Page(json.dumps([{"role": "user", "content": [picture]}])).row("1 user")
    assert (row["tokens"], row["note"][:11]) == ("?", "Not counted")


def test_the_chosen_model_is_written_only_where_the_body_names_one():
    for shape in (bodies.chat, bodies.batch_line, bodies.messages):
        page = Page(source_of(shape, MODEL))
        assert page.act("model", name="mistral-nemo")["model"] == "mistral-nemo"
        assert page.saved() == source_of(shape, "mistral-nemo")
    with pytest.raises(TokenprismError, match="llama"):
        page.act("model", name="lama-3.3-70b")


def test_the_chat_is_drawn_with_its_control_tokens():
    page = Page(
        json.dumps([{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yo"}])
    )

    def ids(**options):
        return [
            int(found) for found in re.findall(r'data-id="(\d+)"', page.show("model", **options))
        ]

    # Meta's documented format, by its documented IDs.
    begin, header, header_end, turn_end, gap = 128000, 128006, 128007, 128009, 271
    user, assistant = [header, 882, header_end, gap], [header, 78191, header_end, gap]
    example = [begin, *user, 13347, turn_end, *assistant, 65825, turn_end]
    assert ids(training=True) == example
    assert ids() == example + assistant
    assert "BOS is doubled" in page.show("model")


def test_an_estimated_framing_gets_no_invented_tokens_on_any_page():
    model, texts = "mistral-small-2603", ["Hi", "", "the ferry leaves at nine\n" * 600, "Bye"]
    page = Page(json.dumps([{"role": "user", "content": text} for text in texts]), model=model)
    drawn = page.show("model")
    assert "no control tokens are made up" in drawn
    while more := re.search(r'data-more="(\d+)">[^<]*</button>$', drawn):
        drawn += page.show("model", start=int(more[1]))
    ids = [int(found) for found in re.findall(r'data-id="(\d+)"', drawn)]
    assert ids == [token for text in texts for token in load(model).encode(text)]
    assert drawn.count("<h3>") == len(texts)


def test_text_stays_text_in_every_drawing():
    attack = "<img src=x onerror=alert(1)>"
    records = json.dumps([{"a": attack}, {"a": "b"}], indent=2)
    page = Page(json.dumps([{"role": "system", "content": f"# {attack}\n{records}"}]))
    frame = page.type(0, 0, f"{attack * 3}\n\n" * 2)
    savings = page.side.savings(page.moment())["html"]
    for drawn in (str(frame["editor"]["tints"]), savings, page.show("model"), page.show("changes")):
        assert "&lt;" in drawn
        assert "<img" not in drawn
