"""The same prompt, counted and priced on other models."""

import time
from concurrent.futures import FIRST_COMPLETED, wait

import streamlit as st

from components import state
from components.prompt.view import HandedPrompt
from components.server import pool
from components.widgets.literal import markdown
from tokenprism.errors import TokenprismError
from tokenprism.models import MODELS, Model
from tokenprism.prompts.cost import CURRENT_MODELS, Offer, Rates, Workload, rank
from tokenprism.requests import RequestCount

_MOST_MODELS = 30
_PATIENCE_SECONDS = 20
# A chat template takes seconds to set up, so models that need one are ranked only on request.
_RANKED = [m.name for m in CURRENT_MODELS if m.framing and m.framing.family != "template"]


def show_ranking(prompt: HandedPrompt, workload: Workload, rates: Rates) -> None:
    st.markdown("**The same prompt on other models**, cheapest first")
    table, below = st.empty(), st.empty()
    key = state.choice("prompt_ranked", _RANKED, label="Models to rank")
    listed = [name for name, model in MODELS.items() if model.kind == "chat"]
    with st.expander("Choose the models", type="compact"):
        names = st.multiselect(
            "Models to rank",
            list(dict.fromkeys([*listed, *st.session_state[key]])),
            key=key,
            persist_state="session",
            accept_new_options=True,
        )
        if len(names) > _MOST_MODELS:
            st.warning(f"Only the first {_MOST_MODELS} models are ranked.")
    own = prompt.count.resolved
    loadings = {name: pool.find(name) for name in [own.name, *names[:_MOST_MODELS]]}

    def count_for(model: Model) -> RequestCount:
        loading = pool.find(model.name)
        if loading.tokenizer is None:
            raise TokenprismError(loading.error or "Its vocabulary is still on its way.")
        return prompt.count_for(model, loading.tokenizer)

    # The table fills as vocabularies arrive. Each drawing also lets a click cut the wait short.
    models = [each.model for each in loadings.values() if each.model]
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        awaited = {each.future for each in loadings.values() if not each.future.done()}
        ranking = rank(count_for, models, workload, {own: rates})
        with table:
            _show_offers(ranking.offers)
        if not awaited or time.monotonic() > deadline:
            break
        below.caption(f"Loading vocabularies: {len(awaited)} to come…")
        wait(awaited, 1, FIRST_COMPLETED)
    missing = {model.title: str(error) for model, error in ranking.errors}
    missing |= {name: str(each.error) for name, each in loadings.items() if not each.model}
    below.empty()
    if missing:
        with below.expander(markdown(f"Not ranked: {', '.join(missing)}"), type="compact"):
            for name, why in missing.items():
                st.caption(markdown(f"{name}: {why}"))
            st.button("Try again", key="prompt_rank_again", on_click=_retry, args=(list(loadings),))


def _retry(names: list[str]) -> None:
    for name in names:
        pool.find(name, retry=True)


def _show_offers(offers: tuple[Offer, ...]) -> None:
    # Numbers stay numbers, so that the columns sort. The sign of each row's certainty is apart.
    rows = [
        {
            "Model": offer.model.title,
            "Count": offer.count.figure.certainty.name.lower().replace("_", " "),
            "Input tokens": offer.count.tokens,
            "Per call": offer.bill.per_call,
            "Per month": offer.bill.per_month,
            "Input rate": (listed := Rates.listed(offer.model, offer.count.tokens)).input,
            "Output rate": listed.output,
            "Fit": offer.fit.verdict,
        }
        for offer in offers
    ]
    column = st.column_config.NumberColumn
    has_volume = any(offer.bill.calls_per_month is not None for offer in offers)
    rate = column(format="$%g", help="Listed, in dollars a million tokens")
    formats = {
        "Input tokens": column(format="localized"),
        "Per call": column(format="$%.6f"),
        "Per month": column(format="dollar") if has_volume else None,
        "Input rate": rate,
        "Output rate": rate,
    }
    alt = "The prompt's tokens and cost on each model"
    st.dataframe(
        rows, column_config=formats, placeholder="unknown", height="content", row_height=30, alt=alt
    )
