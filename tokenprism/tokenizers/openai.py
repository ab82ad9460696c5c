"""OpenAI's encodings, with a download that can time out, which tiktoken's cannot.

tiktoken gives a definition only by downloading its file, so the facts are repeated here, and a
test compares them with tiktoken's.
"""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from tokenprism.downloads import Progress, cache_folder, fetch, kept
from tokenprism.errors import UnavailableError
from tokenprism.tokenizers import patterns
from tokenprism.tokenizers.ranked import TiktokenTokenizer


class Definition(NamedTuple):
    file: str
    pattern: str
    controls: dict[str, int]

    @property
    def url(self) -> str:
        return f"https://openaipublic.blob.core.windows.net/encodings/{self.file}.tiktoken"

    @property
    def sha256(self) -> str:
        return _SHA256[self.file]

    @property
    def path(self) -> Path:
        # Named as tiktoken names it, so that the two can share a folder.
        return vocabulary_folder() / hashlib.sha1(self.url.encode()).hexdigest()


_SHA256 = {
    "r50k_base": "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
    "p50k_base": "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
}
_CL100K = {"endoftext": 100257, "endofprompt": 100276}
_CL100K |= {"fim_prefix": 100258, "fim_middle": 100259, "fim_suffix": 100260}
_O200K = {"endoftext": 199999, "endofprompt": 200018}
_HARMONY = {"startoftext": 199998, "return": 200002, "constrain": 200003, "channel": 200005}
_HARMONY |= {"start": 200006, "end": 200007, "message": 200008, "call": 200012}
_RESERVED = {f"reserved_{i}": i for i in range(200000, 201088) if i not in _HARMONY.values()}

DEFINITIONS = {
    "r50k_base": Definition("r50k_base", patterns.R50K, {"endoftext": 50256}),
    "p50k_base": Definition("p50k_base", patterns.R50K, {"endoftext": 50256}),
    "cl100k_base": Definition("cl100k_base", patterns.CL100K, _CL100K),
    "o200k_base": Definition("o200k_base", patterns.O200K, _O200K),
    "o200k_harmony": Definition("o200k_base", patterns.O200K, _O200K | _HARMONY | _RESERVED),
}


def load_encoding(name: str, progress: Progress | None) -> TiktokenTokenizer:
    found = DEFINITIONS[name]
    try:
        data = fetch(found.url, found.path, sha256=found.sha256, progress=progress)
    except UnavailableError as error:
        raise UnavailableError(
            f"The vocabulary of {name} could not be downloaded: {error} Run `tokenprism"
            f" download {name}` when online, or point TIKTOKEN_CACHE_DIR at a copy."
        ) from None
    controls = {f"<|{word}|>": token_id for word, token_id in found.controls.items()}
    return TiktokenTokenizer(name, data, found.pattern, controls)


def is_cached(name: str) -> bool:
    found = DEFINITIONS[name]
    return kept(found.path, found.sha256) is not None


def vocabulary_folder() -> Path:
    return Path(os.environ.get("TIKTOKEN_CACHE_DIR") or cache_folder() / "tiktoken")
