"""Take a tokenizer apart. Each library has one file here."""

from threading import Lock
from weakref import WeakKeyDictionary

from cachetools import cached

from tokenprism.errors import TokenprismError
from tokenprism.learn.parts.base import Parts
from tokenprism.learn.parts.huggingface import HuggingFaceParts
from tokenprism.learn.parts.ranked import TiktokenParts
from tokenprism.learn.parts.sentencepieces import SentencePieceParts
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.ranked import TiktokenTokenizer
from tokenprism.tokenizers.sentencepieces import SentencePieceTokenizer


@cached(WeakKeyDictionary(), key=lambda tokenizer: tokenizer, lock=Lock())
def parts_of(tokenizer: Tokenizer) -> Parts:
    """The parts, kept for as long as the tokenizer is. They must not refer back to it."""
    if isinstance(tokenizer, TiktokenTokenizer):
        return TiktokenParts(tokenizer.ranks, tokenizer.pattern)
    if isinstance(tokenizer, SentencePieceTokenizer):
        return SentencePieceParts(tokenizer.processor)
    if isinstance(tokenizer, HuggingFaceTokenizer):
        return HuggingFaceParts(tokenizer.backend)
    raise TokenprismError(f"{tokenizer.name} cannot be taken apart.")
