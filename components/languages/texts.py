"""Which parallel text the page counts, and how it gets hold of it."""

import threading
import zlib
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import Any

import streamlit as st
from cachetools import LRUCache

from components import state
from components.languages.progress import progress_bar
from components.widgets import literal
from components.widgets.uploads import Upload, kept_uploads
from tokenprism.errors import TokenprismError
from tokenprism.languages import flores
from tokenprism.languages.corpus import Corpus
from tokenprism.languages.limits import MAX_TRANSLATION_BYTES
from tokenprism.languages.names import ENGLISH, flores_names
from tokenprism.languages.sample import sample_corpus
from tokenprism.languages.shipped import FLORES
from tokenprism.text import printable

_KINDS = {"flores": FLORES, "sample": "Built-in sample", "own": "Your translations"}
_MAX_UPLOAD_MB = MAX_TRANSLATION_BYTES // 1_000_000
_PROBLEMS_SHOWN = 3
_GIVEN_ARCHIVE = "_languages_archive"
_EXAMPLE = (
    "key,en,es,kk\nhello,Good morning,Buenos días,Қайырлы таң\nthanks,Thank you,Gracias,Рақмет"
)


def _size(corpus: Corpus) -> int:
    texts = [corpus.keys, *corpus.columns.values()]
    return sum(80 * len(column) + 2 * sum(map(len, column)) for column in texts)


# Uploads go by their unguessable IDs, so one visitor never gets another's.
_corpora: LRUCache[Hashable, Corpus] = LRUCache(500_000_000, _size)
_lock = threading.Lock()


@dataclass(frozen=True)
class Text:
    kind: str
    corpus: Corpus | None
    """None for FLORES-200, whose figures are shipped and whose sentences may not be at hand."""

    @property
    def languages(self) -> list[str]:
        return list(self.corpus.columns if self.corpus else flores_names())

    @property
    def source(self) -> str:
        return self.corpus.source if self.corpus else ENGLISH

    @property
    def is_own(self) -> bool:
        return self.kind == "own"

    def setting(self, name: str, default: Any, among: Collection[str]) -> str:
        """A widget's key. The user's own column names stay out of share links."""
        if not self.is_own:
            return state.choice(f"languages_{self.kind}_{name}", default, among)
        return state.private(f"languages_own_{name}_{zlib.crc32(ascii(among).encode())}", default)


def pick_kind() -> str:
    key = state.choice("languages_text", "flores", _KINDS)
    return (
        st.segmented_control(
            "Text",
            list(_KINDS),
            format_func=_KINDS.__getitem__,
            required=True,
            key=key,
            width="stretch",
        )
        or "flores"
    )


def open_text(kind: str) -> Text | None:
    """None until the user has given translations that can be read."""
    if kind != "own":
        return Text(kind, sample_corpus() if kind == "sample" else None)
    uploads = _uploads()
    if not uploads:
        st.markdown(
            "Name each file, folder or column after its language: `de.json`,"
            " `locales/de/app.po`, or as in this table."
        )
        st.code(_EXAMPLE, language=None)
        return None
    state.left_out("uploaded translations")
    try:
        corpus = _read(uploads)
    except TokenprismError as error:
        literal.show_error(error)
        return None
    for problem in corpus.problems[:_PROBLEMS_SHOWN]:
        literal.show_error(problem)
    if rest := corpus.problems[_PROBLEMS_SHOWN:]:
        with st.expander(f"More that could not be read: {len(rest):,}"):
            st.text("\n".join(map(printable, rest)))
    return Text(kind, corpus)


def flores_at_hand() -> Corpus | None:
    with _lock:
        corpus = _corpora.get(FLORES) or _corpora.get(st.session_state.get(_GIVEN_ARCHIVE))
    if corpus is None and (corpus := flores.cached_flores()):
        _keep(FLORES, corpus)
    return corpus


def offer_flores(reason: str, key: str) -> Corpus | None:
    """Offer the download or an upload, and return the text once it is there."""
    offer = st.empty()
    corpus = None
    with offer.container(border=True):
        st.markdown(reason)
        with st.container(horizontal=True):
            wanted = st.button(
                "Download FLORES-200 (26 MB)", key=f"{key}_get", icon=":material/download:"
            )
            with st.popover("Use my copy"):
                given = st.file_uploader(
                    "flores200_dataset.tar.gz", key=f"{key}_copy", max_upload_size=_MAX_UPLOAD_MB
                )
        try:
            if wanted:
                with progress_bar("Downloading FLORES-200") as report:
                    corpus = _keep(FLORES, flores.download_flores(report))
            elif given:
                corpus = _keep(given.file_id, _whole_flores(given.name, given.getvalue()))
                st.session_state[_GIVEN_ARCHIVE] = given.file_id
        except TokenprismError as error:
            literal.show_error(error)
    if corpus:
        offer.empty()
    return corpus


def _whole_flores(name: str, data: bytes) -> Corpus:
    corpus = flores.read_archive(name, data)
    if corpus.name != FLORES:
        raise TokenprismError(
            f"{name} is not the whole of FLORES-200, so its figures would not compare with the"
            " shipped ones. To count it as it is, upload it under Your translations."
        )
    return corpus


def _uploads() -> list[Upload]:
    # Imported late: the readers' libraries would slow the page's opening.
    from tokenprism.languages.own.files import is_wanted_in_folder

    left, right = st.columns(2)
    with left:
        files = kept_uploads(
            "Files: CSV, TSV, xlsx, JSON, PO, text or zip",
            "languages_uploads",
            max_upload_size=_MAX_UPLOAD_MB,
        )
    with right:
        folder = kept_uploads(
            "Or a folder, such as locales",
            "languages_folder",
            accept_multiple_files="directory",
            max_upload_size=_MAX_UPLOAD_MB,
        )
    wanted = [one for one in folder if is_wanted_in_folder(one.name.split("/", 1)[-1])]
    if folder and not wanted:
        literal.show_error("The folder holds no CSV, TSV, xlsx, JSON, PO or text files.")
    return files + sorted(wanted)


def _read(uploads: list[Upload]) -> Corpus:
    from tokenprism.languages.own.files import read_translations

    key = tuple(upload.id for upload in uploads)
    with _lock:
        if corpus := _corpora.get(key):
            return corpus
    with st.spinner("Reading the files"):
        if len(uploads) == 1 and flores.is_archive(uploads[0].name):
            return _keep(key, flores.read_archive(uploads[0].name, uploads[0].data))
        return _keep(key, read_translations([(upload.name, upload.data) for upload in uploads]))


def _keep(key: Hashable, corpus: Corpus) -> Corpus:
    with _lock:
        _corpora[key] = corpus
    return corpus
