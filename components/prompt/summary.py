"""The answer at the top of the page: the total, the fit and the cost."""

from html import escape

import streamlit as st

from components.prompt import settings
from components.prompt.legend import legend_html
from components.widgets.charts import SERIES_COLOURS
from components.widgets.literal import markdown
from tokenprism.prompts.cost import money, price
from tokenprism.prompts.fit import Fit, check_fit
from tokenprism.requests.parts import RequestCount

_MOST_LISTED = 10


def show_summary(count: RequestCount) -> None:
    settings.forget_other_models_figures(count.model)
    fit = settings.fit_of(count)
    total, window, cost = st.columns([5, 5, 3], border=True)
    with total.container(key="prompt_total", gap="xsmall"):
        st.metric(f"Input tokens for {markdown(count.model)}", count.total)
        show_accuracy(count.exact, count.reason)
    with window.container(key="prompt_fit", gap="xsmall"):
        with st.container(horizontal=True):
            st.metric("Context window", fit.verdict)
            with st.popover("Limits", icon=":material/tune:", size="small"):
                _edit_limits(count, fit)
        st.html(_window_bar(fit))
    with cost.container(key="prompt_cost", gap="xsmall"):
        bill = price(count, settings.workload_of(count), settings.own_rates())
        st.metric("Cost per call", markdown(money(bill.per_call, count.at_least)))
        if bill.per_month is None:
            st.caption("No price is listed. Give your own rates under Cost.")
        else:
            monthly = f"{money(bill.per_month)} a month for {bill.calls_per_month:,} calls"
            st.caption(markdown(f"{monthly}, if each reply takes {fit.reply.tokens:,} tokens."))
    for problem in fit.problems:
        st.error(problem)
    if count.uncounted:
        st.warning(f"Not counted, so the real total is higher:\n{_bullets(count.uncounted)}")
    if count.notes:
        st.info(_bullets(count.notes))


def show_accuracy(exact: bool, reason: str) -> None:
    badge = ":green-badge[exact]" if exact else ":gray-badge[estimate]"
    st.markdown(f"{badge} :small[{markdown(reason)}]")


def _bullets(items: tuple[object, ...]) -> str:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return "\n".join(f"- {markdown(str(item))}" for item in [*items[:_MOST_LISTED], *more])


def _edit_limits(count: RequestCount, fit: Fit) -> None:
    listed = check_fit(count)
    settings.override("Reserved for output", "output", fit.reply.output)
    settings.override("Reserved for reasoning", "reasoning", listed.reply.reasoning)
    settings.override("Context window", "window", listed.window)
    settings.override("Output limit", "output_limit", listed.output_limit)
    st.caption(
        f"`{fit.parameter}` caps output and reasoning together. Rate limits and spending limits "
        "are another matter: they belong to your account, and can refuse a request that fits."
    )


def _window_bar(fit: Fit) -> str:
    sizes = {"Input": fit.input, "Output": fit.reply.output, "Reasoning": fit.reply.reasoning}
    pieces = [(*item, colour) for item, colour in zip(sizes.items(), SERIES_COLOURS, strict=False)]
    bar = "".join(
        f'<span style="flex:{size} 0 3px;background:{colour}"></span>'
        for _, size, colour in pieces
        if size
    )
    legend = {f"{name} {size:,}": colour for name, size, colour in pieces}
    used = f"{fit.used:,} of {fit.window:,} ({fit.share:.1%})" if fit.window else f"{fit.used:,}"
    limit = f"{fit.output_limit:,}" if fit.output_limit else "unknown"
    return (
        f'<div class="prompt-window"><div class="bar" role="img" aria-label="{used} tokens used">'
        f'{bar}<span style="flex:{fit.free or 0}"></span></div>'
        f"{legend_html(legend, after=f'= {used}')}"
        f"<p>Output limit {limit}; set yours with {escape(fit.parameter)}.</p></div>"
    )
