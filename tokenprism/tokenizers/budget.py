"""Trim a text to a number of tokens, or split it into chunks of that size.

The tokens of the whole text only suggest where to cut. A piece can tokenize differently
on its own, so every piece is counted again before it is returned.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

from tokenprism.text import plural, repair_surrogates
from tokenprism.tokenizers import cuts
from tokenprism.tokenizers.cutter import BudgetError, Chunk, Cutter

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

__all__ = ["BudgetError", "Chunk", "chunks", "split_stream", "trim_stream"]

# Overlap repeats text: 999 of 1,000 tokens would return it a thousand times over.
MAX_REPEATED_CHARACTERS = 100_000_000

_MARGIN = 1_000
_SPARE_TOKENS = 100
_TRIM_STEP = 100_000


def trim_stream(
    tokenizer: Tokenizer, text: Iterable[str], max_tokens: int, added: bool = False
) -> Iterator[str]:
    """The start of a text, up to the last whole character within `max_tokens`.

    The text arrives and leaves in parts, and is read only as far as needed.
    """
    if max_tokens < 0:
        raise BudgetError(f"Cannot trim to {max_tokens} tokens: the budget must be 0 or more.")
    left = _own_budget(tokenizer, max_tokens, added, least=0)
    parts = (repair_surrogates("".join(batch)) for batch in cuts.batches(text, _MARGIN))
    held, at, continued = "", 0, False
    reach = min(8 * left + _MARGIN, _TRIM_STEP)
    while True:
        while len(held) - at <= reach and (part := next(parts, None)) is not None:
            held, at = held[at:] + part, 0
        window, is_last = held[at : at + reach], len(held) - at <= reach
        is_long = reach >= _TRIM_STEP and not is_last
        rule = tokenizer.counting_rule(False) if is_long else None
        if cut := rule and (rule.search(window, reach // 2) or rule.search(window, 1)):
            block = window[: cut.start()]
            if (tokens := tokenizer.count_block(block, False, continued)) <= left:
                yield block
                at, left, continued, reach = at + len(block), left - tokens, True, _TRIM_STEP
                continue
        cutter = Cutter(tokenizer, continued)
        cutter.extend([tokenizer.tokenize_block(window, False, continued)])
        # With tokens to spare, those at the cut are settled.
        if is_last or cut or cutter.size > left + _SPARE_TOKENS:
            chunk = cutter.take(0, 0, left, prefer_breaks_after=None)
            yield chunk.text if chunk else ""
            return
        if reach >= cuts.LONGEST_STRETCH:
            raise cuts.NoCutError
        reach = min(4 * reach, cuts.LONGEST_STRETCH)


def chunks(
    tokenizer: Tokenizer, text: str, max_tokens: int, overlap: int = 0, added: bool = False
) -> list[Chunk]:
    """Chunks of at most `max_tokens`, each repeating at most `overlap` of the last."""
    return list(_split(tokenizer, [text], len(text), max_tokens, overlap, added))


def split_stream(
    tokenizer: Tokenizer,
    text: Iterable[str],
    max_tokens: int,
    overlap: int = 0,
    added: bool = False,
) -> Iterator[Chunk]:
    """Like `chunks`, for a text that arrives in parts. It holds little more than one chunk."""
    parts = iter(text)
    # Enough to refuse a wild overlap before the first chunk is written.
    head = next(cuts.batches(parts, cuts.LONGEST_STRETCH), []) if 2 * overlap > max_tokens else []
    return _split(tokenizer, chain(head, parts), sum(map(len, head)), max_tokens, overlap, added)


def _split(
    tokenizer: Tokenizer,
    text: Iterable[str],
    known_length: int,
    max_tokens: int,
    overlap: int,
    added: bool,
) -> Iterator[Chunk]:
    if max_tokens < 1:
        raise BudgetError(f"Cannot split into chunks of {max_tokens} tokens: the least is 1.")
    budget = _own_budget(tokenizer, max_tokens, added, least=1)
    if not 0 <= overlap < budget:
        raise BudgetError(
            f"The overlap ({overlap:,}) must be 0 or more, and less than the chunk size "
            f"({budget:,}{' without the added tokens' * (budget < max_tokens)})."
        )
    blocks = tokenizer.tokenize_chunks(text, special=False, for_counting=True)
    cutter = Cutter(tokenizer, continued=False)
    cutter.read(blocks, 0, budget + _SPARE_TOKENS)
    repeats = overlap / (budget - overlap)
    if cutter.size > budget and repeats > 1 and repeats * known_length > MAX_REPEATED_CHARACTERS:
        raise BudgetError(
            f"An overlap of {overlap:,} in chunks of {max_tokens:,} would repeat this text "
            f"about {repeats:,.0f} times. Choose a smaller overlap."
        )
    start = done = 0
    while done < len(cutter.text):
        chunk = (
            cutter.take(start, done, budget, prefer_breaks_after=overlap)
            or cutter.take(done, done, budget, prefer_breaks_after=0)
            or cutter.take_one_character(done, budget)
        )
        place = cutter.forgotten + chunk.start, cutter.forgotten + chunk.end
        yield Chunk(chunk.text, *place, chunk.tokens + max_tokens - budget)
        start, done = cutter.overlap_start(chunk, overlap), chunk.end
        if 2 * start > len(cutter.text):
            cutter.forget(start)
            start, done = 0, done - start
        cutter.read(blocks, done, budget + _SPARE_TOKENS)


def _own_budget(tokenizer: Tokenizer, max_tokens: int, added: bool, least: int) -> int:
    """What is left for the text once the model has added its tokens."""
    extra = tokenizer.added_count(added)
    if max_tokens - extra < least:
        raise BudgetError(
            f"{tokenizer.name} adds {extra} {plural(extra, 'token')} to each text,"
            f" so the budget must be at least {extra + least}."
        )
    return max_tokens - extra
