"""Anthropic's models.

Names: anthropic 2.25.0 and genai-prices 0.4.2. Tokenizer generations: ctok 1.3, and Anthropic's
guide to token counting. All as of January 2027.
"""

from tokenprism.models import framings
from tokenprism.models.model import Limits
from tokenprism.models.table.rows import TEXT_ONLY, family, like, row

_OPUS_5 = family("Anthropic", "claude-v4.7", framing=framings.OPUS_5, image_rule="claude-4.7")
_SONNET_5 = like(_OPUS_5, framing=framings.SONNET_5)
_CLAUDE_4_6 = family("Anthropic", "claude-v3", framing=framings.CLAUDE_4_6, image_rule="claude-4")
_CLAUDE_4_5 = like(_CLAUDE_4_6, framing=framings.CLAUDE_4_5)
_CLAUDE_4 = like(_CLAUDE_4_6, framing=framings.CLAUDE_4, limits=Limits(shortest_cached=1024))
_CLAUDE_3 = like(_CLAUDE_4_6, framing=framings.CLAUDE_3, image_rule="claude-3")
_EARLY = like(
    _CLAUDE_3,
    estimate="This model had an earlier tokenizer; counted with that of Claude 3.",
    **TEXT_ONLY,
)

ROWS = [
    row("claude-opus-5-6", _OPUS_5, "claude", "claude-opus-latest", current=True),
    row("claude-sonnet-5-6", _SONNET_5, "claude-sonnet-latest", current=True),
    row("claude-haiku-5-5", _SONNET_5, "claude-haiku-latest", current=True),
    row("claude-fable-5-2", _OPUS_5, current=True),
    row("claude-mythos-5-2", _OPUS_5),
    row("claude-opus-5-5", _OPUS_5),
    row("claude-sonnet-5-5", _SONNET_5),
    row("claude-fable-5-1", _OPUS_5),
    row("claude-mythos-5-1", _OPUS_5),
    row("claude-opus-5", _OPUS_5, "claude-opus-5-0"),
    row("claude-sonnet-5", _SONNET_5, "claude-sonnet-5-0"),
    row("claude-fable-5", _OPUS_5),
    row("claude-mythos-5", _OPUS_5),
    row("claude-mythos-preview", _OPUS_5),
    row("claude-opus-4-8", _OPUS_5, framing=framings.CLAUDE_4_8),
    row("claude-opus-4-7", _OPUS_5, framing=framings.CLAUDE_4_7),
    row("claude-opus-4-6", _CLAUDE_4_6),
    row("claude-sonnet-4-6", _CLAUDE_4_6),
    row("claude-opus-4-5", _CLAUDE_4_5, framing=framings.OPUS_4_5),
    row("claude-sonnet-4-5", _CLAUDE_4_5),
    row("claude-haiku-4-5", _CLAUDE_4_5),
    row("claude-opus-4-1", _CLAUDE_4),
    row("claude-opus-4-0", _CLAUDE_4, "claude-opus-4", title="Claude Opus 4"),
    row("claude-sonnet-4-0", _CLAUDE_4, "claude-sonnet-4", title="Claude Sonnet 4"),
    row("claude-3-7-sonnet", _CLAUDE_3, framing=framings.CLAUDE_4),
    row("claude-3-5-sonnet", _CLAUDE_3),
    row("claude-3-5-haiku", _CLAUDE_3),
    row("claude-3-opus", _CLAUDE_3),
    row("claude-3-sonnet", _CLAUDE_3),
    row("claude-3-haiku", _CLAUDE_3),
    row("claude-2", _EARLY, "claude-2.0", "claude-2.1", "claude-v2", "claude-v2:1"),
    row("claude-v1", _EARLY, "claude-1", title="Claude 1"),
    row("claude-instant-1", _EARLY, "claude-instant-1.2", "claude-instant-v1"),
    row("claude-v4.7", _OPUS_5, title="Claude 4.7 and later", kind="encoding", priced_as=None),
    row("claude-v3", _CLAUDE_4_6, title="Claude 3 to 4.6", kind="encoding", priced_as=None),
]
