import pytest
from cachetools import LRUCache

from components.server import pool
from tokenprism.errors import UnavailableError


@pytest.fixture
def offline(monkeypatch):
    """The web app can load only what is installed, whatever this machine's caches hold."""
    load_model, loaded = pool.load_model, pool.loaded

    def is_installed(model):
        return model.tokenizer.source in ("embedded", "Claude")

    def load(model, progress=None):
        if not is_installed(model):
            raise UnavailableError(f"{model.name} cannot be downloaded.")
        return load_model(model, progress)

    monkeypatch.setattr(pool, "load_model", load)
    monkeypatch.setattr(pool, "loaded", lambda m: loaded(m) if is_installed(m) else None)
    monkeypatch.setattr(pool, "_unfinished", LRUCache(256))
