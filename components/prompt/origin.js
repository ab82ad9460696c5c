// Where the prompt came from: kept.origin is "example", "shared" (the text in Compare) or "own".
//
// The user's text in Compare takes the place of the example, and follows edits made on either
// page. Work that was done here is never replaced.

import { store } from "../state/store.js";
import { kept, plain } from "./kept.js";

export function begin({ example, opening }) {
  if (kept.origin === "shared") {
    const typed = Object.values(kept.draft.texts)[0] ?? kept.draft.source;
    if (typed === store.text) return;
    if (typed !== kept.first.source) kept.origin = "own";
  }
  if (kept.origin === "own") return;
  const isShared = store.text !== null && store.text !== opening;
  const draft = () => (isShared ? plain(store.text) : plain(example.source, true));
  const model = kept.origin === "shared" ? kept.model : example.model;
  const origin = isShared ? "shared" : "example";
  Object.assign(kept, { draft: draft(), first: draft(), model, origin, name: "", selected: null });
}

// Call with the selected text whenever it may have changed.
export function share(text) {
  if (kept.origin !== "shared") return;
  if (kept.draft.isJson) kept.origin = "own";
  else if (text !== store.text) store.type(text);
}

// The rest of the app holds back its own work while the user is typing.
export function reportTyping(area, signal) {
  const pause = () => {
    store.editing = false;
    if (kept.origin === "shared") store.dispatchEvent(new Event("paused"));
  };
  area.addEventListener("focus", () => (store.editing = true));
  area.addEventListener("blur", pause);
  signal.addEventListener("abort", pause);
}
