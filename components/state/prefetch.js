// Plotly's script takes half a second to start and holds up the page meanwhile. It is started
// ahead of the first chart, at a moment when nobody is typing.

import { store } from "./store.js";

const IDLE_MS = 2500;

export function prefetch(url) {
  const done = new AbortController();
  const { signal } = done;
  let timer;
  const start = () => {
    done.abort();
    clearTimeout(timer);
    import(url).catch(() => {}); // the chart will ask again, and report it
  };
  const waitForIdle = () => {
    clearTimeout(timer);
    timer = setTimeout(() => store.editing || start(), IDLE_MS);
  };
  waitForIdle();
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(type, waitForIdle, { capture: true, passive: true, signal });
  }
  addEventListener("pointerover", ({ target }) => target.closest?.("nav a") && start(), { signal });
}
