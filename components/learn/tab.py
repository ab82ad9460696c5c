"""The open tab, which reruns without the rest of the page."""

from collections.abc import Callable, Mapping

import streamlit as st

from components.learn.inputs import ClosedTokenizerError
from components.state import tab_memory
from components.widgets import literal
from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.base import Tokenizer

Tokenizers = Mapping[str, Tokenizer]


@st.fragment
def run_tab(show: Callable[[Tokenizers], None], tokenizers: Tokenizers) -> None:
    # In a container, so that the memory stays mounted however many elements the tab draws.
    with st.container(key="learn_open_tab"):
        try:
            show(tokenizers)
        except ClosedTokenizerError as error:
            st.info(literal.markdown(str(error)))
        except TokenprismError as error:
            literal.show_error(error)
    tab_memory.keep()
