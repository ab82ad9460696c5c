// The line to the live route. Nothing is queued while it is down: `opened` sends the whole state.

const [IDLE, WANTED, READY] = [0, 1, 3];
const MAILBOX_BYTES = 1 << 19;
const KEY_PATIENCE_MS = 10;
const PASTE_PATIENCE_MS = 30;

export class Connection {
  handled = 0;

  constructor(route, signal, handlers) {
    this.handlers = handlers;
    const url = new URL(route, location.href).href.replace("http", "ws");
    this.mailbox = crossOriginIsolated && {
      header: new Int32Array(new SharedArrayBuffer(12)), // state, sequence, length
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

  // Sends an edit of `area` so that, on localhost, the reply is painted in the key's own frame.
  sendEdit(message, area) {
    const patience = message.text.length > 200 ? PASTE_PATIENCE_MS : KEY_PATIENCE_MS;
    // Reading its height has the editor laid out while the server works.
    this.exchange(message, patience, () => area.scrollHeight);
  }

  // Sends, does `meanwhile`, and gives the reply a few milliseconds to arrive. A reply that is
  // handled now is painted with the key that caused it; any later, it misses a frame or two.
  exchange(message, patienceMs, meanwhile) {
    if (!this.mailbox) return this.send(message);
    const { header, body } = this.mailbox;
    Atomics.store(header, 0, WANTED);
    this.send(message);
    const deadline = performance.now() + patienceMs;
    meanwhile();
    while (Atomics.load(header, 0) !== READY && performance.now() < deadline);
    if (Atomics.exchange(header, 0, IDLE) === READY) {
      const data = new TextDecoder().decode(body.slice(0, header[2]));
      this.handle({ sequence: header[1], kind: "received", data });
    }
  }

  // In order and once each, whichever way they came.
  handle({ sequence, kind, data }) {
    if (sequence !== this.handled + 1) return;
    this.handled = sequence;
    this.handlers[kind](kind === "received" ? JSON.parse(data) : data);
  }
}
