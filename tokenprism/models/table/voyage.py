"""Voyage AI's models. Each has its tokenizer in the hub repo of its name.

Names, contexts and the multimodal price: Voyage's docs, and litellm 1.116.0. As of January 2027.
"""

from typing import Any

from tokenprism.models.model import Limits, Model
from tokenprism.models.prices import OwnPrice
from tokenprism.models.table.rows import family, row


def _voyage(name: str, context: int, batch_tokens: int | None = None, **facts: Any) -> Model:
    limits = Limits(context, context, batch_tokens=batch_tokens, batch_inputs=1000)
    return row(name, family("Voyage AI", name, kind="embedding", limits=limits), **facts)


_MULTIMODAL = OwnPrice("Voyage AI", input=0.12, billion_pixels=0.60)

# fmt: off
ROWS = [
    _voyage("voyage-4-large", 32_000, 120_000, current=True),
    _voyage("voyage-4", 32_000, 320_000),
    _voyage("voyage-4-lite", 32_000, 1_000_000),
    _voyage("voyage-4-nano", 32_000),
    _voyage("voyage-code-4", 32_000),
    _voyage("voyage-multimodal-3.5", 32_000, 320_000, image_rule="voyage-multimodal-3.5",
            priced_as=_MULTIMODAL, current=True),
    _voyage("voyage-multimodal-3", 32_000, 320_000, image_rule="voyage-multimodal-3",
            priced_as=_MULTIMODAL),
    _voyage("voyage-context-4", 120_000),
    _voyage("voyage-context-3", 120_000),
    _voyage("voyage-3.5", 32_000, 320_000),
    _voyage("voyage-3.5-lite", 32_000, 1_000_000),
    _voyage("voyage-3-large", 32_000, 120_000),
    _voyage("voyage-3", 32_000),
    _voyage("voyage-3-lite", 32_000),
    _voyage("voyage-code-3", 32_000, 120_000),
    _voyage("voyage-finance-2", 32_000, 120_000),
    _voyage("voyage-multilingual-2", 32_000, 120_000),
    _voyage("voyage-law-2", 16_000, 120_000),
    _voyage("voyage-code-2", 16_000),
    _voyage("voyage-large-2", 16_000),
    _voyage("voyage-large-2-instruct", 16_000, 120_000),
    _voyage("voyage-2", 4_000, 320_000),
    _voyage("voyage-lite-02-instruct", 4_000),
    _voyage("rerank-3", 32_000, kind="reranker"),
    _voyage("rerank-3-lite", 32_000, kind="reranker"),
    _voyage("rerank-2.5", 32_000, kind="reranker"),
    _voyage("rerank-2.5-lite", 32_000, kind="reranker"),
    _voyage("rerank-2", 16_000, kind="reranker"),
    _voyage("rerank-2-lite", 8_000, kind="reranker"),
    _voyage("rerank-1", 8_000, kind="reranker"),
    _voyage("rerank-lite-1", 4_000, kind="reranker"),
]
