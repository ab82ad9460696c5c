// The browser's half of tab_memory.py.

import { prefetch } from "./prefetch.js";
import { read, store, write } from "./store.js";

let component;
let session;
let awaitingRestore = false;
let fromPython = {};
let pushedRevision;
let handedOver;
let link = null;
const pushes = new Set();

export default function render(mounted) {
  const { data } = mounted;
  if (data.afterwards) {
    if (data.session === session && data.restored === component.data.restored) take(data);
    return;
  }
  if (!component && data.chartScript) prefetch(new URL(data.chartScript, location.href));
  component = mounted;
  if (data.session !== session) {
    session = data.session;
    fromPython = {};
    pushedRevision = undefined;
    awaitingRestore = Object.keys(read("values", {})).length > 0;
  }
  // A page change drops a message on its way, so each is repeated until Python confirms it.
  handedOver = undefined;
  if (data.restored) awaitingRestore = false;
  if (data.link === link?.id) link = null;
  take(data);
  report();
}

function take(data) {
  if (!awaitingRestore) remember(data.values);
  if (data.push && !pushes.has(data.push.id)) {
    pushes.add(data.push.id);
    store.replace(data.push.text);
    pushedRevision = store.revision();
  }
}

// Only what Python changed is written, since typing may have got ahead of it.
function remember(values) {
  const changed = Object.entries(values).filter(
    ([key, value]) => JSON.stringify(value) !== JSON.stringify(fromPython[key]),
  );
  fromPython = values;
  if (changed.length) write("values", { ...read("values", {}), ...Object.fromEntries(changed) });
}

function report(evenIfEditing = false) {
  const message = {};
  if (awaitingRestore) message.values = read("values", {});
  if (location.hash.startsWith("#share=")) {
    link = { id: String(Math.random()), fragment: location.hash };
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  if (link) message.link = link;
  const revision = store.revision();
  const known = [component.data.revision, pushedRevision, handedOver].includes(revision);
  if (store.text !== null && !known && (evenIfEditing || !store.editing)) {
    handedOver = revision;
    Object.assign(message, { text: store.text.toWellFormed(), revision, pushed: [...pushes].at(-1) });
  }
  if (Object.keys(message).length) component.setTriggerValue("message", message);
}

store.addEventListener("paused", () => component && report(true));
addEventListener("hashchange", () => component && report());

// Streamlit's text fields report only when they lose focus, which a reload does not wait for.
let unreported = null;
document.addEventListener("input", ({ target }) => {
  const key = target.closest?.('[class*="st-key-"]')?.className.match(/st-key-(\w+)/)[1];
  const isText = target.matches?.("textarea, [data-testid=stTextInput] input:not([type=password])");
  if (isText && (key === "text" || typeof fromPython[key] === "string")) {
    unreported = { key, target };
  }
});
document.addEventListener("focusout", () => (unreported = null));
addEventListener("beforeunload", () => {
  if (!unreported) return;
  const { key, target } = unreported;
  if (key === "text") store.type(target.value);
  else write("values", { ...read("values", {}), [key]: target.value });
});
