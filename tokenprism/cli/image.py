"""`tokenprism image`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tokenprism.cli import options
from tokenprism.cli.inputs import input_name, read_bytes
from tokenprism.cli.output import explain_estimates, note, print_records
from tokenprism.errors import TokenprismError

if TYPE_CHECKING:
    from tokenprism.images.media import Media
    from tokenprism.images.quotes import Quote

_TABLE_COLUMNS = ("tokens", "usd", "model", "file", "width", "height", "frames")


@click.command()
@options.files
@click.option("-m", "--model", "models", metavar="MODEL", multiple=True, help="Repeatable.")
@click.option("--detail", metavar="D", help="auto, low, medium, high, original or ultra_high.")
@click.option("--size", "sizes", metavar="WxH", multiple=True, help="Count a size, with no file.")
@click.option("--fps", type=float, metavar="N", help="Video frames to take a second.")
@click.option("--max-pixels", type=int, metavar="N", help="Qwen's budget for a picture.")
@options.as_json
def image(
    files: Sequence[Path],
    models: Sequence[str],
    detail: str | None,
    sizes: Sequence[str],
    fps: float | None,
    max_pixels: int | None,
    as_json: bool,
) -> None:
    """Count the tokens of pictures and videos.

    \b
      tokenprism image photos/*.jpg -m gpt-4o -m claude-opus-4-7
      tokenprism image --size 1920x1080 -m gpt-5.5 --detail low
      tokenprism image clip.mp4 -m voyage-multimodal-3.5 --fps 1
    """
    from dataclasses import replace

    from tokenprism.images.catalog import DEFAULT_MODELS
    from tokenprism.images.quotes import Settings, quote
    from tokenprism.models import find_model

    chosen = list(dict.fromkeys(map(find_model, models or DEFAULT_MODELS)))
    settings = Settings(detail, fps, max_pixels)
    quotes = [quote(_sized(size), model, settings) for size in sizes for model in chosen]
    failed = False
    for path in files or ([] if sizes else [Path("-")]):
        try:
            media = _read(path)
        except TokenprismError as error:
            note(f"tokenprism: {error}")
            failed = True
        else:
            # Without its bytes, or a folder of photos would stay in memory.
            measured = replace(media, data=b"")
            quotes += [replace(quote(media, model, settings), media=measured) for model in chosen]

    if as_json:
        print_records([each.record() for each in quotes], as_json)
    else:
        _print_table(quotes, [model.name for model in chosen])
    for each in quotes:
        if remark := each.refusal or each.warning:
            note(f"{each.media.name}, {each.model.name}: {remark}")
    # A refusal is a failure only for a model that was asked for by name.
    if failed or (models and any(each.refusal for each in quotes)):
        raise SystemExit(2)


def _sized(text: str) -> Media:
    from tokenprism.images.media import Media
    from tokenprism.images.rules.base import Size

    sides = re.fullmatch(r"(\d{1,9}) ?[x×*] ?(\d{1,9})", text.strip().lower())
    if not sides:
        raise TokenprismError(f"--size takes a width and a height, like 1920x1080, not {text!r}.")
    return Media(text, Size(*map(int, sides.groups())))


def _read(path: Path) -> Media:
    from tokenprism.images.limits import MAX_VIDEO_BYTES
    from tokenprism.images.media import read_media

    return read_media(read_bytes(path, MAX_VIDEO_BYTES), input_name(path))


def _print_table(quotes: list[Quote], models: list[str]) -> None:
    from tokenprism.images.quotes import total

    counted = [(each.record(), each.count.figure) for each in quotes if each.count]
    rows = [
        {key: record[key] for key in _TABLE_COLUMNS} | {"tokens": figure}
        for record, figure in counted
    ]
    totals = {model: total([q for q in quotes if q.model.name == model]) for model in models}
    for model, whole in totals.items():
        if whole.counted > 1:
            file = f"total of {whole.counted}"
            rows.append(
                {"tokens": whole.figure, "usd": whole.dollars, "model": model, "file": file}
            )
    print_records(rows, as_json=False)
    explain_estimates((model, whole.figure) for model, whole in totals.items())
