"""OpenAI's vocabularies and FLORES-200, from a host or into a cache that misbehaves."""

import errno
import hashlib
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.faults.hosts import damaged
from tests.servers import free_port
from tests.tokenizers.conftest import reference
from tokenprism import TokenprismError
from tokenprism.languages import flores
from tokenprism.tokenizers.offline import prepare
from tokenprism.tokenizers.openai import load_encoding

URL = "https://openaipublic.blob.core.windows.net/encodings/r50k_base.tiktoken"
FILE = hashlib.sha1(URL.encode()).hexdigest()
TEXT = "Low tide!"


@pytest.fixture
def vocabulary(shared):
    return (shared / "vocab" / "tiktoken" / FILE).read_bytes()


@pytest.fixture
def cache(host, vocabulary, tmp_path, monkeypatch):
    """An empty cache, with every download sent to the stand-in."""
    reference("r50k_base")
    host.files["/r50k_base.tiktoken"] = vocabulary
    get = requests.get
    monkeypatch.setattr(requests, "get", lambda url, **o: get(f"{host.url}/{Path(url).name}", **o))
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("TOKENPRISM_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("tokenprism.tokenizers.loading._catalog", {})
    return tmp_path


def loads_rightly(progress=None):
    return load_encoding("r50k_base", progress).encode(TEXT) == reference("r50k_base")(TEXT)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("silent", "sent nothing"),
        ("stalls", "sent nothing"),
        ("breaks", "broke off"),
        ("damaged", "wrong checksum"),
        ((503, ""), "answered 503"),
    ],
)
def test_a_failed_download_is_named_and_leaves_nothing(host, cache, request, fault, cause):
    if cause == "sent nothing":
        request.getfixturevalue("impatient")
    host.fault = fault
    with pytest.raises(TokenprismError, match=f"r50k_base.*{cause}.*tokenprism download"):
        load_encoding("r50k_base", None)
    assert list(cache.iterdir()) == []
    host.fault = None
    assert loads_rightly()


def test_a_refused_connection_is_named(host, cache):
    host.url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(TokenprismError, match="cannot be reached"):
        load_encoding("r50k_base", None)


def test_a_slow_download_is_not_a_stalled_one(host, cache, vocabulary, monkeypatch):
    monkeypatch.setattr("tokenprism.downloads.STALL_SECONDS", 1.5)
    host.fault, reports = "slow", []
    assert loads_rightly(lambda *report: reports.append(report))
    assert reports[0][0] < reports[-1][0] <= reports[-1][1] == len(vocabulary)


def test_a_damaged_cache_is_mended(cache, vocabulary):
    (cache / FILE).write_bytes(damaged(vocabulary))
    assert loads_rightly()
    assert (cache / FILE).read_bytes() == vocabulary


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_an_unwritable_cache_counts_but_is_not_called_ready(cache, vocabulary, monkeypatch, code):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(code, "cannot write")

    (cache / FILE).write_bytes(damaged(vocabulary))
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert loads_rightly()
    with pytest.raises(TokenprismError, match="read-only or full"):
        prepare("r50k_base")
    assert [path.name for path in cache.iterdir()] == [FILE]


def test_two_processes_fill_one_cache_which_then_needs_no_network(
    host, vocabulary, start, tmp_path
):
    host.files["/file"], host.fault = vocabulary, "slow"
    to_host = (
        f"import requests as r; get = r.get; r.get = lambda _, **o: get('{host.url}/file', **o)"
    )
    both = [start("download", "r50k_base", before=to_host) for _ in range(2)]
    with ThreadPoolExecutor() as threads:
        said = list(threads.map(lambda process: process.communicate(), both))
    assert said == [("r50k_base is ready.\n", "")] * 2
    assert [path.name for path in (tmp_path / "cache" / "tiktoken").iterdir()] == [FILE]
    counted, _ = start("count", "-t", "r50k_base", "--json").communicate(TEXT)
    assert f'"tokens": {len(reference("r50k_base")(TEXT))}' in counted


def test_download_goes_on_after_a_failure_and_lists_what_is_missing(start):
    process = start("download", "r50k_base", "flores", "mistral-v3")
    said, complained = process.communicate()
    assert (process.returncode, said) == (2, "mistral-v3 is ready.\n")
    assert complained.endswith("Not ready: r50k_base, flores.\n")


def test_flores_is_downloaded_by_name(host, cache, monkeypatch):
    (cache / "eng_Latn.dev").write_text("Low tide.\n")
    with tarfile.open(cache / "packed", "w:gz") as archive:
        archive.add(cache / "eng_Latn.dev", "dev/eng_Latn.dev")
    data = host.files["/flores200_dataset.tar.gz"] = (cache / "packed").read_bytes()
    monkeypatch.setattr(flores, "SHA256", hashlib.sha256(data).hexdigest())
    prepare("FLORES")
    assert flores.download_path().read_bytes() == data
    monkeypatch.setenv("TOKENPRISM_CACHE_DIR", str(cache / "packed" / "not a folder"))
    with pytest.raises(TokenprismError, match="read-only or full"):
        prepare("flores")
