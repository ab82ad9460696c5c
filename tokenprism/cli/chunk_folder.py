"""Where `tokenprism split --out` saves its chunks."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tokenprism.cli.output import note
from tokenprism.errors import TokenprismError
from tokenprism.text import plural

if TYPE_CHECKING:
    from tokenprism.tokenizers.budget import Chunk


class ChunkFolder:
    """Gets all the chunks or none, so that a run that failed can simply be repeated."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._count = folder, 0

    def __enter__(self) -> ChunkFolder:
        with self._writing():
            self._folder.mkdir(parents=True, exist_ok=True)
            if any(self._folder.glob("chunk-*.txt")):
                raise TokenprismError(
                    f"{self._folder} already holds chunks. Choose another folder."
                )
            self._waiting = tempfile.TemporaryDirectory(prefix=".chunks-", dir=self._folder)
        return self

    def add(self, chunk: Chunk) -> Chunk:
        self._count += 1
        with self._writing():
            Path(self._waiting.name, str(self._count)).write_bytes(chunk.text.encode())
        return chunk

    def __exit__(self, failure: object, *_: object) -> None:
        with self._waiting, self._writing():
            if failure:
                return
            try:
                for at in range(1, self._count + 1):
                    name = f"chunk-{at:0{len(str(self._count))}}.txt"
                    Path(self._waiting.name, str(at)).rename(self._folder / name)
            except BaseException:
                for moved in self._folder.glob("chunk-*.txt"):
                    moved.unlink()
                raise
        note(f"Saved {self._count:,} {plural(self._count, 'chunk')} in {self._folder}.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise TokenprismError(f"{self._folder} cannot be written: {error.strerror}.") from None
