"""A row of a fine-tuning or Batch API file, as the request bodies that it stands for."""

from __future__ import annotations

import ast
import json
import re
import warnings
from contextlib import suppress
from typing import Any, NamedTuple

from tokenprism.errors import TokenprismError

_BATCH_KEYS = ("body", "params", "request")  # OpenAI and Mistral, Anthropic, Gemini
_TURN_KEYS = ("messages", "contents", "conversations", "conversation")
_CONTEXT_KEYS = (
    "tools", "functions", "tool_choice", "response_format",
    "system", "systemInstruction", "system_instruction",
)  # fmt: skip
_PAIRS = (("preferred_output", "non_preferred_output"), ("chosen", "rejected"))
_SHAREGPT_ROLES = {"human": "user", "gpt": "assistant"}
_CHAT_COLUMNS = {*_TURN_KEYS, "prompt", "completion", *_PAIRS[0], *_PAIRS[1]}
_WRITTEN_OUT = re.compile(r"""\s*\[\s*\{\s*["'](role|content|from|parts)["']\s*:""")
_LONGEST_LITERAL = 1_000_000  # Python's parser takes a hundred times a text's size.


class Example(NamedTuple):
    body: Any
    """A request body, or plain text."""
    training: bool
    """It ends with the model's reply, so nothing prompts another."""


def is_messages(value: Any) -> bool:
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and bool(first.keys() & {"role", "from", "parts"})


def batch_body(row: Any) -> dict[str, Any] | None:
    """The request in a line of a Batch API file."""
    if isinstance(row, dict):
        for key in _BATCH_KEYS:
            body = row.get(key)
            if isinstance(body, dict) and ("custom_id" in row or body.keys() & {*_TURN_KEYS}):
                return body
    return None


def is_chat(row: Any) -> bool:
    if not isinstance(row, dict):
        return is_messages(row)
    return (
        batch_body(row) is not None
        or any(is_messages(row.get(key)) for key in (*_TURN_KEYS, "prompt", "input"))
        or any(first in row and second in row for first, second in _PAIRS)
    )


def row_kind(row: Any) -> str:
    if batch_body(row) is not None:
        return "Batch API request"
    is_pair = isinstance(row, dict) and any(first in row for first, _ in _PAIRS)
    return "preference pair" if is_pair else "chat"


def written_out_columns(row: Any) -> set[str]:
    """The columns whose messages are written out as text, as a CSV file must hold them."""
    keys = row.keys() & _CHAT_COLUMNS if isinstance(row, dict) else ()
    return {key for key in keys if isinstance(row[key], str) and _WRITTEN_OUT.match(row[key])}


def with_messages_parsed(row: Any) -> Any:
    """They are JSON or, from pandas, a Python literal."""
    for key in written_out_columns(row):
        row = row | {key: _parsed(row[key], key)}
    return row


def _parsed(text: str, key: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    if len(text) <= _LONGEST_LITERAL:
        with (
            suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError),
            warnings.catch_warnings(action="ignore"),
        ):
            return json.loads(json.dumps(ast.literal_eval(text)))
    raise TokenprismError(f"has messages in {key} that are not valid JSON")


def named_model(row: Any) -> str | None:
    body = batch_body(row) or row
    name = body.get("model") if isinstance(body, dict) else None
    return name if isinstance(name, str) and name.strip() else None


def examples(row: Any) -> list[Example]:
    """One, or two for a preference pair: its prompt with each answer."""
    if isinstance(row, list):
        row = {"messages": row}
    if not isinstance(row, dict):
        raise TokenprismError("is not a chat")
    if batch_body(row) is not None:
        return [Example(row, training=False)]
    for pair in _PAIRS:
        if any(key in row for key in pair):
            return [_with_answer(row, key) for key in pair]
    if is_messages(row.get("prompt")) and "messages" not in row:
        return [_with_answer(row, "completion") if "completion" in row else _chat(row, "prompt")]
    key = next((key for key in _TURN_KEYS if row.get(key)), None)
    if "input" in row and key is None:
        return [Example(row, training=False)]
    if key is None:
        raise TokenprismError("has no messages")
    return [_chat(row, key)]


def _chat(row: dict[str, Any], key: str) -> Example:
    turns = _turns(row[key], "user")
    last = turns[-1].get("role") if turns and isinstance(turns[-1], dict) else None
    body = _context(row) | {"contents" if key == "contents" else "messages": turns}
    return Example(body, training=last in ("assistant", "model"))


def _with_answer(row: dict[str, Any], key: str) -> Example:
    if (answer := row.get(key)) is None:
        raise TokenprismError(f"has no {key}")
    holder = row["input"] if isinstance(row.get("input"), dict) else row
    given = (holder.get(key) for key in ("prompt", "question", "input", *_TURN_KEYS))
    prompt = next(filter(None, given), "")
    if isinstance(prompt, str) and isinstance(answer, str):
        return Example(str(row.get("system") or "") + prompt + answer, training=True)
    turns = _turns(answer, "assistant")
    # An answer of several turns that does not start with the model's holds its own prompt.
    is_whole = len(turns) > 1 and isinstance(turns[0], dict) and turns[0].get("role") != "assistant"
    before = [] if is_whole else _turns(prompt, "user")
    return Example(_context(holder) | {"messages": before + turns}, training=True)


def _turns(value: Any, role: str) -> list[Any]:
    if isinstance(value, str):
        return [{"role": role, "content": value}] if value else []
    return [
        {"role": _SHAREGPT_ROLES.get(turn["from"], turn["from"]), "content": turn.get("value")}
        if isinstance(turn, dict) and isinstance(turn.get("from"), str)
        else turn
        for turn in (value if isinstance(value, list) else [value])
    ]


def _context(row: dict[str, Any]) -> dict[str, Any]:
    """What the model sees besides the turns. A data set's other columns are not sent."""
    context = {key: row[key] for key in _CONTEXT_KEYS if row.get(key)}
    if isinstance(context.get("tools"), str):  # Parquet files keep them as JSON text.
        with suppress(ValueError, RecursionError):
            context["tools"] = json.loads(context["tools"])
    return context
