"""How a command ends when something goes wrong: with one line, and status 2."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from tokenprism.cli.output import note
from tokenprism.errors import TokenprismError


def buffer_stdout() -> None:
    """Unbuffered, Python drops the rest of a write that a full disk cuts short."""
    if sys.stdout is None:
        note("tokenprism: Standard output is closed.")
        sys.exit(2)
    by_line = sys.stdout.isatty() or getattr(sys.stdout, "write_through", False)
    sys.stdout = os.fdopen(
        sys.stdout.fileno(),
        "w",
        buffering=1 if by_line else -1,
        encoding=sys.stdout.encoding,
        errors="backslashreplace",
        closefd=False,
    )


@contextmanager
def failures_exit_with_2() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (SystemExit, click.ClickException, click.exceptions.Exit):
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        if sys.flags.dev_mode and not isinstance(error, TokenprismError):
            raise
        with suppress(OSError):
            if not isinstance(error, BrokenPipeError):  # The reader has all that it wants.
                note(f"tokenprism: {_explain(error)}")
        _drop_unwritten()
        sys.exit(2)


def _explain(error: BaseException) -> str:
    match error:
        case TokenprismError():
            return str(error)
        case KeyboardInterrupt() | click.Abort():
            return "Interrupted."
        case MemoryError():
            return "Out of memory."
        case OSError(strerror=str(cause)):
            return f"{error.filename or 'The output cannot be written'}: {cause}."
    return f"Unexpected {type(error).__name__}: {error}. PYTHONDEVMODE=1 shows where."


def _drop_unwritten() -> None:
    """Or Python would try again as it exits, complain, and change the status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
