"""Loopback stand-ins for the hosts that tokenprism downloads from, with faults to switch on."""

import contextlib
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

COMMIT = "c" * 40


class Host(ThreadingHTTPServer):
    """Serves `files` (path to bytes) as the hub does. As a proxy, it refuses or stalls."""

    fault = None

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.requests = {}, []
        self.released = threading.Event()

    def add_repo(self, repo, files):
        self.files |= {f"/{repo}/resolve/main/{name}": data for name, data in files.items()}

    def handle_error(self, request, client_address):
        pass  # clients hang up on purpose


class _Handler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        if self.server.fault == "silent":
            self.server.released.wait()
        self.answer(502)

    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, self.headers))
        fault, data = self.server.fault, self.server.files.get(urlsplit(self.path).path)
        if fault == "silent":
            self.server.released.wait()
        elif isinstance(fault, tuple):
            self.answer(fault[0], {"X-Error-Code": fault[1]})
        elif data is None:
            self.answer(404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": COMMIT})
        else:
            etag = hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()
            size = 10**10 if fault == "huge" else len(data)
            self.answer(200, {"ETag": etag, "X-Repo-Commit": COMMIT, "Content-Length": size})
            return data
        return None

    def do_GET(self):
        fault, data = self.server.fault, self.do_HEAD()
        if data is None:
            return
        if fault == "damaged":
            self.wfile.write(damaged(data))
        elif fault in ("stalls", "breaks"):
            self.wfile.write(data[: len(data) // 2])
            if fault == "stalls":
                self.server.released.wait()
        else:
            step = len(data) // 12 + 1
            for start in range(0, len(data), step):
                self.wfile.write(data[start : start + step])
                self.server.released.wait(0.12 if fault == "slow" else 0)

    def answer(self, status, headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": 0} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()

    def log_message(self, *_):
        pass


def damaged(data):
    """As long as before and still well-formed, but with one entry changed."""
    changed = data.replace(b'"tide"', b'"tile"').replace(b"IQ== 0", b"IQ== 9")
    assert changed != data
    return changed


@contextlib.contextmanager
def running_host():
    with Host() as host:
        threading.Thread(target=host.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield host
        finally:
            host.released.set()
            host.shutdown()


def cut_off(host, folder):
    """The environment of a machine with empty caches, whose only way out is `host`."""
    return {
        "TOKENPRISM_CACHE_DIR": str(folder / "cache"),
        "TIKTOKEN_CACHE_DIR": "",
        "HF_HOME": str(folder),
        "HF_HUB_CACHE": str(folder / "hub"),
        "HF_ENDPOINT": host.url,
        "HF_TOKEN": "",
        **dict.fromkeys(["https_proxy", "HTTPS_PROXY"], host.url),
        **dict.fromkeys(["no_proxy", "NO_PROXY"], "127.0.0.1,localhost"),
    }


def word_tokenizer():
    """A tokenizer.json, large enough to arrive in parts, in which "low tide" is [1, 2]."""
    from tokenizers import Tokenizer, models, pre_tokenizers

    words = ["[UNK]", "low", "tide", *(f"filler{number}" for number in range(25_000))]
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    return tokenizer.to_str().encode()
