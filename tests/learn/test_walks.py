import json

import pytest
import tokenizers
from hypothesis import example, given
from hypothesis import strategies as st
from tokenizers import models

from tests.learn.conftest import BPE, EVERY_KIND, texts, wordpiece
from tokenprism import TokenprismError
from tokenprism.learn.bpe import merge_steps
from tokenprism.learn.walks import walk
from tokenprism.learn.wording import token_label
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.stages import Merge


def own(model, *added):
    backend = tokenizers.Tokenizer(model)
    backend.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    backend.add_tokens(list(added))
    return HuggingFaceTokenizer("own", backend)


def numbered(*spellings):
    return {spelling: token for token, spelling in enumerate(spellings)}


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] or [node.token]


@pytest.mark.parametrize("name", EVERY_KIND)
@given(text=texts)
@example(text="\U0001df20's")  # a letter that is newer than tiktoken's tables
@example(text="cut \ud83e here")
@example(text="a" * 101)
def test_the_last_step_is_the_tokenizers_output(load, name, text):
    assert walk(load(name), text).ids == load(name).encode(text)


@pytest.mark.parametrize("name", BPE)
@given(text=texts)
def test_every_step_spells_the_same_bytes_and_the_trees_join_them(load, name, text):
    tokenizer, steps = load(name), walk(load(name), text)
    frames = [
        [token for word in steps.words_after(step) for token in word.tokens]
        for step in range(len(steps.moves) + 1)
    ]
    assert len({b"".join(map(tokenizer.token_bytes, frame)) for frame in frames}) == 1
    assert [tree.token for tree in steps.trees] == frames[-1]
    assert [leaf for tree in steps.trees for leaf in leaves(tree)] == frames[0]


def test_the_lowest_rank_merges_first_and_the_leftmost_of_equals():
    merges = {(1, 1): Merge(rank=0, token=2), (2, 1): Merge(rank=1, token=3)}
    steps = merge_steps([1, 1, 1], lambda *pair: merges.get(pair))
    assert [(s.tokens, s.best) for s in steps] == [((1, 1, 1), 0), ((2, 1), 0), ((3,), None)]


def test_ranks_are_the_places_in_gpt2s_list_of_merges(load):
    gpt2 = load("gpt2")
    merges = ["".join(pair) for pair in json.loads(gpt2.backend.to_str())["model"]["merges"]]
    moves = walk(gpt2, " the tokenizer").moves
    assert [merges[move.rank] for move in moves] == [gpt2.spelling(move.token) for move in moves]
    assert [move.rank for move in moves] == sorted(move.rank for move in moves)


def test_a_word_that_no_merge_reaches_is_looked_up_whole(load):
    steps = walk(load("llama3"), " việc")
    assert steps.moves[-1].rank is None
    assert steps.ids == [load("llama3").ranks[" việc".encode()]]


def test_wordpiece_shows_what_it_tried():
    tokenizer = wordpiece("snow", "##board", "##ing")
    (word,) = walk(tokenizer, "Snowboarding").words
    assert word.bites[0].misses[:2] == ("snowboarding", "snowboardin")
    assert [token_label(tokenizer, token) for token in word.ids] == ["snow", "##board", "##ing"]


def test_one_unknown_character_loses_wordpiece_the_word():
    (word,) = walk(wordpiece("owl"), "owl🦉").words
    assert word.ids == (0,)
    assert "whole word" in word.note


def test_unigram_ranks_every_cut_by_its_total():
    scores = [("<unk>", 0.0), ("a", -1.0), ("b", -2.0), ("ab", -2.5), ("ba", -9.0)]
    (word,) = walk(own(models.Unigram(scores, 0)), "aba").words
    assert [(cut.pieces, cut.total) for cut in word.cuts] == [
        (("ab", "a"), -3.5),
        (("a", "b", "a"), -4.0),
        (("a", "ba"), -10.0),
    ]


UPLOADS = [
    own(models.BPE(numbered("?", "a", "b", "ab"), [("a", "b")], unk_token="?"), "<t>"),
    own(models.BPE(numbered("?", "a", "b", "ab"), [("a", "b")], unk_token="?", fuse_unk=True)),
    own(models.BPE(numbered("a", "b", "ab", "aab"), [("a", "b")], ignore_merges=True)),
    own(models.BPE(numbered("a", "b", "<0x63>", "ab"), [("a", "b")], byte_fallback=True)),
    own(models.BPE(numbered("a", "b</w>", "ab</w>"), [("a", "b</w>")], end_of_word_suffix="</w>")),
    own(models.BPE(numbered("a", "##b", "ab"), [("a", "##b")], continuing_subword_prefix="##")),
    own(models.WordPiece(numbered("[UNK]", "a", "##b"), unk_token="[UNK]"), "<t>"),
    own(models.Unigram([("?", 0.0), ("a", -1.0), ("<0x63>", -2.0)], 0, byte_fallback=True), "<t>"),
]


@pytest.mark.parametrize("tokenizer", UPLOADS)
@given(parts=st.lists(st.sampled_from(["a", "b", "c", " ", "<t>"]), min_size=1, max_size=8))
def test_the_options_of_a_tokenizer_json_are_replayed(tokenizer, parts):
    assert walk(tokenizer, "".join(parts)).ids == tokenizer.encode("".join(parts))


def test_steps_that_would_end_elsewhere_are_never_shown(monkeypatch):
    tokenizer = own(models.BPE(numbered("a", "b", "ab"), [("a", "b")]))
    monkeypatch.setattr(tokenizer, "encode", lambda text: [0, 1])
    with pytest.raises(TokenprismError, match="would not end on the tokens"):
        walk(tokenizer, "ab")


def test_a_model_without_steps_says_so():
    with pytest.raises(TokenprismError, match="whole words"):
        walk(own(models.WordLevel({"a": 0}, unk_token="a")), "a")


@pytest.mark.parametrize(("text", "message"), [("", "no text"), ("a" * 121, "up to 120")])
def test_no_text_and_too_much_are_refused(load, text, message):
    with pytest.raises(TokenprismError, match=message):
        walk(load("llama3"), text)
