import io
import tarfile

import pytest


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    """No test depends on whether this machine has downloaded FLORES."""
    monkeypatch.setenv("TOKENPRISM_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def small_flores():
    """Files in the layout of FLORES, with sentences of our own."""
    return {
        "dev/eng_Latn.dev": "The train is late.\nIt is cold.\n",
        "devtest/eng_Latn.devtest": "Thank you.\n",
        "dev/spa_Latn.dev": "El tren llega tarde.\nHace frío.\n",
        "devtest/spa_Latn.devtest": "Gracias.\n",
    }


def archive_of(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(f"./flores200_dataset/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()
