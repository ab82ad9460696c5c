// The tab's copy of the prompt: the only lasting one. The server holds a cache of it.
//
// draft: { source, isJson, texts, off }, where `texts` is what was typed since the server last
// wrote the source. first: the draft as it was opened. unread: typed JSON that does not parse yet.

import { read, write } from "../state/store.js";

const KEY = "prompt";
const MOST_VERSIONS = 8;
export const WHOLE = "json"; // in `unread`, the key of the whole body

export const plain = (source, isJson = false) => ({ source, isJson, texts: {}, off: [] });

export const kept = Object.assign(
  { unread: {}, versions: [], target: "", order: "written" },
  read(KEY),
);
if (kept.draft) kept.first ??= plain(kept.draft.source, kept.draft.isJson);

export const storage = new EventTarget();
let timer = 0;

export function changed() {
  clearTimeout(timer);
  timer = setTimeout(save, 400);
}

// Everything that makes up one state of the prompt, to go back to.
export function snapshot() {
  const { draft, first, model, selected, name, origin } = kept;
  return { draft: { ...draft, texts: { ...draft.texts } }, first, model, selected, name, origin };
}

export function keepVersion(label, version = snapshot()) {
  const time = new Date().toLocaleTimeString([], { timeStyle: "short" });
  const same = (other) => JSON.stringify(other.draft) === JSON.stringify(version.draft);
  kept.versions = [
    { ...version, label: `${label}, ${time}` },
    ...kept.versions.filter((v) => !same(v)),
  ];
  kept.versions.length = Math.min(kept.versions.length, MOST_VERSIONS);
  changed();
}

// Takes in the server's answer to a selection or a change.
export function take({ draft, opened, model, unread, key }, origin = "own") {
  if (opened && kept.origin !== "example") keepVersion(kept.name || "The earlier prompt");
  if (opened) Object.assign(kept, opened, { first: draft, origin });
  if (draft) {
    Object.assign(kept, { draft: { ...draft, texts: {} }, model });
    for (const read of Object.keys(kept.unread)) if (!(read in unread)) delete kept.unread[read];
  }
  kept.selected = key;
}

// Moves into the draft the typed JSON that a frame has no complaint about. Says if there was any.
export function accept({ unread, off, model }) {
  const keys = Object.keys(kept.unread).filter((key) => !(key in unread));
  for (const key of keys) {
    const text = kept.unread[key];
    // The mended JSON lacks what was edited elsewhere while it was broken.
    if (key === WHOLE && kept.overtaken) keepVersion("Before the JSON was mended");
    if (key !== WHOLE) kept.draft.texts[key] = text;
    else Object.assign(kept, { draft: { ...plain(text, true), off }, model, overtaken: false });
    delete kept.unread[key];
  }
  return keys.length > 0;
}

function save() {
  if (!timer) return;
  timer = 0;
  const first =
    kept.first.source === kept.draft.source && !kept.first.off.length ? null : kept.first;
  // Where the tab's few megabytes do not hold everything, the latest work comes first.
  const smaller = [{ first }, { first, versions: [] }, { first: null, versions: [] }];
  const fitted = smaller.findIndex((less) => write(KEY, { ...kept, ...less }));
  if (fitted < 0) write(KEY, null);
  if (!fitted) return;
  const lost = fitted < 0 ? "This prompt is" : "The earlier versions are";
  const detail = `${lost} too large for the tab to keep through a reload. Save before you leave.`;
  storage.dispatchEvent(new CustomEvent("full", { detail }));
}

addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);
