// A WebSocket that comes back by itself. Nothing is queued: `opened` sends the whole state.

export class Connection {
  delay = 100;

  constructor(route, signal, handlers) {
    this.url = new URL(route, location.href);
    this.url.protocol = this.url.protocol.replace("http", "ws");
    Object.assign(this, { signal, handlers });
    signal.addEventListener("abort", () => this.socket.close());
    this.open();
  }

  open() {
    if (this.signal.aborted) return;
    this.socket = Object.assign(new WebSocket(this.url), {
      onopen: () => this.handlers.opened(),
      onmessage: ({ data }) => {
        this.delay = 100;
        if (typeof data === "string") this.handlers.received(JSON.parse(data));
        else this.handlers.receivedFile(data);
      },
      onclose: () => {
        if (this.signal.aborted) return;
        this.handlers.closed();
        setTimeout(() => this.open(), this.delay);
        this.delay = Math.min(2 * this.delay, 1500);
      },
    });
  }

  send(message) {
    if (this.socket.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }
}
