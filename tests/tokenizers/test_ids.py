"""IDs equal the reference library's, and spans cover the text."""

from itertools import pairwise

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

import tokenprism
from tests.tokenizers.conftest import mistral, reference, texts
from tokenprism.tokenizers.cuts import blocks
from tokenprism.tokenizers.spans import spans


def test_ids_in_all_204_languages(tokenizer, flores):
    assert len(flores) == 204
    sample = ["\n".join(lines[at * 9 : at * 9 + 4]) for at, lines in enumerate(flores.values())]
    expected = [reference(tokenizer.name)(text) for text in sample]
    assert [tokenizer.tokenize(text).ids for text in sample] == expected
    assert tokenizer.encode_many(sample) == expected
    assert tokenizer.count_many(sample) == list(map(len, expected))


def test_long_text_is_cut_into_blocks_without_changing_ids(tokenizer, flores):
    text = "\n".join(" ".join(lines[:4]) for lines in flores.values())
    expected = reference(tokenizer.name)(text, added=True)
    assert len(text) > 100_000
    assert tokenizer.tokenize(text, added=True).ids == expected
    assert tokenizer.count(text, added=True) == len(expected)


@given(text=texts, special=st.booleans(), added=st.booleans())
def test_ids_of_any_text(tokenizer, text, special, added):
    # Mistral's encoders have no switch for control tokens.
    special = special and not tokenizer.name.startswith("mistral")
    expected = reference(tokenizer.name)(text, special, added)
    assert tokenizer.tokenize(text, special, added).ids == expected
    assert tokenizer.count(text, special, added) == len(expected)


@given(text=texts, special=st.booleans())
def test_cutting_at_every_safe_place_changes_nothing(tokenizer, text, special):
    parts = list(blocks(lambda: tokenizer.cut_rule(special), [text], size=1))
    assert "".join(parts) == text
    cut = [i for n, part in enumerate(parts) for i in tokenizer.encode_block(part, special, n > 0)]
    assert cut == tokenizer.encode(text, special)


def test_every_catalog_tokenizer_has_cuts_in_prose(tokenizer):
    assert tokenizer.cut_rule(False).search("two words").start() == 3


@given(text=texts, special=st.booleans(), added=st.booleans())
def test_spans_cover_the_text_once_and_open_each_token_once(tokenizer, text, special, added):
    tokens = tokenizer.tokenize(text, special, added)
    found = spans(tokens)
    assert "".join(text[span.start : span.end] for span in found) == text
    assert all(left.end == right.start for left, right in pairwise(found))
    assert [i for span in found for i in span.ids[span.carried :]] == tokens.ids
    between = {0, *(m.end() for m in regex.finditer(r"\r|\X", text))}
    assert {span.end for span in found} <= between


@given(text=texts)
def test_places_hold_their_tokens_bytes(tokenizer, text):
    tokens = tokenizer.tokenize("x" + text)
    for token_id, start, end in zip(tokens.ids, tokens.starts, tokens.ends, strict=True):
        if tokens.verbatim:
            assert tokenizer.token_bytes(token_id).strip() in tokens.text[start:end].encode()


@pytest.mark.parametrize("name", ["mistral-tekken", "mistral-v3"])
def test_mistral_control_tokens_have_the_makers_ids(name):
    ours, maker = tokenprism.load(name), mistral(name)
    assert all(ours.spelling(i) == maker.id_to_piece(i) for i in ours.special_ids)
    inner = maker.encode("Hi", bos=False, eos=False)
    expected = [maker.get_special_token("[INST]"), *inner, maker.eos_id]
    assert ours.tokenize("[INST]Hi</s>", special=True).ids == expected


def marked(name, text):
    tokens = tokenprism.load(name).tokenize(text)
    return [(text[span.start : span.end], span.mark) for span in spans(tokens)]


def test_changed_dropped_and_unknown_text_is_marked(shared):
    assert marked("bert", "Tea\u00ad in 🦉") == [
        ("Tea", "changed"),
        ("\u00ad ", "dropped"),
        ("in", ""),
        (" ", "dropped"),
        ("🦉", "unknown"),
    ]


@pytest.mark.parametrize("name", ["t5", "xlm-roberta"])
def test_places_after_a_leading_control_character(shared, name):
    assert [text.strip() for text, _ in marked(name, "\x02\x03the sun")] == [
        "\x02\x03",
        "the",
        "sun",
    ]


def test_a_control_token_in_a_unigram_vocabulary_is_marked(shared):
    assert ("</s>", "special") in marked("t5", "end</s>")
