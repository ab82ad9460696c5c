"""OpenAI's encodings: tiktoken's definitions, with a download that can time out."""

import hashlib
import importlib.util
import os
from binascii import a2b_base64
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tokenprism.downloads import Progress, cache_folder, fetch, kept
from tokenprism.errors import UnavailableError
from tokenprism.tokenizers.ranked import TiktokenTokenizer


def load_encoding(name: str, progress: Progress | None) -> TiktokenTokenizer:
    def read_ranks(url: str, expected_hash: str) -> dict[bytes, int]:
        try:
            data = fetch(url, _cache_path(url), sha256=expected_hash, progress=progress)
        except UnavailableError as error:
            raise UnavailableError(
                f"The vocabulary of {name} could not be downloaded: {error} Run `tokenprism"
                f" download {name}` when online, or point TIKTOKEN_CACHE_DIR at a copy."
            ) from None
        fields = data.split()
        return dict(zip(map(a2b_base64, fields[::2]), map(int, fields[1::2]), strict=True))

    found = _definition(name, read_ranks)
    return TiktokenTokenizer(
        name, found["mergeable_ranks"], found["pat_str"], found["special_tokens"]
    )


def is_cached(name: str) -> bool:
    found = _definition(name, lambda url, expected_hash: kept(_cache_path(url), expected_hash))
    return found["mergeable_ranks"] is not None


def vocabulary_folder() -> Path:
    return Path(os.environ.get("TIKTOKEN_CACHE_DIR") or cache_folder() / "tiktoken")


def _cache_path(url: str) -> Path:
    # Named as tiktoken names it, so that the two can share a folder.
    return vocabulary_folder() / hashlib.sha1(url.encode()).hexdigest()


def _definition(name: str, read_ranks: Callable[..., object]) -> Any:
    # A private copy of the module, so that the host program's own tiktoken is left alone.
    spec = importlib.util.find_spec("tiktoken_ext.openai_public")
    assert spec and spec.loader
    definitions = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(definitions)
    vars(definitions)["load_tiktoken_bpe"] = read_ranks
    return definitions.ENCODING_CONSTRUCTORS[name]()
