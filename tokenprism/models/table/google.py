"""Google's models.

Names: genai-prices 0.4.2. Tokenizers: google-genai 3.12.0, which counts Gemini 2.0 to 3.0 with
Gemma 3's vocabulary, and 3.1 and 3.5 with Gemma 4's; the two give the same IDs. The rest of the
Gemini 3 line is taken to share it. Gemma 3's limits: its model card. As of January 2027.
"""

from tokenprism.models import framings
from tokenprism.models.model import Limits
from tokenprism.models.prices import ListPrice
from tokenprism.models.table.rows import TEXT_ONLY, borrowed, family, like, row, unpublished

_OLDER = "This model had an older vocabulary; counted with that of Gemma 4."
_UNPUBLISHED = unpublished("Google", "Gemma 4's")

_GEMINI_3 = family("Google", "gemma", framing=framings.GEMINI_3, image_rule="gemini-3")
_RELATED = like(_GEMINI_3, **borrowed("gemini-3"))
_LATER = like(_RELATED, estimate=_UNPUBLISHED)
_GEMINI_2_5 = like(_GEMINI_3, framing=framings.GEMINI_2_5, image_rule="gemini-2.5")
_GEMINI_2 = like(_GEMINI_3, framing=framings.GEMINI_2, image_rule="gemini-2.0")
_GEMINI_1 = like(_GEMINI_2, estimate=_OLDER, **borrowed("gemini-2.0"))
_SOUND = like(_GEMINI_3, kind="media", **TEXT_ONLY)
_EMBEDDING = family("Google", "gemma", kind="embedding", estimate=_UNPUBLISHED)
_GEMMA = family("Google", "gemma", framing=framings.TEMPLATE, takes_images=True, open_weights=True)
# Their vocabulary is Gemma 4's, but not their turn markers.
_GEMMA_3 = like(_GEMMA, framing=framings.GEMMA_3, limits=Limits(131_072, 131_072, 8192))
_SMALL_GEMMA_3 = like(_GEMMA_3, limits=Limits(32_768, 32_768, 8192))

# fmt: off
ROWS = [
    row("gemini-4-carbon", _LATER, current=True),
    row("gemini-4-hydrogen", _LATER),
    row("gemini-4-neon", _LATER),
    row("gemini-4-argon", _LATER),
    row("gemini-helium", _LATER, "gemini-4-helium-eap"),
    row("gemini-3.8-flash", _GEMINI_3, "gemini", "gemini-flash-latest", current=True),
    row("gemini-3.7-flash", _GEMINI_3),
    row("gemini-3.6-flash", _GEMINI_3),
    row("gemini-3.5-flash", _GEMINI_3),
    row("gemini-3.5-flash-lite", _GEMINI_3, "gemini-flash-lite-latest", current=True),
    row("gemini-3.1-pro-preview", _GEMINI_3, "gemini-pro-latest",
        "gemini-3.1-pro-preview-customtools", title="Gemini 3.1 Pro", current=True),
    row("gemini-3.1-flash-lite", _GEMINI_3),
    row("gemini-3-pro-preview", _GEMINI_3, "gemini-3-pro-text-preview", title="Gemini 3 Pro"),
    row("gemini-3-flash-preview", _GEMINI_3, title="Gemini 3 Flash"),
    row("gemini-2.5-pro", _GEMINI_2_5),
    row("gemini-2.5-flash", _GEMINI_2_5),
    row("gemini-2.5-flash-lite", _GEMINI_2_5),
    row("gemini-2.0-flash", _GEMINI_2, "gemini-2.0-flash-thinking-exp"),
    row("gemini-2.0-flash-lite", _GEMINI_2),
    row("gemini-1.5-pro", _GEMINI_1, "gemini-pro-1.5"),
    row("gemini-1.5-flash", _GEMINI_1, "gemini-flash-1.5"),
    row("gemini-1.5-flash-8b", _GEMINI_1, "gemini-flash-1.5-8b",
        priced_as=ListPrice("google", "gemini-flash-1.5-8b")),
    row("gemini-1.0-pro", _GEMINI_1, "gemini-pro", **TEXT_ONLY),
    row("gemini-1.0-pro-vision-001", _GEMINI_1, "gemini-pro-vision"),

    row("gemini-4-live", _LATER),
    row("gemini-3.8-live", _RELATED, "gemini-3.8-live-extended-thinking"),
    row("gemini-3.1-flash-live-preview", _RELATED),
    row("gemini-live-2.5-flash", _GEMINI_2_5, "gemini-2.5-flash-native-audio-latest",
        "gemini-live-2.5-flash-native-audio"),
    row("gemini-2.5-computer-use-preview-10-2025", _GEMINI_2_5, title="Gemini 2.5 Computer Use"),
    row("gemini-decision-2", _LATER),
    row("gemini-decision-1", _LATER),
    row("gemini-robotics-er-2-preview", _LATER),
    row("gemini-robotics-er-2-streaming-preview", _LATER),
    row("gemini-omni-1.2-flash", _LATER),
    row("gemini-omni-1.1-flash", _LATER),
    row("gemini-omni-flash-preview", _LATER),
    row("genie-4", _LATER, kind="media"),
    row("gemini-nano-banana-2.1", _LATER),
    row("gemini-3.1-flash-image", _RELATED),
    row("gemini-3.1-flash-image-preview", _RELATED),
    row("gemini-3.1-flash-lite-image", _RELATED),
    row("gemini-3-pro-image", _RELATED),
    row("gemini-3-pro-image-preview", _RELATED),
    row("gemini-2.5-flash-image", _GEMINI_2_5),
    row("gemini-3.8-flash-tts", _SOUND),
    row("gemini-3.8-flash-lite-tts", _SOUND),
    row("gemini-3.5-live-translate-preview", _SOUND),
    row("gemini-3.5-transcribe", _SOUND),
    row("gemini-3.5-transcribe-live", _SOUND),
    row("gemini-3.1-flash-tts-preview", _SOUND),
    row("gemini-2.5-pro-tts", _SOUND, "gemini-2.5-pro-preview-tts"),
    row("gemini-2.5-flash-tts", _SOUND, "gemini-2.5-flash-preview-tts"),
    row("gemini-2.5-flash-lite-preview-tts", _SOUND),
    row("gemini-embedding-2", _EMBEDDING, takes_images=True),
    row("gemini-embedding-001", _EMBEDDING),

    row("gemma-4-31b-it", _GEMMA, "gemma-4-31b", title="Gemma 4 31B", current=True,
        priced_as=ListPrice("openrouter", "google/gemma-4-31b-it")),
    row("gemma-4-26b-a4b-it", _GEMMA, "gemma-4-26b-a4b", "gemma-4-26b", title="Gemma 4 26B",
        priced_as=ListPrice("google", "gemma-4-26b-a4b-it-maas")),
    row("gemma", _GEMMA, "gemma-4", title="Gemma 4", priced_as=None),
    row("gemma-3-27b-it", _GEMMA_3, "gemma-3-27b", title="Gemma 3 27B", image_rule="gemma-3"),
    row("gemma-3", _GEMMA_3, image_rule="gemma-3"),
    row("gemma-3-1b-it", _SMALL_GEMMA_3, "gemma-3-1b", title="Gemma 3 1B", **TEXT_ONLY),
    row("gemma-3-270m-it", _SMALL_GEMMA_3, "gemma-3-270m", title="Gemma 3 270M", **TEXT_ONLY),
    row("gemma-3n", _GEMMA_3, limits=Limits()),
    row("gemma-2", _GEMMA_3, estimate=_OLDER, limits=Limits.shared(8192), **TEXT_ONLY),
]
