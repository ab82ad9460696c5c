"""A tokenizer from the files that its maker publishes: one of them, or a model's folder."""

import hashlib
import json
import logging
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.tokenizers.base import Tokenizer

MAIN_FILE, CONFIG_FILE = "tokenizer.json", "tokenizer_config.json"
SETTINGS = (CONFIG_FILE, "config.json", "special_tokens_map.json", "added_tokens.json")
_SENTENCEPIECES = ("tokenizer.model", "spiece.model", "sentencepiece.bpe.model", "spm.model")
VOCABULARIES = ("vocab.txt", "vocab.json", "merges.txt", *_SENTENCEPIECES)

_RANKS = re.compile(rb"([A-Za-z0-9+/]+=* \d+\r?\n){2}")
# A protocol buffer whose first field is a piece, which in turn begins with its spelling.
_SENTENCEPIECE = re.compile(rb"\n[\x02-\x7f]\n[\x01-\x7f][^\x15]+\x15")
_LFS_POINTER = b"version https://git-lfs"


def read_tokenizer(name: str, data: bytes, config: bytes | None = None) -> Tokenizer:
    """The tokenizer in the bytes of a tokenizer.json or a SentencePiece model.

    `config` is the tokenizer_config.json that goes with a tokenizer.json.
    """
    if problem := _why_unusable(name, data):
        raise TokenprismError(f"{name} {problem}")
    if _SENTENCEPIECE.match(data[:300]):
        from tokenprism.tokenizers.sentencepieces import SentencePieceTokenizer

        try:
            return SentencePieceTokenizer(name, data)
        except (RuntimeError, OSError, ValueError):
            raise TokenprismError(f"{name} is a damaged SentencePiece model.") from None
    from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

    return HuggingFaceTokenizer.from_json(name, data, _settings(name, config))


def read_path(name: str, path: Path) -> Tokenizer:
    if not path.is_dir():
        return read_tokenizer(name, _read(name, path))
    files = _folder_files(path)
    if not files.keys() & {MAIN_FILE, *VOCABULARIES}:
        # A file that only looks usable gets its own explanation.
        for other in sorted([*path.glob("*.gguf"), *path.glob("*.tiktoken")]):
            return read_path(str(Path(name, other.name)), other)
        raise TokenprismError(
            f"{name} holds no tokenizer.json, SentencePiece model, vocab.txt or vocab.json."
        )
    return read_files(name, files)


def read_files(name: str, files: Mapping[str, Path]) -> Tokenizer:
    """The tokenizer of a model's folder or repo, given those of its files that matter."""
    config = _read(name, files[CONFIG_FILE]) if CONFIG_FILE in files else None
    if MAIN_FILE in files:
        return read_tokenizer(name, _read(name, files[MAIN_FILE]), config)
    # Denied a model's own class, transformers quietly uses another, which may cut differently.
    if _settings(name, config).get("auto_map"):
        raise TokenprismError(
            f"{name} has no tokenizer.json, and its other files cannot be read without running"
            " its own code, which tokenprism never does."
        )
    vocabulary = next(files[file] for file in VOCABULARIES if file in files)
    if files.keys() & {CONFIG_FILE, "config.json"}:
        return _convert(name, vocabulary.parent)
    if vocabulary.name in _SENTENCEPIECES:
        return read_tokenizer(name, _read(name, vocabulary))
    raise TokenprismError(
        f"{name} has {vocabulary.name}, but no tokenizer_config.json or config.json to say"
        " which kind of tokenizer reads it."
    )


def fingerprint(name: str, path: Path) -> str:
    """Changes when any file that `read_path` would read does."""
    files = _folder_files(path).values() if path.is_dir() else [path]
    return " ".join(hashlib.sha256(_read(name, file)).hexdigest()[:16] for file in files)


def _folder_files(folder: Path) -> dict[str, Path]:
    names = [MAIN_FILE, CONFIG_FILE] if (folder / MAIN_FILE).is_file() else SETTINGS + VOCABULARIES
    return {name: folder / name for name in names if (folder / name).is_file()}


def _read(name: str, path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise TokenprismError(f"{name} cannot be read: {error.strerror}.") from None


def _why_unusable(name: str, data: bytes) -> str | None:
    instead = "Give the model's name, its hub repo or its tokenizer.json in its place."
    if data.startswith(b"GGUF"):
        return f"is a GGUF file of a model's weights, which tokenprism does not read. {instead}"
    if _RANKS.match(data[:300]):
        return (
            "is a tiktoken rank file, which lacks the pattern that splits text first."
            f" {instead} OpenAI's and Llama's go by names such as o200k_base and llama3."
        )
    if data.startswith(_LFS_POINTER):
        return "is a Git LFS pointer, not the file itself. Run `git lfs pull` in its folder."
    if re.match(rb'\s*{\s*"config"\s*:\s*{\s*"pattern"', data[:300]):
        return f"is a Tekken file of Mistral's. {instead} mistral-tekken is built in."
    if len(data) > MAX_FILE_BYTES:
        return f"is over the limit of {MAX_FILE_BYTES // 10**6} MB."
    is_part = Path(name).name in {*SETTINGS, *VOCABULARIES} - {*_SENTENCEPIECES}
    if is_part and not re.search(rb'"model"\s*:\s*{', data):
        return "is only a part of a tokenizer. Give its tokenizer.json, or the model's folder."
    return None


def _settings(name: str, config: bytes | None) -> dict[str, Any]:
    try:
        return dict(json.loads(config)) if config else {}
    except (ValueError, TypeError):
        raise TokenprismError(f"{name}'s {CONFIG_FILE} is not a JSON object.") from None


@cache
def silence_pytorch_notice() -> None:
    """transformers says on import that PyTorch is missing, which tokenizers do not need."""
    logger = logging.getLogger("transformers")
    logger.addFilter(lambda record: "PyTorch was not found" not in str(record.msg))


def _convert(name: str, folder: Path) -> Tokenizer:
    """Build the tokenizer of a model that has only older vocabulary files."""
    silence_pytorch_notice()
    from transformers import AutoTokenizer

    from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

    problem = f"{name} has no tokenizer.json, and its other files do not make a tokenizer"
    try:
        built: Any = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        backend = built.backend_tokenizer
    except Exception as error:
        raise TokenprismError(f"{problem} ({type(error).__name__}).") from None
    # Not finding the files that it wants, transformers builds one of special tokens alone.
    if len(built.get_vocab().keys() - built.get_added_vocab().keys()) <= 1:
        raise TokenprismError(f"{problem} (its vocabulary is empty).")
    return HuggingFaceTokenizer(name, backend)
