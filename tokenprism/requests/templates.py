"""Count a request for an open model by rendering the model's own chat template."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from tokenprism.errors import MissingFileError, TokenprismError
from tokenprism.requests.json_fields import RequestError, parse_json
from tokenprism.requests.parts import Kind, Part, RequestCount
from tokenprism.requests.request import Document, Image, Message, Request, Text, ToolCall
from tokenprism.requests.tally import Tally
from tokenprism.text import repair_surrogates

# How far past the last message the next is looked for, so that dropped ones cost little time.
_SEARCH_REACH = 100_000


@dataclass(frozen=True)
class ChatTemplate:
    repo: str
    source: str
    special_tokens: dict[str, str]

    def render(self, request: Request, with_tools: bool = True) -> str:
        # The renderer behind apply_chat_template, which runs the template in Jinja's sandbox.
        # AutoTokenizer is avoided because it rebuilds some tokenizers differently.
        from transformers.utils.chat_template_utils import render_jinja_template

        tools: list[Any] = [
            {"type": "function", "function": t.as_function()} for t in request.tools
        ]
        variables: dict[str, Any] = {**_template_options(request), **self.special_tokens}
        try:
            rendered = render_jinja_template(
                [[_template_message(message) for message in request.messages]],
                tools=tools if with_tools and tools else None,
                chat_template=self.source,
                **{"add_generation_prompt": True, **variables},
            )
        except Exception as error:  # a template can raise anything
            raise RequestError(f"The chat template of {self.repo} refuses this: {error}") from None
        return repair_surrogates(
            rendered[0][0]
        )  # (the prompts, where the assistant speaks in each)


def find_template(repo: str, has_tools: bool) -> ChatTemplate | None:
    """The chat template of a hub repo, or None if it has none."""
    try:
        config = json.loads(_repo_text(repo, "tokenizer_config.json") or "{}")
        source = config.get("chat_template") or _repo_text(repo, "chat_template.jinja")
        if isinstance(source, list):
            named = {each["name"]: each["template"] for each in source}
            source = (has_tools and named.get("tool_use")) or named["default"]
        special = {
            key: value["content"] if isinstance(value, dict) else value
            for key, value in config.items()
            if key.endswith("_token") and isinstance(value, str | dict)
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        raise TokenprismError(f"The chat template of {repo} cannot be read.") from None
    return ChatTemplate(repo, source, special) if source else None


def count_rendered(tally: Tally, template: ChatTemplate) -> RequestCount:
    """Tokenize the rendered prompt once, and give each token to the text that it starts in."""
    request = tally.request
    rendered = template.render(request)
    starts = tally.tokenizer.tokenize(rendered, special=True).starts
    place = written = 0
    for label, message in request.labelled_messages():
        for block in message.blocks:
            if isinstance(block, Text | Document) and (text := block.text.strip()):
                found = rendered.find(text, place, place + len(text) + _SEARCH_REACH)
                if found < 0:
                    tally.notes.append(f"The template changes or drops the text of {label}.")
                    continue
                place = found + len(text)
                first, last = np.searchsorted(starts, (found, place))
                tally.add_text(label, text, starts[first:last] - found)
                written += int(last - first)
    written += _add_tools(tally, template, len(starts))
    note = "Roles, markers and whatever else the template adds. This is the whole prompt."
    tally.parts.append(Part(Kind.FRAMING, "Chat template", len(starts) - written, rendered, note))
    for label, message in request.labelled_messages():
        for block in message.blocks:
            tally.add_unwritten(label, block)
            if isinstance(block, Image):
                tally.reasons.append("Images are counted apart from the template's markers.")
    if request.response_schema:
        tally.notes.append("The response schema is left out: a chat template does not show it.")
    return tally.finish(rendered)


def _add_tools(tally: Tally, template: ChatTemplate, total: int) -> int:
    request = tally.request
    if not request.tools:
        return 0
    tokens = total - tally.tokenizer.count(template.render(request, with_tools=False), special=True)
    if not tokens:
        tally.notes.append("This model's template ignores tools: the model never sees them.")
        return 0
    # Templates write tools in their own ways, so the measured total is shared out by size.
    texts = [
        repair_surrogates(json.dumps(tool.as_function(), ensure_ascii=False))
        for tool in request.tools
    ]
    sizes = np.cumsum([0, *map(tally.tokenizer.count, texts)])
    shares = np.diff(sizes * tokens // sizes[-1])
    note = "Its share, by size, of what the tools add to the rendered prompt."
    for tool, text, share in zip(request.tools, texts, shares, strict=True):
        tally.parts.append(Part(Kind.TOOL, f"tool {tool.name}", int(share), text, note))
    return tokens


def _repo_text(repo: str, filename: str) -> str | None:
    from tokenprism.tokenizers.hub import hub_file  # slow to import, and rarely needed

    try:
        return hub_file(repo, filename).read_text(encoding="utf-8")
    except MissingFileError:
        return None


def _template_options(request: Request) -> dict[str, Any]:
    """Switches such as `enable_thinking`, which servers of open models take in the body."""
    options = request.body.get("chat_template_kwargs")
    return options if isinstance(options, dict) else {}


def _template_message(message: Message) -> dict[str, Any]:
    fields = {
        "name": message.name,
        "tool_call_id": message.answers,
        "tool_calls": [_template_call(call) for call in message.calls],
    }
    given = {key: value for key, value in fields.items() if value}
    return {"role": message.role, "content": message.text, **given}


def _template_call(call: ToolCall) -> dict[str, Any]:
    try:
        arguments = parse_json(call.arguments)  # templates expect an object, not JSON text
    except RequestError:
        arguments = call.arguments
    function = {"name": call.name, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}
