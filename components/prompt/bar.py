"""What the bar says."""

import re
from typing import Any, NamedTuple

from tokenprism.models import Model
from tokenprism.models.bills import money
from tokenprism.prompts.cost import Rates, cost_of
from tokenprism.prompts.fit import Reply, check_fit
from tokenprism.requests import RequestCount

_TARGET = re.compile(
    r"(\d{1,9}(?:\.\d{1,3})?)k|(\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})", re.IGNORECASE
)
_MOST_REASONS = 8


class OwnFigures(NamedTuple):
    """What the user has typed under Cost, for the model named. None is the listed figure."""

    model: str = ""
    output: int | None = None
    reasoning: int | None = None
    window: int | None = None
    output_limit: int | None = None
    input_rate: float | None = None

    def of(self, model: Model) -> "OwnFigures":
        return self if self.model == model.name else OwnFigures("", self.output, self.reasoning)


def read_target(typed: str) -> int | None:
    """
    >>> read_target("4,000"), read_target("1.5k"), read_target("soon")
    (4000, 1500, None)
    """
    if not (found := _TARGET.fullmatch(typed.strip())):
        return None
    return round(float(found[1]) * 1000) if found[1] else int(re.sub(r"\D", "", found[2]))


def signed(change: int) -> str:
    return f"{change:+,}".replace("-", "−") if change else ""


def bar(count: RequestCount, first: int | None, target: str, own: OwnFigures) -> dict[str, Any]:
    model, figure = count.resolved, count.figure
    own = own.of(model)
    reply = Reply.for_request(count.request, model, own.output, own.reasoning)
    fit = check_fit(count, reply, own.window, own.output_limit)
    share = f": {_percent(fit.share)} of the window" if fit.share is not None else ""
    dollars = cost_of(model, count.tokens, rates=Rates(own.input_rate))
    cost = f"{money(dollars, figure.certainty)} a call for this input"
    change = 0 if first is None else count.tokens - first
    percent = f" ({_percent(abs(change) / first)})" if first else ""
    goal = read_target(target)
    left, met = _towards(count, goal) if goal is not None else ("a number?" if target else "", None)
    uncounted = [f"Not counted: {each}" for each in count.uncounted[:_MOST_REASONS]]
    return {
        "model": model.title,
        "total": count.tokens,
        "figure": str(figure),
        "reasons": [count.reason, *uncounted, *count.notes, *fit.problems],
        "change": f"{signed(change)}{percent} since opening" if change else "",
        "left": left,
        "share": min(goal / (count.tokens or 1), 1) if goal else 0,
        "fit": fit.problems[0] if fit.problems else fit.verdict + share,
        "cost": "No listed price" if dollars is None else cost,
        "tones": {
            "change": "good" if change < 0 else "bad",
            "left": "good" if met else "",
            "fit": "bad" if fit.problems else "",
        },
    }


def _towards(count: RequestCount, target: int) -> tuple[str, bool | None]:
    met, gap = count.figure.within(target), abs(count.tokens - target)
    if met is None:
        return "not shown to be met", None
    return f"met, {gap:,} to spare" if met else f"{gap:,} to cut", met


def _percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if share < 0.1 else f"{share:.0%}"
