"""How a row is written: a name, its family, and the facts in which it differs from its family."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from tokenprism.models.model import Limits, Model
from tokenprism.models.prices import ListPrice
from tokenprism.tokenizers.catalog import CATALOG, Entry

LIMITS_FILE = Path(__file__).with_name("limits.json")
"""Written by scripts/model_limits.py."""
_PUBLISHED = json.loads(LIMITS_FILE.read_text("utf-8"))
LIMITS_SOURCE: str = _PUBLISHED["source"]

TEXT_ONLY: dict[str, Any] = {"takes_images": False, "image_rule": None, "image_estimate": None}

_SELLERS = {
    "OpenAI": "openai",
    "Anthropic": "anthropic",
    "Google": "google",
    "Mistral": "mistral",
    "Voyage AI": "voyageai",
}
_WORDS = {"gpt": "GPT", "chatgpt": "ChatGPT", "tts": "TTS", "api": "API", "er": "ER", "glm": "GLM"}


def family(maker: str | None, tokenizer: str | Entry, **facts: Any) -> Model:
    """What several rows share. They are chat models that take text only, unless it says so."""
    entry = CATALOG[tokenizer] if isinstance(tokenizer, str) else tokenizer
    return like(Model("", "", entry, maker, "chat", takes_images=False), **facts)


def like(relative: Model, **facts: Any) -> Model:
    if isinstance(facts.get("tokenizer"), str):
        facts["tokenizer"] = CATALOG[facts["tokenizer"]]
    if facts.get("image_rule"):
        facts["takes_images"] = True
    return replace(relative, **facts)


def row(name: str, relative: Model, *aliases: str, **facts: Any) -> Model:
    """A model. Unless given here, its title comes from its name, its limits from limits.json,
    and its price from its maker's list in genai-prices."""
    seller = _SELLERS.get(relative.maker or "")
    defaults = {
        "title": _title(name),
        "priced_as": relative.priced_as or (seller and ListPrice(seller, name)),
    }
    model = like(relative, name=name, aliases=aliases, **(defaults | facts))
    given = {field: value for field, value in model.limits._asdict().items() if value is not None}
    return replace(model, limits=Limits(**(_PUBLISHED["models"].get(name, {}) | given)))


def borrowed(rule: str) -> dict[str, Any]:
    """The facts of a model whose maker publishes no picture rule for it."""
    reason = f"No picture rule is published for this model; that of {rule} is used."
    return {"image_rule": rule, "image_estimate": reason}


def unpublished(maker: str, tokenizer: str) -> str:
    return f"{maker} has not said which tokenizer this model has; counted with {tokenizer}."


def hub(repo: str) -> Entry:
    return Entry(repo, "Hugging Face", repo)


def _title(name: str) -> str:
    """
    >>> _title("gpt-5.4-mini"), _title("claude-opus-4-5"), _title("llama-3.3-70b")
    ('GPT-5.4 Mini', 'Claude Opus 4.5', 'Llama 3.3 70B')
    """
    if "/" in name or name.startswith(("o1", "o3", "o4", "text-", "code-", "voyage", "rerank")):
        return name.rpartition("/")[2]
    name = re.sub(r"(?<=-\d)-(?=\d(-|$))", ".", name)
    words = [
        word.upper() if re.fullmatch(r"\d+b", word) else _WORDS.get(word, word.capitalize())
        for word in name.split("-")
    ]
    return re.sub(r"GPT (?=\d)", "GPT-", " ".join(words))
