"""Open models' own chat templates, chosen and rendered by transformers."""

from __future__ import annotations

import logging
import re
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokenprism.errors import MissingFileError, TokenprismError, UnavailableError
from tokenprism.requests.framings.base import Framer, Readable, function_json, parsed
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
        self._last_trial: tuple[Any, Any, int] = (None, None, 0)
        self._lines = TextCounter(
            texts.model, texts.tokenizer, lambda text: self._tokenizer.count_block(text, True, True)
        )

    @classmethod
    def find(cls, texts: TextCounter) -> ChatTemplate | None:
        folder = _folder(texts.model.tokenizer)
        if not folder or not _may_have_template(folder):
            return None
        renderer = _renderer(folder, tuple(p.stat().st_mtime for p in folder.rglob("*.j*")))
        return cls(renderer, texts) if renderer.chat_template else None

    def render(self, messages: list[dict[str, Any]], **options: Any) -> str:
        try:
            rendered = self._renderer.apply_chat_template(messages, tokenize=False, **options)
        except Exception as error:  # a template can raise anything
            raise RequestError(f"The chat template of {self._name} refuses this: {error}") from None
        return repair_surrogates(rendered)

    def tool_tokens(self, tools: list[Any], options: dict[str, Any]) -> int | None:
        """What these tools add to a prompt. None if the template refuses the trial."""
        if self._last_trial[:2] != (tools, options):
            try:
                bare, full = (self.render(_PROBE, **{**options, "tools": t}) for t in (None, tools))
            except RequestError:
                return None
            self._last_trial = (tools, options, max(self.count(full) - self.count(bare), 0))
        return self._last_trial[2]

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


def _may_have_template(folder: Path) -> bool:
    """This spares a model with none the seconds that transformers takes to start."""
    return any(folder.rglob("*.jinja")) or b"chat_template" in (folder / _CONFIG).read_bytes()


@lru_cache(maxsize=4)
def _renderer(folder: Path, file_times: tuple[float, ...]) -> Any:
    """It only renders: AutoTokenizer rebuilds some pipelines, and would cut differently."""
    logging.getLogger("transformers").addFilter(_is_not_about_pytorch)
    from transformers import AutoTokenizer, PreTrainedTokenizerFast

    loaders: tuple[Any, ...] = (AutoTokenizer, PreTrainedTokenizerFast)
    for loader in loaders:  # the first refuses a repo that asks for its own code
        try:
            return loader.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
        except Exception as error:  # settings can be damaged in any way
            problem = str(error).partition("\n")[0] or type(error).__name__
    raise TokenprismError(f"The model's chat template cannot be read: {problem}")


def _is_not_about_pytorch(record: logging.LogRecord) -> bool:
    return "PyTorch was not found" not in str(record.msg)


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
