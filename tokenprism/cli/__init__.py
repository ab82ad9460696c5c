"""The command line. Commands import the engine when they run, to keep start-up short."""

import gc
import io
import sys
from collections.abc import Callable

import typer

from tokenprism.cli import budget, count, image, languages, request, serve, show, vocabularies
from tokenprism.cli.output import note
from tokenprism.errors import TokenprismError

app = typer.Typer(add_completion=False, no_args_is_help=True, rich_markup_mode=None)
_COMMANDS: list[Callable[..., None]] = [
    serve.serve,
    count.count,
    show.show,
    image.image,
    languages.languages,
    request.request,
    budget.trim,
    budget.split,
    vocabularies.tokenizers,
    vocabularies.download,
]
for command in _COMMANDS:
    app.command()(command)


@app.callback()
def _help() -> None:
    """See how models cut text and images into tokens.

    \b
      tokenprism serve
      tokenprism count prompt.md -t gpt-5 -t llama3
      echo "Red red" | tokenprism show -t cl100k_base

    Exit status: 0, 1 over --max, 2 bad input.
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        typer.main.get_command(app)(prog_name="tokenprism")
    except TokenprismError as error:
        note(f"tokenprism: {error}")
        sys.exit(2)
    finally:
        gc.freeze()  # spares the exit a walk through the vocabularies
