"""Does a request, with room for its answer, fit the model? An unknown limit is never met."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tokenprism.figure import Certainty, Figure
from tokenprism.models import Limits, Model
from tokenprism.requests.parts import RequestCount
from tokenprism.requests.request import Api, Request

DEFAULT_OUTPUT = 1000

_OUTPUT_PARAMETERS = {
    Api.CHAT: "max_completion_tokens",
    Api.RESPONSES: "max_output_tokens",
    Api.COMPLETIONS: "max_tokens",
    Api.ANTHROPIC: "max_tokens",
    Api.GEMINI: "maxOutputTokens",
    Api.OLLAMA: "num_predict",
}


@dataclass(frozen=True)
class Reply:
    """The tokens set aside for one answer. The request's output parameter caps their sum."""

    output: int
    reasoning: int = 0

    @classmethod
    def for_request(
        cls, request: Request, model: Model, output: int | None = None, reasoning: int | None = None
    ) -> Reply:
        """What is not given comes from the request's own limits."""
        if model.context is not None:
            return cls(0)
        if reasoning is None:
            reasoning = request.reasoning_budget or 0
        if output is None and request.max_output is not None:
            output = max(request.max_output - reasoning, 0)
        return cls(DEFAULT_OUTPUT if output is None else output, reasoning)

    @property
    def tokens(self) -> int:
        return self.output + self.reasoning


@dataclass(frozen=True)
class Fit:
    """
    >>> from tokenprism.models import find_model
    >>> Fit(300_006, Reply(1000), find_model("gpt-5.2").limits).problems
    ["The input is over the model's input limit of 272,000 tokens, by 28,006."]
    """

    input: int
    """Of a batch, the longest input: the model reads each on its own."""
    reply: Reply
    limits: Limits
    certainty: Certainty = Certainty.EXACT
    parameter: str = "max_output_tokens or max_completion_tokens"
    batch_tokens: int | None = None
    batch_inputs: int | None = None

    @property
    def window(self) -> int | None:
        return self.limits.window

    @property
    def output_limit(self) -> int | None:
        return self.limits.output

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
        return [
            f"{what} over the model's {name} of {limit:,} {unit}, by {amount - limit:,}."
            for what, amount, name, limit, unit in self._checks()
            if limit is not None and amount > limit
        ]

    @property
    def unknown(self) -> list[str]:
        """The limits that apply to this request and are not known."""
        return [name for _, _, name, limit, _ in self._checks() if limit is None]

    @property
    def fits(self) -> bool | None:
        """None when a limit, or a part of the input, is not known."""
        if self.problems:
            return False
        return None if self.unknown else Figure(self.used, self.certainty).within(self.window)

    @property
    def verdict(self) -> str:
        if self.fits is not None:
            return "Fits" if self.fits else "Does not fit"
        if self.unknown:
            return f"{self.unknown[0].removeprefix('context ').capitalize()} unknown"
        return "Fits so far" if self.certainty is Certainty.AT_LEAST else "Count too rough to tell"

    def _checks(self) -> Iterator[tuple[str, int, str, int | None, str]]:
        limits, reply = self.limits, self.reply.tokens
        what = "Input and reply are" if reply else "The input is"
        yield what, self.used, "context window", limits.window, "tokens"
        if limits.input != limits.window:
            yield "The input is", self.input, "input limit", limits.input, "tokens"
        if reply:
            yield "The reply is", reply, "output limit", limits.output, "tokens"
        # A batch that is within the limit of one input is within that of a request too.
        if self.batch_tokens and self.batch_tokens > (limits.window or 0):
            yield "The batch is", self.batch_tokens, "request limit", limits.batch_tokens, "tokens"
        if self.batch_inputs and limits.batch_inputs:
            yield "The batch is", self.batch_inputs, "request limit", limits.batch_inputs, "inputs"


def check_fit(
    count: RequestCount,
    reply: Reply | None = None,
    window: int | None = None,
    output_limit: int | None = None,
) -> Fit:
    """Check a counted request against the model's limits, or against those given."""
    request, model = count.request, count.resolved
    limits = model.limits
    if window:
        shares_freely = limits.output is not None and limits.output == limits.window
        output = window if shares_freely else limits.output
        limits = limits._replace(window=window, input=window, output=output)
    is_batch = request.prompts > 1 and model.context is not None
    api = Api.ANTHROPIC if model.maker == "Anthropic" else request.api
    return Fit(
        count.longest_prompt,
        reply or Reply.for_request(request, model),
        limits._replace(output=output_limit or limits.output),
        count.figure.certainty,
        _OUTPUT_PARAMETERS.get(api, Fit.parameter),
        batch_tokens=count.tokens if is_batch else None,
        batch_inputs=request.prompts if is_batch else None,
    )
