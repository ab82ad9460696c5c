"""The table of models, one file a maker. Each file names the sources of its facts."""

from tokenprism.models.table import anthropic, google, mistral, open_models, openai, voyage

_ROWS = [
    *openai.ROWS,
    *anthropic.ROWS,
    *google.ROWS,
    *open_models.ROWS,
    *mistral.ROWS,
    *voyage.ROWS,
]

MODELS = {model.name: model for model in sorted(_ROWS, key=lambda model: not model.current)}
"""By name: the current models first, then maker by maker, the newest first."""

NOT_BY_THE_TOKEN = openai.NOT_BY_THE_TOKEN | mistral.NOT_BY_THE_TOKEN
"""Models that read no text as tokens, with what they are billed by."""
