"""Gemini's framing: a token a turn, and tools in a form that changes with each generation."""

from __future__ import annotations

import math
from functools import cached_property

from tokenprism.requests.framings import gemini_tools
from tokenprism.requests.framings.base import Framer, Readable, parsed
from tokenprism.requests.framings.gemini_tools import Pieces
from tokenprism.requests.request import (
    Api,
    Attachment,
    Image,
    JsonBlock,
    Thought,
    Tool,
    ToolCall,
    Uncounted,
)

_TILE = 258


class GeminiFramer(Framer):
    @cached_property
    def _is_lower_bound(self) -> bool:
        blocks = (block for message in self.request.messages for block in message.blocks)
        hidden = (block for block in blocks if isinstance(block, Uncounted | Thought))
        return any(self.request.uncounted) or any(hidden)

    @cached_property
    def version(self) -> int:
        """Vertex AI bills Gemini 3 as it did 2.0, and a body does not say where it is sent."""
        version = self.framing.version
        return 20 if version >= 30 and self._is_lower_bound else version

    def image_tokens(self, image: Image, by_rule: int) -> int:
        """The documented rules are ceilings, so a lower bound takes what was seen billed."""
        if not self._is_lower_bound:
            return by_rule
        if self.framing.version < 30:
            return min(by_rule, _TILE)
        aspect = image.width / image.height
        return int(math.sqrt(by_rule * aspect)) * int(math.sqrt(by_rule / aspect))

    def page_tokens(self) -> int:
        return 560 if self.framing.version >= 30 else _TILE

    def read(self, block: Readable, index: int) -> tuple[str, int]:
        if isinstance(block, Attachment) and block.pages:
            return "", 0  # a PDF is billed by the page alone
        if isinstance(block, ToolCall):
            return block.arguments, self._exchange("call", block.name, block.arguments)
        if isinstance(block, JsonBlock):
            name = self.request.messages[index].tool_name
            return block.text, self._exchange("response", name, block.text)
        return super().read(block, index)

    def _exchange(self, kind: str, name: str, value: str) -> int:
        if self.version < 25:
            return sum(map(self.count, [name, *gemini_tools.strings(parsed(value))]))
        return self._marked(gemini_tools.exchange(kind, name, parsed(value)))

    def _marked(self, pieces: Pieces) -> int:
        """A control token stands between the pieces and at both ends."""
        return sum(map(self.count, pieces)) + len(pieces) + 1

    def around(self, index: int) -> int:
        messages = self.request.messages
        if self.version < 25:
            return 0
        message = messages[index]
        tokens = 0 if index and message.role == "tool" == messages[index - 1].role else 1
        if message.role == "tool" and self.request.api is not Api.GEMINI:
            tokens += self._exchange("response", message.tool_name, '{"output": ""}')
        return tokens

    def tool(self, tool: Tool) -> tuple[str, int]:
        if self.version < 25:
            strings = gemini_tools.billed_strings(tool)
            return "\n".join(strings), sum(map(self.count, strings))
        if self.version < 30:
            return gemini_tools.python(tool), self.count(gemini_tools.python(tool))
        pieces = gemini_tools.declaration(tool)
        return '"'.join(pieces), self._marked(pieces)

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        """Google's SDK counts the strings of a responseSchema. A JSON Schema is not billed."""
        is_own = self.request.api is Api.GEMINI
        strings = gemini_tools.billed_strings(shape)[2:] if is_own else []
        return "\n".join(strings), sum(map(self.count, strings))

    def notes(self) -> list[str]:
        if not self.request.tools or self.version == self.framing.version:
            return []
        return ["For a lower bound, tools count as Vertex AI bills them: far less than elsewhere."]

    def reasons(self) -> list[str]:
        return ["Google's framing is unpublished; ours follows the counts that it reported."]
