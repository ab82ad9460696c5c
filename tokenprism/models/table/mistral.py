"""Mistral's models.

Names: genai-prices 0.4.2 and litellm 1.116.0, which also says where each "-latest" points.
Tokenizers: mistral-common 1.13.1, and the tekken.json of the open models. As of January 2027.
"""

from tokenprism.models import framings
from tokenprism.models.prices import ListPrice
from tokenprism.models.table.rows import TEXT_ONLY, borrowed, family, like, row, unpublished

_UNPUBLISHED = unpublished("Mistral", "mistral-tekken")

_NEMO = family("Mistral", "mistral-tekken", framing=framings.MISTRAL_V3, open_weights=True)
_V7 = like(_NEMO, framing=framings.MISTRAL_V7)
_V13 = like(_NEMO, framing=framings.MISTRAL_V13, **borrowed("mistral-small-3.1"))
_V15 = like(_V13, framing=framings.MISTRAL_V15)
_NEWEST = like(_V15, estimate=_UNPUBLISHED, open_weights=False)
_V3 = like(_NEMO, tokenizer="mistral-v3")
_V1 = like(_V3, estimate="This model has an earlier vocabulary; counted with mistral-v3.")
_EMBEDDING = family("Mistral", "mistral-v3", kind="embedding", estimate=_V1.estimate)


def _as(listed: str) -> ListPrice:
    return ListPrice("mistral", listed)


# fmt: off
ROWS = [
    row("mistral-5-flash", _NEWEST, "mistral-5-0-flash", current=True),
    row("mistral-5-nano", _NEWEST, "mistral-5-0-nano"),
    row("mistral-large-4", _NEWEST, "mistral-large-4-0", "mistral-large-latest", current=True),
    row("mistral-medium-3-5", _V15, "mistral-medium-2604", "mistral-medium-latest", current=True),
    row("mistral-small-2603", _V15, "mistral-small-4", "mistral-small-latest",
        title="Mistral Small 4", framing=framings.MISTRAL_SMALL_4, current=True),
    row("mistral-large-2512", _V13, "mistral-large-3", title="Mistral Large 3"),
    row("mistral-medium-3-1", _V13, "mistral-medium-2508", "mistral-medium-2505",
        estimate=_UNPUBLISHED, open_weights=False, priced_as=_as("mistral-medium-2508")),
    row("mistral-medium-3", _V13),
    row("mistral-small-2506", _V13, "mistral-small-3.2", "mistral-small3.2",
        "mistral-small-3.2-2506", title="Mistral Small 3.2"),
    row("mistral-small-2503", _V7, "mistral-small-3.1", "mistral-small3.1",
        "mistral-small-3.1-2503", title="Mistral Small 3.1", image_rule="mistral-small-3.1",
        priced_as=_as("mistral-small-3.1-24b-instruct")),
    row("mistral-small-2501", _V7, "mistral-small-3", "mistral-small-24b", title="Mistral Small 3",
        priced_as=_as("mistral-small-24b-instruct-2501")),
    row("ministral-14b-2512", _V13, "ministral-14b-latest", "ministral-3-14b-2512",
        "ministral-3-14b", title="Ministral 3 14B"),
    row("ministral-8b-2512", _V13, "ministral-8b-latest", "ministral-3-8b-2512", "ministral-3-8b",
        "ministral-3", title="Ministral 3 8B"),
    row("ministral-3b-2512", _V13, "ministral-3b-latest", "ministral-3-3b-2512", "ministral-3-3b",
        title="Ministral 3 3B"),
    row("magistral-medium-latest", _V13, "magistral-medium-2509", "magistral-medium-2506",
        title="Magistral Medium"),
    row("magistral-small-latest", _V13, "magistral-small-2509", "magistral-small-2507",
        "magistral-small-2506", "magistral", title="Magistral Small"),
    row("devstral-2512", _V13, "devstral-latest", "devstral-2", "devstral-medium-latest",
        title="Devstral 2", **TEXT_ONLY),
    row("devstral-medium-2507", _V13, title="Devstral Medium", **TEXT_ONLY),
    row("devstral-small", _V13, "devstral-small-2507", "devstral-small-2505",
        "labs-devstral-small-2512", "devstral-small-2", **TEXT_ONLY),
    row("codestral-2508", _V7, "codestral-latest", "codestral-2", title="Codestral"),
    row("codestral-2501", _V7, title="Codestral 25.01"),
    row("mistral-saba", _V7, "mistral-saba-2502", estimate=_UNPUBLISHED, open_weights=False),
    row("voxtral-small-2507", _V7, "voxtral-small-latest", "voxtral-small-24b-2507",
        title="Voxtral Small"),
    row("mistral-nemo", _NEMO, "open-mistral-nemo", "open-mistral-nemo-2407", "mistral-nemo-2407",
        title="Mistral NeMo"),
    row("pixtral-12b-2409", _NEMO, "pixtral-12b", title="Pixtral 12B", image_rule="pixtral-12b",
        priced_as=_as("pixtral-12b")),
    row("ministral-8b-2410", _NEMO, "ministral-8b", title="Ministral 8B"),
    row("ministral-3b-2410", _NEMO, "ministral-3b", title="Ministral 3B",
        priced_as=_as("ministral-3b")),
    row("mistral-small-2409", _NEMO, title="Mistral Small 2"),

    row("pixtral-large-2411", _V3, "pixtral-large-latest", "pixtral-large-2502",
        title="Pixtral Large", framing=framings.MISTRAL_V7, **borrowed("pixtral-12b")),
    row("mistral-large-2411", _V3, title="Mistral Large 2.1", framing=framings.MISTRAL_V7),
    row("mistral-large-2407", _V3, title="Mistral Large 2"),
    row("mistral-large-2402", _V3, title="Mistral Large 1"),
    row("mistral-small-2402", _V3, title="Mistral Small 1"),
    row("codestral-2405", _V3, "codestral-22b", "codestral-22b-v0.1", title="Codestral 22B"),
    row("codestral-mamba-2407", _V3, "codestral-mamba-latest", "open-codestral-mamba",
        title="Codestral Mamba"),
    row("mixtral-8x22b", _V3, "open-mixtral-8x22b", "open-mixtral-8x22b-2404", "mixtral-8x22b-v0.1",
        title="Mixtral 8x22B", priced_as=_as("open-mixtral-8x22b")),
    row("mistral-7b", _V3, "mistral-7b-v0.3", "open-mistral-7b", "mistral", title="Mistral 7B"),
    row("mistral-tiny", _V3, "mistral-tiny-2407", "mistral-tiny-2312"),
    row("mistral-7b-v0.2", _V1, "mistral-7b-v0.1", title="Mistral 7B v0.2", priced_as=None),
    row("mixtral-8x7b", _V1, "open-mixtral-8x7b", "mixtral-8x7b-v0.1", "mixtral-8x7b-32768",
        "mixtral", "mistral-small-2312", title="Mixtral 8x7B"),
    row("mistral-medium-2312", _V1, title="Mistral Medium 1", open_weights=False),

    row("mistral-embed", _EMBEDDING, "mistral-embed-2312"),
    row("codestral-embed", _EMBEDDING, "codestral-embed-2505", tokenizer="mistral-tekken",
        estimate=_UNPUBLISHED),

    row("mistral-tekken", _NEMO, "tekken", title="Mistral Tekken", kind="encoding",
        takes_images=None, priced_as=None),
    row("mistral-v3", _V3, title="Mistral v3", kind="encoding", takes_images=None, priced_as=None),
]

NOT_BY_THE_TOKEN = {
    **dict.fromkeys(
        (f"mistral-ocr-{release}{use}" for use in ("", "-completion")
         for release in ("latest", "2503", "2505", "2512", "4", "4-0", "4-1")),
        "it reads documents, which are billed by the page"),
    **dict.fromkeys(
        ("voxtral-mini", "voxtral-mini-2602", "voxtral-mini-transcribe-realtime-2602",
         *(f"voxtral-{line}-{release}" for release in ("3-0", "3-1") for line in
           ("mini-transcribe", "small-transcribe", "mini-transcribe-realtime"))),
        "it takes sound, which is billed by the minute"),
}
