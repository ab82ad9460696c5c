"""`tokenprism count`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import load_as_typed, source_file
from tokenprism.cli.output import (
    explain_estimates,
    figure_fields,
    misses_budget,
    note,
    print_records,
    print_table,
    progress_bar,
)
from tokenprism.errors import TokenprismError
from tokenprism.text import plural, printable

if TYPE_CHECKING:
    from tokenprism.files.counting import FileCount
    from tokenprism.files.folders import Listing
    from tokenprism.files.tree import Branch
    from tokenprism.models import Model

_DATA_SETS = (".jsonl", ".ndjson", ".parquet", ".xlsx", ".jsonl.gz", ".csv.gz", ".tsv.gz")


@click.command()
@click.argument("paths", type=options.PATH, nargs=-1, metavar="[PATH]...")
@options.tokenizers
@options.budget("--max", "limit", "Exit with status 1 if a file has over N tokens.")
@options.budget("--max-total", "total_limit", "Exit with status 1 if all together have over N.")
@options.allow_uncounted
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Print N levels of the tree.")
@options.special
@options.added
@options.encoding
@options.as_json
def count(
    paths: Sequence[Path],
    names: Sequence[str],
    limit: int | None,
    total_limit: int | None,
    allow_uncounted: bool,
    depth: int | None,
    special: bool,
    added: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Count the tokens of files, folders and zips, or of standard input.

    \b
      tokenprism count prompt.md -t gpt-5 -t llama3
      tokenprism count prompts/*.md --max 4000
      tokenprism count src --depth 2 --max-total 200000

    A folder is counted without .git, binary files, links and what .gitignore names.
    """
    from tokenprism.files.counting import count_files
    from tokenprism.tokenizers.loading import figure_of

    models, tokenizers = zip(*load_as_typed(names), strict=True)
    with ExitStack() as zips, progress_bar("Counting") as report:
        listing = _list(paths or [Path("-")], zips)
        counts = count_files(
            listing, tokenizers, special=special, added=added, encoding=encoding, progress=report
        )

    if as_json:
        print_records(
            (
                figure_fields(figure_of(model, tokens), tokenizer=model.name, file=one.file.path)
                for one in counts
                for model, tokens in zip(models, one.tokens, strict=True)
            ),
            as_json,
        )
    elif any(one.file.in_folder for one in counts):
        _print_tree(counts, models, depth, listing)
    else:
        _print_files(counts, models)
    _remark(listing, counts)
    if not as_json and counts:
        explain_estimates((model.name, figure_of(model, 0)) for model in models)

    missed = False
    for index, model in enumerate(models):
        budgets = [(one.file.path, one.tokens[index], "--max", limit) for one in counts]
        budgets.append(("In all", sum(one[1] for one in budgets), "--max-total", total_limit))
        for what, tokens, flag, most in budgets:
            if most is not None:
                figure = figure_of(model, tokens)
                missed |= misses_budget(what, figure, model.name, flag, most, allow_uncounted)
    raise SystemExit(2 if listing.problems else int(missed))


def _list(paths: Sequence[Path], zips: ExitStack) -> Listing:
    from tokenprism.files.folders import Listing

    listing = Listing()
    for path in paths:
        try:
            file = source_file(path)
            if file.path != "stdin" and path.is_dir():
                listing.add_folder(path)
            elif path.suffix.lower() == ".zip" and file.size is not None:
                listing.add_zip(path.as_posix(), zips.enter_context(file.open()))
            else:
                listing.files.append(file)
        except TokenprismError as error:
            listing.problems.append(str(error))
    return listing


def _remark(listing: Listing, counts: Sequence[FileCount]) -> None:
    for one in counts:
        if one.remark:
            note(f"{one.file.path}: {one.remark}")
    if skipped := listing.skipped_sentence():
        note(skipped)
    for problem in listing.problems:
        note(f"tokenprism: {problem}")
    if not (counts or listing.problems):
        note("There are no text files to count.")
    if any(not x.in_folder and x.path.lower().endswith(_DATA_SETS) for x in listing.files):
        note("To count a data set's rows without their syntax, use: tokenprism dataset FILE")


def _print_files(counts: Sequence[FileCount], models: Sequence[Model]) -> None:
    from tokenprism.tokenizers.loading import figure_of

    rows = [(one.file.path, one.tokens) for one in counts]
    if len(rows) > 1:
        rows.append(("total", tuple(map(sum, zip(*(one.tokens for one in counts), strict=True)))))
    records = [
        {"tokens": figure_of(model, tokens), "tokenizer": model.name, "file": path}
        for path, each in rows
        for model, tokens in zip(models, each, strict=True)
    ]
    print_records(records, as_json=False)


def _print_tree(
    counts: Sequence[FileCount], models: Sequence[Model], depth: int | None, listing: Listing
) -> None:
    from tokenprism.files.tree import file_tree, fit_sentence
    from tokenprism.tokenizers.loading import figure_of

    def lines(branch: Branch, first: str, rest: str, level: int) -> Iterator[tuple[Branch, str]]:
        yield branch, first + (branch.name or "total")
        for child in branch.children if level != depth else ():
            fork, stem = ("└── ", "    ") if child is branch.children[-1] else ("├── ", "│   ")
            yield from lines(child, rest + fork, rest + stem, level + 1)

    root = file_tree(counts)
    rows = list(lines(root, "", "", 0))
    whole = root.tokens[0] or 1
    print_table(
        [
            *(
                (model.name, [figure_of(model, branch.tokens[index]) for branch, _ in rows])
                for index, model in enumerate(models)
            ),
            (" share", [f"{branch.tokens[0] / whole:6.1%}" for branch, _ in rows]),
            ("path", [line for _, line in rows]),
        ]
    )
    print()
    for model, tokens in zip(models, root.tokens, strict=True):
        total = figure_of(model, tokens) + listing.unread
        fit = "" if model.kind == "encoding" else f" {fit_sentence(model, total)}"
        files = f"{root.files:,} {plural(root.files, 'file')}"
        print(printable(f"{model.name}: {total} tokens in {files}.{fit}"))
