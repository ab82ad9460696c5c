// The line to the live route. Nothing is queued while it is down: `opened` sends the whole state.

const SHUT = -1;
const MAILBOX_BYTES = 1 << 19;
const KEY_PATIENCE_MS = 10;
const PASTE_PATIENCE_MS = 30;

export class Connection {
  handled = 0;

  constructor(route, signal, handlers) {
    this.handlers = handlers;
    const url = new URL(route, location.href).href.replace("http", "ws");
    this.mailbox = crossOriginIsolated && {
      filled: new Int32Array(new SharedArrayBuffer(4)).fill(SHUT), // bytes of the body
      body: new Uint8Array(new SharedArrayBuffer(MAILBOX_BYTES)),
    };
    this.worker = new Worker(new URL("socket-worker.js", import.meta.url));
    this.worker.onmessage = ({ data }) => this.handle(data);
    this.worker.postMessage({ url, mailbox: this.mailbox });
    signal.addEventListener("abort", () => this.worker.terminate());
  }

  send(message) {
    this.worker.postMessage(JSON.stringify(message));
  }

  // Sends an edit of `area`, and gives the reply a few milliseconds to arrive. A reply that is
  // handled now is painted with the key that caused it; any later, it misses a frame or two.
  // A reply marked `more` is followed by another, which is waited for too.
  sendEdit(message, area) {
    if (!this.mailbox) return this.send(message);
    const { filled, body } = this.mailbox;
    const patience = message.text.length > 200 ? PASTE_PATIENCE_MS : KEY_PATIENCE_MS;
    Atomics.store(filled, 0, 0);
    this.send({ ...message, waiting: true });
    const deadline = performance.now() + patience;
    area.scrollHeight; // reading it has the editor laid out while the server works
    let [read, more] = [0, true];
    do {
      const end = Atomics.load(filled, 0);
      if (end === SHUT) break;
      if (end === read) continue;
      for (const line of new TextDecoder().decode(body.slice(read, end - 1)).split("\n")) {
        const [sequence, data] = JSON.parse(line);
        this.handle({ sequence, kind: "received", data });
        more = data.more;
      }
      read = end;
    } while (more && performance.now() < deadline);
    Atomics.store(filled, 0, SHUT);
  }

  // In order and once each, whichever way they came.
  handle({ sequence, kind, data }) {
    if (sequence !== this.handled + 1) return;
    this.handled = sequence;
    this.handlers[kind](typeof data === "string" ? JSON.parse(data) : data);
  }
}
