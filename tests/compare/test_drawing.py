import re
from html.parser import HTMLParser

import pytest
from hypothesis import given

import tokenprism
from components.widgets.token_html import tokens_html
from tests.tokenizers.conftest import reference, texts
from tokenprism.colours import DARK_INK, LIGHT_INK, PALETTE


class Drawing(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.ids += [int(value) for name, value in attrs if name == "data-id"]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("name", ["llama3", "mistral-v3", "bert"])
@given(text=texts)
def test_every_token_is_drawn_once_and_text_stays_text(load, name, text):
    text = f"<script>{text}\"'&lt;"
    drawing = Drawing(tokens_html(load(name).tokenize(text), ids=False))
    assert drawing.ids == reference(name)(text)
    assert drawing.tags <= {"div", "span", "s", "u", "q", "em", "i"}
    assert re.findall("[!-~\ufffd]", drawing.text) == re.findall("[!-~\ufffd]", text)


@pytest.mark.parametrize("unseen", ["\u2063", "\u202e", "\x07", "\u200d", "\U000e0041", "\ufe0f"])
def test_nothing_is_counted_unseen(unseen):
    assert "data-label" in tokens_html(tokenprism.load("llama3").tokenize(f"a{unseen}b"))


def luminance(colour):
    channels = [byte / 255 for byte in bytes.fromhex(colour[1:])]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_text_keeps_its_contrast_on_every_colour():
    for light, dark in PALETTE:
        assert (luminance(light) + 0.05) / (luminance(LIGHT_INK) + 0.05) >= 4.5
        assert (luminance(DARK_INK) + 0.05) / (luminance(dark) + 0.05) >= 4.5
