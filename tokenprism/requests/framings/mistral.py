"""Mistral's formats, as written by the encoders of mistral-common.

They are given a tokenizer that hands back its texts uncut. So they write the prompt for any of
Mistral's vocabularies, and for versions whose control tokens the bundled vocabularies lack.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from mistral_common.protocol.instruct import messages as mistral
from mistral_common.protocol.instruct.request import ModelSettings
from mistral_common.protocol.instruct.tool_calls import FunctionCall, ToolCall
from mistral_common.tokens.tokenizers import instruct
from mistral_common.tokens.tokenizers.tekken import Tekkenizer

from tokenprism.requests.framings.base import ROLES, once_a_tool, spaced_json
from tokenprism.requests.framings.published import Control, PublishedFramer
from tokenprism.requests.request import SYSTEM_ROLES, Message, Tool
from tokenprism.text import repair_surrogates

_JOINT = "\n\n"
_JOINED_ROLES = ("user", "assistant")
_SCHEMA_INSTRUCTIONS = 18  # the API asks for the schema in a sentence of its own


class _Uncut(Tekkenizer):
    eos_id: Any = Control("</s>")
    model_settings_builder: Any = None

    def __init__(self) -> None:
        self._special_tokens_reverse_vocab = {}

    def encode(self, s: str, bos: bool, eos: bool) -> Any:
        return [repair_surrogates(s)]

    def get_special_token(self, s: str) -> Any:
        return Control(s)


@cache
def _encoder(version: int) -> Any:
    return getattr(instruct, f"InstructTokenizerV{min(version, 13)}")(_Uncut())


class MistralFramer(PublishedFramer):
    """Messages of one role in a row are one turn, which is counted with the first of them."""

    @cached_property
    def _host(self) -> int | None:
        """The user turn that the tools go before, and that version 3 puts the system text in."""
        places = range(len(self.request.messages))
        for index in places if self.framing.version >= 13 else reversed(places):
            if self.request.messages[index].role == "user":
                return self._group(index).start
        return None

    def _group(self, index: int) -> range:
        messages, start, end = self.request.messages, index, index + 1
        if (role := messages[index].role) in _JOINED_ROLES:
            while start and messages[start - 1].role == role:
                start -= 1
            while end < len(messages) and messages[end].role == role:
                end += 1
        return range(start, end)

    @cached_property
    def _moved(self) -> list[int]:
        """The system messages, where the format has no turn for them."""
        roles = enumerate(message.role for message in self.request.messages)
        return (
            [index for index, role in roles if role in SYSTEM_ROLES]
            if self.framing.version < 7
            else []
        )

    def affected(self, index: int) -> Iterable[int]:
        is_system = self.request.messages[index].role in SYSTEM_ROLES
        host = [self._host] if is_system and self._host is not None else []
        return [*self._group(index), *host]

    def around(self, index: int) -> int:
        if not (runs := self.turn(index)):
            return 0
        moved = self._moved if index == self._host else []
        return self.size(runs) - sum(map(self.written, [*self._group(index), *moved]))

    def opening(self) -> list[str]:
        """Before version 7, a chat that does not open with the user gets an empty user turn."""
        spoken = (m.role for m in self.request.messages if m.role not in SYSTEM_ROLES)
        if self.framing.version >= 7 or next(spoken, None) == "user":
            return [Control("<s>")]
        return [Control("<s>"), *self._user("", is_host=self._host is None)]

    def rest(self) -> dict[str, int]:
        rest = super().rest()
        if self._host is None:
            rest[ROLES] -= sum(map(self.written, self._moved))
        rest["Settings"] = self.size(self._settings())
        if shape := self.request.response_schema:
            in_settings = self.framing.version >= 15
            rest["Settings"] += (
                -self.response_schema(shape)[1] if in_settings else _SCHEMA_INSTRUCTIONS
            )
        return rest

    def runs(self) -> list[str]:
        turns = [self.turn(index) for index in range(len(self.request.messages))]
        opening, before_host = self.opening(), [*self.tool_runs(), *self._settings()]
        turns.insert(
            self._host or 0, opening[1:] + before_host if self._host is None else before_host
        )
        head = opening[:1] if self._host is None else opening
        return [*head, *(run for turn in turns for run in turn)]

    def tool(self, tool: Tool) -> tuple[str, int]:
        return _definition(tool), self.count(_definition(tool))

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        text = spaced_json(shape.schema)
        return text, self.count(text)

    def tool_runs(self) -> list[str]:
        # The encoder would write every tool again at each key.
        if not self.request.tools:
            return []
        listed = f"[{', '.join(map(_definition, self.request.tools))}]"
        return [Control("[AVAILABLE_TOOLS]"), listed, Control("[/AVAILABLE_TOOLS]")]

    def _settings(self) -> list[str]:
        shape = self.request.response_schema
        given = {"json_schema": shape and shape.schema, "reasoning_effort": self.effort}
        settings = {key: value for key, value in given.items() if value}
        if self.framing.version < 15 or not settings:
            return []
        return [Control("[MODEL_SETTINGS]"), spaced_json(settings), Control("[/MODEL_SETTINGS]")]

    def turn(self, index: int) -> list[str]:
        messages, encoder = self.request.messages, _encoder(self.framing.version)
        message = messages[index]
        if index and message.role in _JOINED_ROLES and messages[index - 1].role == message.role:
            return []
        group = self._group(index)
        text = _JOINT.join(filter(None, map(self._text, messages[group.start : group.stop])))
        if message.role == "user":
            return self._user(text, index == self._host)
        if message.role == "assistant":
            return self._assistant(text, group)
        if message.role in SYSTEM_ROLES:
            system = mistral.SystemMessage(content=text)
            return (
                list(encoder.encode_system_message(system)[0]) if self.framing.version >= 7 else []
            )
        text = (text or "{}") if self.framing.version < 7 else text
        result = mistral.ToolMessage(content=text, tool_call_id=message.answers or "null")
        return list(encoder.encode_tool_message(result, False)[0])

    def _text(self, message: Message) -> str:
        return ("" if self.framing.version >= 15 else _JOINT).join(filter(None, message.texts))

    def _user(self, text: str, is_host: bool) -> list[str]:
        moved = [self._text(self.request.messages[at]) for at in self._moved] if is_host else []
        encoded = _encoder(self.framing.version).encode_user_message(
            mistral.UserMessage(content=text),
            available_tools=None,
            is_last=is_host,
            is_first=False,
            system_prompt=_JOINT.join(filter(None, moved)) or None,
            settings=ModelSettings.none(),
        )
        return list(encoded[0])

    def _assistant(self, text: str, group: range) -> list[str]:
        calls = [
            ToolCall(
                id=call.id or ("null" if self.framing.version < 13 else "unused"),
                function=FunctionCall(name=call.name, arguments=call.arguments or "{}"),
            )
            for index in group
            for call in self.request.messages[index].calls
        ]
        # Before version 7 a message holds text or calls. One with both is counted as the two.
        said = [mistral.AssistantMessage(content=text)] if text else []
        called = [mistral.AssistantMessage(tool_calls=calls)] if calls else []
        encode = _encoder(self.framing.version).encode_assistant_message
        runs = [run for each in said + called for run in encode(each, False)[:-1]]
        is_open = self.request.continues and group.stop == len(self.request.messages)
        return runs if is_open else [*runs, Control("</s>")]

    def reasons(self) -> list[str]:
        if self.framing.version > 3:
            return [
                "Mistral's newer formats are counted with an earlier release of its vocabulary."
            ]
        has_schema = bool(self.request.response_schema)
        return ["How the API shows a response's schema to the model is estimated."] * has_schema


@once_a_tool
def _definition(tool: Tool) -> str:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return spaced_json({"type": "function", "function": {**function, **tool.extras}})
