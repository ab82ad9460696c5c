"""What each generation of models puts around the messages of a request."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Framing:
    family: str


GPT_4 = Framing("openai")
GPT_4O = Framing("openai")
O1_MINI = Framing("openai")
O3 = Framing("openai")
GPT_5 = Framing("openai")
GPT_5_2 = Framing("openai")
GPT_5_4 = Framing("openai")

HARMONY = Framing("harmony")

CLAUDE_3 = Framing("claude")
CLAUDE_4 = Framing("claude")
CLAUDE_4_5 = Framing("claude")
OPUS_4_5 = Framing("claude")
CLAUDE_4_6 = Framing("claude")
CLAUDE_4_7 = Framing("claude")
CLAUDE_4_8 = Framing("claude")
SONNET_5 = Framing("claude")
OPUS_5 = Framing("claude")

GEMINI_2 = Framing("gemini")
GEMINI_2_5 = Framing("gemini")
GEMINI_3 = Framing("gemini")

MISTRAL_V3 = Framing("mistral")
MISTRAL_V7 = Framing("mistral")
MISTRAL_V13 = Framing("mistral")
MISTRAL_V15 = Framing("mistral")

LLAMA_3 = Framing("llama")
LLAMA_4 = Framing("llama")

TEMPLATE = Framing("template")
