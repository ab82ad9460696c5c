"""Files from the Hugging Face hub: the standard cache first, and no long waits."""

from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants, errors
from tqdm import tqdm

from tokenprism import downloads
from tokenprism.downloads import Progress, unless_stalled
from tokenprism.errors import MissingFileError, TokenprismError, UnavailableError
from tokenprism.tokenizers.huggingface import HuggingFaceTokenizer

_HOST = "The Hugging Face hub"
_VOCABULARY_FILES = (
    "tokenizer_config.json config.json special_tokens_map.json added_tokens.json vocab.txt"
    " vocab.json merges.txt tokenizer.model spiece.model sentencepiece.bpe.model"
)


def load_repo(name: str, repo: str, progress: Progress | None) -> HuggingFaceTokenizer:
    try:
        path = hub_file(repo, "tokenizer.json", progress)
    except MissingFileError:
        return _convert(name, repo, progress)
    try:
        return HuggingFaceTokenizer.from_json(name, path.read_bytes())
    except TokenprismError:
        # The cached copy may be damaged, and would stay so.
        path = _download(repo, "tokenizer.json", progress, again=True)
        return HuggingFaceTokenizer.from_json(name, path.read_bytes())


def hub_file(repo: str, filename: str, progress: Progress | None = None) -> Path:
    """A repo's file. Raises MissingFileError if the repo has none by that name."""
    try:
        cached = huggingface_hub.try_to_load_from_cache(repo, filename)
    except ValueError:
        raise TokenprismError(f"“{repo}” is not a valid repo name.") from None
    if isinstance(cached, str):
        return Path(cached)
    if cached is not None:
        raise MissingFileError(f"{repo} has no {filename}.")
    return _download(repo, filename, progress)


def _download(repo: str, filename: str, progress: Progress | None, *, again: bool = False) -> Path:
    # The environment may allow minutes, during which a stalled download keeps the cache's lock.
    constants.HF_HUB_DOWNLOAD_TIMEOUT = min(constants.HF_HUB_DOWNLOAD_TIMEOUT, 10)
    # Progress is reported once a chunk, and a slow line must not pass for a stalled one.
    constants.DOWNLOAD_CHUNK_SIZE = 1 << 15

    def work(report: Progress) -> Path:
        class Reporter(tqdm):  # type: ignore[misc]
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})

            def update(self, n: int = 1) -> None:
                self.n += n
                report(self.n, self.total)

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
        return unless_stalled(work, _HOST, progress)
    except Exception as error:  # the client lets its transport's errors through
        raise _explain(error, repo, filename) from None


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
    elif isinstance(error, UnavailableError):
        cause = str(error)
    elif isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        cause = f"the cache cannot be written ({error.strerror}). Point HF_HOME at another folder."
    else:
        cause = "the hub cannot be reached, or the download broke off."
    return UnavailableError(f"{repo} could not be downloaded: {cause}")


def _convert(name: str, repo: str, progress: Progress | None) -> HuggingFaceTokenizer:
    """Build the tokenizer of a repo that has only older vocabulary files."""
    paths = []
    for filename in _VOCABULARY_FILES.split():
        try:
            paths.append(hub_file(repo, filename, progress))
        except MissingFileError:
            continue
    if all(path.name.endswith(("config.json", "map.json")) for path in paths):
        raise UnavailableError(f"The hub has no tokenizer files for {repo}. Check its spelling.")
    from transformers import AutoTokenizer

    try:
        converted: Any = AutoTokenizer.from_pretrained(paths[0].parent, trust_remote_code=False)
        return HuggingFaceTokenizer(name, converted.backend_tokenizer)
    except Exception as error:
        raise TokenprismError(
            f"{repo} has no tokenizer.json, and its other files cannot be read without running"
            f" its own code, which tokenprism never does ({type(error).__name__})."
        ) from None
