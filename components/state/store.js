// The tab's copy of the shared text. sessionStorage makes it outlast a reload, but not the tab.

const PREFIX = "tokenprism:";

export function read(key, fallback = null) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function write(key, value) {
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false; // full or switched off
  }
}

let saveTimer = 0;
const load = Math.random().toString(36).slice(2);
let changes = 0;

export const store = Object.assign(new EventTarget(), {
  text: read("text"), // null until the user or Python sets one
  displaced: null, // typing that an example, a file or a link has replaced
  typed: read("typed", false),
  editing: false,
  revision: () => `${load}.${changes}`,

  type(text) {
    this.set(text, true);
  },

  replace(text, typed = false) {
    if (text === this.text) return;
    if (this.typed && this.text) this.displaced = this.text;
    this.set(text, typed);
    this.dispatchEvent(new Event("replaced"));
  },

  set(text, typed) {
    Object.assign(this, { text, typed });
    changes++;
    clearTimeout(saveTimer);
    saveTimer = setTimeout(save, text.length > 50_000 ? 2000 : 300);
  },
});

function save() {
  if (!saveTimer) return;
  saveTimer = 0;
  write("typed", store.typed);
  if (!write("text", store.text)) {
    write("text", null);
    store.dispatchEvent(new Event("unsaved"));
  }
}

addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);
