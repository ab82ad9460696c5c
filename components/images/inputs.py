"""What to count, and with which models."""

from functools import cache
from pathlib import Path

import streamlit as st

from components.images.previews import Previews
from components.state import choice, left_out, private
from components.widgets.literal import markdown, show_error
from components.widgets.model_lists import names_to_offer
from components.widgets.uploads import Upload, kept_uploads
from tokenprism.errors import TokenprismError
from tokenprism.images.catalog import AUTO, DEFAULT_MODELS, DETAILS, QWEN, rules_of
from tokenprism.images.cheaper import SAMPLINGS
from tokenprism.images.limits import MAX_SIDE, MAX_VIDEO_BYTES
from tokenprism.images.media import Media, read_media
from tokenprism.images.quotes import Settings
from tokenprism.images.rules.base import Size
from tokenprism.limits import MAX_COLUMNS, MAX_FILE_BYTES
from tokenprism.models import Model, find_model

_HERE = Path(__file__).parent
_SOURCES = {"files": "Files", "just_a_size": "Just a size"}
_EXAMPLE = "example"
_INVITATION = (
    f" Add your own above: pictures of up to {MAX_FILE_BYTES // 10**6} MB, or videos of up to"
    f" {MAX_VIDEO_BYTES // 10**6} MB."
)
_UPLOADER = "images_uploader"
# On a phone the models get a row of their own. The uploader's own hint has only the video limit.
_STYLE = f"""<style>
.st-key-images_models {{ min-width: min(22rem, 100%); }}
@media (max-width: 640px) {{
  .st-key-{_UPLOADER} [data-testid=stFileUploaderDropzoneInstructions] {{ display: none; }}
}}
</style>"""
_NEWEST = "_images_newest"

_paste_button = st.components.v2.component(
    "paste_picture",
    html='<button type="button">Paste a picture</button><div role="status"></div>',
    css=(_HERE / "paste.css").read_text(encoding="utf-8"),
    js=(_HERE / "paste.js").read_text(encoding="utf-8"),
)


def pick_files() -> dict[str, Media]:
    """The readable uploads, a typed size or the example, each under a key of its own."""
    with st.container(horizontal=True, vertical_alignment="center"):
        source = st.segmented_control(
            "What to count",
            _SOURCES,
            format_func=_SOURCES.__getitem__,
            key=choice("images_source", "files", _SOURCES, label="What to count"),
            persist_state="session",
            required=True,
            label_visibility="collapsed",
        )
        if source == "just_a_size":
            size = Size(_side("Width", 1920), _side("Height", 1080))
            return {str(size): Media(str(size), size)}
        _paste_button(data={"container": _UPLOADER}, width=150)
        with st.container(key=_UPLOADER):
            uploads = kept_uploads(
                "Pictures or videos",
                "images_files",
                max_upload_size=MAX_VIDEO_BYTES // 10**6,
                label_visibility="collapsed",
            )
    files = _read(uploads)
    if not uploads:
        return {_EXAMPLE: _example()}
    left_out("uploaded pictures and videos")
    return files


def pick_models(files: dict[str, Media]) -> tuple[dict[str, Model], Settings]:
    st.html(_STYLE)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = choice("images_models", list(DEFAULT_MODELS))
        names = st.multiselect(
            "Models",
            _names_to_offer(),
            key=key,
            persist_state="session",
            accept_new_options=True,
            select_all=False,
            filter_mode="contains",
            max_selections=MAX_COLUMNS,
            wrap=True,
        )
        detail = st.selectbox(
            "Detail",
            DETAILS,
            key=choice("images_detail", AUTO, among=DETAILS),
            persist_state="session",
            help="OpenAI's detail and Gemini's media resolution. Other models ignore it.",
            width=130,
        )
        fps = _sampling() if any(media.clip for media in files.values()) else None
        budget = st.container(width="content")
    models = _find_models(names)
    with budget:
        has_budget = any(rules_of(model).source is QWEN for model in models.values())
        return models, Settings(detail, fps, _qwen_budget() if has_budget else None)


@cache
def _names_to_offer() -> list[str]:
    """In the shared picker's order, in which Enter takes the name that was typed."""
    return [name for name in names_to_offer() if find_model(name).image_rule]


def _find_models(names: list[str]) -> dict[str, Model]:
    models = {}
    for name in names[:MAX_COLUMNS]:
        try:
            rules_of(model := find_model(name))
            models[name] = model
        except TokenprismError as error:
            show_error(error)
    return models


def pick_shown(files: dict[str, Media]) -> str:
    """The file to look at closely: at first, the newest."""
    if len(files) > 1:
        # Numbered, for phones give many files the same name.
        labels = {
            key: f"{number}. {media.name} · {media.describe()}"
            for number, (key, media) in enumerate(files.items(), 1)
        }
        newest = list(files)[-1]
        key = private("images_shown", newest)
        if st.session_state[key] not in files or st.session_state.get(_NEWEST) != newest:
            st.session_state[key] = st.session_state[_NEWEST] = newest
        return st.selectbox(
            "File shown",
            list(files),
            format_func=labels.__getitem__,
            key=key,
            persist_state="session",
        )
    [(key, media)] = files.items()
    if media.data:
        hint = _INVITATION if key == _EXAMPLE else ""
        st.caption(f"{markdown(media.name)}, {media.describe()}.{hint}")
    return key


def own_previews() -> Previews:
    previews: Previews = st.session_state.setdefault("_images_previews", Previews())
    return previews


def _side(label: str, default: int) -> int:
    key = choice(f"images_{label.lower()}", default, between=(1, MAX_SIDE))
    return st.number_input(
        f"{label} in pixels", 1, MAX_SIDE, key=key, persist_state="session", width=170
    )


def _sampling() -> float | None:
    labels = {name: sampling.label for name, sampling in SAMPLINGS.items()}
    key = choice("images_sampling", "makers_default", labels, label="Video frames")
    name = st.selectbox(
        "Video frames",
        labels,
        format_func=labels.__getitem__,
        key=key,
        persist_state="session",
        width=210,
    )
    return SAMPLINGS[name].fps


def _qwen_budget() -> int | None:
    key = choice("images_max_pixels", 0, between=(0, 100_000_000))
    hint = "The processor's max_pixels. 0 is the model's own."
    budget = st.number_input(
        "Qwen pixel limit",
        0,
        100_000_000,
        step=50_176,
        key=key,
        persist_state="session",
        help=hint,
        width=170,
    )
    return budget or None


def _read(uploads: list[Upload]) -> dict[str, Media]:
    """Each upload is read once. A broken one is named, and the others go on."""
    known = st.session_state.get("_images_read", {})
    read = {upload.id: known.get(upload.id) or _read_one(upload) for upload in uploads}
    st.session_state["_images_read"] = read
    for result in read.values():
        if isinstance(result, TokenprismError):
            show_error(result)
    return {key: result for key, result in read.items() if isinstance(result, Media)}


def _read_one(upload: Upload) -> Media | TokenprismError:
    try:
        return read_media(upload.data, upload.name)
    except TokenprismError as error:
        return error


@cache
def _example() -> Media:
    return read_media((_HERE / "example.jpg").read_bytes(), "example.jpg")
