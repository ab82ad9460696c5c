"""Vocabularies that ship in their makers' packages and need no network."""

import importlib.util
import json
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.ranked import TiktokenTokenizer

# The file does not list them, and importing mistral_common for them takes half a second.
_TEKKEN_CONTROLS = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS]"
    " [/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX]"
    " [SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)


def _package_folder(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    assert spec and spec.origin
    return Path(spec.origin).parent


def _llama(name: str) -> Tokenizer:
    # The maker's own encode() chops long text, which can move a boundary; take its parts.
    path = _package_folder("llama_models") / name / "tokenizer.model"
    maker = import_module(f"llama_models.{name}.tokenizer").Tokenizer(path)
    return TiktokenTokenizer(
        name,
        path.read_bytes(),
        maker.pat_str if name == "llama3" else maker.O200K_PATTERN,
        maker.special_tokens,
        added_before=(maker.bos_id,),
        encoding=maker.model,
    )


def _tekken(name: str) -> Tokenizer:
    file = json.loads((_package_folder("mistral_common") / "data/tekken_240718.json").read_bytes())
    config = file["config"]
    reserved = config["default_num_special_tokens"]
    used = file["vocab"][: config["default_vocab_size"] - reserved]
    ranks = "".join(f"{token['token_bytes']} {token['rank']}\n" for token in used).encode()
    named = _TEKKEN_CONTROLS.split()
    markers = [*named, *(f"<SPECIAL_{i}>" for i in range(len(named), reserved))]
    controls = {marker: token_id for token_id, marker in enumerate(markers)}
    return TiktokenTokenizer(
        name, ranks, config["pattern"], controls, added_before=(controls["<s>"],), first_id=reserved
    )


def _mistral_v3(name: str) -> Tokenizer:
    from tokenprism.tokenizers.sentencepieces import SentencePieceTokenizer

    path = _package_folder("mistral_common") / "data/mistral_instruct_tokenizer_240323.model.v3"
    return SentencePieceTokenizer(name, path.read_bytes())


LOADERS: dict[str, Callable[[str], Tokenizer]] = {
    "llama3": _llama,
    "llama4": _llama,
    "mistral-tekken": _tekken,
    "mistral-v3": _mistral_v3,
}
