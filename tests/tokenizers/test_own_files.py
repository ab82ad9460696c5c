"""The user's own tokenizer: files, folders, and the settings that come with them."""

import json
from pathlib import Path

import pytest
import tokenizers
from hypothesis import given
from sentencepiece import SentencePieceProcessor

import tokenprism
from tests.tokenizers import tiny
from tests.tokenizers.conftest import at_hand, reference, texts
from tests.tokenizers.test_ids import check_cuts
from tokenprism import TokenprismError
from tokenprism.tokenizers.own_files import read_tokenizer

TEXT = "the ferry leaves at nine"


def data(name):
    return Path(tiny.path(name)).read_bytes()


@pytest.fixture
def folder(tmp_path):
    def folder(files, **config):
        files = files | ({"tokenizer_config.json": json.dumps(config).encode()} if config else {})
        for name, content in files.items():
            (tmp_path / name).write_bytes(content)
        return tmp_path

    return folder


def test_dropout_padding_and_truncation_are_switched_off():
    backend = tokenizers.Tokenizer.from_file(tiny.path("gpt2"))
    backend.model.dropout = 0.9
    backend.enable_truncation(3)
    backend.enable_padding(length=500)
    tokenizer = read_tokenizer("own", backend.to_str().encode())
    assert tokenizer.encode(TEXT * 9) == reference(tiny.path("gpt2"))(TEXT * 9)


@pytest.mark.parametrize("text", ["The ferry.\n", " The  ", "\n\nThe\t bag\r\n", " \n", "a\x85"])
def test_outer_whitespace_is_dropped_as_sentencepiece_drops_it(text):
    original = SentencePieceProcessor(model_proto=tiny.sentencepiece_model("unigram"))
    file = json.loads(data("flan-t5"))
    pieces = [[original.id_to_piece(i), original.get_score(i)] for i in range(len(original))]
    file["model"] |= {"vocab": pieces, "unk_id": original.unk_id()}
    converted = read_tokenizer("flan", json.dumps(file | {"added_tokens": []}).encode())
    assert converted.encode(text) == original.encode(text)


@given(text=texts)
def test_such_a_file_has_safe_cuts(text):
    assert at_hand("tiny-flan-t5").cut_rule(False)
    check_cuts(at_hand("tiny-flan-t5"), text, special=False)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_tokenizer_json_that_an_editor_saved(encoding):
    saved = data("gpt2").decode().encode(encoding)
    assert read_tokenizer("own", saved).encode(TEXT) == reference(tiny.path("gpt2"))(TEXT)


def test_a_sentencepiece_model_is_known_by_its_content_and_found_in_a_folder(folder):
    expected = reference(tiny.path("unigram.model"))(TEXT)
    assert read_tokenizer("upload", data("unigram.model")).encode(TEXT) == expected
    assert tokenprism.load(folder({"spiece.model": data("unigram.model")})).encode(TEXT) == expected


def test_a_folder_with_vocab_txt_goes_through_transformers(folder):
    words = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nlow\ntide\n##s\n"
    path = folder({"vocab.txt": words}, tokenizer_class="BertTokenizer")
    assert tokenprism.load(path).encode("Low tides", added=True) == [2, 5, 6, 7, 3]


def test_tokens_that_only_the_config_adds_are_honoured(folder):
    from transformers import AutoTokenizer

    size = tokenizers.Tokenizer.from_file(tiny.path("gpt2")).get_vocab_size()
    added = {size: {"content": "<think>"}, size + 1: {"content": "<stop>", "special": True}}
    path = folder({"tokenizer.json": data("gpt2")}, added_tokens_decoder=added)
    ours, text = tokenprism.load(path), "a<think>b<stop>"
    expected = AutoTokenizer.from_pretrained(path).encode(text, add_special_tokens=False)
    assert ours.encode(text, special=True) == expected
    assert (expected[1], expected[3]) == (size, size + 1)
    assert ours.encode(text) == [*expected[:3], *reference(tiny.path("gpt2"))("<stop>")]


@pytest.mark.parametrize(
    ("name", "wanted"),
    [("gpt2", True), ("bytelevel", False), ("metaspace", False), ("llama2", False)],
)
def test_add_prefix_space_is_honoured(folder, name, wanted):
    tokenizer = tokenprism.load(folder({"tokenizer.json": data(name)}, add_prefix_space=wanted))
    for one, has_space in [(tokenizer, wanted), (at_hand(f"tiny-{name}"), not wanted)]:
        assert b"".join(map(one.token_bytes, one.encode("the"))) == b" " * has_space + b"the"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.gguf", b"GGUF\x03\0\0\0", "is a GGUF file.*tokenizer.json in its place"),
        ("own.tiktoken", b"IQ== 0\nIg== 1\nIw== 2\n", "tiktoken rank file.*in its place"),
        ("tokenizer.model", b"IQ== 0\r\nIg== 1\r\n", "tiktoken rank file"),
        ("tokenizer.json", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("vocab.txt", b"[UNK]\nlow\n", "vocab.txt.*(model's folder|config.json)"),
        ("spm.model", b"\n\x0e\n\x05<unk>\x15\0\0", "damaged SentencePiece model"),
        ("tokenizer.json", b'{\n "config": {\n  "pattern": ""}}', "Tekken file.*in its place"),
        ("tokenizer.json", b"", "not a valid tokenizer.json"),
    ],
)
def test_what_cannot_be_used_is_named_alone_and_in_its_folder(folder, name, content, message):
    path = folder({name: content})
    for place in (path / name, path):
        with pytest.raises(TokenprismError, match=message):
            tokenprism.load(place)


def test_an_empty_folder_and_a_broken_config_are_named(folder):
    with pytest.raises(TokenprismError, match=r"holds no tokenizer\.json"):
        tokenprism.load(folder({}))
    with pytest.raises(TokenprismError, match=r"tokenizer_config\.json is not"):
        tokenprism.load(folder({"tokenizer.json": data("gpt2"), "tokenizer_config.json": b"{"}))


@pytest.mark.parametrize("content", [b"", b"{}", b"[" * 100_000, b"\xff\x00\x01\x02"])
def test_a_broken_file_is_named(tmp_path, content):
    (tmp_path / "bad.json").write_bytes(content)
    with pytest.raises(TokenprismError, match=r"bad\.json is not a"):
        tokenprism.load(tmp_path / "bad.json")


def test_an_unfamiliar_pipeline_is_tokenized_whole(tmp_path):
    maker = tokenizers.Tokenizer(tokenizers.models.BPE())
    maker.train_from_iterator(["a b a b a b"], tokenizers.trainers.BpeTrainer(show_progress=False))
    (tmp_path / "tokenizer.json").write_text(maker.to_str(), encoding="utf-16")
    ours, text = tokenprism.load(tmp_path), "a b " * 40_000
    assert ours.cut_rule(False) is None
    assert ours.tokenize(text).ids == maker.encode(text).ids
