"""Counts every row of a corpus on its own."""

import threading
from collections.abc import Sequence
from typing import NamedTuple
from weakref import ref

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from tokenprism.downloads import Progress
from tokenprism.languages.corpus import Corpus
from tokenprism.tokenizers.base import Tokenizer

_ROWS_A_CALL = 2_500
_RARE_LETTER = "\N{MRO LETTER TA}"
_CACHE_BYTES = 200_000_000  # The largest corpus under eight tokenizers.


class RowCounts(NamedTuple):
    """One number a row."""

    tokens: NDArray[np.int32]
    characters: NDArray[np.int32]
    bytes: NDArray[np.int32]
    unknown_tokens: NDArray[np.int32]
    unknown_characters: NDArray[np.int32]


def count_corpus(
    corpus: Corpus, tokenizer: Tokenizer, progress: Progress | None = None
) -> dict[str, RowCounts]:
    """Each language's counts. A run that was interrupted resumes where it stopped."""
    counts = {}
    for language in corpus.columns:
        counts[language] = _count_language(corpus, tokenizer, language)
        if progress:
            progress(len(counts), len(corpus.columns))
    return counts


def _size(counts: RowCounts) -> int:
    return 1_000 + sum(column.nbytes for column in counts)


# Keyed by identity, as two uploads may share a name; weakly, so as to keep nobody's text alive.
@cached(
    LRUCache(_CACHE_BYTES, getsizeof=_size),
    key=lambda corpus, tokenizer, language: (ref(corpus), ref(tokenizer), language),
    lock=threading.Lock(),
)
def _count_language(corpus: Corpus, tokenizer: Tokenizer, language: str) -> RowCounts:
    texts = corpus.columns[language]
    counts = RowCounts(*np.zeros((len(RowCounts._fields), len(texts)), np.int32))
    counts.characters[:] = list(map(len, texts))
    counts.bytes[:] = list(map(len, map(str.encode, texts)))
    if _spells_anything(tokenizer):
        counts.tokens[:] = tokenizer.count_many(texts)
        return counts
    for start in range(0, len(texts), _ROWS_A_CALL):
        for row, ids in enumerate(
            tokenizer.encode_many(texts[start : start + _ROWS_A_CALL]), start
        ):
            counts.tokens[row] = len(ids)
            if tokenizer.unknown_id is not None and (unknown := ids.count(tokenizer.unknown_id)):
                counts.unknown_tokens[row] = unknown
                counts.unknown_characters[row] = _characters_under_unknown(tokenizer, texts[row])
    if tokenizer.drops_unknown:
        counts.unknown_characters[:] = _dropped_letters(tokenizer, texts)
    return counts


def _spells_anything(tokenizer: Tokenizer) -> bool:
    """Whether it falls back to bytes, so that no text is lost."""
    tokens = tokenizer.tokenize(_RARE_LETTER).id_array.tolist()
    return not tokenizer.has_ids or _RARE_LETTER.encode() in b"".join(
        map(tokenizer.token_bytes, tokens)
    )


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
