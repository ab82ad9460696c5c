"""The command line. Only the command that runs is imported, to keep start-up short."""

import gc
import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import click

from tokenprism.cli.failures import buffer_stdout, failures_exit_with_2

_MODULES = {
    "serve": "serve",
    "count": "count",
    "dataset": "dataset",
    "show": "show",
    "image": "image",
    "languages": "languages",
    "request": "request",
    "trim": "budget",
    "split": "budget",
    "tokenizers": "vocabularies",
    "models": "models",
    "download": "vocabularies",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name, module in _MODULES.items() if find_spec(f"{__name__}.{module}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = _MODULES.get(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), cmd_name) if module else None

    # click would give Ctrl-C and a closed pipe status 1, which here means "over budget".
    def make_context(self, *arguments: Any, **options: Any) -> click.Context:
        with failures_exit_with_2():
            return super().make_context(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with failures_exit_with_2():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tokenprism")
def commands() -> None:
    """See how models cut text and images into tokens.

    \b
      tokenprism serve
      tokenprism count prompt.md -t gpt-5 -t llama3
      echo "Red red" | tokenprism show -t cl100k_base

    No FILE means standard input. Exit status: 0; 1 not shown to be within --max;
    2 bad input or any other failure.
    """


def main() -> None:
    # A command is mostly imports and tables, which make no garbage and need no linear algebra.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    buffer_stdout()
    try:
        commands(prog_name="tokenprism")
    finally:
        gc.freeze()  # spares the exit a walk through the vocabularies
