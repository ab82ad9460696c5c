"""`tokenprism languages`."""

from __future__ import annotations

import shlex
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.output import note, print_records, progress_bar
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.languages.corpus import Corpus, Reading
    from tokenprism.languages.figures import LanguageFigure
    from tokenprism.models import Model
    from tokenprism.tokenizers.base import Tokenizer

_READINGS_SHOWN = 12


@click.command()
@click.argument("paths", type=options.PATH, nargs=-1, metavar="[PATH]...")
@options.tokenizers
@click.option("-l", "--language", "wanted", metavar="NAME", multiple=True, help="Only these.")
@click.option("--script", "scripts", metavar="NAME", multiple=True, help="Only these scripts.")
@click.option("--relative-to", "baseline", metavar="NAME", help="Default: English or the source.")
@click.option("--all", "every", is_flag=True, help="Every tokenizer with shipped figures.")
@click.option("--sample", is_flag=True, help="Count the built-in sample.")
@click.option("--download", is_flag=True, help="Fetch FLORES-200 (26 MB) and keep it.")
@click.option(
    "--strings",
    type=click.IntRange(1),
    metavar="N",
    help="List the N costliest strings, not totals.",
)
@click.option(
    "--map",
    "maps",
    metavar="NAME=LANGUAGE[:PART]",
    multiple=True,
    help="Correct how a file, folder, sheet or column is read. LANGUAGE may be key or skip.",
)
@click.option("--reading", is_flag=True, help="Only list how each file and column is read.")
@options.encoding
@options.as_json
def languages(
    paths: Sequence[Path],
    names: Sequence[str],
    wanted: Sequence[str],
    scripts: Sequence[str],
    baseline: str | None,
    every: bool,
    sample: bool,
    download: bool,
    strings: int | None,
    maps: Sequence[str],
    reading: bool,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Compare what the same content costs in each language.

    \b
      tokenprism languages -l Hindi --all
      tokenprism languages strings.xlsx -t gpt-5 --strings 10
      tokenprism languages locales/ --relative-to de
      tokenprism languages shop.csv --map Titel=de:title --map Ref=key

    With no PATH: the shipped figures for the 204 languages of FLORES-200. A PATH is a table (CSV,
    TSV, xlsx), a locale file (JSON, YAML, PO, XLIFF, Android XML, properties, Fluent, .strings,
    .xcstrings), a text file, a folder or zip of them, or a FLORES folder or archive.
    """
    from tokenprism.languages.corpus import pick_languages
    from tokenprism.languages.names import flores_names
    from tokenprism.languages.sample import sample_corpus
    from tokenprism.languages.shipped import QWEN2, find_with_figures, is_shipped, shipped_totals
    from tokenprism.tokenizers.catalog import DEFAULTS

    if paths and (sample or download):
        raise TokenprismError("Give a PATH, --sample or --download, not several of them.")
    if strings and not (paths or sample):
        raise TokenprismError("--strings needs text to look at: give a PATH, or --sample.")
    if (maps or reading) and not paths:
        raise TokenprismError("--map and --reading are about your files: give a PATH.")
    asked_for = [*names, *(shipped_totals() if every else [])] or DEFAULTS
    models = {name: find_with_figures(name, files=True) for name in asked_for}

    corpus, flores = sample_corpus() if sample else None, None
    unshipped = [name for name, model in models.items() if not is_shipped(model)]
    if paths:
        corpus = _read(paths, maps, encoding, reading, as_json)
    elif not sample and (download or unshipped) and not (flores := _flores(download)):
        note(
            f"No figures are shipped for {', '.join(unshipped)}, so every figure here is from the"
            " built-in sample. Add --download to count on FLORES-200."
        )
        corpus = sample_corpus()
    shown = pick_languages(corpus.columns if corpus else flores_names(), wanted, scripts)
    if corpus and QWEN2 in models.values():
        note(f"{QWEN2.name} is left out: it has shipped FLORES-200 figures only. Try -t qwen3.")
        models = {name: model for name, model in models.items() if model is not QWEN2}
    if not models:
        raise TokenprismError("There is nothing to show for these tokenizers.")

    if corpus and strings:
        _print_costliest(corpus, models, baseline, shown, strings, as_json)
    else:
        figures = _figures(models, corpus, flores, baseline)
        _print_figures([figure for figure in figures if figure.language in shown], as_json)
    raise SystemExit(2 if corpus and corpus.problems else 0)


def _read(
    paths: Sequence[Path], maps: Sequence[str], encoding: str | None, only_list: bool, as_json: bool
) -> Corpus:
    """The user's files, after saying how they were read."""
    from tokenprism.languages.own.files import UnclearFilesError
    from tokenprism.languages.paths import read_paths

    pairs = [one.rpartition("=") for one in maps]
    if not all(name and value for name, _, value in pairs):
        raise TokenprismError("--map takes NAME=LANGUAGE, such as --map Titel=de.")
    try:
        corpus = read_paths(paths, {name: value for name, _, value in pairs}, encoding)
    except UnclearFilesError as error:
        _show_reading(error.readings, only_list, as_json)
        raise
    _show_reading(corpus.readings, only_list, as_json)
    for line in [*corpus.problems, *corpus.notes]:
        note(line)
    if only_list:
        raise SystemExit(2 if corpus.problems else 0)
    return corpus


def _show_reading(readings: Sequence[Reading], is_the_output: bool, as_json: bool) -> None:
    from tokenprism.languages.corpus import questions_first

    is_cut = not is_the_output and len(readings) > _READINGS_SHOWN
    records = [one.record() for one in (questions_first(readings) if is_cut else readings)]
    if not (is_the_output and as_json):
        records = [record | {"language": record["language"] or "?"} for record in records]
    if is_the_output:
        print_records(records, as_json)
    elif records:
        with redirect_stdout(sys.stderr):
            print_records(records[:_READINGS_SHOWN], as_json=False)
        more = len(records[_READINGS_SHOWN:])
        note(f"{more:,} more: --reading lists them. " * bool(more) + "--map corrects a row.")
    if unclear := next((one for one in readings if one.language is None), None):
        note(f"Give each ? its language, or skip: --map {shlex.quote(f'{unclear.place}=de')}")


def _flores(download: bool) -> Corpus | None:
    from tokenprism.languages.flores import cached_flores, download_flores

    if (corpus := cached_flores()) or not download:
        return corpus
    with progress_bar("Downloading FLORES-200") as report:
        return download_flores(report)


def _load(name: str) -> Tokenizer:
    return load_named([name])[0][1]


def _figures(
    models: Mapping[str, Model], corpus: Corpus | None, flores: Corpus | None, baseline: str | None
) -> list[LanguageFigure]:
    from tokenprism.languages.measuring import figures_for

    figures = []
    for name, model in models.items():
        with progress_bar(f"Counting with {name}") as report:
            load = partial(_load, name)
            figures += figures_for(name, model, load, corpus, flores, baseline, report)
    return figures


def _print_costliest(
    corpus: Corpus,
    models: Mapping[str, Model],
    baseline: str | None,
    shown: list[str],
    limit: int,
    as_json: bool,
) -> None:
    from tokenprism.languages.measuring import costliest_strings
    from tokenprism.tokenizers.loading import figure_of

    records: list[dict[str, object]] = []
    for name, model in models.items():
        trust = figure_of(model, 0)
        estimate = " ".join(trust.reasons) or None
        for string in costliest_strings(corpus, _load(name), baseline, shown, limit):
            fields = (
                asdict(string) | {"estimate": estimate}
                if as_json
                else string.written(trust.certainty)
            )
            records.append({"tokenizer": name, **fields})
        if estimate and not as_json:
            note(f"{name}: {estimate}")
    print_records(records, as_json)


def _print_figures(figures: list[LanguageFigure], as_json: bool) -> None:
    from tokenprism.languages.figures import PER_CHARACTER, RELATIVE, by_language, kindest
    from tokenprism.languages.names import name_of
    from tokenprism.languages.shipped import credited

    if as_json:
        print_records([figure.record() for figure in figures], as_json)
        return
    has_gaps = any(figure.left_out for figure in figures)
    records = [
        {
            "language": language,
            "name": name_of(language) if name_of(language) != language else None,
            "tokenizer": figure.tokenizer,
            "tokens": figure.tokens,
            "characters": figure.totals.characters,
            "per character": PER_CHARACTER.describe(figure),
            "same content": RELATIVE.describe(figure),
            "rows": figure.rows if has_gaps else None,
            "left out": figure.left_out if has_gaps else None,
        }
        for language, own in by_language(figures).items()
        for figure in sorted(
            own, key=lambda one: (not one.totals.is_comparable, one.is_encoder, one.totals.tokens)
        )
    ]
    print_records(records, as_json)
    reasons = dict.fromkeys(reason for figure in figures for reason in figure.reasons)
    for line in filter(None, [kindest(figures), *reasons]):
        note(line)
    text, baseline = credited(figures[0].text), name_of(figures[0].baseline)
    note(f"Text: {text}. Same content: tokens relative to {baseline}.")
