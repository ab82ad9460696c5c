"""OpenAI's vocabularies and FLORES-200, from a host or into a cache that misbehaves."""

import errno
import hashlib
import tarfile
from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from click.testing import CliRunner

from tests.faults.hosts import damaged
from tests.servers import free_port
from tokenprism import TokenprismError
from tokenprism.cli import commands
from tokenprism.languages import flores
from tokenprism.tokenizers import openai
from tokenprism.tokenizers.offline import prepare
from tokenprism.tokenizers.openai import load_encoding

URL = "https://openaipublic.blob.core.windows.net/encodings/r50k_base.tiktoken"
FILE = hashlib.sha1(URL.encode()).hexdigest()
# Every byte, and enough unused tokens to arrive in parts. "!" has rank 0, as in the real file.
TOKENS = [bytes([(byte + 33) % 256]) for byte in range(256)] + [b"~%d" % n for n in range(20_000)]
VOCABULARY = b"".join(b"%s %d\n" % (b64encode(token), n) for n, token in enumerate(TOKENS))
SHA256 = hashlib.sha256(VOCABULARY).hexdigest()


@pytest.fixture
def cache(host, tmp_path, monkeypatch):
    """An empty cache, with every download sent to the stand-in."""
    monkeypatch.setitem(openai._SHA256, "r50k_base", SHA256)
    host.files["/r50k_base.tiktoken"] = VOCABULARY
    get = requests.get
    monkeypatch.setattr(requests, "get", lambda url, **o: get(f"{host.url}/{Path(url).name}", **o))
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("TOKENPRISM_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("tokenprism.tokenizers.loading._catalog", {})
    return tmp_path


def loads_rightly(progress=None):
    return load_encoding("r50k_base", progress).encode("!#") == [0, 2]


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


def test_a_slow_download_is_not_a_stalled_one(host, cache, monkeypatch):
    monkeypatch.setattr("tokenprism.downloads.STALL_SECONDS", 1.0)
    host.fault, reports = "slow", []
    assert loads_rightly(lambda *report: reports.append(report))
    assert reports[0][0] < reports[-1][0] <= reports[-1][1] == len(VOCABULARY)


def test_a_damaged_cache_is_mended(cache):
    (cache / FILE).write_bytes(damaged(VOCABULARY))
    assert loads_rightly()
    assert (cache / FILE).read_bytes() == VOCABULARY


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_an_unwritable_cache_counts_but_is_not_called_ready(cache, monkeypatch, code):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(code, "cannot write")

    (cache / FILE).write_bytes(damaged(VOCABULARY))
    monkeypatch.setattr(Path, "write_bytes", write_half)
    assert loads_rightly()
    with pytest.raises(TokenprismError, match="read-only or full"):
        prepare("r50k_base")
    assert [path.name for path in cache.iterdir()] == [FILE]


def test_two_processes_fill_one_cache_which_then_needs_no_network(host, start, tmp_path):
    host.files["/file"], host.fault = VOCABULARY, "slow"
    trusting = f"from tokenprism.tokenizers import openai; openai._SHA256['r50k_base'] = '{SHA256}'"
    to_host = (
        f"{trusting}; import requests as r; get = r.get"
        f"; r.get = lambda _, **o: get('{host.url}/file', **o)"
    )
    both = [start("download", "r50k_base", before=to_host) for _ in range(2)]
    with ThreadPoolExecutor() as threads:
        said = list(threads.map(lambda process: process.communicate(), both))
    assert said == [("r50k_base is ready.\n", "")] * 2
    assert [path.name for path in (tmp_path / "cache" / "tiktoken").iterdir()] == [FILE]
    counted, _ = start("count", "-t", "r50k_base", "--json", before=trusting).communicate("!#")
    assert '"tokens": 2,' in counted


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
    assert CliRunner().invoke(commands, ["download", "FLORES"]).output == "FLORES is ready.\n"
    assert flores.download_path().read_bytes() == data
    monkeypatch.setenv("TOKENPRISM_CACHE_DIR", str(cache / "packed" / "not a folder"))
    assert "read-only or full" in CliRunner().invoke(commands, ["download", "flores"]).output
