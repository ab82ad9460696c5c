"""Which parallel text the page counts, and how it gets hold of it."""

import threading
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st
from cachetools import LRUCache

from components import state
from components.languages.progress import progress_bar
from components.languages.reading import corrections_for, show_reading
from components.widgets import literal
from components.widgets.uploads import Upload, kept_uploads, new_upload, pick_encoding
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
    copies = 2 if corpus.readings else 1
    return sum(80 * copies * len(column) + 2 * sum(map(len, column)) for column in texts)


# Uploads go by their unguessable IDs, so one visitor never gets another's.
_corpora: LRUCache[Hashable, Corpus] = LRUCache(500_000_000, _size)
_lock = threading.Lock()


@dataclass(frozen=True)
class ParallelText:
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

    def key(self, name: str) -> str:
        return f"languages_{self.kind}_{name}"

    def setting(self, name: str, default: Any, among: Mapping[str, str], label: str) -> str:
        """A widget's key. The user's own column names stay out of share links."""
        if not self.is_own:
            return state.choice(self.key(name), default, among, label=label)
        kept = state.recall(self.key(name), default)
        if isinstance(kept, str) and kept not in among:
            state.put(self.key(name), default)
        return state.private(self.key(name), default)


def pick_kind() -> str:
    kind = st.segmented_control(
        "Text",
        _KINDS,
        format_func=_KINDS.__getitem__,
        required=True,
        key=state.choice("languages_text", "flores", _KINDS),
        persist_state="session",
        width="stretch",
        label_visibility="collapsed",
    )
    return kind or "flores"


def open_text(kind: str) -> ParallelText | None:
    """None until the user has given translations that can be read."""
    if kind != "own":
        return ParallelText(kind, sample_corpus() if kind == "sample" else None)
    # Imported late: the readers' libraries would slow the page's opening.
    from tokenprism.languages.own.files import FORMATS, NOT_CLEAR, UnclearFilesError

    left, right = st.columns(2)
    with left:
        uploads, encoding = _uploads()
    corrections = corrections_for(uploads)
    if not uploads:
        right.markdown(
            f"{FORMATS} files, or a zip of them. Name each file, folder or column after its"
            " language: `de.json`, `values-de/strings.xml`, or as in this table."
        )
        right.code(_EXAMPLE, language=None)
        return None
    state.left_out("uploaded translations")
    corpus = None
    try:
        corpus = _read(uploads, corrections, encoding)
        readings, problems = corpus.readings, corpus.problems
    except TokenprismError as error:
        readings = error.readings if isinstance(error, UnclearFilesError) else []
        problems = [str(error)]
    if readings:
        with right.container(gap="xsmall"):
            show_reading(readings)
    with st.container():  # Holds what follows in place, however much is said here.
        for problem in problems[:_PROBLEMS_SHOWN]:
            if problem.endswith(NOT_CLEAR):  # A question, not a failure.
                st.warning(literal.markdown(f"{problem} Type it, or skip, in the table."))
            else:
                literal.show_error(problem)
        if rest := problems[_PROBLEMS_SHOWN:]:
            with st.expander(f"More that could not be read: {len(rest):,}"):
                st.text("\n".join(map(printable, rest)))
    return ParallelText(kind, corpus) if corpus else None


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
                given = new_upload(
                    "flores200_dataset.tar.gz", f"{key}_copy", max_upload_size=_MAX_UPLOAD_MB
                )
        try:
            if wanted:
                with progress_bar("Downloading FLORES-200") as report:
                    corpus = _keep(FLORES, flores.download_flores(report))
            elif given:
                corpus = _keep(given.id, _whole_flores(given.name, given.data))
                st.session_state[_GIVEN_ARCHIVE] = given.id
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


def _uploads() -> tuple[list[Upload], str | None]:
    from tokenprism.languages.own.files import NOTHING_TO_READ, is_wanted_in_folder

    with st.container(gap="xsmall"):
        files = kept_uploads("Files or a zip", "languages_uploads", max_upload_size=_MAX_UPLOAD_MB)
        with st.container(horizontal=True, gap="xsmall"):
            with st.container():
                folder = kept_uploads(
                    "Or a folder, such as locales",
                    "languages_folder",
                    accept_multiple_files="directory",
                    max_upload_size=_MAX_UPLOAD_MB,
                )
            encoding = pick_encoding("languages_encoding", width=150)
    wanted = [one for one in folder if is_wanted_in_folder(one.name.split("/", 1)[-1])]
    if folder and not wanted:
        literal.show_error(f"The folder: {NOTHING_TO_READ}")
    return files + sorted(wanted), encoding


def _read(uploads: list[Upload], corrections: dict[str, str], encoding: str | None) -> Corpus:
    from tokenprism.languages.own.files import read_translations

    key = (*(upload.id for upload in uploads), *corrections.items(), encoding)
    with _lock:
        if corpus := _corpora.get(key):
            return corpus
    with st.spinner("Reading the files"):
        if len(uploads) == 1 and flores.is_archive(uploads[0].name):
            return _keep(key, flores.read_archive(uploads[0].name, uploads[0].data))
        files = [(upload.name, upload.data) for upload in uploads]
        return _keep(key, read_translations(files, (), corrections, encoding))


def _keep(key: Hashable, corpus: Corpus) -> Corpus:
    with _lock:
        _corpora[key] = corpus
    return corpus
