"""Gemini's framing: a token a turn, and tools in a form that changes with each generation."""

from __future__ import annotations

import math
import re
from functools import cached_property

from tokenprism.requests.framings import gemini_tools
from tokenprism.requests.framings.base import Framer, Readable, parsed
from tokenprism.requests.framings.gemini_tools import Pieces
from tokenprism.requests.request import (
    Api,
    Attachment,
    GoogleHost,
    Image,
    JsonBlock,
    Thought,
    Tool,
    ToolCall,
    Uncounted,
)

_TILE = 258
# What Google's resource names, LiteLLM and pydantic-ai put before a model's name.
_ROUTES = {
    GoogleHost.VERTEX: re.compile(r"vertex_ai\w*/|projects/|publishers/|google-vertex:"),
    GoogleHost.GEMINI_API: re.compile(r"gemini/|models/|google-gla:"),
}


class GeminiFramer(Framer):
    @cached_property
    def _is_lower_bound(self) -> bool:
        blocks = (block for message in self.request.messages for block in message.blocks)
        hidden = (block for block in blocks if isinstance(block, Uncounted | Thought))
        return any(self.request.uncounted) or any(hidden)

    @cached_property
    def _host(self) -> GoogleHost | None:
        names = (self.request.model, str(self.request.body.get("model")))
        named = (host for name in names for host, route in _ROUTES.items() if route.match(name))
        return next(named, self.request.host)

    @cached_property
    def version(self) -> int:
        """Vertex AI bills every generation as 2.0, for less. A lower bound must hold there too."""
        is_lowest = self._host is GoogleHost.VERTEX if self._host else self._is_lower_bound
        return min(self.framing.version, 20) if is_lowest else self.framing.version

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
        return self._tool(tool, self.version)

    def _tool(self, tool: Tool, version: int) -> tuple[str, int]:
        if version < 25:
            strings = gemini_tools.billed_strings(tool)
            return "\n".join(strings), sum(map(self.count, strings))
        if version < 30:
            return gemini_tools.python(tool), self.count(gemini_tools.python(tool))
        pieces = gemini_tools.declaration(tool)
        return '"'.join(pieces), self._marked(pieces)

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        """Google's SDK counts the strings of a responseSchema. A JSON Schema is not billed."""
        is_own = self.request.api is Api.GEMINI
        strings = gemini_tools.billed_strings(shape)[2:] if is_own else []
        return "\n".join(strings), sum(map(self.count, strings))

    def notes(self) -> list[str]:
        tools, own = self.request.tools, self.framing.version
        if self._host or not tools or own < 25:
            return []
        if self.version == own:
            return ["This is the Gemini API's bill. For Vertex AI's, name the model vertex_ai/…."]
        tokens = sum(self._tool(tool, own)[1] for tool in tools)
        return [
            f"This lower bound holds on Vertex AI too. On the Gemini API the tools cost {tokens:,}"
            " tokens; to count them so, name the model gemini/…."
        ]

    def reasons(self) -> list[str]:
        return ["Google's framing is unpublished; ours follows the counts that it reported."]
