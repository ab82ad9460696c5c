"""The left side of the page: the model, and the prompt as text, messages or a request."""

import streamlit as st

from components.prompt import drafts, example
from components.state import choice
from components.widgets.literal import markdown
from tokenprism.errors import TokenprismError
from tokenprism.files.decoding import decode_text
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.prompts.cost import CURRENT_MODELS
from tokenprism.prompts.draft import Draft
from tokenprism.requests.json_fields import spell_path
from tokenprism.requests.request import Request, Text

MODELS = (*CURRENT_MODELS, "gpt-4.1", "gpt-4o", "qwen3", "deepseek-v3", "gpt-oss", "smollm2")
_AS_IN_REQUEST = "As in the request"
_ROLES = ("system", "developer", "user", "assistant")
_MOST_OFFERED = 200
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
    drafts.keep_hidden_forms_out_of_links()
    return drafts.current(), model


def pick_text(request: Request) -> Text:
    """One of the request's texts: at first, the longest."""
    texts = {spell_path(block.path): (label, block) for label, block in request.texts()}
    longest = sorted(texts, key=lambda path: -len(texts[path][1].text))[:_MOST_OFFERED]
    if len(longest) == 1:
        return texts[longest[0]][1]
    offered = [path for path in texts if path in longest]
    key = choice("prompt_picked_text", longest[0], among=offered)
    path = st.selectbox("Message or tool", offered, format_func=lambda at: texts[at][0], key=key)
    return texts[path][1]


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
    draft = drafts.current()
    source = draft.source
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
    if is_text and draft.starts_like_json and '"model"' in source:
        _offer_other_form(drafts.REQUEST, "Count it as an API request")
    if not is_text and source.strip() and not draft.starts_like_json:
        _offer_other_form(drafts.TEXT, "Count it as plain text")


def _offer_other_form(form: str, label: str) -> None:
    def move() -> None:
        drafts.open_as(form, label, drafts.current().source)

    st.button(label, type="primary", on_click=move)


def _keep_line_ends(before: str) -> None:
    key = drafts.source_key()
    st.session_state[key] = with_line_ends_of(before, st.session_state[key])


def _edit_messages() -> None:
    with st.container(height=_HEIGHT, border=False):
        for at, keys in enumerate(drafts.message_keys()):
            role, content = (st.session_state[key] for key in keys.values())
            with st.container(horizontal=True, horizontal_alignment="distribute"):
                st.selectbox(
                    f"Role of message {at + 1}",
                    list(dict.fromkeys([*_ROLES, role])),
                    key=keys["role"],
                    label_visibility="collapsed",
                    width=150,
                )
                st.button(f"Remove {at + 1}", type="tertiary", on_click=_remove, args=(at,))
            st.text_area(
                f"Message {at + 1}",
                key=keys["content"],
                height=200 if len(content) > 200 else 80,
                label_visibility="collapsed",
            )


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
        full = len(drafts.messages()) >= drafts.MOST_MESSAGES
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
    is_json = drafts.form() == drafts.REQUEST and Draft(decoded.text, True).starts_like_json
    drafts.open_as(drafts.REQUEST if is_json else drafts.TEXT, f"Open {file.name}", decoded.text)
    if decoded.encoding not in ("ascii", "utf-8"):
        st.toast(markdown(f"Read {file.name} as {decoded.encoding}."))
