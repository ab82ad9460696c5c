import base64
import contextlib
import json
import random
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.state import links
from tests.components.apps import VERSION_1_LINKS
from tokenprism import TokenprismError

# Made by version 1 of the format. Never edit it: such links are out there.
FIRST_LINK = (
    "#share=1.eNpVj7sNwkAMhleJXKcA0UUICYmGmhJQZHIORHHOp7ug8AgDIDagoWMFCpYAJmEELgWvws3nz_7tLTD"
    "aOcXl2hBEKbKjEErJSWcbsg6iMSTcbrXyeIaOIARmLLAD0xASKQxait1CqsYbGUzIeWU4cH99Q0mGDFFpl_TFqBS"
    "pT-SbcqYpJq18MvRdsDQs2Hj-KFqVHj6O98Pt4usaWFLB83TeT3S39iOSNkrdg--2SqyPAKn4B6Zii-axnxOl0m8"
    "MsHsBrkxlYA"
)


def test_the_first_link_unpacks():
    values = links.unpack(FIRST_LINK)
    assert values["text"] == "Қызыл red 🦉\n<|endoftext|>"
    assert values["tokenizers"] == ["cl100k_base", "llama3"]


@given(st.text())
def test_any_text_comes_back(text):
    assert links.unpack(links.pack({"text": text})) == {"text": text}


@given(st.integers(len(links.PREFIX), len(FIRST_LINK) - 1), st.text(max_size=2), st.booleans())
def test_a_damaged_link_never_opens_as_something_else(at, inserted, cut_short):
    damaged = FIRST_LINK[:at] + inserted + ("" if cut_short else FIRST_LINK[at + 1 :])
    with contextlib.suppress(TokenprismError):
        assert links.unpack(damaged) == links.unpack(FIRST_LINK)


def packed(data, version=1):
    return f"#share={version}.{base64.urlsafe_b64encode(zlib.compress(data)).decode()}"


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (packed(b"{}", version=3), "newer tokenprism"),
        (packed(b" " * 20_000_000), "more than a link may"),
        (packed(b"[" * 500_000), "damaged"),
        (packed(b'{"text": 3}'), "damaged"),
    ],
    ids=["newer", "huge", "nested", "wrong type"],
)
def test_refusals(link, cause):
    with pytest.raises(TokenprismError, match=cause):
        links.unpack(link)


def test_an_overlong_text_is_refused():
    with pytest.raises(TokenprismError, match="too long for a link"):
        links.pack({"text": random.Random(0).randbytes(40_000).hex()})


def test_version_1_prompts_of_every_form_become_one_source():
    def opened(name):
        return links.unpack("#" + VERSION_1_LINKS[name].partition("#")[2])

    chat = [
        {"role": "system", "content": "Name a harbour."},
        {"role": "user", "content": "In Iceland, please."},
    ]
    text, messages, request = map(opened, ["prompt_text", "prompt_messages", "prompt_request"])
    assert (text["prompt_source"], text["prompt_is_json"]) == ("The tide turns at noon.", False)
    assert (text["prompt_tab"], text["prompt_cut_how"]) == ("trim", "trim")
    assert "text" not in text  # it would replace the reader's text in Compare
    assert json.loads(messages["prompt_source"]) == chat
    assert (messages["prompt_model"], messages["prompt_calls"]) == ("llama3", 4321)
    assert json.loads(request["prompt_source"])["messages"] == chat
    assert "Norway" in request["prompt_other"]
    assert "prompt_model" not in request
    assert opened("prompt_usage")["prompt_model"] == "llama4"
