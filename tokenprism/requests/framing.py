"""Estimate what a provider puts around messages and tools. None publishes this exactly.

OpenAI's figures come from its cookbook and from counts that its API reported; docs/prompts.md
lists them with their sources.
"""

from __future__ import annotations

from tokenprism.prompts.models import claude_tool_prompt, is_claude, is_model, is_openai
from tokenprism.requests import tool_text
from tokenprism.requests.json_fields import compact_json
from tokenprism.requests.parts import Kind
from tokenprism.requests.request import Api, Image, Message
from tokenprism.requests.tally import Tally

_ROLES = "Roles and message markers"
_TOOLS = "Tool framing"
_REASONING_MODELS = r"o[3-9]|gpt-[5-9]"


def add_framed(tally: Tally) -> None:
    """Count the tools, the response schema and the messages, with the framing of each."""
    request = tally.request
    if request.tools and is_claude(request.model):
        _add_claude_tools(tally)
    elif request.tools:
        _add_openai_tools(tally)
    if schema := request.response_schema:
        tally.add(Kind.SCHEMA, f"schema {schema.name}", tool_text.response_format(schema))
        tally.reasons.append("How a response schema is shown to the model is not published.")
    _add_messages(tally)
    if is_openai(request.model):
        tally.reasons.append(
            "OpenAI's framing is unpublished; ours is fitted to counts it reported."
        )
    else:
        tally.reasons.append("With no chat template to read, framing is taken to be like OpenAI's.")
    if is_model(request.model, "gpt-oss"):
        tally.framing["Default system message"] += 61


def _add_messages(tally: Tally) -> None:
    request, count = tally.request, tally.count
    called = {call.id: call.name for message in request.messages for call in message.calls}
    # OpenAI's tools join the first system message, on a new line, and share its markers.
    joins_tools = bool(request.tools) and not is_claude(request.model)
    for label, message in request.labelled_messages():
        for block in message.blocks:
            tally.add_block(label, block)
            if isinstance(block, Image) and is_claude(request.model):
                tally.framing[_ROLES] += 3
        tally.framing[_ROLES] += 3 + count(message.role)
        if message.name and message.role != "tool":
            tally.framing[_ROLES] += 1 + count(message.name)
        if message.role == "function":
            tally.framing[_ROLES] -= 2
        if message.role == "tool":
            tally.framing[_ROLES] += count(called.get(message.answers, message.name)) - 1
        if message.role in ("system", "developer") and joins_tools:
            ending = message.text[-100:]
            tally.framing[_TOOLS] += count(ending + "\n") - count(ending) - 4
            joins_tools = False
        tally.framing[_ROLES] += _call_framing(tally, message)
    tally.framing[_ROLES] += 2 if is_model(request.model, f"{_REASONING_MODELS}|gpt-oss") else 3


def _call_framing(tally: Tally, message: Message) -> int:
    if not (calls := message.calls):
        return 0
    each = 12 if is_model(tally.request.model, "gpt-[5-9]") else 6
    tokens = sum(tally.count(call.name) + (3 if call.legacy else each) for call in calls)
    return tokens + (17 if len(calls) > 1 else 0)


def _add_openai_tools(tally: Tally) -> None:
    request, count = tally.request, tally.count
    # Only these were seen to drop the descriptions inside nested objects; Harmony writes them.
    nested = not is_model(request.model, r"gpt-3|gpt-4(?![o.])")
    texts = [tool_text.declaration(tool, nested) for tool in request.tools]
    own = sum(
        tally.add(Kind.TOOL, f"tool {tool.name}", text, "As the model reads it, not as JSON.")
        for tool, text in zip(request.tools, texts, strict=True)
    )
    tokens = count(tool_text.namespace(texts)) - own + 9
    if is_model(request.model, r"gpt-4(o|\.1)"):
        tokens -= 1
    if is_model(request.model, "gpt-[5-9]"):
        tokens += 81 if request.api is Api.CHAT else 0
    elif request.tool_choice == "none":
        tokens += 1
    elif request.tool_choice == "named":
        tokens += count(request.chosen_tool) + (4 if request.legacy_functions else 7)
    tally.framing[_TOOLS] += tokens
    if request.api is Api.RESPONSES:
        tally.reasons.append("Tools on the Responses API are counted only roughly.")


def _add_claude_tools(tally: Tally) -> None:
    request = tally.request
    for tool in request.tools:
        tally.add(Kind.TOOL, f"tool {tool.name}", compact_json(tool.as_function()))
    must_call = request.tool_choice in ("required", "named")
    tally.framing["Anthropic's tool instructions"] += claude_tool_prompt(request.model, must_call)
