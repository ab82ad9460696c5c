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

    columns = (tokens.id_array.tolist(), tokens.starts.tolist(), tokens.ends.tolist())
    for token_id, start, end in zip(*columns, strict=True):
        text, shown = tokens.text[start:end], token_id if tokenizer.has_ids else None
        yield {"id": shown, "text": text, "start": start, "end": end, **describe(token_id)}
