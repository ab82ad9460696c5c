"""OpenAI's Chat Completions, with what Mistral, Ollama and servers of open models add to it."""

from __future__ import annotations

from collections.abc import Iterator

from tokenprism.requests.json_fields import Field
from tokenprism.requests.readers import attachments
from tokenprism.requests.readers.common import (
    hidden,
    names,
    read_call,
    read_content,
    text_of,
    turns,
    unknown_kind,
    unread,
    with_tool_names,
)
from tokenprism.requests.readers.tools import read_schema, read_tools, tool_entries
from tokenprism.requests.request import Api, Block, Message, Request, Thought, Tool

ROLES = ("system", "developer", "user", "assistant", "tool", "function")
SETTINGS = names(
    "model temperature top_p top_k min_p typical_p seed random_seed stop stop_token_ids n best_of"
    " frequency_penalty presence_penalty repetition_penalty length_penalty logit_bias logprobs"
    " top_logprobs max_tokens max_completion_tokens min_tokens ignore_eos skip_special_tokens"
    " stream stream_options store metadata user safety_identifier service_tier moderation"
    " prompt_cache_key prompt_cache_options prompt_cache_retention parallel_tool_calls"
    " access_programs storage_routing keep_alive options provider usage"
    " prompt_logprobs top_prompt_logprobs watermarking"
)
KNOWN = SETTINGS | names(
    "messages tools functions tool_choice function_call response_format reasoning_effort verbosity"
    " modalities audio prediction chat_template_kwargs continue_final_message"
    " add_generation_prompt reasoning format think"
)
_COSTLY = {
    "web_search_options": "web search results",
    "safe_prompt": "the provider's safety prompt",
    "prompt_mode": "the provider's system prompt",
}
_THOUGHTS = ("reasoning_content", "reasoning", "thinking")
_MESSAGE = {*_THOUGHTS} | names(
    "role content name refusal tool_calls function_call tool_call_id tool_name images prefix"
    " weight annotations cache_control type id status"
)
_PART = names("type cache_control prompt_cache_breakpoint")
_CHOICES = {"auto": "auto", "none": "none", "required": "required", "any": "required"}


def read(root: Field, model: str, api: Api = Api.CHAT) -> Request:
    listed = turns(root["messages"])
    tools, uncounted = read_tools(tool_entries(root["tools"]) + root["functions"].items())
    tool_choice, chosen_tool = read_tool_choice(root["tool_choice"] or root["function_call"])
    continues = root["continue_final_message"].value or (listed and listed[-1]["prefix"].value)
    return Request(
        api,
        model,
        with_tool_names(map(_message, listed)),
        tools,
        tool_choice,
        chosen_tool,
        legacy_functions=bool(root["functions"]),
        response_schema=_response_schema(root["response_format"]["json_schema"]),
        uncounted=(*uncounted, *unread(root, KNOWN, _COSTLY)),
        max_output=max_output(root),
        reasoning_effort=root["reasoning_effort"].text(""),
        reply_prompt=root["add_generation_prompt"].value is not False and not continues,
        continues=bool(continues),
    )


def max_output(root: Field) -> int | None:
    predicted = root["options"]["num_predict"]
    if isinstance(predicted.value, int) and predicted.value >= 0:  # below 0, Ollama sets no limit
        return predicted.count()
    return (root["max_completion_tokens"] or root["max_tokens"]).count()


def read_tool_choice(choice: Field) -> tuple[str, str]:
    """The mode, and the tool's name if one is named."""
    if not choice or isinstance(choice.value, str):
        return _CHOICES[choice.one_of(_CHOICES)] if choice else "auto", ""
    if name := choice["function"]["name"] or choice["custom"]["name"] or choice["name"]:
        return "named", name.text()
    mode = choice["allowed_tools"]["mode"] or choice["mode"] or choice["type"]
    return _CHOICES.get(mode.text(), "required"), ""


def _response_schema(holder: Field) -> Tool | None:
    if not holder:
        return None
    return read_schema(holder, holder["name"].text("response"), holder["schema"])


def _message(item: Field) -> Message:
    members = item.mapping()
    role, content = item["role"].one_of(ROLES), item["content"]
    if not content and role not in ("assistant", "function") and not item["images"]:
        content.expected("text or a list of parts")
    blocks = read_content(content, read_part)
    if len(members) == 2 and content:  # nearly every message of a data set
        return Message(role, tuple(blocks), item.path)
    thoughts = [item[key] for key in _THOUGHTS if isinstance(item[key].value, str)]
    blocks[:0] = [Thought(each.text(), each.path) for each in thoughts if each.value]
    blocks += [
        hidden(item[key], "reasoning")
        for key in _THOUGHTS
        if isinstance(item[key].value, dict | list)
    ]
    blocks += read_content(item["refusal"], read_part)
    blocks += [attachments.read_image(image, image) for image in item["images"].items()]
    for entry in item["tool_calls"].items():
        call = entry["function"] or entry["custom"] or entry
        blocks.append(read_call(entry["id"], call["name"], call["input"] or call["arguments"]))
        blocks += unread(entry, names("id type index function custom name arguments input"))
    if call := item["function_call"]:
        blocks.append(read_call(call["id"], call["name"], call["arguments"]))
    blocks += unread(item, _MESSAGE, {"audio": "audio"})
    name, answers, tool = (item[key].text("") for key in ("name", "tool_call_id", "tool_name"))
    return Message(role, tuple(blocks), item.path, name, answers, tool)


def read_part(part: Field) -> Iterator[Block]:
    """A part of Chat Completions or of Responses, whose names people mix."""
    part.mapping()
    match kind := part["type"].text():
        case "text" | "input_text" | "output_text":
            yield text_of(part["text"])
            used = "text annotations logprobs"
        case "refusal":
            yield text_of(part["refusal"])
            used = "refusal"
        case "image_url" | "input_image":
            nested = isinstance(part["image_url"].value, dict)
            holder = part["image_url"] if nested else part
            given = holder["url" if nested else "image_url"] or part["file_id"]
            yield attachments.read_image(part, given, holder["detail"])
            used = "image_url file_id detail"
        case "file" | "input_file" | "document_url":
            holder = part["file"] or part
            given = holder.first("file_data", "document_url", "file_url", "file_id")
            name = holder.first("filename", "document_name").text("file")
            yield attachments.read_file(part, given, name)
            used = "file file_data file_url file_id filename document_url document_name detail"
        case "thinking":
            yield hidden(part, "earlier thinking, which the provider may keep or drop")
            return
        case _:
            yield hidden(part, "audio") if kind == "input_audio" else unknown_kind(part, kind)
            return
    yield from unread(part, _PART | names(used))
