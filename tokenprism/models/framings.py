"""What each generation of models puts around the messages of a request, in tokens.

`tokenprism.requests.framings` has each family's rule, and docs/requests.md the sources.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Framing:
    family: str
    version: int = 0
    """Of a format that its maker numbers."""
    default_effort: str = ""
    """The reasoning effort that the prompt states when the request gives none."""


@dataclass(frozen=True)
class OpenAIFraming(Framing):
    """Worked out from the counts that the API reported."""

    family: str = "openai"
    reply: int = 3
    call: int = 6
    channel: int = 0
    """What names an assistant message's channel."""
    tools_on_chat: int = 9
    tools_on_responses: int = 3
    tools_join_system: bool = True
    compact_tools: bool = True


@dataclass(frozen=True)
class ClaudeFraming(Framing):
    """`tools` and `forced_tools` are Anthropic's published sizes of its tool-use system prompt."""

    family: str = "claude"
    frame: int = 7
    tools: int = 0
    forced_tools: int = 0
    call: int = 13
    result: int = 18


GPT_4 = OpenAIFraming(compact_tools=False)
GPT_4O = OpenAIFraming()
O1_MINI = OpenAIFraming(reply=10)
O3 = OpenAIFraming(reply=2)
GPT_5 = OpenAIFraming(
    reply=2, call=12, channel=2, tools_on_chat=91, tools_on_responses=9, tools_join_system=False
)
GPT_5_2 = GPT_5_4 = GPT_5

HARMONY = Framing("harmony", default_effort="medium")

CLAUDE_3 = ClaudeFraming(tools=264, forced_tools=340)
CLAUDE_4 = ClaudeFraming(tools=313, forced_tools=315)
CLAUDE_4_5 = OPUS_4_5 = ClaudeFraming(tools=496, forced_tools=588)
CLAUDE_4_6 = ClaudeFraming(tools=497, forced_tools=589)
CLAUDE_4_7 = ClaudeFraming(frame=11, tools=675, forced_tools=804)
CLAUDE_4_8 = ClaudeFraming(frame=6, tools=290, forced_tools=410, call=4, result=6)
SONNET_5 = replace(CLAUDE_4_8, tools=354, forced_tools=474)
OPUS_5 = replace(CLAUDE_4_8, tools=286, forced_tools=406)

GEMINI_2 = Framing("gemini", 20)
GEMINI_2_5 = Framing("gemini", 25)
GEMINI_3 = Framing("gemini", 30)
GEMMA_3 = Framing("gemma", 3)

MISTRAL_V3 = Framing("mistral", 3)
MISTRAL_V7 = Framing("mistral", 7)
MISTRAL_V13 = Framing("mistral", 13)
MISTRAL_V15 = Framing("mistral", 15)
MISTRAL_SMALL_4 = Framing("mistral", 15, default_effort="none")

LLAMA_3 = Framing("llama", 3)
LLAMA_4 = Framing("llama", 4)

TEMPLATE = Framing("template")
