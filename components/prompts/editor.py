"""The left side of the page: the model, and the prompt as text, messages or a request."""

import streamlit as st

from components.literal import markdown
from components.prompts import drafts, example
from components.state import choice
from tokenprism.errors import TokenprismError
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.prompts.cost import CURRENT_MODELS
from tokenprism.prompts.draft import Draft
from tokenprism.prompts.request import Request, Text
from tokenprism.text import decode_text

MODELS = (*CURRENT_MODELS, "gpt-4.1", "gpt-4o", "qwen3", "deepseek-v3", "gpt-oss", "smollm2")
_AS_IN_REQUEST = "As in the request"
_ROLES = ("system", "developer", "user", "assistant")
_MOST_MESSAGES = 100
# Past this, a browser's text area stalls the page on every rerun.
LONGEST_EDITED = 300_000
_HEIGHT = 440


def edit_prompt() -> tuple[Draft, str | None]:
    """Draw the editor. The model is None where the request's own is to be used."""
    drafts.follow_the_users_text()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.segmented_control(
            "Input", drafts.FORMS, key=drafts.form_key(), required=True, size="large"
        )
        model = _pick_model()
    if drafts.form() == drafts.MESSAGES:
        _edit_messages()
    else:
        _edit_source()
    with st.container(horizontal=True, vertical_alignment="center"):
        _draw_buttons()
    return drafts.current(), model


def pick_text(request: Request) -> Text:
    """One of the request's texts: at first, the longest."""
    texts = sorted(request.texts(), key=lambda each: -len(each[1].text))[:_MOST_MESSAGES]
    if len(texts) == 1:
        return texts[0][1]
    labels = {block.path: label for label, block in texts}
    paths = [block.path for _, block in request.texts() if block.path in labels]
    path = st.selectbox(
        "Message", paths, paths.index(texts[0][1].path), labels.__getitem__, key="prompt_message"
    )
    return next(block for _, block in texts if block.path == path)


def with_line_ends_of(before: str, edited: str) -> str:
    """A browser's text area hands back LF, whatever it was given."""
    if "\r" not in before:
        return edited
    if before.count("\r\n") == before.count("\n") == before.count("\r"):
        return edited.replace("\r\n", "\n").replace("\n", "\r\n")
    st.toast("The text had mixed line ends. Editing it here made them all LF.")
    return edited


def _pick_model() -> str | None:
    if drafts.form() == drafts.REQUEST:
        key, offered = choice("prompt_request_model", _AS_IN_REQUEST), [_AS_IN_REQUEST, *MODELS]
    else:
        key, offered = choice("prompt_model", example.MODEL), list(MODELS)
    model = st.selectbox(
        "Model",
        list(dict.fromkeys([*offered, st.session_state[key]])),
        key=key,
        accept_new_options=True,
        help="Type any other model, tokenizer or Hugging Face repo.",
    )
    return None if model == _AS_IN_REQUEST else model


def _edit_source() -> None:
    source = drafts.current().source
    if len(source) > LONGEST_EDITED and not st.toggle("Edit it here, though it is long"):
        st.caption(f"The start of {len(source):,} characters.")
        st.code(source[:3000], language=None, wrap_lines=True, height=_HEIGHT - 80)
        return
    is_text = drafts.form() == drafts.TEXT
    st.text_area(
        "Your text" if is_text else "Request body",
        key=drafts.source_key(),
        height=_HEIGHT,
        label_visibility="collapsed",
        placeholder="Paste a prompt." if is_text else "Paste an OpenAI or Anthropic request body.",
        on_change=_keep_line_ends if is_text and "\r" in source else None,
        args=(source,),
    )
    if is_text and "\r\n" in source:
        st.caption("This text has Windows line ends (CRLF), which are counted.")
    if is_text and source.lstrip().startswith("{") and '"model"' in source:
        st.caption(
            "This is counted as text. To count it as an API request, paste it under Request."
        )
    if not is_text and source.lstrip()[:1] not in "{[`":
        st.caption("Request takes JSON. For a plain prompt, choose Text.")


def _keep_line_ends(before: str) -> None:
    key = drafts.source_key()
    st.session_state[key] = with_line_ends_of(before, st.session_state[key])


def _edit_messages() -> None:
    with st.container(height=_HEIGHT, border=False):
        for at, message in enumerate(drafts.messages()[:_MOST_MESSAGES]):
            for field, value in message.items():
                st.session_state[_widget(field, at)] = value
            with st.container(horizontal=True, horizontal_alignment="distribute"):
                st.selectbox(
                    f"Role of message {at + 1}",
                    list(dict.fromkeys([*_ROLES, message["role"]])),
                    key=_widget("role", at),
                    on_change=_edit_message,
                    args=("role", at),
                    label_visibility="collapsed",
                    width=150,
                )
                st.button(f"Remove {at + 1}", type="tertiary", on_click=_remove, args=(at,))
            st.text_area(
                f"Message {at + 1}",
                key=_widget("content", at),
                on_change=_edit_message,
                args=("content", at),
                height=200 if len(message["content"]) > 200 else 80,
                label_visibility="collapsed",
            )


def _widget(field: str, at: int) -> str:
    return f"prompt_message_{field}_{at}"


def _edit_message(field: str, at: int) -> None:
    messages = drafts.messages()
    messages[at][field] = st.session_state[_widget(field, at)]
    drafts.set_messages(messages)


def _add() -> None:
    messages = drafts.messages()
    role = "assistant" if messages and messages[-1]["role"] == "user" else "user"
    drafts.set_messages([*messages, {"role": role, "content": ""}])


def _remove(at: int) -> None:
    messages = drafts.messages()
    drafts.replace("Remove a message", drafts.of_messages(messages[:at] + messages[at + 1 :]))


def _draw_buttons() -> None:
    draft, steps = drafts.current(), drafts.history()
    if drafts.form() == drafts.MESSAGES:
        full = len(drafts.messages()) >= _MOST_MESSAGES
        st.button("Add a message", icon=":material/add:", on_click=_add, disabled=full)
    else:
        with st.popover("Open", icon=":material/upload_file:"):
            st.file_uploader(
                "A text file or a JSON request",
                key="prompt_file",
                on_change=_open_file,
                max_upload_size=MAX_FILE_BYTES // 10**6,
            )
    st.download_button(
        "Save",
        draft.as_bytes,
        "prompt.json" if draft.is_json else "prompt.txt",
        icon=":material/download:",
        on_click="ignore",
    )
    st.button(
        "Undo",
        icon=":material/undo:",
        on_click=drafts.undo,
        disabled=not steps,
        help=markdown(steps[-1].title) if steps else None,
    )


def _open_file() -> None:
    if not (file := st.session_state["prompt_file"]):
        return
    try:
        decoded = decode_text(file.getvalue(), file.name)
    except TokenprismError as error:
        st.toast(markdown(str(error)), icon=":material/error:", duration="long")
        return
    drafts.replace(f"Open {file.name}", Draft(decoded.text, drafts.form() == drafts.REQUEST))
    if decoded.encoding not in ("ascii", "utf-8"):
        st.toast(markdown(f"Read {file.name} as {decoded.encoding}."))
