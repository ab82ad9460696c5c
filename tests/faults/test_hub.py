"""Hub repos, from a hub or into a cache that misbehaves."""

import errno
import json
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download

import tokenprism
from tests.faults.hosts import damaged, word_tokenizer
from tests.servers import free_port
from tokenprism import TokenprismError
from tokenprism.errors import UnavailableError
from tokenprism.tokenizers.hub import hub_file, load_repo

REPO = "shore/words"
WORDS = word_tokenizer()
VOCABULARY = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\nlow\ntide\n##s\n"


def point_at(url, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", url)
    template = url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


@pytest.fixture(autouse=True)
def cache(host, tmp_path, monkeypatch):
    host.add_repo(REPO, {"tokenizer.json": WORDS})
    point_at(host.url, monkeypatch)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
    return tmp_path / "hub"


def ids(repo=REPO, text="low tide"):
    return load_repo(repo, repo, None).encode(text)


def settings(**fields):
    return {"tokenizer_config.json": json.dumps(fields).encode()}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("silent", "sent nothing"),
        ("stalls", "sent nothing"),
        ("breaks", "broke off|sent nothing"),
        ("damaged", "wrong checksum"),
        ("huge", "over the limit of 50 MB"),
        ((401, "GatedRepo"), "is gated"),
        ((404, "RepoNotFound"), "no public repo"),
        ((403, ""), "refused access"),
        ((503, ""), "answered 503"),
    ],
)
def test_a_failed_download_is_named_and_a_retry_works(host, cache, monkeypatch, fault, cause):
    host.fault = fault
    with monkeypatch.context() as patch:
        if "sent nothing" in cause:
            patch.setattr("tokenprism.downloads.STALL_SECONDS", 0.5)
        with pytest.raises(TokenprismError, match=f"{REPO}.*({cause})"):
            ids()
    assert list(cache.glob("*/snapshots/*/*")) == []
    host.fault = None
    host.released.set()
    assert ids() == [1, 2]


def test_a_refused_connection_is_named(monkeypatch):
    point_at(f"http://127.0.0.1:{free_port()}", monkeypatch)
    with pytest.raises(TokenprismError, match="cannot be reached"):
        ids()


@pytest.mark.parametrize("damage", [damaged, lambda data: data[:100], lambda data: b""])
def test_a_damaged_cache_is_refused_offline_and_mended_online(monkeypatch, damage):
    path = hub_file(REPO, "tokenizer.json")
    path.write_bytes(damage(WORDS))
    with monkeypatch.context() as patch:
        patch.setattr(constants, "HF_HUB_OFFLINE", True)
        with pytest.raises(TokenprismError, match="no sound copy"):
            ids()
    assert ids() == [1, 2]
    assert path.read_bytes() == WORDS


def test_a_cache_that_cannot_be_made_is_named(cache):
    cache.write_text("a file is in the way")
    with pytest.raises(TokenprismError, match=r"cache cannot be written.*HF_HOME"):
        ids()


def test_a_full_disk_is_named(monkeypatch):
    def fill(path, data):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill)
        with pytest.raises(TokenprismError, match="No space left"):
            ids()
    assert ids() == [1, 2]


def test_a_slow_download_is_not_a_stall_and_leaves_the_clients_settings_alone(host, monkeypatch):
    before, reports = dict(vars(constants)), []
    host.fault = "slow"
    monkeypatch.setattr("tokenprism.downloads.STALL_SECONDS", 1.0)
    hub_file(REPO, "tokenizer.json", lambda *report: reports.append(report))
    assert reports[0][0] < reports[-1][0] <= reports[-1][1] == len(WORDS)
    assert vars(constants) == before
    assert (
        Path(hf_hub_download(REPO, "tokenizer.json", local_files_only=True)).read_bytes() == WORDS
    )
    assert [method for method, *_ in host.requests].count("GET") == 1


def test_a_repos_config_is_honoured_but_a_cache_without_it_works_offline(host):
    hub_file(REPO, "tokenizer.json")
    host.fault = (503, "")
    assert ids(text="low<sea>") == [1, 0, 0, 0]
    host.fault = None
    host.add_repo(REPO, settings(added_tokens_decoder={"25003": {"content": "<sea>"}}))
    assert ids(text="low<sea>") == [1, 25003]


def test_what_cannot_be_had_says_what_can(host):
    host.fault = (503, "")
    with pytest.raises(UnavailableError, match=r"503\. These need no download: llama4, llama3"):
        tokenprism.load(REPO)


def test_older_files_are_converted_and_then_need_no_network(host):
    host.add_repo("old/bert", {"vocab.txt": VOCABULARY} | settings(tokenizer_class="BertTokenizer"))
    assert ids("old/bert", "Low tides") == [5, 6, 7]
    host.fault = (503, "")
    assert ids("old/bert", "Low tides") == [5, 6, 7]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "no tokenizer files"),
        (
            {"added_tokens.json": b"{}"} | settings(tokenizer_class="BertTokenizer"),
            "no tokenizer f",
        ),
        ({"merges.txt": b""} | settings(tokenizer_class="BertTokenizer"), "do not make"),
        ({"spiece.model": b"junk"} | settings(tokenizer_class="T5Tokenizer"), "do not make"),
        ({"tokenizer.json": b"<html>"}, "not a valid tokenizer.json"),
    ],
)
def test_a_repo_without_a_usable_tokenizer_gives_no_count(host, files, cause):
    host.add_repo("odd/repo", files)
    with pytest.raises(TokenprismError, match=cause):
        ids("odd/repo")


def test_a_repos_code_is_neither_fetched_nor_stood_in_for(host):
    own = settings(tokenizer_class="BertTokenizer", auto_map={"AutoTokenizer": ["own.Own", None]})
    host.add_repo("own/code", {"vocab.txt": VOCABULARY, "own.py": b""} | own)
    with pytest.raises(TokenprismError, match="its own code"):
        ids("own/code")
    assert not any(path.endswith(".py") for _, path, _ in host.requests)
