"""The provider's own count, asked for with a key that is used once and not kept."""

import streamlit as st

from components.prompt.view import HandedPrompt
from components.widgets.literal import markdown, show_error
from tokenprism.errors import TokenprismError
from tokenprism.requests.providers import ask_provider, provider_for


def provider_button(prompt: HandedPrompt) -> None:
    if st.button(
        "Provider's count", icon=":material/cloud:", type="tertiary", key="prompt_provider"
    ):
        _ask(prompt)


@st.dialog("Ask the provider to count")
def _ask(prompt: HandedPrompt) -> None:
    try:
        count = prompt.count
        provider = provider_for(count.request)
    except TokenprismError as error:
        st.info(markdown(str(error)))
        return
    with st.form("prompt_provider_form", clear_on_submit=True, enter_to_submit=False, border=False):
        st.markdown(markdown(provider.warning))
        key = st.text_input(f"{provider.name} API key", type="password", autocomplete="off")
        st.caption("The key is used for this one call, and is not stored.")
        if not st.form_submit_button(f"Send the request to {provider.name}", type="primary"):
            return
    try:
        answer = ask_provider(count.request, key)
    except TokenprismError as error:
        show_error(error)
        return
    with st.container(horizontal=True):
        st.metric(f"{answer.provider}'s count", f"{answer.tokens:,}")
        st.metric("Counted here", str(count.figure))
    st.caption(markdown(answer.reason))
