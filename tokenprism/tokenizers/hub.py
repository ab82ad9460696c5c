"""Files from the Hugging Face hub: the standard cache first, and no long waits."""

import contextlib
import hashlib
import re
from pathlib import Path

import huggingface_hub
from huggingface_hub import constants, errors
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from tokenprism import downloads
from tokenprism.downloads import Progress
from tokenprism.errors import MissingFileError, TokenprismError, UnavailableError
from tokenprism.limits import MAX_FILE_BYTES
from tokenprism.tokenizers.base import Tokenizer
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.own_files import (
    CONFIG_FILE,
    MAIN_FILE,
    SETTINGS,
    VOCABULARIES,
    read_files,
)

_HOST = "The Hugging Face hub"
_CHECKSUM = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")


def load_repo(name: str, repo: str, progress: Progress | None) -> Tokenizer:
    was_cached = isinstance(_cached(repo, MAIN_FILE), str)
    files = _files(repo, [MAIN_FILE], progress)
    if not files:
        files = _files(repo, [*SETTINGS, *VOCABULARIES], progress)
        if not files.keys() & {*VOCABULARIES}:
            raise UnavailableError(f"The hub has no tokenizer files for {repo}.")
        return read_files(name, files)
    # The settings of the catalog's repos change nothing, so they are not waited for.
    if name not in CATALOG:
        try:
            files |= _files(repo, [CONFIG_FILE], progress)
        except UnavailableError:
            if not was_cached:  # a cache that another program filled must work offline
                files[MAIN_FILE].unlink()
                raise
    try:
        return read_files(name, files)
    except TokenprismError:
        if _checksum(files[MAIN_FILE]):
            raise
        # With no checksum to go by, the cached copy may be damaged, and would stay so.
        return read_files(name, files | {MAIN_FILE: _download(repo, MAIN_FILE, progress)})


def hub_file(repo: str, filename: str, progress: Progress | None = None) -> Path:
    """A repo's file. Raises MissingFileError if the repo has none by that name."""
    cached = _cached(repo, filename)
    if isinstance(cached, str) and _is_sound(Path(cached)):
        return Path(cached)
    if cached is None or isinstance(cached, str):
        return _download(repo, filename, progress)
    raise MissingFileError(f"{repo} has no {filename}.")


def _files(repo: str, filenames: list[str], progress: Progress | None) -> dict[str, Path]:
    """Those of the files that the repo has."""
    found = {}
    for filename in filenames:
        with contextlib.suppress(MissingFileError):
            found[filename] = hub_file(repo, filename, progress)
    return found


def _cached(repo: str, filename: str) -> object:
    """The file's path, None if it is not in the cache, or a sign that the repo lacks it."""
    try:
        return huggingface_hub.try_to_load_from_cache(repo, filename)
    except ValueError:
        raise TokenprismError(f"“{repo}” is not a valid repo name.") from None
    except OSError:
        return None  # the download will say what is wrong with the cache


def _checksum(path: Path) -> str | None:
    """Where the cache uses links, it names each file's content by the hub's checksum."""
    name = path.readlink().name if path.is_symlink() else ""
    return name if _CHECKSUM.fullmatch(name) else None


def _is_sound(path: Path) -> bool:
    try:
        return _matches(path.read_bytes(), _checksum(path) or "")
    except OSError:
        return False


def _matches(data: bytes, checksum: str) -> bool:
    """The hub's client checks only the length, and one changed byte can change a count."""
    if not _CHECKSUM.fullmatch(checksum):
        return True
    digest = hashlib.sha1 if len(checksum) == 40 else hashlib.sha256
    git_header = b"blob %d\0" % len(data)
    headers = (git_header, b"") if len(checksum) == 40 else (b"", git_header)
    return any(digest(header + data).hexdigest() == checksum for header in headers)


def _download(repo: str, filename: str, progress: Progress | None) -> Path:
    def work(report: Progress) -> Path:
        # Where the file is absent, the client notes that in the cache, for use with no network.
        with contextlib.suppress(errors.RemoteEntryNotFoundError):
            _fetch_content(repo, filename, report)
        wait = downloads.STALL_SECONDS
        return Path(huggingface_hub.hf_hub_download(repo, filename, etag_timeout=wait))

    try:
        return downloads.unless_stalled(work, _HOST, progress)
    except Exception as error:  # the client lets its transport's errors through
        raise _explain(error, repo, filename) from None


def _fetch_content(repo: str, filename: str, report: Progress) -> None:
    """Put the file's content in the cache, where the client finds it and only links to it.

    The client's own download reports once in 10 MB, so a slow line would pass for a stalled
    one, and it takes its time-outs from globals that belong to the calling program.
    """
    url, wait = huggingface_hub.hf_hub_url(repo, filename), 2 * downloads.STALL_SECONDS
    file = huggingface_hub.get_hf_file_metadata(url, timeout=wait)
    too_large = UnavailableError(f"{filename} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    if (file.size or 0) > MAX_FILE_BYTES:
        raise too_large
    if not (file.etag and re.fullmatch(r"\w[\w.-]*", file.etag)):
        raise UnavailableError("the hub's answer has no checksum.")
    report(0, None)
    data = bytearray()
    with huggingface_hub.get_session().stream(
        "GET", url, headers=build_hf_headers(), follow_redirects=True, timeout=wait
    ) as response:
        huggingface_hub.hf_raise_for_status(response)
        for chunk in response.iter_bytes():
            data += chunk
            report(len(data), file.size)
            if len(data) > MAX_FILE_BYTES:
                raise too_large
    if not _matches(content := bytes(data), file.etag):
        raise UnavailableError(f"{filename} arrived damaged (wrong checksum).")
    folder = Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}")
    downloads.keep(content, folder / "blobs" / file.etag)
    if isinstance(old := _cached(repo, filename), str) and not Path(old).is_symlink():
        Path(old).unlink(missing_ok=True)  # a damaged copy, which the client would take as it is
    report(len(data), file.size)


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
