"""Changes between versions, and the calls of a conversation."""

from hypothesis import given
from hypothesis import strategies as st

from tests.prompts import bodies
from tests.prompts.page import MODEL
from tokenprism import load, request_tokens
from tokenprism.models import find_model
from tokenprism.prompts.conversation import conversation_of, run_cost
from tokenprism.prompts.cost import Rates
from tokenprism.prompts.versions import VersionDiff, differences
from tokenprism.requests import RequestCounter, read_request, text_request

LINE = "Always confirm the booking reference before you change anything at all.\n"


def diff(before, after, model=MODEL):
    counter = RequestCounter(find_model(model))
    read = text_request if isinstance(before, str) else read_request
    return VersionDiff(*(counter.count(read(each, model)) for each in (before, after)), counter)


@given(st.lists(st.integers(0, 3)), st.lists(st.integers(0, 3)))
def test_a_diff_turns_one_version_into_the_other(old, new):
    patched = list(old)
    for each in reversed(list(differences(old, new))):
        patched[each.old.start : each.old.stop] = new[each.new.start : each.new.stop]
    assert patched == new


def test_two_texts():
    result = diff(LINE * 100 + "Be very very brief.", LINE * 100 + "Be brief.")
    assert (result.saving, result.shared_prefix) == (
        2,
        (load(MODEL).count(LINE * 100 + "Be"), True),
    )
    [passage] = result.passages()
    assert passage.where == "Text, line 101"
    assert passage.pieces == (("kept", "Be"), ("removed", " very very"), ("kept", " brief."))


def test_the_prefix_of_a_known_format_is_counted_in_its_tokens():
    before, after = ([{"role": "user", "content": LINE + end}] for end in ("Yes", "No"))
    opening = "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\n" + LINE
    assert diff(before, after).shared_prefix == (load(MODEL).count(opening, special=True), True)


def test_a_changed_tool_ends_the_prefix_before_the_messages():
    model = "mistral-small-2603"
    before, after = bodies.chat(model), bodies.chat(model)
    del after["tools"][1], after["messages"][4]
    result = diff(before, after, model)
    assert result.shared_prefix == (result.after.parts[0].tokens, False)
    assert [p.where for p in result.passages()] == ["Tool fare: left out", "4 assistant: left out"]


def test_a_run_sent_each_earlier_request():
    body = bodies.chat(MODEL)
    earlier = [body | {"messages": body["messages"][:end]} for end in (2, 4, 6)]
    sent = [request_tokens(each).tokens for each in earlier]
    run = conversation_of(request_tokens(body))
    assert [call.input for call in run.calls] == sent
    assert sum(run.by_role.values()) == sent[-1]
    assert (run.by_tool[0].name, run.by_tool[0].results) == (
        "tide",
        load(MODEL).count(bodies.RESULT),
    )
    dollars = run_cost(run, find_model(MODEL), Rates(input=10**6, output=0), cached=False)
    assert dollars == sum(sent)
