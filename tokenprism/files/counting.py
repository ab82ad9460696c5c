"""Counts many files in bounded memory: small ones in batches, large ones as streams."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING

from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import CHUNK_BYTES, NotTextError, TextStream
from tokenprism.files.folders import Listing, SourceFile

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer

BATCH_CHARACTERS = 4_000_000
_CHUNKS_HELD = 3


@dataclass(frozen=True)
class FileCount:
    file: SourceFile
    tokens: tuple[int, ...]
    """One for each tokenizer."""
    remark: str
    """How it was read, if not as plain UTF-8."""


def count_files(
    listing: Listing,
    tokenizers: Sequence[Tokenizer],
    *,
    special: bool = False,
    added: bool = False,
    encoding: str | None = None,
    progress: Callable[[int, int | None], None] = lambda done, total: None,
) -> list[FileCount]:
    """Each text file's counts, in order. The others join the listing's skipped or problems.

    In a folder, `encoding` is for the files that are not Unicode. `progress` gets bytes.
    """
    counts: list[FileCount] = []
    batch: list[tuple[SourceFile, str, str]] = []
    sizes = [file.size for file in listing.files]
    total = None if None in sizes else sum(size or 0 for size in sizes)
    done, waiting, room = 0, 0, batch_characters(tokenizers)

    def count_batch() -> None:
        texts = [text for _, text, _ in batch]
        columns = [count_each(one, texts, special, added) for one in tokenizers]
        for (file, _, remark), *found in zip(batch, *columns, strict=True):
            if errors := [one for one in found if isinstance(one, TokenprismError)]:
                listing.problems.append(f"{file.path}: {errors[0]}")
            else:
                counts.append(FileCount(file, tuple(found), remark))
        batch.clear()

    def reported(chunks: Iterable[str]) -> Iterator[str]:
        for index, chunk in enumerate(chunks):
            progress(done + index * CHUNK_BYTES, total)
            yield chunk

    for file in listing.files:
        try:
            with file.open() as data:
                stream = TextStream(data, file.path, encoding, unless_unicode=file.in_folder)
                chunks = iter(stream)
                start = list(islice(chunks, _CHUNKS_HELD))
                if len(start) < _CHUNKS_HELD:
                    batch.append((file, "".join(start), stream.remark))
                    waiting += sum(map(len, start))
                else:
                    count_batch()
                    tokens = _count_stream(
                        tokenizers, reported(chain(start, chunks)), special, added
                    )
                    counts.append(FileCount(file, tokens, stream.remark))
        except TokenprismError as error:
            if isinstance(error, NotTextError) and file.in_folder:
                listing.skipped["binary file"] += 1
            else:
                place = "" if str(error).startswith(file.path) else f"{file.path}: "
                listing.problems.append(f"{place}{error}")
        done += file.size or 0
        if waiting > room:
            count_batch()
            progress(done, total)
            waiting = 0
    count_batch()
    return counts


def batch_characters(tokenizers: Iterable[Tokenizer]) -> int:
    """About half a second's work, so that progress moves and a count can be stopped."""
    return min([BATCH_CHARACTERS, *(500 * one.characters_per_ms for one in tokenizers)])


def file_text(file: SourceFile, encoding: str | None, most: int) -> str:
    """A listed file's text, read as it was counted. More than `most` characters are refused."""
    text = ""
    with file.open() as data:
        for chunk in TextStream(data, file.path, encoding, unless_unicode=file.in_folder):
            if len(text := text + chunk) > most:
                raise TokenprismError(f"{file.path} is over the limit of {most:,} characters.")
    return text


def count_each(
    tokenizer: Tokenizer, texts: Sequence[str], special: bool, added: bool
) -> Sequence[int | TokenprismError]:
    """Like count_many, but a text that is refused does not take the others with it."""
    try:
        return tokenizer.count_many(texts, special, added)
    except TokenprismError as error:
        if len(texts) <= 1:
            return [error] * len(texts)
    halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    return [one for half in halves for one in count_each(tokenizer, half, special, added)]


def _count_stream(
    tokenizers: Sequence[Tokenizer], chunks: Iterator[str], special: bool, added: bool
) -> tuple[int, ...]:
    """A pipe can be read only once, so the tokenizers go through it side by side."""
    unread: list[deque[str]] = [deque() for _ in tokenizers]

    def feed(own: deque[str]) -> Iterator[str]:
        while True:
            if not own:
                if (chunk := next(chunks, None)) is None:
                    return
                for queue in unread:
                    queue.append(chunk)
            yield own.popleft()

    running = {
        index: tokenizer.count_chunks(feed(unread[index]), special, added)
        for index, tokenizer in enumerate(tokenizers)
    }
    totals = [0] * len(tokenizers)
    while running:
        last = max(running, key=lambda index: len(unread[index]))
        if (tokens := next(running[last], None)) is None:
            del running[last]
        else:
            totals[last] += tokens
    return tuple(totals)
