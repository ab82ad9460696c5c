"""Count a request by the framing of its model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import chain, compress
from typing import TYPE_CHECKING, Any

from tokenprism.figure import Certainty, Figure
from tokenprism.models import Model, find_model
from tokenprism.requests.breakdown import Advice, count_message, count_tool
from tokenprism.requests.framings.base import ROLES, Framer
from tokenprism.requests.framings.chat_templates import ChatTemplate
from tokenprism.requests.framings.template import TemplateFramer
from tokenprism.requests.json_fields import Path, as_json
from tokenprism.requests.parts import CountedMessage, Kind, Part, RequestCount
from tokenprism.requests.reading import read_request
from tokenprism.requests.request import Api, Request, Uncounted
from tokenprism.requests.text_counts import TextCounter
from tokenprism.text import repair_surrogates
from tokenprism.tokenizers.loading import figure_of, load_model

if TYPE_CHECKING:
    from tokenprism.tokenizers.base import Tokenizer
    from tokenprism.tokenizers.tokenization import Tokenization

# Each is imported when a model of its family is counted: Mistral's takes half a second.
_FRAMERS = {
    "openai": "OpenAIFramer",
    "claude": "ClaudeFramer",
    "gemini": "GeminiFramer",
    "gemma": "GemmaFramer",
    "mistral": "MistralFramer",
    "llama": "LlamaFramer",
    "harmony": "HarmonyFramer",
}
_ADDED = "Added around your text by the provider."
_DEFERRED = Uncounted("tools", "deferred tools, which a search can add")


def request_tokens(
    body: Mapping[str, Any] | Sequence[Any],
    model: Model | str | None = None,
    *,
    training: bool = False,
) -> RequestCount:
    """Count an API request, or a list of messages or of tools, without sending it anywhere.

    The body may hold an SDK's own objects, such as the message of an earlier response.
    With `training`, a chat counts as a training example, which has no prompt for a reply.

    >>> count = request_tokens([{"role": "user", "content": "hello"}], "llama-3.3-70b")
    >>> count.tokens, count.exact
    (11, True)
    """
    request = read_request(as_json(body), model)
    # A name from a body is never taken for a path.
    counter = RequestCounter(model if isinstance(model, Model) else find_model(request.model))
    return counter.count(request, training=training)


@dataclass(frozen=True)
class Transcript:
    """The whole prompt as the model reads it, with its control tokens."""

    tokens: Tokenization

    @property
    def doubled_bos(self) -> bool:
        """Whether it opens with two BOS tokens, or would if encoded with the added tokens on."""
        added = self.tokens.tokenizer.added_before
        return bool(added) and tuple(self.tokens.id_array[: len(added)]) == added


class RequestCounter:
    """Counts requests for one model, and tokenizes no text twice.

    `count_text` stands in for the tokenizer's `count`, and must give the same figures.
    """

    def __init__(
        self,
        model: Model,
        tokenizer: Tokenizer | None = None,
        count_text: Callable[[str], int] | None = None,
    ) -> None:
        self.model = model
        self.tokenizer = tokenizer or load_model(model)
        self._texts = TextCounter(model, self.tokenizer, count_text)

    def count(
        self, request: Request, sections: bool = True, training: bool = False
    ) -> RequestCount:
        """Without `sections` messages stay whole, which is quicker."""
        framer = self._framer(request, training)
        messages = [count_message(framer, at, sections) for at in range(len(request.messages))]
        tools = [count_tool(framer, at) for at in range(len(request.tools))]
        return self._total(framer, messages, tools, sections, training)

    def recount(self, count: RequestCount, path: Path, text: str) -> RequestCount:
        """The count with another text or tool description at `path`. The rest is reused."""
        old, index = count.request, _message_at(count, path)
        request = old.with_text(path, repair_surrogates(text), index)
        messages, tools = list(count.messages), list(count.parts[: len(old.tools)])
        framer = self._framer(request, count.training)
        if not framer.edits_are_local:
            return self.count(request, count.sections, count.training)
        for at in () if index is None else framer.affected(index):
            messages[at] = count_message(framer, at, count.sections)
        for at, (tool, before) in enumerate(zip(request.tools, old.tools, strict=True)):
            if tool is not before:
                tools[at] = count_tool(framer, at)
        return self._total(framer, messages, tools, count.sections, count.training)

    def prepare(self, requests: Iterable[Request]) -> None:
        """Count the texts of many requests in one call, which is quicker than one by one."""
        messages = (message for request in requests for message in request.messages)
        self._texts.prepare(text for message in messages for text in message.texts)

    def transcript(self, request: Request, training: bool = False) -> Transcript | None:
        """None where the framing or the vocabulary is only estimated."""
        tokens = None if self.model.estimate else self._framer(request, training).transcript()
        return None if tokens is None else Transcript(tokens)

    @cached_property
    def _template(self) -> ChatTemplate | None:
        return None if self.model.estimate else ChatTemplate.find(self._texts)

    def _framer(self, request: Request, training: bool) -> Framer:
        if not request.has_messages:
            return Framer(self._texts, request, training)
        family = self.model.framing.family if self.model.framing else "template"
        if family == "template":
            if self._template:
                return TemplateFramer(self._texts, request, training, self._template)
            paths = [message.path[-1:] for message in request.messages]
            if self.model.tokenizer.source == "Hugging Face" and paths == [("input",)]:
                # A model with no chat template can be sent one text only to be embedded.
                return Framer(self._texts, replace(request, api=Api.EMBEDDINGS), training)
        family = family if family in _FRAMERS else "openai"
        module = import_module(f"tokenprism.requests.framings.{family}")
        framer: Framer = getattr(module, _FRAMERS[family])(self._texts, request, training)
        return framer

    def _total(
        self,
        framer: Framer,
        messages: list[CountedMessage],
        tools: list[Part],
        sections: bool,
        training: bool,
    ) -> RequestCount:
        request = framer.request
        written, framings, sizes, remarks = zip(*messages, strict=True) if messages else ((),) * 4
        others = list(tools)
        if shape := request.response_schema:
            text, tokens = framer.response_schema(shape)
            note = "" if tokens else "It guides the sampling, and is not part of the input."
            others.append(Part(Kind.SCHEMA, f"schema {shape.name}", tokens, text, note, shape.path))
        rest = framer.rest()
        tokens = sum(sizes) + sum(part.tokens for part in others) + sum(rest.values())
        parts: Iterable[Part] = chain.from_iterable(written)
        if request.cleared and framer.clears_context:
            gone = {path for path, above in request.cleared.items() if tokens > above}
            parts = [_cleared(part) if _is_under(part.path, gone) else part for part in parts]
            kept = (not _is_under(message.path, gone) for message in request.messages)
            framings = tuple(compress(framings, kept))
            tokens = sum(part.tokens for part in (*others, *parts))
            tokens += sum(framings) + sum(rest.values())
        roles = ROLES if request.has_messages else "Added tokens"
        framing = {**rest, roles: rest.get(roles, 0) + sum(framings)}
        added = [Part(Kind.FRAMING, name, n, note=_ADDED) for name, n in framing.items() if n]

        found = list(chain.from_iterable(remarks))
        uncounted = [*request.uncounted, *(each for each in found if isinstance(each, Uncounted))]
        if framer.defers_tools and any(tool.deferred for tool in request.tools):
            uncounted.append(_DEFERRED)
        reasons = [*framer.reasons(), *(each for each in found if type(each) is str)]
        if request.api is Api.OLLAMA:
            reasons.append("Ollama writes prompts with templates of its own.")
        return RequestCount(
            request,
            self.model,
            self.tokenizer,
            figure_of(self.model, tokens) + _doubt(reasons, uncounted),
            (*others, *parts, *added),
            tuple(uncounted),
            (*framer.notes(), *dict.fromkeys(each for each in found if isinstance(each, Advice))),
            framer.rendered(),
            tuple(messages),
            sections,
            training,
        )


def _is_under(path: Path, holders: set[Path]) -> bool:
    return any(path[: end + 1] in holders for end in range(len(path)))


def _cleared(part: Part) -> Part:
    return replace(part, tokens=0, note="The provider clears it before the model reads it.")


def _doubt(reasons: list[str], uncounted: list[Uncounted]) -> Figure:
    if uncounted:
        return Figure(0, Certainty.AT_LEAST, (*reasons, "Some parts cannot be counted here."))
    return Figure(0, Certainty.ESTIMATE if reasons else Certainty.EXACT, tuple(reasons))


def _message_at(count: RequestCount, path: Path) -> int | None:
    """The message that holds the text at `path`. None if a tool's description is there."""
    if any(tool.description_path == path for tool in count.request.tools):
        return None
    for part in count.parts:
        if part.path == path and part.message is not None:
            return part.message
    raise KeyError(path)
