// The browser's half of tab_memory.py.

import { prefetch } from "./prefetch.js";
import { read, store, write } from "./store.js";

// A message goes with every later run, so a long one is withdrawn once Python has it.
const LONG_TEXT = 200_000;

let component;
let latest; // Python's data, from before or after the page
let message = {};
let awaitingRestore = false;
let fromPython = {};
let pushedRevision;
let link = null;
let refusals = 0;
const pushes = new Set();

export default function render(mounted) {
  const { data } = mounted;
  if (!data.afterwards) {
    if (!component && data.chartScript) prefetch(new URL(data.chartScript, location.href));
    component = mounted;
    if (data.session !== latest?.session) beginSession(data.session);
  } else if (data.session !== latest?.session) return;
  latest = data;
  if (data.restored) awaitingRestore = false;
  if (data.link === link?.id) link = null;
  if (!awaitingRestore) remember(data.values);
  if (data.push && !pushes.has(data.push.id)) {
    pushes.add(data.push.id);
    store.replace(data.push.text);
    pushedRevision = store.revision();
  }
  report();
  if (data.afterwards && message.text?.length > LONG_TEXT && data.revision === message.revision) {
    send({ text: null });
  }
}

function beginSession(session) {
  message = { session };
  fromPython = {};
  pushedRevision = undefined;
  refusals = 0;
  awaitingRestore = latest !== undefined || Object.keys(read("values", {})).length > 0;
}

// Only what Python changed is written, since typing may have got ahead of it.
function remember(values) {
  const kept = read("values", {});
  for (const key of Object.keys({ ...fromPython, ...values })) {
    if (JSON.stringify(values[key]) !== JSON.stringify(fromPython[key])) kept[key] = values[key];
  }
  fromPython = values;
  write("values", kept);
}

function report(evenIfEditing = false) {
  const news = {};
  if (awaitingRestore && !message.values) news.values = read("values", {});
  if (location.hash.startsWith("#share=")) {
    link = { id: String(Math.random()), fragment: location.hash };
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  if (link && link !== message.link) news.link = link;
  const revision = store.revision();
  const known = [pushedRevision, message.revision].includes(revision);
  if (store.text !== null && !known && (evenIfEditing || !store.editing)) {
    Object.assign(news, { text: store.text.toWellFormed(), revision, pushed: [...pushes].at(-1) });
  }
  if (Object.keys(news).length) send(news);
}

function send(news) {
  message = { ...message, ...(awaitingRestore ? {} : { values: null }), ...news };
  component.setStateValue("message", message);
}

store.addEventListener("paused", () => component && report(true));
addEventListener("hashchange", () => component && report());

// Streamlit's uploader shows only the status of a refusal. Python says what the limits are.
new PerformanceObserver((entries) => {
  const refused = entries.getEntries().some(({ responseStatus }) => responseStatus === 507);
  if (refused && component) send({ refusals: ++refusals });
}).observe({ type: "resource" });

// st.text_area reports only when it loses focus, which a reload does not wait for.
addEventListener("beforeunload", () => {
  const field = document.activeElement;
  const key = latest?.typed.find((key) => field?.closest(`.st-key-${CSS.escape(key)}`));
  if (key && typeof fromPython[key] === "string" && field.matches("textarea, input")) {
    write("values", { ...read("values", {}), [key]: field.value });
  }
});
