"""Meta's published formats for Llama 3 and Llama 4."""

from __future__ import annotations

from functools import cached_property

from tokenprism.requests.framings.base import once_a_tool, parsed, spaced_json
from tokenprism.requests.framings.published import Control, PublishedFramer
from tokenprism.requests.request import SYSTEM_ROLES, Tool

_MARKERS = {
    3: ("<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>", "<|eot_id|>"),
    4: ("<|header_start|>", "<|header_end|>", "<|eot|>", "<|eom|>"),
}
_ROLES = {"developer": "system", "tool": "ipython", "function": "ipython"}
_TOOL_INSTRUCTIONS = 60  # each host words its own


class LlamaFramer(PublishedFramer):
    @cached_property
    def markers(self) -> list[Control]:
        """A header's start and end, a turn's end, and the end of a step within a turn."""
        return [Control(each) for each in _MARKERS[self.framing.version]]

    def _header(self, role: str) -> list[str]:
        return [self.markers[0], _ROLES.get(role, role), self.markers[1], "\n\n"]

    def opening(self) -> list[str]:
        return [Control("<|begin_of_text|>")]

    def tool(self, tool: Tool) -> tuple[str, int]:
        return _definition(tool), self.count(_definition(tool))

    def tool_runs(self) -> list[str]:
        if not self.request.tools:
            return []
        return [*self._header("system"), *map(_definition, self.request.tools), self.markers[2]]

    def turn(self, index: int) -> list[str]:
        message = self.request.messages[index]
        if not message.blocks and message.role in SYSTEM_ROLES:
            return []
        calls = [
            spaced_json({"type": "function", "name": c.name, "parameters": parsed(c.arguments)})
            for c in message.calls
        ]
        runs = [*self._header(message.role), *message.texts, *calls]
        if self.request.continues and index == len(self.request.messages) - 1:
            return runs
        return [*runs, self.markers[3 if calls or message.role == "tool" else 2]]

    def closing(self) -> list[str]:
        return self._header("assistant") if self.opens_reply else []

    def rest(self) -> dict[str, int]:
        instructions = _TOOL_INSTRUCTIONS * bool(self.request.tools)
        return {**super().rest(), "The host's tool instructions": instructions}

    def reasons(self) -> list[str]:
        if self.request.tools or any(each.role == "tool" for each in self.request.messages):
            return ["Each host words Llama's tool instructions and calls in its own way."]
        return []


@once_a_tool
def _definition(tool: Tool) -> str:
    return spaced_json({"type": "function", "function": tool.as_function()}, indent=4) + "\n\n"
