// Holds the WebSocket for connection.js, and reopens it when it drops.

const SHUT = -1; // as in connection.js
let socket;
let delay = 100;
let sequence = 0;

onmessage = ({ data }) => {
  if (typeof data !== "string") open(data);
  else if (socket.readyState === WebSocket.OPEN) socket.send(data);
};

function open(setup) {
  const post = (kind, data) => postMessage({ sequence: ++sequence, kind, data });
  socket = Object.assign(new WebSocket(setup.url), {
    onopen: () => post("opened"),
    onmessage: ({ data }) => {
      delay = 100;
      if (setup.mailbox) offer(setup.mailbox, data);
      post("received", data);
    },
    onclose: () => {
      post("closed");
      setTimeout(() => open(setup), delay);
      delay = Math.min(2 * delay, 1500);
    },
  });
}

// A page that is waiting cannot take messages, so it gets a copy through shared memory.
function offer({ filled, body }, json) {
  const start = Atomics.load(filled, 0);
  if (start === SHUT) return;
  const line = new TextEncoder().encode(`[${sequence + 1},${json}]\n`);
  const fits = start + line.length <= body.length;
  if (fits) body.set(line, start);
  Atomics.compareExchange(filled, 0, start, fits ? start + line.length : SHUT);
}
