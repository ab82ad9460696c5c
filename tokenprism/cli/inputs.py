"""Files, standard input and the tokenizers that -t names."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING

from tokenprism.cli.output import note, progress_bar
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import CHUNK_BYTES, TextStream
from tokenprism.files.folders import SourceFile

if TYPE_CHECKING:
    from tokenprism.models import Model
    from tokenprism.tokenizers.base import Tokenizer


def load_as_typed(names: Sequence[str]) -> list[tuple[Model, Tokenizer]]:
    """Each model under the name that was typed, by which a script looks for its record."""
    loaded = load_named(names)
    typed = names or [model.name for model, _ in loaded]
    return [
        (replace(model, name=name.strip()), one)
        for name, (model, one) in zip(typed, loaded, strict=True)
    ]


def input_name(path: Path | None) -> str:
    return "stdin" if path is None or str(path) == "-" else str(path)


def source_file(path: Path | None) -> SourceFile:
    """A file; standard input for None or "-"."""
    if path is None or str(path) == "-":
        return SourceFile("stdin", None, _standard_input)
    return SourceFile.on_disk(str(path), path.stat().st_size if os.path.isfile(path) else None)  # noqa: PTH113 (never raises)


def _standard_input() -> AbstractContextManager[IO[bytes]]:
    if sys.stdin is None:
        raise TokenprismError("Standard input is closed. Name a file.")
    if sys.stdin.isatty():
        note("Reading standard input; end it with Ctrl+D.")
    return nullcontext(sys.stdin.buffer)


def read_bytes(path: Path | None, most: int | None = None) -> bytes:
    """A file's bytes. More than `most` are refused."""
    with source_file(path).open() as file:
        data = file.read(-1 if most is None else most + 1)
    if most is not None and len(data) > most:
        raise TokenprismError(f"{input_name(path)} is over the limit of {most // 10**6} MB a file.")
    return data


def read_text(path: Path | None, encoding: str | None = None) -> str:
    return "".join(text_chunks(path, encoding))


def text_chunks(
    path: Path | None, encoding: str | None, progress: bool = True
) -> Generator[str, None, None]:
    """A file's text a piece at a time, with a progress bar if it is long."""
    source, noted = source_file(path), ""
    with source.open() as file, progress_bar(f"Reading {source.path}", progress) as report:
        stream = TextStream(file, source.path, encoding)
        for index, chunk in enumerate(stream):
            if index > 1:
                report(index * CHUNK_BYTES, source.size)
            if stream.remark != noted:
                note(f"{source.path}: {(noted := stream.remark)}")
            yield chunk
