"""Tokens as flat records, for CSV and JSON."""

from collections.abc import Iterator
from functools import cache

from tokenprism.tokenizers.tokenization import Tokenization


def token_records(tokens: Tokenization) -> Iterator[dict[str, object]]:
    """`start` and `end` count code points; `text` is the characters that the token touches."""
    tokenizer = tokens.tokenizer

    @cache
    def describe(token_id: int) -> dict[str, object]:
        return {
            "spelling": tokenizer.spelling(token_id),
            "bytes": tokenizer.token_bytes(token_id).hex(" "),
        }

    places = zip(tokens.ids, tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    for token_id, start, end in places:
        text = tokens.text[start:end]
        yield {"id": token_id, "text": text, "start": start, "end": end, **describe(token_id)}
