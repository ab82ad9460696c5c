"""The framing of an open model that has a chat template."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from tokenprism.requests.framings.base import Framer, Readable, function_json, parsed
from tokenprism.requests.framings.chat_templates import ChatTemplate
from tokenprism.requests.json_fields import RequestError
from tokenprism.requests.request import (
    SYSTEM_ROLES,
    Api,
    Message,
    Request,
    TextBlock,
    Thought,
    Tool,
    ToolCall,
)
from tokenprism.requests.text_counts import TextCounter

if TYPE_CHECKING:
    from tokenprism.tokenizers.tokenization import Tokenization

# How far past the last text the next is looked for, so that dropped ones cost little time.
_SEARCH_REACH = 100_000
_PRINTED_PART = "{'type': 'text', "


class TemplateFramer(Framer):
    """The total is the rendered prompt's. A text that the template leaves out counts nothing."""

    edits_are_local = False
    reads_thoughts = True
    writes_prompt = True

    def __init__(
        self, texts: TextCounter, request: Request, training: bool, template: ChatTemplate
    ) -> None:
        super().__init__(texts, request, training)
        self._template = template
        own = request.body.get("chat_template_kwargs")
        self._options = own if isinstance(own, dict) else {}
        self._tools = [_template_tool(tool) for tool in request.tools]
        self._changed: list[str] = []
        self._place = self._written = 0

    @cached_property
    def _prompt(self) -> str:
        request = self.request
        options = {
            "tools": self._tools or None,
            "add_generation_prompt": self.opens_reply and bool(request.messages),
            "continue_final_message": request.continues,
            **self._options,
        }
        messages = [_template_message(each) for each in request.messages]
        listed = [
            _with_parts(m, given) for m, given in zip(messages, request.messages, strict=True)
        ]
        if request.api is Api.CHAT and listed != messages:
            # Servers give a list of parts to a template that can read one, and text to the others.
            try:
                prompt = self._template.render(listed, **options)
            except RequestError:
                prompt = _PRINTED_PART
            texts = (text.strip() for each in request.messages[-2:] for text in each.texts)
            if _PRINTED_PART not in prompt and all(text in prompt for text in texts):
                return prompt
        return self._template.render(messages or [{"role": "user", "content": ""}], **options)

    def read(self, block: Readable, index: int) -> tuple[str, int]:
        """Blocks are read in order, each once."""
        text, tokens = super().read(block, index)
        sought = block.name if isinstance(block, ToolCall) else text.strip()
        found = self._prompt.find(sought, self._place, self._place + len(sought) + _SEARCH_REACH)
        if found >= 0:
            self._place = found + len(sought)
        elif self.request.messages[index].role not in SYSTEM_ROLES or sought not in self._prompt:
            self._changed.append(self.request.label(index))
            return text, 0
        if isinstance(block, TextBlock) and not self._prompt.startswith(
            text, found - text.find(sought)
        ):
            tokens = self.count(sought)  # the template trims it
        self._written += tokens
        return text, tokens

    @cached_property
    def _tool_shares(self) -> dict[int, int]:
        """Templates write tools in their own ways, so what they add is shared out by size."""
        if not self._tools:
            return {}
        added = self._template.tool_tokens(self._tools, self._options)
        sizes = {id(tool): self.count(function_json(tool)) for tool in self.request.tools}
        scale = 1 if added is None else min(1, added / sum(sizes.values()))
        return {key: int(size * scale) for key, size in sizes.items()}

    def tool(self, tool: Tool) -> tuple[str, int]:
        return function_json(tool), self._tool_shares[id(tool)]

    def rest(self) -> dict[str, int]:
        counted = self._written + sum(self._tool_shares.values())
        return {"Chat template": self._template.count(self._prompt) - counted}

    def notes(self) -> list[str]:
        changed = ", ".join(self._changed[:5]) + ", …" * (len(self._changed) > 5)
        notes = [f"The template changes or drops the text of {changed}."] * bool(changed)
        if self._tools and not any(self._tool_shares.values()):
            notes.append("This model's template ignores tools: the model never sees them.")
        return notes

    def rendered(self) -> str:
        return self._prompt

    def transcript(self) -> Tokenization:
        return self.tokenizer.tokenize(self._prompt, special=True)


def _template_tool(tool: Tool) -> dict[str, Any]:
    """As it was written, if that is the shape which templates take."""
    function = tool.source.get("function")
    if not isinstance(function, dict):
        return {"type": "function", "function": tool.as_function()}
    if tool.description != (function.get("description") or ""):
        function = {**function, "description": tool.description}
    return {**tool.source, "function": function}


def _template_message(message: Message) -> dict[str, Any]:
    thought = "".join(block.text for block in message.blocks if isinstance(block, Thought))
    fields = {
        "name": message.name,
        "tool_call_id": message.answers,
        "tool_calls": [_template_call(call) for call in message.calls],
        # Templates differ in the name that they give it.
        **dict.fromkeys(("reasoning_content", "reasoning", "thinking"), thought),
    }
    given = {key: value for key, value in fields.items() if value}
    return {"role": message.role, "content": "\n".join(message.texts), **given}


def _with_parts(written: dict[str, Any], message: Message) -> dict[str, Any]:
    if not any(isinstance(b, TextBlock) and b.path[-1:] == ("text",) for b in message.blocks):
        return written
    return {**written, "content": [{"type": "text", "text": text} for text in message.texts]}


def _template_call(call: ToolCall) -> dict[str, Any]:
    function = {"name": call.name, "arguments": parsed(call.arguments)}
    return {**({"id": call.id} if call.id else {}), "type": "function", "function": function}
