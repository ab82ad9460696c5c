"""OpenAI's framing, which is unpublished. It also stands in where a model's own is not known."""

from __future__ import annotations

from typing import Any

from tokenprism.models.framings import GPT_4O, OpenAIFraming
from tokenprism.requests.framings import typescript
from tokenprism.requests.framings.base import ROLES, TOOL_FRAMING, Framer
from tokenprism.requests.json_fields import compact_json
from tokenprism.requests.request import SYSTEM_ROLES, Api, Message, Tool

_HEADER = 3  # <|start|>, <|message|> and <|end|>
_PARALLEL_CALLS = 17  # several calls go through one wrapper function
_SAMPLER_KEYWORDS = ("additionalProperties", "required")


class OpenAIFramer(Framer):
    defers_tools = True

    @property
    def facts(self) -> OpenAIFraming:
        return self.framing if isinstance(self.framing, OpenAIFraming) else GPT_4O

    def around(self, index: int) -> int:
        message, count = self.request.messages[index], self.count
        if message.role in SYSTEM_ROLES and _is_left_out(message):
            return 0
        tokens = _HEADER + count(message.role)
        if message.role == "tool":
            return tokens + count(message.tool_name) - (3 if self._on_older_responses else 1)
        if message.name:
            tokens += 1 + count(message.name)
        if message.role == "function":
            tokens -= 2
        return tokens + self._calls(message) if message.role == "assistant" else tokens

    @property
    def _on_older_responses(self) -> bool:
        return self.request.api is Api.RESPONSES and not self.facts.channel

    def _calls(self, message: Message) -> int:
        if not (calls := message.calls):
            return self.facts.channel
        legacy = "function_call" in calls[0].path
        tokens = sum(self.count(call.name) + (3 if legacy else self.facts.call) for call in calls)
        if message.text and not legacy:  # the text and the calls go as two messages
            tokens += _HEADER + 1 + self.facts.channel
        return tokens + (_PARALLEL_CALLS if len(calls) > 1 else 0)

    def tool(self, tool: Tool) -> tuple[str, int]:
        write = typescript.compact if self.facts.compact_tools else typescript.spread
        return write(tool), typescript.added_tokens(write(tool), self.count)

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        text = typescript.response_format(shape, compact_json(_as_shown(shape.schema)))
        return text, self.count(text)

    def rest(self) -> dict[str, int]:
        return {ROLES: self.facts.reply * self.opens_reply, TOOL_FRAMING: self._tool_framing()}

    def _tool_framing(self) -> int:
        request, facts, count = self.request, self.facts, self.count
        has_tools = any(not tool.deferred for tool in request.tools)
        system = next((each for each in request.messages if each.role in SYSTEM_ROLES), None)
        if not has_tools:
            return _HEADER + 1 if request.response_schema and not system else 0
        tokens = count(typescript.namespace(()))
        if request.api is Api.RESPONSES:
            return tokens + facts.tools_on_responses
        tokens += facts.tools_on_chat
        if not facts.tools_join_system:
            return tokens
        if system:  # the tools follow its text after a blank line, and share its markers
            ending = system.text[-100:]
            tokens += count(ending + "\n\n") - count(ending) - _HEADER - 1
        if request.tool_choice == "named":
            tokens += count(request.chosen_tool) + (4 if request.legacy_functions else 7)
        return tokens + (request.tool_choice == "none")

    def reasons(self) -> list[str]:
        if isinstance(self.framing, OpenAIFraming):
            return ["OpenAI's framing is unpublished; ours follows the counts that it reported."]
        return ["With no chat template to read, the framing is taken to be like OpenAI's."]


def _is_left_out(system: Message) -> bool:
    return not system.blocks or (system.path[-1:] == ("instructions",) and not system.text)


def _as_shown(schema: Any, are_names: bool = False) -> Any:
    """Without the keywords that only bind the sampler. A property may have such a name."""
    if isinstance(schema, list):
        return [_as_shown(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: _as_shown(value, key == "properties" and not are_names)
        for key, value in schema.items()
        if are_names or key not in _SAMPLER_KEYWORDS
    }
