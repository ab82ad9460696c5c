"""OpenAI's models and encodings.

Names: openai 3.77.0 and genai-prices 0.4.2. Encodings: tiktoken 0.14.0. Caching and the limits of
an embeddings request: OpenAI's guides and API reference. All as of January 2027.
"""

from tokenprism.models import framings
from tokenprism.models.model import Limits
from tokenprism.models.prices import ListPrice
from tokenprism.models.table.rows import TEXT_ONLY, borrowed, family, like, row, unpublished

_UNPUBLISHED = unpublished("OpenAI", "o200k_base")

_GPT_5_6 = family("OpenAI", "o200k_base", framing=framings.GPT_5_4, image_rule="gpt-5.6")
_GPT_6 = like(_GPT_5_6, estimate=_UNPUBLISHED, **borrowed("gpt-6-astra"))
_UNNUMBERED = like(_GPT_6, **borrowed("gpt-5.6"))
_GPT_5_5 = like(_GPT_5_6, image_rule="gpt-5.5", cache_step=128)
_GPT_5_4 = like(_GPT_5_5, image_rule="gpt-5.4")
_GPT_5_2 = like(_GPT_5_5, framing=framings.GPT_5_2, **borrowed("gpt-5.2"))
_GPT_5 = like(_GPT_5_5, framing=framings.GPT_5, **borrowed("gpt-5"))
_O = like(_GPT_5_5, framing=framings.O3, image_rule="o1")
_GPT_4O = like(_GPT_5_5, framing=framings.GPT_4O, image_rule="gpt-4o")
_AUDIO_4O = like(_GPT_4O, **TEXT_ONLY)
_AUDIO = like(_AUDIO_4O, estimate=_UNPUBLISHED)
_REALTIME = like(_AUDIO, takes_images=True)
_MEDIA = like(_AUDIO, kind="media", framing=None)
_IMAGE = like(_MEDIA, takes_images=True)
_GPT_4 = family("OpenAI", "cl100k_base", framing=framings.GPT_4)
_OSS = family("OpenAI", "o200k_harmony", framing=framings.HARMONY, open_weights=True)
_EMBEDDING = family(
    "OpenAI",
    "cl100k_base",
    kind="embedding",
    limits=Limits(batch_tokens=300_000, batch_inputs=2048),
)
_BASE = family("OpenAI", "cl100k_base", kind="completion")
_CODEX_2021 = like(_BASE, tokenizer="p50k_base")
_GPT_3 = like(_BASE, tokenizer="r50k_base")

# fmt: off
ROWS = [
    row("gpt-6.3-astra", _GPT_6, current=True),
    row("gpt-6.2-sol", _GPT_6, current=True),
    row("gpt-6.1-terra", _GPT_6, current=True),
    row("gpt-6-luna", _GPT_6, current=True),
    row("gpt-6.2-astra", _GPT_6),
    row("gpt-6.1-sol", _GPT_6),
    row("gpt-6-astra", _GPT_6, "gpt-6", image_estimate=None),
    row("gpt-6-sol", _GPT_6),
    row("gpt-6.3-astra-healthcare", _GPT_6),
    row("gpt-6.3-astra-law", _GPT_6),
    row("gpt-6.2-astra-healthcare", _GPT_6),
    row("gpt-6.2-astra-law", _GPT_6),
    row("gpt-6.2-sol-healthcare", _GPT_6),
    row("gpt-6.2-cyber", _GPT_6),
    row("gpt-6.1-sol-healthcare", _GPT_6),
    row("gpt-6.1-terra-healthcare", _GPT_6),
    row("gpt-6-astra-healthcare", _GPT_6),
    row("gpt-6-astra-law", _GPT_6),
    row("gpt-6-luna-healthcare", _GPT_6),
    row("gpt-6-cyber", _GPT_6),
    row("gpt-6-rosalind", _GPT_6),
    row("gpt-chat-latest", _UNNUMBERED, "chat-latest"),
    row("gpt-daybreak-blue-latest", _UNNUMBERED, "daybreak-blue-latest"),
    row("gpt-daybreak-red-latest", _UNNUMBERED, "daybreak-red-latest"),
    row("gpt-rosalind-research", _UNNUMBERED),
    row("gpt-rosalind-discovery", _UNNUMBERED),

    row("gpt-5.6-sol", _GPT_5_6, "gpt-5.6", current=True),
    row("gpt-5.6-terra", _GPT_5_6, current=True),
    row("gpt-5.6-luna", _GPT_5_6, current=True),
    row("gpt-5.6-cyber", _GPT_5_6, **borrowed("gpt-5.6")),
    row("gpt-5.5", _GPT_5_5, "gpt-5.5-codex"),
    row("gpt-5.5-pro", _GPT_5_5, **borrowed("gpt-5.5")),
    row("gpt-5.5-chat-latest", _GPT_5_5, **borrowed("gpt-5.5")),
    row("gpt-5.5-cyber", _GPT_5_5, **borrowed("gpt-5.5")),
    row("gpt-5.4", _GPT_5_4),
    row("gpt-5.4-mini", _GPT_5_4, current=True),
    row("gpt-5.4-nano", _GPT_5_4),
    row("gpt-5.4-pro", _GPT_5_4, **borrowed("gpt-5.4")),
    row("gpt-5.4-image-2", _GPT_5_4, **borrowed("gpt-5.4")),
    row("gpt-5.3-chat-latest", _GPT_5_2, "gpt-5.3"),
    row("gpt-5.3-codex", _GPT_5_2),
    row("gpt-5.2", _GPT_5_2, image_estimate=None),
    row("gpt-5.2-pro", _GPT_5_2),
    row("gpt-5.2-codex", _GPT_5_2),
    row("gpt-5.2-chat-latest", _GPT_5_2),
    row("gpt-5.1", _GPT_5, image_estimate=None),
    row("gpt-5.1-codex", _GPT_5),
    row("gpt-5.1-codex-max", _GPT_5),
    row("gpt-5.1-codex-mini", _GPT_5, "gpt-5.1-mini", **borrowed("gpt-5-mini")),
    row("gpt-5.1-chat-latest", _GPT_5),
    row("gpt-5", _GPT_5, image_estimate=None),
    row("gpt-5-mini", _GPT_5, image_rule="gpt-5-mini", image_estimate=None),
    row("gpt-5-nano", _GPT_5, image_rule="gpt-5-nano", image_estimate=None),
    row("gpt-5-pro", _GPT_5),
    row("gpt-5-codex", _GPT_5),
    row("gpt-5-chat-latest", _GPT_5),
    row("gpt-5-search-api", _GPT_5),
    row("gpt-5-image", _GPT_5),
    row("gpt-5-image-mini", _GPT_5, **borrowed("gpt-5-mini")),

    row("o4-mini", _O, "o4-mini-high", image_rule="o4-mini"),
    row("o4-mini-deep-research", _O, **borrowed("o4-mini")),
    row("codex-mini-latest", _O, estimate=_UNPUBLISHED, **borrowed("o4-mini")),
    row("o3", _O),
    row("o3-pro", _O, **borrowed("o1")),
    row("o3-deep-research", _O, **borrowed("o1")),
    row("o3-mini", _O, "o3-mini-high", **TEXT_ONLY),
    row("o1", _O),
    row("o1-pro", _O),
    row("o1-preview", _O, framing=framings.O1_MINI, **TEXT_ONLY),
    row("o1-mini", _O, framing=framings.O1_MINI, **TEXT_ONLY),

    row("gpt-4.5", _GPT_4O, priced_as=ListPrice("openai", "gpt-4.5-preview")),
    row("gpt-4.1", _GPT_4O),
    row("gpt-4.1-mini", _GPT_4O, image_rule="gpt-4.1-mini"),
    row("gpt-4.1-nano", _GPT_4O, image_rule="gpt-4.1-nano"),
    row("gpt-4o", _GPT_4O),
    row("gpt-4o-2024-05-13", _GPT_4O, title="GPT-4o (May 2024)"),
    row("gpt-4o-mini", _GPT_4O, image_rule="gpt-4o-mini"),
    row("chatgpt-4o-latest", _GPT_4O, **borrowed("gpt-4o")),
    row("gpt-4o-search-preview", _GPT_4O, **borrowed("gpt-4o")),
    row("gpt-4o-mini-search-preview", _GPT_4O, **borrowed("gpt-4o-mini")),
    row("computer-use-preview", _GPT_4O, estimate=_UNPUBLISHED, **borrowed("gpt-4o")),

    row("gpt-4-turbo", _GPT_4, **borrowed("gpt-4o")),
    row("gpt-4-turbo-preview", _GPT_4, "gpt-4-0125-preview", "gpt-4-1106-preview",
        "gpt-4-turbo-0125-preview"),
    row("gpt-4-vision-preview", _GPT_4, "gpt-4-1106-vision-preview", **borrowed("gpt-4o")),
    row("gpt-4", _GPT_4, "gpt-4-0613", "gpt-4-0314"),
    row("gpt-4-32k", _GPT_4, "gpt-4-32k-0613", "gpt-4-32k-0314"),
    row("gpt-3.5-turbo", _GPT_4, "gpt-3.5-turbo-0125", "gpt-3.5"),
    row("gpt-3.5-turbo-1106", _GPT_4),
    row("gpt-3.5-turbo-0613", _GPT_4),
    row("gpt-3.5-turbo-0301", _GPT_4, "gpt-3.5-0301"),
    row("gpt-3.5-turbo-16k", _GPT_4, "gpt-3.5-turbo-16k-0613"),

    row("gpt-oss-120b", _OSS, title="gpt-oss-120b", current=True),
    row("gpt-oss-20b", _OSS, title="gpt-oss-20b"),
    row("gpt-oss-safeguard-120b", _OSS, title="gpt-oss-safeguard-120b"),
    row("gpt-oss-safeguard-20b", _OSS, title="gpt-oss-safeguard-20b"),

    row("gpt-audio", _AUDIO, "gpt-audio-1.5"),
    row("gpt-audio-mini", _AUDIO),
    row("gpt-realtime-2.1", _REALTIME),
    row("gpt-realtime-2.1-mini", _REALTIME),
    row("gpt-realtime-2", _REALTIME),
    row("gpt-realtime", _REALTIME, "gpt-realtime-1.5"),
    row("gpt-realtime-mini-2025-12-15", _REALTIME, title="GPT Realtime Mini (December 2025)"),
    row("gpt-realtime-mini", _REALTIME),
    row("gpt-4o-audio-preview", _AUDIO_4O),
    row("gpt-4o-mini-audio-preview", _AUDIO_4O),
    row("gpt-4o-realtime-preview", _AUDIO_4O),
    row("gpt-4o-mini-realtime-preview", _AUDIO_4O),
    row("gpt-4o-transcribe", _MEDIA, "gpt-4o-transcribe-diarize", estimate=None),
    row("gpt-4o-mini-transcribe", _MEDIA, estimate=None),
    row("gpt-4o-mini-tts", _MEDIA, estimate=None),
    row("gpt-image-2.6-sunburst", _IMAGE),
    row("gpt-image-2.6-flare", _IMAGE),
    row("gpt-image-2.5-sunburst", _IMAGE),
    row("gpt-image-2.5-flare", _IMAGE),
    row("gpt-image-2", _IMAGE),
    row("gpt-image-1.5", _IMAGE),
    row("gpt-image-1", _IMAGE),
    row("gpt-image-1-mini", _IMAGE),
    row("chatgpt-image-latest", _IMAGE),
    row("omni-moderation-latest", _IMAGE, "moderation", "text-moderation-latest",
        "text-moderation-stable", kind="encoder"),

    row("text-embedding-3-large", _EMBEDDING, current=True),
    row("text-embedding-3-small", _EMBEDDING, current=True),
    row("text-embedding-ada-002", _EMBEDDING, "text-embedding-ada", "text-embedding-ada-002-v2"),

    row("gpt-3.5-turbo-instruct", _BASE, "gpt-3.5-turbo-instruct-0914"),
    row("davinci-002", _BASE),
    row("babbage-002", _BASE),
    row("text-davinci-003", _CODEX_2021),
    row("text-davinci-002", _CODEX_2021),
    row("code-davinci-002", _CODEX_2021),
    row("code-cushman-001", _CODEX_2021),
    row("davinci", _GPT_3, "text-davinci-001", "gpt-3", title="GPT-3 Davinci"),
    row("curie", _GPT_3, "text-curie-001", title="GPT-3 Curie"),
    row("babbage", _GPT_3, "text-babbage-001", title="GPT-3 Babbage"),
    row("ada", _GPT_3, "text-ada-001", title="GPT-3 Ada"),

    *(
        row(name, family("OpenAI", name, kind="encoding"), title=name, priced_as=None,
            takes_images=None)
        for name in ("o200k_base", "o200k_harmony", "cl100k_base", "p50k_base", "r50k_base")
    ),
]

_BY_THE_MINUTE = "it takes sound, which is billed by the minute"
NOT_BY_THE_TOKEN = {
    **dict.fromkeys(
        ("whisper-1", "gpt-transcribe", "gpt-live-transcribe", "gpt-realtime-whisper",
         "gpt-realtime-translate", "gpt-live-1", "gpt-live-1.1", "gpt-live-1.2"), _BY_THE_MINUTE),
    **dict.fromkeys(("tts-1", "tts-1-hd"), "it makes speech, which is billed by the character"),
    **dict.fromkeys(("dall-e-2", "dall-e-3"), "it is billed by the picture"),
    **dict.fromkeys(("sora-2", "sora-2-pro"), "it is billed by the second of video"),
}
