"""Each tokenizer beside the encoder that its maker publishes."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import strategies as st

import tokenprism
from tests.tokenizers import tiny
from tokenprism.tokenizers.catalog import CATALOG

OPENAI = ["o200k_base", "o200k_harmony", "cl100k_base", "p50k_base", "r50k_base"]
EMBEDDED = ["llama3", "llama4", "mistral-tekken", "mistral-v3"]
HUB = ["gpt2", "bert", "bert-multilingual", "roberta", "xlm-roberta", "t5", "minilm", "smollm2"]
STAND_INS = ["gemma", "qwen3", "deepseek-v3", "gpt-oss"]
TINY = [f"tiny-{name}" for name in [*tiny.PIPELINES, "bpe.model", "unigram.model"]]

AWKWARD = [
    *" \n\r\t'/,.=<>[]_-aAsZ019яبก猫か한，。",
    *"\x01\x1c\x85\xa0▁ﬁ½İ\u0958\u037a\u0301\u0338\u200d\ufeff",
    *["  ", "\n\n", "\r\n", "'s", "'LL", " the", "word", "12345", "🦉", "🇰🇿", "👩‍🔬", "कि"],
    *["<|endoftext|>", "<|endofprompt|>", "<|reserved_200018|>", "<|im_end|>", "<|eot_id|>"],
    *["</s>", "<s>", "[INST]", "[SEP]", "<mask>", "<extra_id_0>", "[REFERENCE_DOC_1]"],
    *["> </", "The", "QUICK", "’s", "\u0e4d\u0e32", "\ue000", "\ufdd0", "\ufe0f", "٣", "\u11a8"],
    *["</b>", "a/s", "猫，", "1 2", "й.", '"'],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=40).map("".join)


def at_hand(name):
    """A tokenizer that needs no download: a built-in one, or "tiny-" and a pipeline."""
    is_tiny = name.startswith("tiny-")
    return tokenprism.load(tiny.path(name.removeprefix("tiny-")) if is_tiny else name)


@pytest.fixture(params=[*EMBEDDED, *TINY])
def tokenizer(request):
    return at_hand(request.param)


@cache
def reference(name):
    """encode(text, special, added), straight from the reference library."""
    if name in OPENAI:
        import tiktoken

        encoding = tiktoken.get_encoding(name)
        return lambda text, special=False, added=False: encoding.encode(
            text, allowed_special="all" if special else set(), disallowed_special=()
        )
    if name.startswith("llama"):
        from importlib import import_module

        maker = import_module(f"llama_models.{name}.tokenizer").Tokenizer.get_instance()
        return lambda text, special=False, added=False: maker.encode(
            text, bos=added, eos=False, allowed_special="all" if special else set()
        )
    if name.startswith("mistral"):
        maker = mistral(name)
        return lambda text, special=False, added=False: maker.encode(text, bos=added, eos=False)
    if name.endswith(".model"):
        return _sentencepiece_reference(name)
    return _hub_reference(name)


def _sentencepiece_reference(path):
    from sentencepiece import SentencePieceProcessor

    model = SentencePieceProcessor(model_file=path)
    opens = model.bos_id() >= 0
    return lambda text, special=False, added=False: model.encode(
        text, add_bos=added and opens, add_eos=added and not opens
    )


@cache
def mistral(name):
    from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

    return MistralTokenizer.v3(is_tekken=name == "mistral-tekken").instruct_tokenizer.tokenizer


def _hub_reference(name):
    import tokenizers
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if name in CATALOG:
        file = (CATALOG[name].location, "tokenizer.json")
        name = try_to_load_from_cache(*file) or hf_hub_download(*file)
    backend = tokenizers.Tokenizer.from_file(str(Path(name)))
    backend.no_padding()
    backend.no_truncation()

    def encode(text, special=False, added=False):
        backend.encode_special_tokens = not special
        return backend.encode(text, add_special_tokens=added).ids

    return encode
