// Holds the WebSocket for connection.js, and reopens it when it drops.

const [WANTED, WRITING, READY] = [1, 2, 3]; // as in connection.js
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
function offer({ header, body }, text) {
  if (Atomics.compareExchange(header, 0, WANTED, WRITING) !== WANTED) return;
  const bytes = new TextEncoder().encode(text);
  const fits = bytes.length <= body.length;
  if (fits) body.set(bytes);
  header.set([fits ? sequence + 1 : 0, bytes.length], 1);
  Atomics.store(header, 0, READY);
}
