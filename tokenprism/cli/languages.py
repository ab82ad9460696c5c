"""`tokenprism languages`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.output import note, print_records, progress_bar
from tokenprism.cli.vocabularies import load_named
from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.languages.corpus import Corpus
    from tokenprism.languages.figures import Figure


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
    as_json: bool,
) -> None:
    """Compare what the same content costs in each language.

    \b
      tokenprism languages -l Hindi --all
      tokenprism languages strings.xlsx -t gpt-5 --strings 10
      tokenprism languages locales/ --relative-to de

    With no PATH: the shipped figures for the 204 languages of FLORES-200. A PATH is a CSV, TSV,
    xlsx, JSON, PO or text file, a folder or zip of them, or a FLORES folder or archive.
    """
    from tokenprism.languages.corpus import pick_languages
    from tokenprism.languages.names import flores_names
    from tokenprism.languages.shipped import FLORES, QWEN2, shipped_name, shipped_totals
    from tokenprism.tokenizers.catalog import DEFAULTS

    names = [*names, *(shipped_totals() if every else [])] or DEFAULTS
    names = list(dict.fromkeys(names))
    if paths and (sample or download):
        raise TokenprismError("Give a PATH, --sample or --download, not several of them.")
    if strings and not (paths or sample):
        raise TokenprismError("--strings needs text to look at: give a PATH, or --sample.")
    corpus = _corpus(paths, sample, download, [name for name in names if not shipped_name(name)])
    shown = pick_languages(
        corpus.columns if corpus else flores_names(), list(wanted), list(scripts)
    )
    for line in [*corpus.problems, *corpus.notes] if corpus else []:
        note(line)

    is_flores = not paths and (corpus is None or corpus.name == FLORES)
    if not is_flores and QWEN2 in map(shipped_name, names):
        note(f"{QWEN2} is left out: it has shipped FLORES-200 figures only. Try -t qwen3.")
        names = [name for name in names if shipped_name(name) != QWEN2]
    if not names:
        raise TokenprismError("There is nothing to show for these tokenizers.")

    if corpus and strings:
        print_records(_costly_records(corpus, names, baseline, shown, strings), as_json)
    else:
        figures = [one for name in names for one in _figures(name, corpus, baseline, is_flores)]
        _print_figures([figure for figure in figures if figure.language in shown], as_json)
    raise SystemExit(2 if corpus and corpus.problems else 0)


def _corpus(
    paths: Sequence[Path], sample: bool, download: bool, unshipped: list[str]
) -> Corpus | None:
    """None if the shipped figures are enough."""
    if not (paths or sample or download or unshipped):
        return None
    from tokenprism.languages.flores import cached_flores, download_flores
    from tokenprism.languages.paths import read_paths
    from tokenprism.languages.sample import sample_corpus

    if paths:
        return read_paths(list(paths))
    if sample:
        return sample_corpus()
    if corpus := cached_flores():
        return corpus
    if download:
        with progress_bar("Downloading FLORES-200") as report:
            return download_flores(report)
    note(
        f"No figures are shipped for {', '.join(unshipped)}, so every figure here is from the"
        " built-in sample. Add --download to count on FLORES-200."
    )
    return sample_corpus()


def _figures(
    name: str, corpus: Corpus | None, baseline: str | None, is_flores: bool
) -> list[Figure]:
    from tokenprism.languages.figures import under_name
    from tokenprism.languages.shipped import shipped_figures, shipped_name

    if corpus is None or (is_flores and shipped_name(name)):
        return shipped_figures(name, baseline)
    from tokenprism.languages.measuring import measure

    [(resolved, tokenizer)] = load_named([name])
    with progress_bar(f"Counting with {name}") as report:
        return under_name(measure(corpus, tokenizer, baseline, report), name, resolved.estimate)


def _costly_records(
    corpus: Corpus, names: list[str], baseline: str | None, shown: list[str], limit: int
) -> list[dict[str, object]]:
    from dataclasses import asdict

    from tokenprism.languages.measuring import costliest_strings

    return [
        {"tokenizer": resolved.name, **asdict(string), "estimate": resolved.estimate}
        for resolved, tokenizer in load_named(names)
        for string in costliest_strings(corpus, tokenizer, baseline, shown, limit)
    ]


def _print_figures(figures: list[Figure], as_json: bool) -> None:
    from tokenprism.languages.figures import PER_CHARACTER, RELATIVE, by_language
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
            "tokenizer": figure.label,
            "tokens": figure.totals.tokens,
            "characters": figure.totals.characters,
            "per character": PER_CHARACTER.describe(figure),
            "same content": RELATIVE.describe(figure),
            "rows": figure.rows if has_gaps else None,
            "left out": figure.left_out if has_gaps else None,
        }
        for language, own in by_language(figures).items()
        for figure in sorted(own, key=lambda one: (not one.totals.is_telling, one.totals.tokens))
    ]
    print_records(records, as_json)
    for reason in dict.fromkeys(figure.estimate for figure in figures if figure.estimate):
        note(reason)
    text, baseline = credited(figures[0].text), name_of(figures[0].baseline)
    note(f"Text: {text}. Same content: tokens relative to {baseline}.")
