"""Numbers that the user may override. Left empty, each shows what is used instead."""

import streamlit as st

from components.state import choice
from tokenprism.prompts.cost import Rates, Workload
from tokenprism.prompts.fit import Fit, Reply, check_fit
from tokenprism.requests.parts import RequestCount

_MOST = 10**9
_LEAST = {"window": 1, "output_limit": 1, "choices": 1, "best_of": 1}
_OF_ONE_MODEL = ("window", "output_limit", "input_rate", "cached_rate", "output_rate")


def forget_other_models_figures(model: str) -> None:
    """A window or a rate typed for one model would be wrong for the next."""
    key = choice("prompt_figures_for", model)
    if st.session_state[key] != model:
        st.session_state[key] = model
        for name in _OF_ONE_MODEL:
            st.session_state[_key(name)] = None


def override(label: str, name: str, otherwise: float | None, help: str | None = None) -> None:
    is_rate = name.endswith("_rate")
    least, most = _bounds(name)
    st.number_input(
        label,
        least,
        most,
        value=None,
        key=_key(name),
        step=0.01 if is_rate else 1,
        format="%g" if is_rate else "%d",
        placeholder="unknown" if otherwise is None else f"{otherwise:,}",
        help=help,
    )


def calls_key() -> str:
    return choice("prompt_calls", 10_000, between=(0, _MOST))


def cached_key() -> str:
    return choice("prompt_cached_percent", 0, between=(0, 100))


def fit_of(count: RequestCount) -> Fit:
    return check_fit(count, _reply(count), _whole("window"), _whole("output_limit"))


def workload_of(count: RequestCount) -> Workload:
    calls, cached = st.session_state[calls_key()], st.session_state[cached_key()]
    return Workload(_reply(count), calls, cached, _whole("choices"), _whole("best_of"))


def own_rates() -> Rates:
    return Rates(*(st.session_state[_key(f"{of}_rate")] for of in ("input", "cached", "output")))


def _reply(count: RequestCount) -> Reply:
    return Reply.for_request(count.request, _whole("output"), _whole("reasoning"))


def _whole(name: str) -> int | None:
    value = st.session_state[_key(name)]
    return None if value is None else int(value)


def _bounds(name: str) -> tuple[float, float]:
    return (0.0, float(_MOST)) if name.endswith("_rate") else (_LEAST.get(name, 0), _MOST)


def _key(name: str) -> str:
    return choice(f"prompt_{name}", None, between=_bounds(name))
