"""`tokenprism models`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from tokenprism.cli import options
from tokenprism.cli.output import note, print_records

if TYPE_CHECKING:
    from tokenprism.models import Model


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--current", is_flag=True, help="Only each maker's current models.")
@options.as_json
def models(names: Sequence[str], current: bool, as_json: bool) -> None:
    """List models with their tokenizers, limits and prices.

    \b
      tokenprism models --current
      tokenprism models azure/gpt-4o qwen3:8b claude-opus-4-5@20251101

    A NAME may be spelt as Azure, Bedrock, Vertex, OpenRouter, LiteLLM or Ollama spell it.
    """
    from tokenprism.models import MODELS, find_model
    from tokenprism.models.prices import price_source
    from tokenprism.models.table.rows import LIMITS_SOURCE

    listed = [model for model in MODELS.values() if model.kind != "encoding"]
    chosen = [find_model(name) for name in names] or listed
    records = [_record(model) for model in chosen if model.current or not current]
    print_records(records if as_json else [_table_row(record) for record in records], as_json)
    if not as_json:
        note("A blank is unknown. Prices are dollars per million tokens.")
        note(f"Limits: {LIMITS_SOURCE}. Prices: {price_source()}.")


def _record(model: Model) -> dict[str, Any]:
    from tokenprism.tokenizers.loading import figure_of

    price = model.price
    return {
        "model": model.name,
        "title": model.title,
        "maker": model.maker,
        "kind": model.kind,
        "current": model.current,
        "tokenizer": model.tokenizer.name,
        "estimate": " ".join(figure_of(model, 0).reasons) or None,
        "takes_images": model.takes_images,
        "image_rule": model.image_rule,
        "window": model.limits.window,
        "input_limit": model.limits.input,
        "output_limit": model.limits.output,
        "input_usd": price and price.input,
        "cached_input_usd": price and price.cached_input,
        "output_usd": price and price.output,
        "seller": price and price.seller,
    }


def _table_row(record: dict[str, Any]) -> dict[str, object]:
    from tokenprism.figure import Certainty
    from tokenprism.models.prices import exact_dollars

    certainty = Certainty.ESTIMATE if record["estimate"] else Certainty.EXACT
    rates = {key: record[f"{key}_usd"] for key in ("input", "output")}
    refuses_images = "no" if record["takes_images"] is False else None
    return {
        "model": record["model"],
        "tokenizer": certainty.mark(record["tokenizer"]),
        **{key: record[key] for key in ("window", "input_limit", "output_limit")},
        **{key: None if rate is None else exact_dollars(rate) for key, rate in rates.items()},
        "images": "yes" if record["image_rule"] else refuses_images,
    }
