// The tab's copy of the prompt: the only lasting one. The server holds a cache of it.
//
// draft: { source, isJson, texts, off }, where `texts` is what was typed since the server last
// wrote the source. first: the draft as it was opened. unread: typed JSON that does not parse yet.

import { read, write } from "../state/store.js";

const KEY = "prompt";
const MOST_VERSIONS = 8;

export const plain = (source, isJson = false) => ({ source, isJson, texts: {}, off: [] });

export const kept = Object.assign({ unread: {}, versions: [], target: "", order: "written" }, read(KEY));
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
  kept.versions = [{ ...version, label: `${label}, ${time}` }, ...kept.versions.filter((v) => !same(v))];
  kept.versions.length = Math.min(kept.versions.length, MOST_VERSIONS);
  changed();
}

function save() {
  if (!timer) return;
  timer = 0;
  const first = kept.first.source === kept.draft.source && !kept.first.off.length ? null : kept.first;
  // Where the tab's few megabytes do not hold everything, the latest work comes first.
  const smaller = [{ first }, { first, versions: [] }, { first: null, versions: [] }];
  const fitted = smaller.findIndex((less) => write(KEY, { ...kept, ...less }));
  if (fitted < 0) write(KEY, null);
  if (fitted) storage.dispatchEvent(new CustomEvent("full", { detail: fitted < 0 }));
}

addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);
