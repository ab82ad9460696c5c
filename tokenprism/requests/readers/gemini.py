"""Google's generateContent, whose keys come in camelCase or snake_case."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from tokenprism.requests.json_fields import Field, compact_json
from tokenprism.requests.readers import attachments
from tokenprism.requests.readers.common import hidden, names, read_call, text_of, turns, unread
from tokenprism.requests.readers.tools import read_schema, read_tools, tool_entries
from tokenprism.requests.request import (
    Api,
    Block,
    GoogleHost,
    Image,
    JsonBlock,
    Message,
    Request,
    Thought,
)

# The SDKs keep everything but the contents under "config".
_KNOWN = names(
    "model contents config system_instruction tools tool_config generation_config safety_settings"
    " labels service_tier store http_options automatic_function_calling"
    " temperature top_p top_k candidate_count max_output_tokens stop_sequences seed logprobs"
    " response_logprobs presence_penalty frequency_penalty response_mime_type response_schema"
    " response_json_schema response_modalities thinking_config image_config speech_config"
    " media_resolution routing_config audio_timestamp enable_enhanced_civic_answers"
    " model_selection_config model_armor_config"
)
# Google's SDK refuses to send each of these to the other host.
_ONLY_ON = {
    GoogleHost.VERTEX: names(
        "routing_config model_selection_config model_armor_config audio_timestamp"
        " image_output_options retrieval enterprise_web_search"
    ),
    GoogleHost.GEMINI_API: names("store enable_enhanced_civic_answers file_search"),
}
_COSTLY = {"cached_content": "cached content, which the provider keeps"}
_PART = names(
    "text thought inline_data function_call function_response media_resolution part_metadata"
)
_HIDDEN_PARTS = {
    "file_data": "a file that the provider keeps or fetches",
    "thought_signature": "earlier thinking, which is encrypted",
}
_ROLES = {"user": "user", "model": "assistant", "function": "user", "tool": "user"}
_ROLES |= {"assistant": "assistant", "system": "system"}
_MODES = {"ANY": "required", "NONE": "none"}


class _EitherCase(Field):
    def name_of(self, key: str) -> str:
        return re.sub("(?<=[a-z])(?=[A-Z])", "_", str(key)).lower()

    def __getitem__(self, key: str) -> Field:
        spelt = [each for each in (self.mapping() if self else ()) if self.name_of(each) == key]
        if len(spelt) > 1:
            self.fail(f"has both {spelt[0]} and {spelt[1]}. Keep one")
        return super().__getitem__(spelt[0] if spelt else key)


def read(body: Field, model: str) -> Request:
    root, given = _EitherCase(body.value, body.path), body["contents"]
    holders = [root, root["config"], root["generation_config"]]

    def setting(key: str) -> Field:
        return next((holder[key] for holder in holders if holder[key]), root[key])

    detail = _detail(setting("media_resolution"))
    contents = _EitherCase(given.value, given.path)
    systems = filter(None, (holder["system_instruction"] for holder in holders))
    messages = [replace(m, role="system") for each in systems for m in _turn(each, detail)]
    for turn in turns(contents) if isinstance(contents.value, list) else [contents]:
        messages += _turn(turn, detail)
    listed = (Field(holder["tools"].value, holder["tools"].path) for holder in holders)
    tools, uncounted = read_tools(entry for each in listed for entry in tool_entries(each))
    schema = setting("response_json_schema") or setting("response_schema")
    mode = setting("tool_config")["function_calling_config"]["mode"].text("").upper()
    budget = setting("thinking_config")["thinking_budget"]
    return Request(
        Api.GEMINI,
        model,
        tuple(messages),
        tools,
        _MODES.get(mode, "auto"),
        response_schema=read_schema(Field(None, schema.path), "response", schema)
        if schema
        else None,
        uncounted=(*uncounted, *(each for h in holders for each in unread(h, _KNOWN, _COSTLY))),
        max_output=setting("max_output_tokens").count(),
        reasoning_budget=None if budget.value == -1 else budget.count(),  # -1: the model decides
        choices=setting("candidate_count").count(1) or 1,
        host=_host([*holders, setting("image_config"), setting("tools")]),
    )


def _host(holders: list[Field]) -> GoogleHost | None:
    given = {
        holder.name_of(key)
        for holder in holders
        for each in (holder.value if isinstance(holder.value, list) else [holder.value])
        if isinstance(each, dict)
        for key, value in each.items()
        if value is not None
    }
    return next((host for host, own in _ONLY_ON.items() if given & own), None)


def _turn(turn: Field, detail: str | None) -> Iterator[Message]:
    if isinstance(turn.value, str) or not (turn["parts"] or turn["role"]):
        role, parts, blocks = "user", [turn], []  # the SDKs take a part in place of a turn
    else:
        role = _ROLES[turn["role"].one_of(_ROLES)] if turn["role"].value else "user"
        parts = turn["parts"].items() if isinstance(turn["parts"].value, list) else [turn["parts"]]
        blocks = list[Block](unread(turn, names("role parts")))
    has_results = False
    for part in parts:
        if isinstance(part.value, dict) and (result := part["function_response"]):
            has_results = True
            inner = (*_result(result, detail), *unread(part, _PART, _HIDDEN_PARTS))
            answers, tool = result["id"].text(""), result["name"].text()
            yield Message("tool", inner, part.path, answers=answers, tool_name=tool)
        else:
            blocks += _part(part, detail)
    if blocks or not has_results:
        yield Message(role, tuple(blocks), turn.path)


def _result(result: Field, detail: str | None) -> Iterator[Block]:
    yield JsonBlock(compact_json(result["response"].value or {}), result["response"].path)
    for part in result["parts"].items():
        yield from _part(part, detail)
    yield from unread(result, names("id name response parts will_continue scheduling"))


def _part(part: Field, detail: str | None) -> Iterator[Block]:
    if isinstance(part.value, str):
        yield text_of(part)
        return
    part.mapping()
    if text := part["text"]:
        yield Thought(text.text(), text.path) if part["thought"].value else text_of(text)
    if call := part["function_call"]:
        yield read_call(call["id"], call["name"], call["args"])
    if inline := part["inline_data"]:
        kind = inline["mime_type"].text("")
        if kind.startswith("image/"):
            image = attachments.read_image(part, inline["data"])
            own = _detail(part["media_resolution"]["level"]) or detail
            yield replace(image, detail=own) if isinstance(image, Image) else image
        elif kind.startswith(("audio/", "video/")):
            yield hidden(part, kind.partition("/")[0])
        else:
            yield attachments.read_file(part, inline["data"], "file", kind)
    yield from unread(part, _PART, _HIDDEN_PARTS)


def _detail(level: Field) -> str | None:
    name = level.text("").lower().removeprefix("media_resolution_")
    return None if name in ("", "unspecified") else name
