"""Tokenizing that can be given up at any moment.

A library's call cannot be interrupted, so a long stretch with no safe cut is tokenized in a
process of its own. That can be killed, and its memory goes back to the system.
"""

import contextlib
import os
import pickle
import subprocess
import sys
import threading

import numpy as np

from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.tokenization import Tokenization

LONG_CHARACTERS = 400_000
"""From here on the work takes about as long as starting a process for it."""
_processes = threading.Semaphore(2)
# The child finds the same modules as this process, and none from the current folder.
_CHILD = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import answer; answer()"


class StoppedError(Exception):
    """Nobody waits for the work any more."""


class Stoppable:
    """One thread works through it, and any other may stop it: the work raises StoppedError."""

    def __init__(self) -> None:
        self._stopped = False
        self._child: subprocess.Popen[bytes] | None = None

    def stop(self) -> None:
        self._stopped = True
        if child := self._child:
            child.kill()

    def check(self) -> None:
        if self._stopped:
            raise StoppedError

    @staticmethod
    def is_long(block: str) -> bool:
        return len(block) > LONG_CHARACTERS

    def tokenize(
        self, tokenizer: Tokenizer, block: str, special: bool, continued: bool
    ) -> Tokenization:
        self.check()
        if not self.is_long(block):
            return tokenizer.tokenize_block(block, special, continued)
        while not _processes.acquire(timeout=0.1):
            self.check()
        try:
            return self._in_child(tokenizer, block, special, continued)
        finally:
            _processes.release()

    def _in_child(
        self, tokenizer: Tokenizer, block: str, special: bool, continued: bool
    ) -> Tokenization:
        command, pipe = [sys.executable, "-c", _CHILD, *sys.path], subprocess.PIPE
        with (
            contextlib.suppress(OSError, EOFError),
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as child,
        ):
            assert child.stdin and child.stdout
            self._child = child
            self.check()
            pickle.dump((tokenizer, block, special, continued), child.stdin)
            child.stdin.close()
            error, verbatim, count = pickle.load(child.stdout)
            if error:
                raise TokenprismError(error)
            # Read as bytes, as unpickling so much would hold up every other thread.
            size = 3 * 8 * count
            if len(data := child.stdout.read(size)) == size:
                ids, starts, ends = np.frombuffer(data, np.int64).reshape(3, count)
                return Tokenization(tokenizer, block, ids, starts, ends, verbatim)
        self.check()
        raise TokenprismError(
            f"{tokenizer.name} failed on {len(block):,} characters with no place to cut them,"
            " perhaps for want of memory."
        )


def answer() -> None:
    """The child's side."""
    if hasattr(os, "nice"):
        os.nice(10)
    tokenizer, *arguments = pickle.load(sys.stdin.buffer)
    output = sys.stdout.buffer
    try:
        tokens: Tokenization = tokenizer.tokenize_block(*arguments)
    except TokenprismError as error:
        pickle.dump((str(error), False, 0), output)
        return
    pickle.dump((None, tokens.verbatim, len(tokens)), output)
    for array in (tokens.id_array, tokens.starts, tokens.ends):
        output.write(np.ascontiguousarray(array, np.int64).data)
