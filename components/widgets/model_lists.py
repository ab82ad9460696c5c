"""What the picker offers, and in which order."""

from functools import cache

from tokenprism.models import MODELS, Model

SETS = {
    "GPT, Claude and Gemini": ["gpt-5.6-sol", "claude-opus-5-6", "gemini-3.8-flash"],
    "OpenAI through the years": ["davinci", "text-davinci-003", "gpt-4", "gpt-5.6-sol"],
    "Open models": ["llama-4-maverick", "mistral-small-2603", "qwen3", "deepseek-v3"],
    "Embeddings": ["text-embedding-3-large", "voyage-4-large", "minilm"],
}


@cache
def current_by_maker() -> dict[str, list[Model]]:
    groups: dict[str, list[Model]] = {}
    for model in MODELS.values():
        if model.current and model.maker:
            groups.setdefault(model.maker, []).append(model)
    return groups


@cache
def names_to_offer() -> list[str]:
    """Current models and then the rest, each by maker.

    Enter takes the first row that contains what was typed. So a name or an alias that is part of
    an earlier row, as gpt-4 is of gpt-4o, moves up to just before that row.
    """
    makers = list(dict.fromkeys(model.maker for model in MODELS.values()))
    ranked = sorted(MODELS.values(), key=lambda m: (not m.current, makers.index(m.maker)))
    rows = [(model.name.lower(), model.name, model) for model in ranked if model.kind != "media"]
    spellings = [(name, model) for model in ranked for name in (model.name, *model.aliases)]
    for name, model in sorted(spellings, key=lambda pair: -len(pair[0])):
        typed = name.lower()
        first = next((at for at, row in enumerate(rows) if typed in row[0]), None)
        if first is not None and rows[first][2] is not model:
            rows[first:] = [(typed, name, model), *(r for r in rows[first:] if r[0] != typed)]
    return [name for _, name, _ in rows]
