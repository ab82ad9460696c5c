"""Open models' own chat templates, chosen and rendered by transformers."""

from __future__ import annotations

import re
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenprism.errors import MissingFileError, TokenprismError, UnavailableError
from tokenprism.requests.framings.base import Framer, Readable, parsed
from tokenprism.requests.json_fields import RequestError
from tokenprism.requests.request import (
    Api,
    Image,
    Message,
    Request,
    TextBlock,
    Thought,
    Tool,
    ToolCall,
)
from tokenprism.requests.text_counts import TextCounter
from tokenprism.text import repair_surrogates

if TYPE_CHECKING:
    from tokenprism.tokenizers.catalog import Entry
    from tokenprism.tokenizers.tokenization import Tokenization

_CONFIG = "tokenizer_config.json"
# Of several templates, transformers picks only one of these two by itself.
_FILES = (
    *("chat_template.jinja", "special_tokens_map.json"),
    *("additional_chat_templates/default.jinja", "additional_chat_templates/tool_use.jinja"),
)
# How far past the last text the next is looked for, so that dropped ones cost little time.
_SEARCH_REACH = 100_000
_WORTH_CUTTING = 4000
_LINE_START = re.compile("\n(?=.)")
_PRINTED_PART = "{'type': 'text', "
_PROBE = [{"role": "user", "content": "."}]


class ChatTemplate:
    """A repo's templates with a tokenizer, and the counts of the lines that they have written."""

    def __init__(self, renderer: Any, texts: TextCounter) -> None:
        self._renderer, self._name, self._tokenizer = renderer, texts.model.name, texts.tokenizer
        self._lines = TextCounter(
            texts.model, texts.tokenizer, lambda text: self._tokenizer.count_block(text, True, True)
        )

    @classmethod
    def find(cls, texts: TextCounter) -> ChatTemplate | None:
        folder = _folder(texts.model.tokenizer)
        renderer = folder and _renderer(folder, tuple(p.stat().st_mtime for p in folder.iterdir()))
        return cls(renderer, texts) if renderer and renderer.chat_template else None

    def render(self, messages: list[dict[str, Any]], **options: Any) -> str:
        try:
            rendered = self._renderer.apply_chat_template(messages, tokenize=False, **options)
        except Exception as error:  # a template can raise anything
            raise RequestError(f"The chat template of {self._name} refuses this: {error}") from None
        return repair_surrogates(rendered)

    def count(self, prompt: str) -> int:
        rule = self._tokenizer.cut_rule(True) if len(prompt) > _WORTH_CUTTING else None
        starts = (line.end() for line in _LINE_START.finditer(prompt)) if rule else ()
        cuts = [*(at for at in starts if rule and rule.match(prompt, at)), len(prompt)]
        later = (prompt[start:end] for start, end in pairwise(cuts))
        first = self._tokenizer.count(prompt[: cuts[0]], special=True)
        return first + sum(map(self._lines.count, later))


def _folder(entry: Entry) -> Path | None:
    if entry.source == "file":
        return Path(entry.location) if Path(entry.location, _CONFIG).is_file() else None
    if entry.source != "Hugging Face":
        return None
    from tokenprism.tokenizers.hub import hub_file

    try:
        folder = hub_file(entry.location, _CONFIG).parent
    except MissingFileError:
        return None
    for name in _FILES:
        try:
            hub_file(entry.location, name)
        except MissingFileError:
            continue
        except UnavailableError:
            break  # with no network, transformers too goes by what the cache holds
    return folder


@lru_cache(maxsize=16)
def _renderer(folder: Path, file_times: tuple[float, ...]) -> Any:
    from transformers import PreTrainedTokenizerBase

    class Renderer(PreTrainedTokenizerBase):
        """Reads the templates and special tokens, and not the vocabulary, which is loaded."""

        added_tokens_decoder: Any = None

    try:
        return Renderer.from_pretrained(folder, local_files_only=True)
    except Exception as error:  # settings can be damaged in any way
        raise TokenprismError(f"The chat template cannot be read: {error}") from None


class TemplateFramer(Framer):
    """The total is the rendered prompt's. A text that the template leaves out counts nothing."""

    edits_are_local = False
    reads_thoughts = True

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
            texts = (text.strip() for each in request.messages for text in each.texts)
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
        elif sought not in self._prompt:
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
        bare, with_tools = (
            self._template.count(self._template.render(_PROBE, **{**self._options, "tools": tools}))
            for tools in (None, self._tools)
        )
        sizes = {id(tool): super(TemplateFramer, self).tool(tool)[1] for tool in self.request.tools}
        scale = min(1, max(with_tools - bare, 0) / sum(sizes.values()))
        return {key: int(size * scale) for key, size in sizes.items()}

    def tool(self, tool: Tool) -> tuple[str, int]:
        return super().tool(tool)[0], self._tool_shares[id(tool)]

    def rest(self) -> dict[str, int]:
        counted = self._written + sum(self._tool_shares.values())
        return {"Chat template": self._template.count(self._prompt) - counted}

    def reasons(self) -> list[str]:
        blocks = (block for message in self.request.messages for block in message.blocks)
        has_images = any(isinstance(block, Image) for block in blocks)
        return ["Images are counted apart from the template's markers."] * has_images

    def notes(self) -> list[str]:
        notes = [f"The template changes or drops the text of {label}." for label in self._changed]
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
