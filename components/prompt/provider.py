"""The provider's own count, asked for with a key that is used once and not kept."""

import streamlit as st

from components.prompt import drafts
from components.prompt.summary import show_accuracy
from components.prompt.workbench import Workbench
from components.widgets.literal import markdown, show_error
from tokenprism.errors import TokenprismError
from tokenprism.requests.providers import ProviderError, ask_provider, provider_for

_KEY = "prompt_api_key"
_ANSWER = "prompt_provider_answer"


def show_provider(bench: Workbench) -> None:
    try:
        provider = provider_for(bench.count.request)
    except ProviderError as error:
        st.info(markdown(str(error)))
        return
    with st.form("prompt_provider", enter_to_submit=False):
        st.markdown(markdown(provider.warning))
        st.text_input(f"{provider.name} API key", type="password", key=_KEY, autocomplete="off")
        st.caption("The key is used for this one call, and is not stored.")
        label = f"Send the request to {provider.name}"
        st.form_submit_button(label, type="primary", on_click=_ask, args=(bench,))
    answer = st.session_state.pop(_ANSWER, None)
    if isinstance(answer, TokenprismError):
        show_error(answer)
    elif answer:
        with st.container(horizontal=True):
            st.metric(f"{answer.provider}'s count", f"{answer.tokens:,}")
            st.metric("Counted here", bench.count.total)
        show_accuracy(answer.exact, answer.reason)


def _ask(bench: Workbench) -> None:
    key, st.session_state[_KEY] = st.session_state[_KEY], ""
    try:
        if drafts.current() != bench.draft:
            raise ProviderError("The prompt had just changed, so nothing was sent. Try again.")
        st.session_state[_ANSWER] = ask_provider(bench.count.request, key)
    except TokenprismError as error:
        # A fresh error: the original's traceback would keep the key alive.
        st.session_state[_ANSWER] = ProviderError(str(error))
