"""Speaking to the live route as the page does."""

from contextlib import contextmanager


@contextmanager
def connected(client, text, names=("llama3",), **switches):
    with client.websocket_connect("/live") as socket:
        columns = [[name, None] for name in names]
        settings = {"type": "settings", "columns": columns, "width": 40, "lines": 10}
        socket.send_json(settings | switches)
        socket.send_json({"type": "text", "text": text, "version": 1})
        yield socket


def reply(socket, kind):
    return next(found for found in iter(socket.receive_json, None) if found["type"] == kind)


def frame_when(socket, wanted=all, version=1):
    """The first frame of that version in which all, or any, of the columns are done."""
    while True:
        frame = reply(socket, "frame")
        done = (column["state"] != "waiting" for column in frame["columns"])
        if frame["version"] >= version and wanted(done):
            return frame


def counts_when(socket, wanted=all, version=1):
    return [column["count"] for column in frame_when(socket, wanted, version)["columns"]]


def edit(socket, text, version=2):
    socket.send_json({"type": "edit", "start": 0, "removed": 0, "text": text, "version": version})
