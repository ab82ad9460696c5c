"""One shape for a request, whichever API it was written for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from tokenprism.requests.json_fields import Path


class Api(StrEnum):
    TEXT = "Plain text"
    CHAT = "OpenAI Chat Completions"
    RESPONSES = "OpenAI Responses"
    COMPLETIONS = "OpenAI Completions"
    ANTHROPIC = "Anthropic Messages"


@dataclass(frozen=True)
class Text:
    text: str
    path: Path = ()


@dataclass(frozen=True)
class Image:
    data: bytes = field(repr=False)
    width: int
    height: int
    detail: str | None


@dataclass(frozen=True)
class Document:
    """A file's text, and the size of each page in pixels if it is a PDF."""

    name: str
    text: str
    pages: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str
    legacy: bool = False


@dataclass(frozen=True)
class Uncounted:
    """Something that the provider will count and that we cannot see."""

    where: str
    what: str

    def __str__(self) -> str:
        return f"{self.where}: {self.what}"


Block = Text | Image | Document | ToolCall | Uncounted


@dataclass(frozen=True)
class Message:
    role: str
    blocks: tuple[Block, ...]
    name: str = ""
    answers: str = ""  # the ID of the tool call that this is the result of

    @property
    def calls(self) -> list[ToolCall]:
        return [block for block in self.blocks if isinstance(block, ToolCall)]

    @property
    def text(self) -> str:
        return "".join(block.text for block in self.blocks if isinstance(block, Text | Document))


@dataclass(frozen=True)
class Schema:
    """A tool's parameters, or the shape that the response must have."""

    name: str
    description: str
    schema: Mapping[str, Any]
    description_path: Path = ()
    extras: Mapping[str, Any] = field(default_factory=dict)  # examples of input, or a grammar

    def as_function(self) -> dict[str, Any]:
        described = {"description": self.description} if self.description else {}
        return {"name": self.name, **described, "parameters": self.schema, **self.extras}


@dataclass(frozen=True)
class Request:
    api: Api
    model: str
    messages: tuple[Message, ...]
    tools: tuple[Schema, ...] = ()
    tool_choice: str = "auto"  # auto, none, required or named
    chosen_tool: str = ""
    legacy_functions: bool = False
    response_schema: Schema | None = None
    uncounted: tuple[Uncounted, ...] = ()
    max_output: int | None = None
    reasoning_budget: int | None = None
    choices: int = 1
    best_of: int = 1
    body: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)

    @property
    def has_messages(self) -> bool:
        """False where the model gets the text as it is, with no roles around it."""
        return self.api not in (Api.TEXT, Api.COMPLETIONS)

    @property
    def prompts(self) -> int:
        """A list of inputs or prompts is a batch: the model reads and answers each on its own."""
        return 1 if self.has_messages else len(self.messages)

    def labelled_messages(self) -> list[tuple[str, Message]]:
        if not self.has_messages and len(self.messages) == 1:
            return [("Text", self.messages[0])]
        return [(f"{at}. {message.role}", message) for at, message in enumerate(self.messages, 1)]

    def texts(self) -> list[tuple[str, Text]]:
        """Every text that can be edited, with the label of its message or tool."""
        written = [
            (label, block)
            for label, message in self.labelled_messages()
            for block in message.blocks
            if isinstance(block, Text)
        ]
        return written + [
            (f"tool {tool.name}", Text(tool.description, tool.description_path))
            for tool in self.tools
            if tool.description and self.has_messages
        ]

    @property
    def characters(self) -> int:
        return sum(len(message.text) for message in self.messages)

    def with_texts(self, texts: Mapping[Path, str]) -> Request:
        def swap(block: Block) -> Block:
            if isinstance(block, Text) and block.path in texts:
                return Text(texts[block.path], block.path)
            return block

        messages = (replace(old, blocks=tuple(map(swap, old.blocks))) for old in self.messages)
        tools = (
            replace(old, description=texts.get(old.description_path, old.description))
            for old in self.tools
        )
        return replace(self, messages=tuple(messages), tools=tuple(tools))
