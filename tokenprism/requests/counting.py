"""Count a request by the rule that suits its model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tokenprism.prompts.models import has_newer_claude_tokenizer
from tokenprism.requests.framing import add_framed
from tokenprism.requests.parts import Kind, Part, RequestCount
from tokenprism.requests.reading import read_request
from tokenprism.requests.request import Request
from tokenprism.requests.tally import Tally
from tokenprism.requests.templates import ChatTemplate, count_rendered, find_template
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.loading import load_entry
from tokenprism.tokenizers.names import resolve

Load = Callable[[str], Tokenizer]

_NEWER_CLAUDE_EXTRA = 0.3
_BASE64_MARK = ";base64,"


def load_by_name(name: str) -> Tokenizer:
    """Unlike `tokenprism.load`, this never takes a request's model name for a path."""
    return load_entry(resolve(name).entry)


def request_tokens(
    body: Mapping[str, Any] | Sequence[Any], model: str | None = None
) -> RequestCount:
    """Count an API request, or a list of messages, without sending it anywhere.

    >>> body = {"model": "gpt-4", "messages": [{"role": "user", "content": "hello"}]}
    >>> count = request_tokens(body)
    >>> count.tokens, count.exact
    (8, False)
    """
    request = read_request(body, model)
    return Meter.for_request(request).count(request)


@dataclass(frozen=True)
class Meter:
    """What it takes to count requests for one model, loaded once."""

    model: str
    tokenizer: Tokenizer
    proxy_reason: str | None
    template: ChatTemplate | None

    @classmethod
    def for_request(
        cls, request: Request, load: Load = load_by_name, model: str | None = None
    ) -> Meter:
        model = model or request.model
        resolved = resolve(model)
        # Loading comes first: `load` decides whether this repo may be touched at all.
        tokenizer = load(resolved.entry.name if resolved.estimate else model)
        template = None
        if (
            request.has_messages
            and resolved.entry.source == "Hugging Face"
            and not resolved.estimate
        ):
            template = find_template(resolved.entry.location, bool(request.tools))
        return cls(model, tokenizer, resolved.estimate, template)

    def count(
        self, request: Request, sections: bool = True, known: dict[str, int] | None = None
    ) -> RequestCount:
        """`known` holds the counts of texts that need not be tokenized, and gains the others."""
        request = replace(request, model=self.model)
        tally = Tally(request, self.tokenizer, self.proxy_reason, sections, known)
        if sections and any(_BASE64_MARK in block.text for _, block in request.texts()):
            tally.notes.append(
                "A base64 data URL is being counted as text. Sent as an image or file part, it "
                "would count by its pixels or pages, which is usually far less."
            )
        if self.template:
            return count_rendered(tally, self.template)
        if request.has_messages:
            add_framed(tally)
        else:
            for label, block in request.texts():
                tally.add_text(label, block.text)
        if has_newer_claude_tokenizer(self.model):
            _allow_for_newer_claude(tally)
        return tally.finish()


def _allow_for_newer_claude(tally: Tally) -> None:
    written = sum(part.tokens for part in tally.parts if part.text)
    note = "Anthropic says that this model's tokenizer gives about 30% more tokens than its last."
    extra = round(written * _NEWER_CLAUDE_EXTRA)
    tally.parts.append(Part(Kind.FRAMING, "Allowance for Claude's tokenizer", extra, note=note))
    tally.reasons.append("30% is added for Claude's newer tokenizer.")
