"""Counts by the makers' own libraries, for the built-in vocabularies."""

from functools import cache


@cache
def _llama():
    from llama_models.llama3.tokenizer import Tokenizer

    return Tokenizer.get_instance().model


def llama3(text):
    return len(_llama().encode_ordinary(text))


def llama3_chat(*turns, reply_prompt):
    """Meta's published prompt format for Llama 3."""
    text = "<|begin_of_text|>" + "".join(
        f"<|start_header_id|>{role}<|end_header_id|>\n\n{content}<|eot_id|>"
        for role, content in turns
    )
    text += "<|start_header_id|>assistant<|end_header_id|>\n\n" if reply_prompt else ""
    return len(_llama().encode(text, allowed_special="all"))


@cache
def _mistral():
    from mistral_common.tokens.tokenizers.mistral import MistralTokenizer

    return MistralTokenizer.v3().instruct_tokenizer.tokenizer


def mistral_v3(text):
    return len(_mistral().encode(text, bos=False, eos=False))


def write(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder
