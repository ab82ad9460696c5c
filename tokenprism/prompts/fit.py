"""Does a request, with room for its answer, fit the model?"""

from __future__ import annotations

from dataclasses import dataclass

from tokenprism.models.prices import find_prices
from tokenprism.prompts import models
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Api, Request
from tokenprism.tokenizers.names import resolve

DEFAULT_OUTPUT = 1000

_OUTPUT_PARAMETERS = {
    Api.CHAT: "max_completion_tokens",
    Api.RESPONSES: "max_output_tokens",
    Api.COMPLETIONS: "max_tokens",
    Api.ANTHROPIC: "max_tokens",
}


@dataclass(frozen=True)
class Reply:
    """The tokens set aside for one answer. The request's output parameter caps their sum."""

    output: int
    reasoning: int = 0

    @classmethod
    def for_request(
        cls, request: Request, output: int | None = None, reasoning: int | None = None
    ) -> Reply:
        """What is not given comes from the request's own limits."""
        if reasoning is None:
            reasoning = request.reasoning_budget or 0
        if output is None and request.max_output is not None:
            output = max(request.max_output - reasoning, 0)
        if output is None:
            output = 0 if models.is_model(request.model, ".*embed|voyage") else DEFAULT_OUTPUT
        return cls(output, reasoning)

    @property
    def tokens(self) -> int:
        return self.output + self.reasoning


@dataclass(frozen=True)
class Fit:
    """Limits that are not known are None."""

    input: int
    reply: Reply
    window: int | None
    input_limit: int | None
    output_limit: int | None
    parameter: str
    at_least: bool = False

    @property
    def used(self) -> int:
        return self.input + self.reply.tokens

    @property
    def free(self) -> int | None:
        return None if self.window is None else max(self.window - self.used, 0)

    @property
    def share(self) -> float | None:
        return self.used / self.window if self.window else None

    @property
    def problems(self) -> list[str]:
        checks = (
            ("Input and reply are", self.used, "the context window", self.window),
            ("The input is", self.input, "the model's input limit", self.input_limit),
            ("The reply is", self.reply.tokens, "the model's output limit", self.output_limit),
        )
        return [
            f"{what} over {name} of {limit:,} tokens, by {tokens - limit:,}."
            for what, tokens, name, limit in checks
            if limit is not None and tokens > limit
        ]

    @property
    def fits(self) -> bool | None:
        """None when the window, or a part of the input, is not known."""
        if self.problems:
            return False
        return None if self.window is None or self.at_least else True

    @property
    def verdict(self) -> str:
        if self.fits is None:
            return "Window unknown" if self.window is None else "Fits so far"
        return "Fits" if self.fits else "Does not fit"


def check_fit(
    count: RequestCount,
    reply: Reply | None = None,
    window: int | None = None,
    output_limit: int | None = None,
) -> Fit:
    """Check a counted request against the model's limits, or against those given."""
    model, api = count.model, count.request.api
    if models.is_claude(model):
        api = Api.ANTHROPIC
    return Fit(
        input=count.longest_prompt,
        reply=reply or Reply.for_request(count.request),
        window=window or _window(model),
        input_limit=None if window else models.input_limit(model),
        output_limit=output_limit or models.output_limit(model),
        parameter=_OUTPUT_PARAMETERS.get(api, "max_output_tokens or max_completion_tokens"),
        at_least=count.at_least,
    )


def _window(model: str) -> int | None:
    if (prices := find_prices(model)) and prices.context_window:
        return prices.context_window
    resolved = resolve(model)
    return None if resolved.estimate else resolved.entry.context
