"""Input, cached, output and reasoning tokens against the context window."""

from dataclasses import replace

from tokenprism.errors import TokenprismError
from tokenprism.learn.lessons.lesson import Dial, Finding, Lesson, LessonInput, Quiz, Table
from tokenprism.models import find_model
from tokenprism.models.bills import Bill, money
from tokenprism.models.prices import exact_dollars, price_source
from tokenprism.prompts.fit import Fit, Reply
from tokenprism.prompts.usage import explain_usage

_MODEL = "gpt-5.6-terra"
_QUIZ = {"input": 2_000, "cached": 8_000, "reasoning": 3_000, "output": 500}


def _fit(given: LessonInput) -> Fit:
    numbers = given.numbers
    return Fit(
        numbers["input"] + numbers["cached"],
        Reply(numbers["output"], numbers["reasoning"]),
        find_model(_MODEL).limits,
        parameter="max_output_tokens",
    )


def _bill(given: LessonInput, fit: Fit) -> Bill:
    usage = {
        "input_tokens": fit.input,
        "input_tokens_details": {"cached_tokens": given.numbers["cached"]},
        "output_tokens": fit.reply.tokens,
        "output_tokens_details": {"reasoning_tokens": fit.reply.reasoning},
        "total_tokens": fit.used,
    }
    return explain_usage(usage, _MODEL).bill


def _study(given: LessonInput) -> Finding:
    fit = _fit(given)
    if fit.window is None:
        raise TokenprismError(f"The context window of {_MODEL} is not known.")
    bill = _bill(given, fit)
    rows = [
        [
            x.label,
            f"{x.tokens:,}",
            "unknown" if x.rate is None else exact_dollars(x.rate),
            money(x.dollars),
        ]
        for x in bill.lines
    ]
    rows.append(["Total", f"{fit.used:,}", "", money(bill.per_call)])
    outcome = " ".join([f"{fit.verdict}.", *fit.problems])
    return Finding(
        f"{fit.used:,} tokens against the window of {fit.window:,} in"
        f" {find_model(_MODEL).title}. {outcome}",
        tables=[Table("The bill for one call", ["Kind", "Tokens", "Per million", "Cost"], rows)],
        shares={line.label: line.tokens / max(fit.window, fit.used) for line in bill.lines},
        note=f"Prices: {price_source()}.",
    )


def _quiz(given: LessonInput) -> Quiz:
    question = (
        "A call has {input:,} new and {cached:,} cached input tokens. The model thinks for "
        "{reasoning:,} tokens and answers in {output:,}. How much of the window is used?"
    ).format(**_QUIZ)
    call = replace(given, numbers=_QUIZ)
    return Quiz(question, _fit(call).used, (1, 3_000, 6_000, 12_000), _study(call))


def _dial(key: str, label: str, default: int) -> Dial:
    return Dial(key, label, default, least=0, most=5_000_000, step=10_000)


WINDOW = Lesson(
    key="window",
    name="Context window",
    title="The context window",
    idea="Everything in one call shares a single window: what you send, the hidden reasoning and "
    "the answer. Cached input, a start that the provider has seen lately, is cheaper but takes "
    "just as much room. Reasoning is billed as output, though you never see it.",
    dials=(
        _dial("input", "New input", 60_000),
        _dial("cached", "Cached input", 180_000),
        _dial("reasoning", "Reasoning", 50_000),
        _dial("output", "Output", 20_000),
    ),
    study=_study,
    quiz=_quiz,
)
