"""The provider's own count, asked for with a key that is used once and not kept."""

import streamlit as st

from components.prompt.view import HandedPrompt
from components.widgets.literal import markdown, show_error
from tokenprism.errors import TokenprismError
from tokenprism.requests.providers import ProviderError, ask_provider, provider_for
from tokenprism.requests.request import Request

_KEY, _ANSWER = "_prompt_api_key", "_prompt_provider_answer"


def provider_button(prompt: HandedPrompt) -> None:
    if st.button(
        "Provider's count", icon=":material/cloud:", type="tertiary", key="prompt_provider"
    ):
        _dialog(prompt)


@st.dialog("Ask the provider to count")
def _dialog(prompt: HandedPrompt) -> None:
    try:
        count = prompt.count
        provider = provider_for(count.request)
    except TokenprismError as error:
        st.info(markdown(str(error)))
        return
    with st.form("prompt_provider_form", enter_to_submit=False, border=False):
        st.markdown(markdown(provider.warning))
        st.text_input(f"{provider.name} API key", type="password", key=_KEY, autocomplete="off")
        st.caption("The key is used for this one call, and is not stored.")
        label = f"Send the request to {provider.name}"
        st.form_submit_button(label, type="primary", on_click=_ask, args=(count.request,))
    answer = st.session_state.pop(_ANSWER, None)
    if isinstance(answer, TokenprismError):
        show_error(answer)
    elif answer:
        with st.container(horizontal=True):
            st.metric(f"{answer.provider}'s count", str(answer.figure))
            st.metric("Counted here", str(count.figure))
        st.caption(markdown(answer.reason))


def _ask(request: Request) -> None:
    key, st.session_state[_KEY] = st.session_state[_KEY], ""
    try:
        st.session_state[_ANSWER] = ask_provider(request, key)
    except TokenprismError as error:
        # A fresh error: the original's traceback would keep the key alive.
        st.session_state[_ANSWER] = ProviderError(str(error))
