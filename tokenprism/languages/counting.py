"""Counts every row of a corpus on its own, on all cores."""

import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from weakref import ref

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from tokenprism.downloads import Progress
from tokenprism.languages.corpus import Corpus
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

_ROWS_A_CALL = 2_500
_ROWS_WORTH_A_COPY = 100_000
_CACHE_BYTES = 200_000_000  # The largest corpus under eight tokenizers.


class Counts(NamedTuple):
    """One number a row."""

    tokens: NDArray[np.int32]
    characters: NDArray[np.int32]
    bytes: NDArray[np.int32]
    unknown_tokens: NDArray[np.int32]
    unknown_characters: NDArray[np.int32]


def count_corpus(
    corpus: Corpus, tokenizer: Tokenizer, progress: Progress | None = None
) -> dict[str, Counts]:
    """Each language's counts. A run that was interrupted resumes where it stopped."""
    local = threading.local()
    is_long = sum(map(len, corpus.columns.values())) > _ROWS_WORTH_A_COPY

    def count(language: str) -> Counts:
        return _count_language(corpus, tokenizer, language, local if is_long else None)

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        jobs = {language: pool.submit(count, language) for language in corpus.columns}
        counts = {}
        for language, job in jobs.items():
            counts[language] = job.result()
            if progress:
                progress(len(counts), len(jobs))
        return counts
    finally:
        pool.shutdown(cancel_futures=True)


def _size(counts: Counts) -> int:
    return 1_000 + sum(column.nbytes for column in counts)


# Keyed by identity, as two uploads may share a name; weakly, so as to keep nobody's text alive.
@cached(
    LRUCache(_CACHE_BYTES, getsizeof=_size),
    key=lambda corpus, tokenizer, language, _: (ref(corpus), ref(tokenizer), language),
    lock=threading.Lock(),
)
def _count_language(
    corpus: Corpus, tokenizer: Tokenizer, language: str, local: threading.local | None
) -> Counts:
    if local:  # Each thread of a long run gets a tokenizer of its own.
        if not vars(local):
            local.tokenizer = tokenizer.for_one_thread()
        tokenizer = local.tokenizer
    texts = corpus.columns[language]
    counts = Counts(*np.zeros((len(Counts._fields), len(texts)), np.int32))
    counts.characters[:] = list(map(len, texts))
    counts.bytes[:] = list(map(len, map(str.encode, texts)))
    for start in range(0, len(texts), _ROWS_A_CALL):
        rows = slice(start, start + _ROWS_A_CALL)
        if tokenizer.unknown_id is None:
            counts.tokens[rows] = tokenizer.count_many(texts[rows])
            continue
        for row, ids in enumerate(tokenizer.encode_many(texts[rows]), start):
            counts.tokens[row] = len(ids)
            if unknown := ids.count(tokenizer.unknown_id):
                counts.unknown_tokens[row] = unknown
                counts.unknown_characters[row] = _characters_under_unknown(tokenizer, texts[row])
    if tokenizer.unknown_id is None and isinstance(tokenizer, HuggingFaceTokenizer):
        counts.unknown_characters[:] = _dropped_letters(tokenizer, texts)
    return counts


def _characters_under_unknown(tokenizer: Tokenizer, text: str) -> int:
    """One [UNK] can swallow a word or a whole sentence, so tokens understate the loss."""
    tokens = tokenizer.tokenize(text)
    unknown = tokens.id_array == tokenizer.unknown_id
    return min(int((tokens.ends - tokens.starts)[unknown].sum()), len(text))


def _dropped_letters(tokenizer: Tokenizer, texts: Sequence[str]) -> list[int]:
    """A vocabulary with neither every byte nor an unknown token skips what it lacks."""
    letters = [letter for letter in set("".join(texts)) if letter.isalpha()]
    dropped = {
        ord(letter): None
        for letter, ids in zip(letters, tokenizer.encode_many(letters), strict=True)
        if not b"".join(map(tokenizer.token_bytes, ids)).strip()
    }
    return [len(text) - len(text.translate(dropped)) if dropped else 0 for text in texts]
