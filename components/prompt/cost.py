"""The bill for this prompt, and the same prompt priced on other models."""

import streamlit as st

from components.prompt import settings
from components.prompt.editor import MODELS
from components.prompt.workbench import Workbench
from components.state import choice
from components.widgets.literal import markdown, show_error
from components.widgets.picker import get_tokenizer
from tokenprism.models.prices import price_source
from tokenprism.prompts import cost
from tokenprism.prompts.cost import CURRENT_MODELS, Bill, Offer, Rates, money
from tokenprism.requests.parts import RequestCount

_MOST_MODELS = 20


def show_cost(bench: Workbench) -> None:
    count = bench.count
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _edit_workload(count)
    bill = cost.price(count, settings.workload_of(count), settings.own_rates())
    show_bill(bill)
    st.caption(
        markdown(
            f"{money(bill.per_month)} a month. Prices: {price_source()}. Reply sizes are under "
            "Limits. Cached input assumes a warm cache; some providers charge more to fill it."
        )
    )
    _show_ranking(bench)


def show_bill(bill: Bill) -> None:
    rows = [
        (line.label, f"{line.tokens:,}", money(line.rate), money(line.dollars))
        for line in bill.lines
    ]
    rows.append(("One call", "", "", money(bill.per_call)))
    names = ("Billed as", "Tokens", "Per million", "Cost")
    st.table(
        [dict(zip(names, map(markdown, row), strict=True)) for row in rows],
        border="horizontal",
        alt="The bill for one call",
    )
    for note in bill.notes:
        st.caption(markdown(note))


def _edit_workload(count: RequestCount) -> None:
    request = count.request
    st.number_input("Calls a month", 0, 10**9, step=1000, key=settings.calls_key())
    st.number_input("Input cached, %", 0, 100, step=10, key=settings.cached_key())
    if cost.takes_choices(request):
        settings.override("Choices (n)", "choices", request.choices)
    if cost.takes_best_of(request):
        settings.override("best_of", "best_of", request.best_of, "Every candidate is billed.")
    with st.popover("Rates", icon=":material/edit:"):
        listed = Rates.listed(count.model, count.tokens)
        st.caption(markdown(f"US dollars per million tokens, for {count.model}."))
        settings.override("Input rate", "input_rate", listed.input)
        settings.override("Cached input rate", "cached_rate", listed.cached_input)
        settings.override("Output and reasoning rate", "output_rate", listed.output)


def _show_ranking(bench: Workbench) -> None:
    count = bench.count
    st.markdown("**The same prompt on other models**, cheapest first")
    key = choice("prompt_ranked", list(CURRENT_MODELS))
    with st.expander("Choose the models", type="compact"):
        models = st.multiselect(
            "Models to rank",
            list(dict.fromkeys([*MODELS, *st.session_state[key]])),
            key=key,
            accept_new_options=True,
        )
    ranked = (count.model, *models[:_MOST_MODELS])
    workload, rates = settings.workload_of(count), settings.own_rates()
    ranking = bench.keep(
        "ranking",
        (ranked, workload, rates),
        lambda: cost.rank(count.request, ranked, workload, get_tokenizer, rates),
    )
    _show_offers(ranking.own_tokenizer, "Tokenizer", "Each is counted with its own tokenizer.")
    _show_offers(
        ranking.by_proxy,
        "Proxy",
        "Estimates: these makers have not published their tokenizers, so a proxy stands in.",
    )
    for error in ranking.errors:
        show_error(error)
    if len(models) > _MOST_MODELS:
        st.warning(f"Only the first {_MOST_MODELS} models are ranked.")


def _show_offers(offers: tuple[Offer, ...], counted_by: str, caption: str) -> None:
    if not offers:
        return
    rows = [
        {
            "Model": offer.count.model,
            counted_by: offer.count.tokenizer.name,
            "Input tokens": offer.count.total,
            "Rate in / out": f"{money(offer.rates.input)} / {money(offer.rates.output)}",
            "Per call": money(offer.bill.per_call, offer.count.at_least),
            "Per month": money(offer.bill.per_month, offer.count.at_least),
            "Window": offer.fit.verdict.removeprefix("Window "),
        }
        for offer in offers
    ]
    st.caption(caption)
    st.dataframe(rows, height="content", row_height=30, alt=caption)
