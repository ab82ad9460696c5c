"""What the picker offers, and in which order."""

from functools import cache

from tokenprism.models import MODELS, Model

SETS = {
    "GPT, Claude and Gemini": ["gpt-5.6-sol", "claude-opus-5-6", "gemini-3.8-flash"],
    "OpenAI through the years": ["davinci", "text-davinci-003", "gpt-4", "gpt-5.6-sol"],
    "Open models": ["llama-4-maverick", "mistral-small-2603", "qwen3", "deepseek-v3"],
    "Embeddings": ["text-embedding-3-large", "voyage-4-large", "minilm"],
}
_NO_BREAK_SPACE = "\u00a0"


@cache
def current_by_maker() -> dict[str, list[Model]]:
    groups: dict[str, list[Model]] = {}
    for model in MODELS.values():
        if model.current and model.maker:
            groups.setdefault(model.maker, []).append(model)
    return groups


def known_as(model: Model) -> tuple[str, str] | None:
    """An encoding goes by its best-known model: that one, and the others that use it."""
    first, _, others = model.tokenizer.used_by.partition(", ")
    return (first, others) if model.kind == "encoding" and first else None


def title_of(name: str) -> str:
    """As over its column. A name that is not in the table stays as typed."""
    if not (model := _by_spelling().get(name)):
        return name
    return users[0] if (users := known_as(model)) else model.title


def label_of(name: str) -> str:
    """The title and then the name, so that either can be typed. A chip shows the first line."""
    title = title_of(name)
    if name == title or (name in MODELS and name == title.lower()):
        return title
    # The row of "claude" comes first, and must not catch the typed title of another Claude.
    return f"{title if name in MODELS else title.replace(' ', _NO_BREAK_SPACE)}\n· {name}"


@cache
def names_to_offer() -> list[str]:
    """Current models and then the rest, each by maker.

    Enter takes the first row that contains what was typed. So a name, alias or title that is part
    of an earlier row, as gpt-4 is of gpt-4o, moves up to just before that row.
    """
    makers = list(dict.fromkeys(model.maker for model in MODELS.values()))
    ranked = sorted(MODELS.values(), key=lambda m: (not m.current, makers.index(m.maker)))
    rows = [(label_of(m.name).lower(), m.name) for m in ranked if m.kind != "media"]
    spellings = {m.title.lower(): m.name for m in reversed(ranked)}
    spellings |= {name.lower(): name for name in reversed(_by_spelling())}
    for typed, name in sorted(spellings.items(), key=lambda pair: -len(pair[0])):
        first = next((at for at, (label, _) in enumerate(rows) if typed in label), None)
        if first is not None and _by_spelling()[rows[first][1]] is not _by_spelling()[name]:
            others = [row for row in rows[first:] if row[1] != name]
            rows[first:] = [(label_of(name).lower(), name), *others]
    return [name for _, name in rows]


@cache
def _by_spelling() -> dict[str, Model]:
    return {name: model for model in MODELS.values() for name in (model.name, *model.aliases)}
