"""gigatoken counts only where its IDs are the reference library's."""

import unicodedata

import pytest
from hypothesis import given

from tests.caps import capped
from tests.tokenizers.conftest import at_hand, reference, texts
from tests.tokenizers.tiny import CORPUS

SUITED = ["gpt2", "qwen", "llama3", "gpt-oss", "deepseek", "gemma"]
# Letters and marks that Unicode 14 to 17 added, and half a surrogate pair.
NEW = ["\U00016ea5", "\u1c89", "\u0897", "\U00011f04", "\u1ac1\u0323", "\U0001e08f\u0323", "\ud83d"]


def check_ids(tokenizer, samples):
    bulk, encode = tokenizer.bulk_counter, reference(tokenizer.name)
    first_id = 1000 * (tokenizer.name == "mistral-tekken")
    doubtful = set(bulk.doubtful(samples, special=False))
    trusted = [text for at, text in enumerate(samples) if at not in doubtful]
    assert len(trusted) > len(samples) // 2
    for text in trusted:
        assert [first_id + i for i in bulk.encode(text)] == encode(text), ascii(text)


def check_any_text(tokenizers):
    @given(texts)
    def check(text):
        for tokenizer in tokenizers:
            check_ids(tokenizer, [text, *CORPUS[:2]])

    check()


def characters(step):
    """Each in the company that tells letters, digits, marks and spaces apart."""
    assigned = (c for c in map(chr, range(0, 0x20000, step)) if unicodedata.name(c, None))
    return [f"a{c}b {c}1{c}'s A{c}{c}!{c}\u0323\u0301{c} \n" for c in assigned]


@pytest.mark.parametrize("name", ["llama4", "mistral-tekken", *(f"tiny-{n}" for n in SUITED)])
def test_ids_are_the_references(name):
    tokenizer = at_hand(name)
    check_ids(tokenizer, characters(step=97))
    check_any_text([tokenizer])


def test_ids_of_downloaded_vocabularies(load, flores):
    samples = [lines[at] for at, lines in enumerate(flores.values())] + characters(step=97)
    names = ["o200k_base", "cl100k_base", "r50k_base", "qwen3", "deepseek-v3", "gemma"]
    tokenizers = list(map(load, names))
    for tokenizer in tokenizers:
        check_ids(tokenizer, samples)
    check_any_text(tokenizers)


@pytest.mark.parametrize("name", ["llama3", "mistral-v3", "tiny-bert", "tiny-bytelevel"])
def test_others_are_left_to_the_reference(name, capfd):
    assert at_hand(name).bulk_counter is None
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["llama4", "tiny-qwen", "tiny-gemma"])
@pytest.mark.parametrize("special", [False, True])
def test_control_tokens_and_new_characters_count_rightly(name, special, monkeypatch):
    tokenizer = at_hand(name)
    rows = ["", "plain", "a<|endoftext|>b<|eot|></s>", *(f"a{new}b {new}'s" for new in NEW)]
    monkeypatch.setattr(tokenizer, "characters_per_ms", 0)
    counts = tokenizer.count_many(rows, special, added=True)
    assert "bulk_counter" in vars(tokenizer)
    settled = [row.replace("\ud83d", "\ufffd") for row in rows]
    assert counts == [len(reference(tokenizer.name)(row, special, True)) for row in settled]


def test_it_starts_afresh_before_its_memory_grows(monkeypatch):
    tokenizer = at_hand("tiny-gpt2")
    monkeypatch.setattr(tokenizer, "characters_per_ms", 0)
    monkeypatch.setattr("tokenprism.tokenizers.bulk._TOKENS_A_LOAD", 1)
    expected = [len(reference(tokenizer.name)(text)) for text in CORPUS]
    assert tokenizer.count_many(CORPUS) == expected
    before = tokenizer.bulk_counter._backend
    assert tokenizer.count_many(CORPUS) == expected
    assert tokenizer.bulk_counter._backend is not before


SMALL_THEN_LARGE = """
import sys, tokenprism
tokenizer = tokenprism.load(sys.argv[1])
for rows in (100, 100_000):
    tokenizer.count_many(["Low tide."] * rows), tokenizer.count("Low tide. " * rows)
    print("gigatoken" in sys.modules)
"""


def test_only_a_large_count_loads_it():
    name = at_hand("tiny-qwen").name
    assert capped("-c", SMALL_THEN_LARGE, name).stdout.split() == ["False", "True"]
