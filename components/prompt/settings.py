"""Numbers that the user may override. Left empty, each shows what is used instead."""

import streamlit as st

from components import state
from components.prompt.bar import OwnFigures
from components.server import pool
from tokenprism.models import Model
from tokenprism.prompts.cost import Rates, Workload
from tokenprism.prompts.fit import Reply
from tokenprism.requests import RequestCount

_MOST = 10**9
_LEAST = {"window": 1, "output_limit": 1, "choices": 1, "best_of": 1}
_OF_ONE_MODEL = ("window", "output_limit", "input_rate", "cached_rate", "output_rate")
_FOR = "prompt_figures_for"


def keep_figures_for(model: Model) -> None:
    """A window or a rate typed for one model would be wrong for the next."""
    if _model_of_the_figures() != model.name:
        state.put(_FOR, model.name)
        for name in _OF_ONE_MODEL:
            state.put(f"prompt_{name}", None)
    state.choice(_FOR, model.name, label="Own rates and limits for")


def override(label: str, name: str, otherwise: float | str | None, help: str | None = None) -> None:
    is_rate = name.endswith("_rate")
    least, most = _bounds(name)
    shown = otherwise if isinstance(otherwise, str | None) else f"{otherwise:,}"
    st.number_input(
        label,
        least,
        most,
        value=None,
        key=state.choice(f"prompt_{name}", None, between=(least, most), label=label),
        persist_state="session",
        step=0.01 if is_rate else 1,
        format="%g" if is_rate else "%d",
        placeholder=shown or "unknown",
        help=help,
    )


def own_figures() -> OwnFigures:
    limits = map(_whole, ("output", "reasoning", "window", "output_limit"))
    output, reasoning, window, output_limit = limits
    rate = _number("input_rate")
    return OwnFigures(_model_of_the_figures(), output, reasoning, window, output_limit, rate)


def own_rates(model: Model) -> Rates:
    if _model_of_the_figures() != model.name:
        return Rates()
    return Rates(*(_number(f"{of}_rate") for of in ("input", "cached", "output")))


def workload_of(count: RequestCount) -> Workload:
    reply = Reply.for_request(count.request, count.resolved, _whole("output"), _whole("reasoning"))
    cached = _whole("cached_percent") or 0
    return Workload(reply, _whole("calls"), cached, _whole("choices"), _whole("best_of"))


def _model_of_the_figures() -> str:
    name = state.recall(_FOR, "")
    model = pool.find(name).model if name else None
    return model.name if model else ""


def _number(name: str) -> float | None:
    value: object = state.recall(f"prompt_{name}", None)
    least, most = _bounds(name)
    return value if isinstance(value, int | float) and least <= value <= most else None


def _whole(name: str) -> int | None:
    return None if (value := _number(name)) is None else int(value)


def _bounds(name: str) -> tuple[float, float]:
    if name.endswith("_rate"):
        return 0.0, float(_MOST)
    return _LEAST.get(name, 0), 100 if name == "cached_percent" else _MOST
