"""The interface of a framing, and the plainest one: texts with nothing around them."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any

from tokenprism.models.framings import TEMPLATE
from tokenprism.requests.json_fields import RequestError, check_nesting
from tokenprism.requests.request import (
    Api,
    Attachment,
    Image,
    JsonBlock,
    Request,
    TextBlock,
    TokenIds,
    Tool,
    ToolCall,
)
from tokenprism.text import repair_surrogates

if TYPE_CHECKING:
    from typing import TypeVar

    from tokenprism.requests.text_counts import TextCounter
    from tokenprism.tokenizers.tokenization import Tokenization

    Written = TypeVar("Written")

ROLES = "Roles and message markers"
TOOL_FRAMING = "Tool framing"

Readable = TextBlock | JsonBlock | Attachment | ToolCall


class Framer:
    """Counts what one request costs beyond its texts. All figures are in tokens.

    An edit of one text may change only the figures of the messages that `affected` names, of its
    own tool, and `rest`. That is what lets a recount leave the others as they are.
    """

    edits_are_local = True
    defers_tools = False
    clears_context = False
    reads_thoughts = False
    writes_prompt = False
    """Whether the count is of the very prompt, which holds texts only."""

    def __init__(self, counter: TextCounter, request: Request, training: bool) -> None:
        self.model, self.tokenizer, self.count = counter.model, counter.tokenizer, counter.count
        self.request = request
        self.framing = counter.model.framing or TEMPLATE
        self.effort = request.reasoning_effort or self.framing.default_effort
        self.opens_reply = request.reply_prompt and not training

    def read(self, block: Readable, index: int) -> tuple[str, int]:
        """A block of message `index` as the model reads it, and its tokens."""
        text = block.arguments if isinstance(block, ToolCall) else block.text
        return text, self.count(text)

    def written(self, index: int) -> int:
        blocks = self.request.messages[index].blocks
        return sum(self.read(block, index)[1] for block in blocks if isinstance(block, Readable))

    def around(self, index: int) -> int:
        """What message `index` costs beyond its blocks."""
        api, blocks = self.request.api, self.request.messages[index].blocks
        if api is Api.TEXT or self.model.tokenizer.source == "OpenAI":
            return 0
        if api is Api.EMBEDDINGS:
            return len(self.tokenizer.added_before + self.tokenizer.added_after)
        return 0 if isinstance(blocks[0], TokenIds) else len(self.tokenizer.added_before)

    def page_tokens(self) -> int | None:
        """What a page of a PDF costs beyond its text. None where that is not known."""
        return None

    def image_tokens(self, image: Image, by_rule: int) -> int:
        return by_rule

    def affected(self, index: int) -> Iterable[int]:
        return (index,)

    def tool(self, tool: Tool) -> tuple[str, int]:
        text = function_json(tool)
        return text, self.count(text)

    def response_schema(self, shape: Tool) -> tuple[str, int]:
        """Most servers hold the reply to the schema as it is sampled, which costs no input."""
        return "", 0

    def rest(self) -> dict[str, int]:
        """What belongs to no one message or tool, by its label."""
        return {}

    def reasons(self) -> list[str]:
        """Why the count is an estimate. None are given for an exact one."""
        if self.request.api is not Api.COMPLETIONS:
            return []
        if self.request.body.get("suffix"):
            return ["The markers that the server puts around a prompt and its suffix are left out."]
        opened = any(map(self.around, range(len(self.request.messages))))
        return ["The prompt is taken to open with a BOS token, as most servers add one."] * opened

    def notes(self) -> list[str]:
        return []

    def rendered(self) -> str | None:
        """The whole prompt, where a chat template wrote it."""
        return None

    def transcript(self) -> Tokenization | None:
        """The whole prompt with its control tokens, where those are known."""
        return None


def once_a_tool(write: Callable[[Tool], Written]) -> Callable[[Tool], Written]:
    @wraps(write)
    def remembered(tool: Tool) -> Written:
        if write not in tool.written:
            tool.written[write] = write(tool)
        written: Written = tool.written[write]
        return written

    return remembered


@once_a_tool
def function_json(tool: Tool) -> str:
    return spaced_json({"type": "function", "function": tool.as_function()})


def spaced_json(value: Any, indent: int | None = None) -> str:
    return repair_surrogates(json.dumps(value, ensure_ascii=False, indent=indent, default=str))


def parsed(text: str) -> Any:
    """A call's arguments or a tool's result as a value. A text that is not JSON stays a text."""
    try:
        value = json.loads(text or "{}")
        check_nesting([value])
    except (ValueError, RecursionError, RequestError):
        return text
    return value
