"""Claude's framing. Anthropic publishes the size of its tool prompt, and nothing else of it."""

from __future__ import annotations

from tokenprism.models.framings import ClaudeFraming
from tokenprism.requests.framings.base import (
    ROLES,
    Framer,
    Readable,
    once_a_tool,
    parsed,
    spaced_json,
)
from tokenprism.requests.request import SYSTEM_ROLES, Attachment, Image, Tool, ToolCall

_TURN = 3
_PARAMETER = 6
_PARALLEL_CALLS = 41
_FILLER_TURN = 12  # put before a chat that the assistant opens
_IMAGE = 4
_DOCUMENT = 38
_THINKING = 29
_RESPONSE_FORMAT = 127
_TASK_BUDGET = 35


class ClaudeFramer(Framer):
    defers_tools = True
    clears_context = True

    @property
    def facts(self) -> ClaudeFraming:
        assert isinstance(self.framing, ClaudeFraming)
        return self.framing

    def page_tokens(self) -> int:
        return 1560  # a page is also shown as a picture, near the largest that Claude takes

    def read(self, block: Readable, index: int) -> tuple[str, int]:
        if not isinstance(block, ToolCall):
            return super().read(block, index)
        text = _invocation(block)
        return text, self.count(text)

    def around(self, index: int) -> int:
        messages = self.request.messages
        message, before = messages[index], messages[index - 1].role if index else "system"
        if not message.blocks and message.role in SYSTEM_ROLES:
            return 0
        tokens = sum(
            _IMAGE if isinstance(block, Image) else _DOCUMENT
            for block in message.blocks
            if isinstance(block, Image | Attachment)
        )
        if calls := message.calls:
            tokens += self.facts.call + _PARALLEL_CALLS * (len(calls) > 1)
            tokens += _PARAMETER * sum(len(_parameters(call)) for call in calls)
        if message.role in ("tool", "function"):
            tokens += self.facts.result
        if before in SYSTEM_ROLES:  # the frame holds the first turn's markers
            return tokens + _FILLER_TURN * (message.role == "assistant" and index < 2)
        # Tool results belong to the user's turn, and messages of one side are joined.
        return tokens + (_TURN if (before == "assistant") != (message.role == "assistant") else 1)

    def tool(self, tool: Tool) -> tuple[str, int]:
        return _definition(tool), self.count(_definition(tool)) + 1

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        text = spaced_json(shape.schema)
        return text, self.count(text) + self.count(shape.description)

    def rest(self) -> dict[str, int]:
        request, facts = self.request, self.facts
        tools = facts.forced_tools if request.tool_choice in ("required", "named") else facts.tools
        if request.chosen_tool:
            tools += self.count(request.chosen_tool) + 2
        answered = bool(request.messages) and request.messages[-1].role == "assistant"
        return {
            ROLES: facts.frame - _TURN * (answered or not self.opens_reply),
            "Anthropic's tool instructions": tools * bool(request.tools),
            "Anthropic's thinking instructions": _THINKING * bool(request.reasoning_budget),
            "Anthropic's format instructions": _RESPONSE_FORMAT * bool(request.response_schema),
            "Anthropic's task budget": _TASK_BUDGET * request.task_budget,
        }

    def reasons(self) -> list[str]:
        return ["Anthropic's framing is unpublished; ours follows the counts that it reported."]


@once_a_tool
def _definition(tool: Tool) -> str:
    function = tool.as_function()
    return f"<function>{spaced_json(dict(sorted(function.items())))}</function>\n"


def _parameters(call: ToolCall) -> dict[str, object]:
    arguments = parsed(call.arguments)
    return arguments if isinstance(arguments, dict) else {"input": call.arguments}


def _invocation(call: ToolCall) -> str:
    values = {k: v if isinstance(v, str) else spaced_json(v) for k, v in _parameters(call).items()}
    lines = (f'<parameter name="{name}">{value}</parameter>\n' for name, value in values.items())
    return f'<invoke name="{call.name}">\n{"".join(lines)}</invoke>'
