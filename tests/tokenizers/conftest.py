"""Each tokenizer beside the encoder that its maker publishes."""

from functools import cache
from pathlib import Path

import pytest
from hypothesis import strategies as st

import tokenprism
from tokenprism.tokenizers.catalog import CATALOG

OPENAI = ["o200k_base", "o200k_harmony", "cl100k_base", "p50k_base", "r50k_base"]
EMBEDDED = ["llama3", "llama4", "mistral-tekken", "mistral-v3"]
HUB = ["gpt2", "bert", "bert-multilingual", "roberta", "xlm-roberta", "t5", "minilm", "smollm2"]
NAMES = [*OPENAI, *EMBEDDED, *HUB, "voyage-4-large"]

AWKWARD = [
    *" \n\r\t'/,.=<>[]_-aAsZ019яبก猫か한，。",
    *"\x01\x1c\x85\xa0▁ﬁ½İ\u0958\u037a\u0301\u0338\u200d\ufeff",
    *["  ", "\n\n", "\r\n", "'s", "'LL", " the", "word", "12345", "🦉", "🇰🇿", "👩‍🔬", "कि"],
    *["<|endoftext|>", "<|endofprompt|>", "<|reserved_200018|>", "<|im_end|>", "<|eot_id|>"],
    *["</s>", "<s>", "[INST]", "[SEP]", "<mask>", "<extra_id_0>", "[REFERENCE_DOC_1]"],
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=40).map("".join)


@pytest.fixture(params=NAMES)
def tokenizer(request, shared):
    if request.param.startswith("voyage"):
        return _stand_in(shared)
    return tokenprism.load(request.param)


@cache
def _stand_in(shared):
    return tokenprism.load(shared / "vocab" / "voyage-stand-in.json")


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
    return _hub_reference(name)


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
