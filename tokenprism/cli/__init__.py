"""The command line. Only the command that runs is imported, to keep start-up short."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from tokenprism.cli.output import note
from tokenprism.errors import TokenprismError

_MODULES = {
    "serve": "serve",
    "count": "count",
    "show": "show",
    "image": "image",
    "languages": "languages",
    "request": "request",
    "trim": "budget",
    "split": "budget",
    "tokenizers": "vocabularies",
    "download": "vocabularies",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), cmd_name) if module else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tokenprism")
def commands() -> None:
    """See how models cut text and images into tokens.

    \b
      tokenprism serve
      tokenprism count prompt.md -t gpt-5 -t llama3
      echo "Red red" | tokenprism show -t cl100k_base

    No FILE means standard input. Exit status: 0, 1 not within --max, 2 bad input.
    """


def main() -> None:
    # A command is mostly imports and tables, which make no garbage and need no linear algebra.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        commands(prog_name="tokenprism")
    except TokenprismError as error:
        note(f"tokenprism: {error}")
        sys.exit(2)
    finally:
        gc.freeze()  # spares the exit a walk through the vocabularies
