"""IDs equal the reference library's, whole or cut into blocks, and spans cover the text."""

import json
from itertools import pairwise

import pytest
import regex
import tiktoken
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tokenizers.conftest import HUB, OPENAI, STAND_INS, at_hand, mistral, reference, texts
from tests.tokenizers.tiny import CORPUS
from tokenprism import TokenprismError
from tokenprism.tokenizers import openai
from tokenprism.tokenizers.cuts import blocks
from tokenprism.tokenizers.spans import spans
from tokenprism.tokenizers.tokenization import join

# Each example is long, and there are forty tokenizers.
fewer = settings(max_examples=settings.default.max_examples // 2)


def check_ids(tokenizer, text, special, added):
    # sentencepiece and Mistral's encoders have no switch for control tokens.
    special = special and not regex.search(r"^mistral|\.model$", tokenizer.name)
    expected = reference(tokenizer.name)(text, special, added)
    assert tokenizer.tokenize(text, special, added).ids == expected
    assert tokenizer.count(text, special, added) == len(expected)
    assert tokenizer.count_many([text, text], special, added) == [len(expected)] * 2


def check_cuts(tokenizer, text, special):
    parts = list(blocks(lambda: tokenizer.cut_rule(special), [text], size=1))
    assert "".join(parts) == text
    whole = tokenizer.encode(text, special)
    each = [(part, special, at > 0) for at, part in enumerate(parts)]
    assert [i for block in each for i in tokenizer.encode_block(*block)] == whole
    assert sum(tokenizer.count_block(*block) for block in each) == len(whole)
    joined = join([tokenizer.tokenize_block(*block) for block in each])
    assert (joined.text, joined.ids) == (text, whole)
    if tokenizer.counting_rule(special) is not tokenizer.cut_rule(special):
        parts = enumerate(blocks(lambda: tokenizer.counting_rule(special), [text], size=1))
        assert sum(tokenizer.count_block(part, special, at > 0) for at, part in parts) == len(whole)


def check_spans(tokens):
    text, found = tokens.text, spans(tokens)
    assert "".join(text[span.start : span.end] for span in found) == text
    assert all(left.end == right.start for left, right in pairwise(found))
    assert [i for span in found for i in span.ids[span.carried :]] == tokens.id_array.tolist()
    between = {0, *(m.end() for m in regex.finditer(r"\r|\X", text))}
    assert {span.end for span in found} <= between


def check_places(tokenizer):
    """On a text that no tokenizer changes, each token's place holds exactly its own letters."""
    text = "the ferry leaves at nine, so  pack the blue bag.\nsteps to the end"
    tokens = tokenizer.tokenize(text)
    placed = [
        text[start:end].strip() for start, end in zip(tokens.starts, tokens.ends, strict=True)
    ]
    spelt = [tokenizer.token_bytes(i).decode().strip() for i in tokens.ids]
    assert placed == spelt
    assert "".join("".join(placed).split()) == "".join(text.split())


@fewer
@given(text=texts, special=st.booleans(), added=st.booleans())
def test_any_text(tokenizer, text, special, added):
    check_ids(tokenizer, text, special, added)
    check_cuts(tokenizer, text, special)
    check_spans(tokenizer.tokenize(text, special, added))


@pytest.mark.parametrize("special", [False, True])
def test_cuts_in_the_text_that_the_merges_came_from(tokenizer, special):
    check_cuts(tokenizer, "".join(CORPUS[:3]) + "</s> a</s>b", special)


def test_prose_has_cuts_unless_ties_are_settled_by_rounding(tokenizer):
    rule = tokenizer.cut_rule(False)
    is_unigram_model = tokenizer.name.endswith("unigram.model")
    assert rule is None if is_unigram_model else rule.split("big dog") == ["big", " dog"]


def test_places_hold_their_tokens_letters(tokenizer):
    check_places(tokenizer)


@pytest.mark.parametrize("name", ["llama4", "mistral-v3"])
@given(text=texts)
def test_places_hold_their_tokens_bytes(name, text):
    text = "x" + text.replace("▁", "")
    tokens = at_hand(name).tokenize(text)
    for token_id, start, end in zip(tokens.ids, tokens.starts, tokens.ends, strict=True):
        assert tokens.tokenizer.token_bytes(token_id).strip() in text[start:end].encode()


@pytest.mark.parametrize("name", ["llama3", "mistral-v3", "tiny-bytelevel", "tiny-llama2"])
def test_a_long_text_is_cut_into_blocks_without_changing_ids(name):
    tokenizer, text = at_hand(name), "".join(CORPUS) * 140
    expected = reference(tokenizer.name)(text, added=True)
    assert len(text) > 100_000
    assert tokenizer.tokenize(text, added=True).ids == expected
    assert tokenizer.count_many(["", text], added=True)[1] == len(expected)
    assert sum(tokenizer.count_chunks(text.splitlines(keepends=True), added=True)) == len(expected)


@pytest.fixture(scope="module")
def languages(flores):
    assert len(flores) == 204
    return ["\n".join(lines[at * 9 : at * 9 + 2]) for at, lines in enumerate(flores.values())]


@pytest.mark.parametrize("name", [*OPENAI, *HUB, *STAND_INS])
def test_a_downloaded_vocabulary_in_204_languages_and_on_any_text(load, languages, name):
    tokenizer = load(name)
    expected = [reference(name)(text) for text in languages]
    assert [tokenizer.tokenize(text).ids for text in languages] == expected
    assert tokenizer.count_many(languages) == list(map(len, expected))
    assert tokenizer.cut_rule(False).split("big dog") == ["big", " dog"]
    check_places(tokenizer)

    @fewer
    @given(text=texts, special=st.booleans(), added=st.booleans())
    def on_any_text(text, special, added):
        check_ids(tokenizer, text, special, added)
        check_cuts(tokenizer, text, special)
        check_spans(tokenizer.tokenize(text, special, added))

    on_any_text()


def test_built_in_vocabularies_in_204_languages(languages):
    for name in ["llama3", "llama4", "mistral-tekken", "mistral-v3"]:
        assert at_hand(name).encode_many(languages) == list(map(reference(name), languages))


def test_openais_definitions_are_tiktokens(monkeypatch):
    from tiktoken_ext import openai_public

    monkeypatch.setattr(openai_public, "load_tiktoken_bpe", lambda url, **hash: (url, hash))
    assert set(openai.DEFINITIONS) < set(tiktoken.list_encoding_names())
    for name, ours in openai.DEFINITIONS.items():
        theirs = openai_public.ENCODING_CONSTRUCTORS[name]()
        assert theirs["mergeable_ranks"] == (ours.url, {"expected_hash": ours.sha256})
        assert theirs["pat_str"] == ours.pattern
        assert theirs["special_tokens"] == {f"<|{word}|>": i for word, i in ours.controls.items()}


@pytest.mark.parametrize("name", ["mistral-tekken", "mistral-v3"])
def test_mistral_control_tokens_have_the_makers_ids(name):
    ours, maker = at_hand(name), mistral(name)
    assert len(ours.special_ids) > 100
    assert all(ours.spelling(i) == maker.id_to_piece(i) for i in ours.special_ids)
    inner = maker.encode("Hi", bos=False, eos=False)
    expected = [maker.get_special_token("[INST]"), *inner, maker.eos_id]
    assert ours.tokenize("[INST]Hi</s>", special=True).ids == expected


def marked(tokenizer, text):
    return [(text[span.start : span.end], span.mark) for span in spans(tokenizer.tokenize(text))]


def test_changed_dropped_and_unknown_text_is_marked():
    assert marked(at_hand("tiny-bert"), "The\u00ad at 🐙") == [
        ("The", "changed"),
        ("\u00ad ", "dropped"),
        ("at", ""),
        (" ", "dropped"),
        ("🐙", "unknown"),
    ]


def test_places_after_a_leading_control_character():
    found = marked(at_hand("tiny-t5"), "\x02\x03the sun")
    assert found[0][0] == "\x02\x03"
    assert {mark for _, mark in found[1:]} <= {"", "added"}


def test_a_control_token_in_a_unigram_vocabulary_is_marked():
    assert ("</s>", "special") in marked(at_hand("tiny-t5"), "end</s>")


@pytest.mark.parametrize("mark", ["\u200d", "\u0301", "\u093f"])
def test_a_flag_keeps_the_marks_after_it(mark):
    assert marked(at_hand("llama3"), "🇰🇿" + mark) == [("🇰🇿" + mark, "")]


def test_users_reports(shared, load):
    cases = json.loads((shared / "cases" / "user-reports.json").read_text())
    texts = [case for case in cases if "ids" in case and case.get("input", "[")[0] != "["]
    assert len(texts) >= 12
    for case in texts:
        tokenizer, extra = load(case["tokenizer"]), case.get("extra", {})
        assert tokenizer.tokenize(case["input"]).ids == case["ids"], case["kind"]
        special = tokenizer.encode(case["input"], special=True)
        assert special == extra.get("ids_as_special", special)
        added = tokenizer.encode(case["input"], added=True)
        assert added == extra.get("ids_with_added", added)
    ferry = "The ferry leaves at nine, so pack the blue bag.\n" * 40_000
    assert load("o200k_base").count(ferry) == 480_000
    assert load("cl100k_base").count(" " * 1_000_000) == 7813
    with pytest.raises(TokenprismError, match="too long"):
        load("o200k_base").count(" " * 1_000_000)
