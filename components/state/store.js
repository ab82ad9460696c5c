// The tab's copy of the shared text. sessionStorage makes it outlast a reload, but not the tab.

const PREFIX = "tokenprism:";
const MOST_DISPLACED = 10;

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
  displaced: read("displaced", []), // typing that examples, files or links replaced; newest first
  typed: read("typed", false),
  editing: false,
  revision: () => `${load}.${changes}`,

  type(text) {
    this.set(text, true);
  },

  replace(text, typed = false) {
    if (text === this.text) return;
    const kept = this.typed && this.text ? [this.text, ...this.displaced] : this.displaced;
    this.show(text, typed, kept);
  },

  // What is in the editor goes to the back of the line, so that each click gives another text.
  bringBack() {
    const [text, ...rest] = this.displaced;
    this.show(text, true, this.typed && this.text ? [...rest, this.text] : rest);
  },

  show(text, typed, displaced) {
    this.displaced = [...new Set(displaced)].filter((each) => each !== text).slice(0, MOST_DISPLACED);
    this.set(text, typed);
    save();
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
  // Where there is no room for all, the text in the editor comes first.
  write("displaced", []);
  const saved = write("text", store.text);
  if (!saved) write("text", null);
  if (!write("displaced", store.displaced) || !saved) store.dispatchEvent(new Event("unsaved"));
}

addEventListener("pagehide", save);
document.addEventListener("visibilitychange", save);
