"""Options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_TOKENIZER = "o200k_base"

TOKENIZER_HELP = "An encoding, a model, a hub repo or a tokenizer.json."
Tokenizers = Annotated[
    list[str] | None,
    typer.Option("--tokenizer", "-t", metavar="NAME", help=f"{TOKENIZER_HELP} May be repeated."),
]
File = Annotated[Path | None, typer.Argument(help="A text file; standard input if left out.")]
Json = Annotated[bool, typer.Option("--json", help="Print one list of flat records.")]
Max = Annotated[
    int | None,
    typer.Option("--max", min=0, metavar="N", help="Exit with status 1 above N tokens."),
]
Special = Annotated[
    bool, typer.Option("--special", help="Read text such as <|endoftext|> as a control token.")
]
Added = Annotated[bool, typer.Option("--added", help="Add what the model adds (BOS, CLS, SEP).")]
