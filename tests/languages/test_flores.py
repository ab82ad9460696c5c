import hashlib
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.languages.conftest import archive_of
from tokenprism.errors import TokenprismError
from tokenprism.languages import flores as reader
from tokenprism.languages.paths import read_paths

SPANISH = ["El tren llega tarde.", "Hace frío.", "Gracias."]


@pytest.fixture
def served(tmp_path, monkeypatch, small_flores):
    """The file that a loopback server offers in place of the official archive."""
    path = tmp_path / "flores.tar.gz"
    path.write_bytes(archive_of(small_flores))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(reader, "URL", f"http://127.0.0.1:{server.server_port}/{path.name}")
        monkeypatch.setattr(reader, "SHA256", hashlib.sha256(path.read_bytes()).hexdigest())
        yield path
        server.shutdown()


def test_the_whole_archive_is_read_and_recognised(shared, flores):
    corpus = read_paths([shared / "flores" / "flores200_dataset.tar.gz"])
    assert corpus.name == "FLORES-200"
    assert corpus.columns == flores


def test_a_download_is_kept(served):
    assert reader.download_flores().columns["spa_Latn"] == SPANISH
    served.unlink()
    assert reader.download_flores().columns["spa_Latn"] == SPANISH


def test_a_damaged_download_is_not_kept(served):
    served.write_bytes(served.read_bytes()[:-20])
    with pytest.raises(TokenprismError, match="arrived damaged"):
        reader.download_flores()
    assert not reader.download_path().exists()


def test_a_folder_saved_on_windows_reads_like_the_archive(tmp_path, small_flores):
    for name, text in small_flores.items():
        path = tmp_path / "copy" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    corpus = read_paths([tmp_path / "copy"])
    assert corpus.columns["spa_Latn"] == SPANISH
    assert corpus.name == "FLORES files in copy"


def test_a_short_file_is_named_and_the_others_count(small_flores):
    corpus = reader.read_archive("a.tgz", archive_of(small_flores | {"dev/fra_Latn.dev": "Oui.\n"}))
    assert list(corpus.columns) == ["eng_Latn", "spa_Latn"]
    assert corpus.problems[0].startswith("fra_Latn.dev: It has 1 lines and the others 2")


def test_bad_archives_name_the_cause(small_flores, monkeypatch):
    whole = archive_of(small_flores)
    for data, cause in [
        (b"plain text", "is not a tar archive"),
        (whole[:100], "cut short"),
        (archive_of({"README": "Nothing here"}), "holds no FLORES files"),
    ]:
        with pytest.raises(TokenprismError, match=cause):
            reader.read_archive("a.tar.gz", data)
    monkeypatch.setattr(reader, "MAX_ARCHIVE_BYTES", 1_000_000)
    with pytest.raises(TokenprismError, match="over the limit of 1 MB"):
        reader.read_archive("a.tar.gz", archive_of({"README": " " * 1_000_000}))
