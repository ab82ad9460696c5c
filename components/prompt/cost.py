"""The Cost tab: this call, the conversation so far, a response's usage, and other models."""

import streamlit as st

from components.prompt import settings
from components.prompt.bill import show_bill
from components.prompt.conversation import show_conversation
from components.prompt.ranking import show_ranking
from components.prompt.usage import show_usage
from components.prompt.view import HandedPrompt
from components.widgets.literal import markdown, show_error
from tokenprism.errors import TokenprismError
from tokenprism.models.prices import price_source
from tokenprism.prompts import cost
from tokenprism.prompts.fit import check_fit
from tokenprism.requests import RequestCount


def show_cost(prompt: HandedPrompt) -> None:
    of_the_request, of_a_response, ranking = st.container(), st.container(), st.container()
    with of_a_response:
        show_usage()
    with of_the_request:
        try:
            count = prompt.count
        except TokenprismError as error:
            show_error(error)
            return
        if prompt.is_current:
            settings.keep_figures_for(count.resolved)
        _edit_workload(count)
        workload, rates = settings.workload_of(count), settings.own_rates(count.resolved)
        show_bill(cost.price(count, workload, rates))
        st.caption(markdown(f"Prices: {price_source()}. Cached input assumes a warm cache."))
        show_conversation(count, rates)
    with ranking:
        show_ranking(prompt, workload, rates)


def _edit_workload(count: RequestCount) -> None:
    request, listed = count.request, check_fit(count)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        about = f"`{listed.parameter}` caps output and reasoning together."
        settings.override("Reply, in tokens", "output", listed.reply.output, about)
        settings.override("Calls a month", "calls", "not given")
        settings.override("Input cached, %", "cached_percent", 0)
        with st.popover("Rates and limits", icon=":material/tune:"):
            rates = cost.Rates.listed(count.resolved, count.tokens)
            st.caption(markdown(f"For {count.resolved.title}. Rates are $ a million tokens."))
            settings.override("Input rate", "input_rate", rates.input)
            settings.override("Cached input rate", "cached_rate", rates.cached_input)
            settings.override("Output and reasoning rate", "output_rate", rates.output)
            settings.override("Reasoning, in tokens", "reasoning", listed.reply.reasoning)
            settings.override("Context window", "window", listed.window)
            settings.override("Output limit", "output_limit", listed.output_limit)
            if cost.takes_choices(request):
                settings.override("Choices (n)", "choices", request.choices)
            if cost.takes_best_of(request):
                settings.override("best_of", "best_of", request.best_of, "All are billed.")
