"""Arguments and options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tokenprism.files.decoding import check_encoding

DEFAULT_TOKENIZER = "o200k_base"
PATH = click.Path(path_type=Path, readable=False)  # the reader explains what is wrong

_TOKENIZER_HELP = "A model, an encoding, a hub repo, or a tokenizer's file or folder."

file = click.argument("file", type=PATH, required=False)
files = click.argument("files", type=PATH, nargs=-1, metavar="[FILE]...")
tokenizer = click.option(
    "-t", "--tokenizer", "name", metavar="NAME", default=DEFAULT_TOKENIZER, help=_TOKENIZER_HELP
)
tokenizers = click.option(
    "-t",
    "--tokenizer",
    "names",
    metavar="NAME",
    multiple=True,
    help=f"{_TOKENIZER_HELP} Repeatable.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one list of flat records.")


def budget(flag: str, parameter: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, parameter, type=click.IntRange(0), metavar="N", help=help)


limit = budget("--max", "limit", "Exit with status 1 above N tokens.")
special = click.option(
    "--special", is_flag=True, help="Read text such as <|endoftext|> as a control token."
)
added = click.option("--added", is_flag=True, help="Add what the model adds (BOS, CLS, SEP).")
allow_uncounted = click.option(
    "--allow-uncounted",
    is_flag=True,
    help='Let an "at least" or rough count pass --max, though the real one may be over it.',
)


def _checked_encoding(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    if name is not None:
        check_encoding(name)
    return name


encoding = click.option(
    "--encoding",
    metavar="NAME",
    callback=_checked_encoding,
    help="The text's encoding, such as windows-1252. utf-8-lossy replaces bad bytes.",
)
