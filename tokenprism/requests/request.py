"""One shape for a request, whichever API it was written for.

Every `path` leads from the top of the JSON that was read to the value that a piece came from.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from tokenprism.requests.json_fields import Path

SYSTEM_ROLES = ("system", "developer")


class Api(StrEnum):
    TEXT = "Plain text"
    CHAT = "OpenAI Chat Completions"
    RESPONSES = "OpenAI Responses"
    COMPLETIONS = "OpenAI Completions"
    EMBEDDINGS = "Embeddings"
    ANTHROPIC = "Anthropic Messages"
    GEMINI = "Gemini generateContent"
    OLLAMA = "Ollama"


class GoogleHost(StrEnum):
    """Google serves Gemini in two places, which take one body and bill it differently."""

    GEMINI_API = "the Gemini API"
    VERTEX = "Vertex AI"


@dataclass(frozen=True)
class TextBlock:
    """A JSON string, which can be edited."""

    text: str
    path: Path = ()


@dataclass(frozen=True)
class JsonBlock:
    """A tool's result that is given as an object. `text` is its compact JSON."""

    text: str
    path: Path


@dataclass(frozen=True)
class Thought:
    """An earlier turn's reasoning, which a provider may keep or drop."""

    text: str
    path: Path


@dataclass(frozen=True)
class Image:
    data: bytes = field(repr=False)
    width: int
    height: int
    detail: str | None
    path: Path = ()


@dataclass(frozen=True)
class Attachment:
    """A file's text, and its number of pages if it is a PDF."""

    name: str
    text: str
    pages: int = 0
    path: Path = ()


@dataclass(frozen=True)
class ToolCall:
    """`path` leads to the arguments, which the body has as a string or as an object."""

    id: str
    name: str
    arguments: str
    path: Path = ()


@dataclass(frozen=True)
class TokenIds:
    ids: tuple[int, ...] = field(repr=False)
    path: Path


@dataclass(frozen=True)
class Uncounted:
    """Something that the provider will count and that we cannot see."""

    where: str
    what: str

    def __str__(self) -> str:
        return f"{self.where}: {self.what}"


Block = TextBlock | JsonBlock | Thought | Image | Attachment | ToolCall | TokenIds | Uncounted


@dataclass(frozen=True)
class Message:
    """A tool's result is always a message of its own, with the role "tool" or "function"."""

    role: str
    blocks: tuple[Block, ...]
    path: Path = ()
    name: str = ""
    answers: str = ""  # the ID of the tool call that this is the result of
    tool_name: str = ""  # the tool that this is the result of

    @property
    def calls(self) -> list[ToolCall]:
        return [block for block in self.blocks if isinstance(block, ToolCall)]

    @property
    def texts(self) -> list[str]:
        return [b.text for b in self.blocks if isinstance(b, TextBlock | JsonBlock | Attachment)]

    @property
    def text(self) -> str:
        return "".join(self.texts)


@dataclass(frozen=True)
class Tool:
    """A function that the model may call, or the shape that its response must have.

    The paths of the description and the schema are given even where the body has no such key.
    """

    name: str
    description: str
    schema: Mapping[str, Any]
    path: Path = ()
    description_path: Path = ()
    schema_path: Path = ()
    extras: Mapping[str, Any] = field(default_factory=dict)  # examples, a grammar, a result's shape
    deferred: bool = False  # left out of the prompt until a search finds it
    source: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    # How each framing writes it, so that editing one tool does not write the others again.
    written: dict[Any, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    def as_function(self) -> dict[str, Any]:
        described = {"description": self.description} if self.description else {}
        return {"name": self.name, **described, "parameters": self.schema, **self.extras}


@dataclass(frozen=True)
class Request:
    api: Api
    model: str
    messages: tuple[Message, ...]
    tools: tuple[Tool, ...] = ()
    tool_choice: str = "auto"  # auto, none, required or named
    chosen_tool: str = ""
    legacy_functions: bool = False
    response_schema: Tool | None = None
    uncounted: tuple[Uncounted, ...] = ()
    max_output: int | None = None
    reasoning_budget: int | None = None
    reasoning_effort: str = ""
    task_budget: bool = False
    reply_prompt: bool = True  # whether the prompt ends by opening the assistant's turn
    continues: bool = False  # whether the model goes on from the last message
    choices: int = 1
    best_of: int = 1
    host: GoogleHost | None = None  # where the body shows it
    # What the provider takes out, by path, once the input is above so many tokens.
    cleared: Mapping[Path, int] = field(default_factory=dict, repr=False)
    body: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    body_path: Path = ()  # where `body` is in what was read, such as a Batch line

    @property
    def has_messages(self) -> bool:
        """False where the model gets the text as it is, with no roles around it."""
        return self.api not in (Api.TEXT, Api.COMPLETIONS, Api.EMBEDDINGS)

    @property
    def prompts(self) -> int:
        """A list of inputs or prompts is a batch: the model reads and answers each on its own."""
        return 1 if self.has_messages else len(self.messages)

    def label(self, index: int) -> str:
        if not self.has_messages and len(self.messages) == 1:
            return "Text"
        return f"{index + 1}. {self.messages[index].role}"

    def texts(self) -> list[tuple[str, TextBlock]]:
        """Every text that can be edited, with the label of its message or tool."""
        written = [
            (self.label(index), block)
            for index, message in enumerate(self.messages)
            for block in message.blocks
            if isinstance(block, TextBlock)
        ]
        return written + [
            (f"tool {tool.name}", TextBlock(tool.description, tool.description_path))
            for tool in self.tools
            if tool.description
        ]

    @property
    def characters(self) -> int:
        return sum(len(message.text) for message in self.messages)

    def with_text(self, path: Path, text: str, message: int | None) -> Request:
        """With another text in a message, or else in a tool's description. `body` stays as read."""
        if message is None:
            edited = (
                replace(t, description=text) if t.description_path == path else t
                for t in self.tools
            )
            return replace(self, tools=tuple(edited))
        messages = list(self.messages)
        blocks = (
            TextBlock(text, path) if isinstance(block, TextBlock) and block.path == path else block
            for block in messages[message].blocks
        )
        messages[message] = replace(messages[message], blocks=tuple(blocks))
        return replace(self, messages=tuple(messages))
