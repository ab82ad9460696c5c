"""A loopback stand-in for both counting endpoints. The key chooses the answer."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STATUSES = {"good": 200, "bad": 401, "busy": 429, "wrong-model": 404, "down": 500}


@contextmanager
def mock_provider():
    """Yields the environment that points the SDKs at the mock, and the requests it got."""
    seen, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.append((self.path, body, str(self.headers)))
            key = self.headers["X-Api-Key"] or self.headers["Authorization"].split()[-1]
            if key == "slow":
                closing.wait(5)
                return
            answer = {"input_tokens": 42} if key == "good" else {"error": {"message": "No model"}}
            self.send_response(STATUSES.get(key, 200))
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(b"<html>" if key == "portal" else json.dumps(answer).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield {"OPENAI_BASE_URL": f"{url}/v1", "ANTHROPIC_BASE_URL": url}, seen
        finally:
            closing.set()
            server.shutdown()
