"""Files from the Hugging Face hub: the standard cache first, and no long waits."""

import contextlib
import hashlib
import re
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.file_download import repo_folder_name
from tqdm import tqdm

from tokenprism import downloads
from tokenprism.downloads import Progress, unless_stalled
from tokenprism.errors import MissingFileError, TokenprismError, UnavailableError
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

_HOST = "The Hugging Face hub"
_SETTINGS = "tokenizer_config.json config.json special_tokens_map.json added_tokens.json"
_VOCABULARIES = (
    "vocab.txt vocab.json merges.txt tokenizer.model spiece.model sentencepiece.bpe.model spm.model"
)
_CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def load_repo(name: str, repo: str, progress: Progress | None) -> HuggingFaceTokenizer:
    try:
        path = hub_file(repo, "tokenizer.json", progress)
    except MissingFileError:
        return _convert(name, repo, progress)
    try:
        return HuggingFaceTokenizer.from_json(name, path.read_bytes())
    except TokenprismError:
        if _checksum(path):
            raise
        # With no checksum to go by, the cached copy may be damaged, and would stay so.
        path = _download(repo, "tokenizer.json", progress, again=True)
        return HuggingFaceTokenizer.from_json(name, path.read_bytes())


def hub_file(repo: str, filename: str, progress: Progress | None = None) -> Path:
    """A repo's file. Raises MissingFileError if the repo has none by that name."""
    try:
        cached = huggingface_hub.try_to_load_from_cache(repo, filename)
    except ValueError:
        raise TokenprismError(f"“{repo}” is not a valid repo name.") from None
    except OSError:
        cached = None  # the download will say what is wrong with the cache
    if isinstance(cached, str):
        path = Path(cached)
        return path if _is_sound(path) else _download(repo, filename, progress, again=True)
    if cached is not None:
        raise MissingFileError(f"{repo} has no {filename}.")
    return _download(repo, filename, progress)


def _checksum(path: Path) -> str | None:
    """Where the cache uses links, it names each file's content by the hub's checksum."""
    name = path.readlink().name if path.is_symlink() else ""
    return name if _CHECKSUM.fullmatch(name) else None


def _is_sound(path: Path) -> bool:
    """The hub's client checks only the length, and one changed byte can change a count."""
    try:
        data = path.read_bytes()
    except OSError:
        return False
    if (checksum := _checksum(path)) is None:
        return True
    digest = hashlib.sha1 if len(checksum) == 40 else hashlib.sha256
    git_header = b"blob %d\0" % len(data)
    headers = (git_header, b"") if len(checksum) == 40 else (b"", git_header)
    return any(digest(header + data).hexdigest() == checksum for header in headers)


def _download(repo: str, filename: str, progress: Progress | None, *, again: bool = False) -> Path:
    # The environment may allow minutes, during which a stalled download keeps the cache's lock.
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, 5)
    # Progress is reported once a chunk, and a slow line must not pass for a stalled one.
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 15

    def work(report: Progress) -> Path:
        class Reporter(tqdm):  # type: ignore[type-arg]
            def __init__(self, **options: Any) -> None:
                options["disable"] = True
                super().__init__(**options)

            def update(self, n: float | None = 1) -> None:
                self.n += n or 0
                report(int(self.n), int(self.total or 0) or None)

        _look_before_downloading(repo, filename)
        report(0, None)
        return Path(
            huggingface_hub.hf_hub_download(
                repo,
                filename,
                force_download=again,
                etag_timeout=downloads.STALL_SECONDS,
                tqdm_class=Reporter,
            )
        )

    try:
        path = unless_stalled(work, _HOST, progress, lambda: _bytes_under_way(repo))
    except Exception as error:  # the client lets its transport's errors through
        raise _explain(error, repo, filename) from None
    if _is_sound(path):
        return path
    if not again:
        return _download(repo, filename, progress, again=True)
    with contextlib.suppress(OSError):  # other programs trust this cache too
        (path.parent / path.readlink()).unlink()
        path.unlink()
    raise UnavailableError(f"{repo}'s {filename} arrived damaged (wrong checksum).")


def _look_before_downloading(repo: str, filename: str) -> None:
    """Fail at once where the download would retry for a minute, or fill the disk."""
    url = huggingface_hub.hf_hub_url(repo, filename)
    # The download notes an absent file in the cache, for when there is no network.
    with contextlib.suppress(errors.RemoteEntryNotFoundError):
        file = huggingface_hub.get_hf_file_metadata(url, timeout=2 * downloads.STALL_SECONDS)
        if (file.size or 0) > MAX_FILE_BYTES:
            raise UnavailableError(f"{filename} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")


def _bytes_under_way(repo: str) -> int:
    folder = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=repo, repo_type="model"))
    try:
        return sum(path.stat().st_size for path in folder.glob("blobs/*.incomplete"))
    except OSError:
        return 0


def _explain(error: BaseException, repo: str, filename: str) -> UnavailableError:
    answer = error if isinstance(error, errors.HfHubHTTPError) else error.__cause__
    status = answer.response.status_code if isinstance(answer, errors.HfHubHTTPError) else None
    if isinstance(answer, errors.GatedRepoError):
        cause = "it is gated. Accept its terms on the hub and run `hf auth login`."
    elif isinstance(answer, errors.RepositoryNotFoundError):
        cause = "the hub has no public repo by that name."
    elif status == 404:
        return MissingFileError(f"The hub has no {filename} for {repo}.")
    elif status in (401, 403):
        cause = f"the hub refused access ({status}). It may be gated or private."
    elif status:
        cause = f"the hub answered {status}."
    elif isinstance(error, errors.OfflineModeIsEnabled):
        cause = "HF_HUB_OFFLINE is set, and the cache has no sound copy."
    elif isinstance(error, UnavailableError):
        cause = str(error)
    elif isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        cause = f"the cache cannot be written ({error.strerror}). Point HF_HOME at another folder."
    else:
        cause = "the hub cannot be reached, or the download broke off."
    return UnavailableError(f"{repo} could not be downloaded: {cause}")


def _convert(name: str, repo: str, progress: Progress | None) -> HuggingFaceTokenizer:
    """Build the tokenizer of a repo that has only older vocabulary files."""
    paths = {}
    for filename in f"{_SETTINGS} {_VOCABULARIES}".split():
        with contextlib.suppress(MissingFileError):
            paths[filename] = hub_file(repo, filename, progress)
    vocabularies = [paths[filename] for filename in _VOCABULARIES.split() if filename in paths]
    settings = paths.get("tokenizer_config.json")
    # Denied a repo's own class, transformers quietly uses another, which may cut differently.
    if settings and re.search(rb'"auto_map"\s*:\s*[\[{]', settings.read_bytes()):
        raise TokenprismError(
            f"{repo} has no tokenizer.json, and its other files cannot be read without running"
            " its own code, which tokenprism never does."
        )
    if not vocabularies:
        raise UnavailableError(f"The hub has no tokenizer files for {repo}. Check its spelling.")
    from transformers import AutoTokenizer

    problem = f"{repo} has no tokenizer.json, and its other files do not make a tokenizer"
    try:
        built: Any = AutoTokenizer.from_pretrained(vocabularies[0].parent, trust_remote_code=False)
        backend = built.backend_tokenizer
    except Exception as error:
        raise TokenprismError(f"{problem} ({type(error).__name__}).") from None
    # Not finding the files that it wants, transformers builds one of special tokens alone.
    if len(built.get_vocab().keys() - built.get_added_vocab().keys()) <= 1:
        raise TokenprismError(f"{problem} (its vocabulary is empty).")
    return HuggingFaceTokenizer(name, backend)
