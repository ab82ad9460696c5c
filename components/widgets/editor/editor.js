// The text area. It reports edits in code points, with the line ends that are to be counted.

import { store } from "../../state/store.js";

const STEP = 4096;
const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;
const NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR" };

export class Editor {
  forced = null;

  constructor(area, data, signal, handlers) {
    Object.assign(this, { area, handlers, limit: data.limit, forced: data.lineEnd });
    this.load(store.text ?? data.opening);
    area.disabled = false; // until now, typing would have been overwritten
    const on = (target, type, handler) => target.addEventListener(type, handler, { signal });
    on(area, "input", () => this.changed());
    on(area, "paste", (event) => this.checkPaste(event));
    on(area, "click", () => this.followCaret());
    on(area, "keyup", ({ key }) => /^(Arrow|Page|Home|End)/.test(key) && this.followCaret());
    on(area, "focus", () => (store.editing = true));
    on(area, "blur", pause);
    signal.addEventListener("abort", pause);
    on(store, "replaced", () => {
      this.load(store.text);
      area.setSelectionRange(0, 0);
      area.scrollTop = 0;
      handlers.replaced();
    });
  }

  // A text area turns every line end into LF, so the text's own are remembered here.
  load(text) {
    const kinds = { "\r\n": 0, "\n": 0, "\r": 0 };
    if (text.includes("\r")) for (const [end] of text.matchAll(/\r\n?|\n/g)) kinds[end]++;
    const found = Object.keys(kinds).filter((end) => kinds[end]);
    this.own = found.sort((a, b) => kinds[b] - kinds[a])[0] ?? "\n";
    this.mixed = found.length > 1 ? text : null;
    this.area.value = text;
    this.value = this.area.value;
    this.counted = this.withLineEnds(this.value);
  }

  withLineEnds(value) {
    return this.forced === null && this.mixed ? this.mixed : convert(value, this.forced ?? this.own);
  }

  countLineEndsAs(lineEnd) {
    if (lineEnd === this.forced) return;
    this.forced = lineEnd;
    this.counted = this.withLineEnds(this.value);
    this.handlers.replaced();
  }

  describeLineEnds() {
    if (!this.value.includes("\n")) return "";
    const name = this.forced === null && this.mixed ? "mixed" : NAMES[this.forced ?? this.own];
    const uploaded = this.forced === null && name !== "LF";
    return ` · line ends: ${name}${uploaded ? ", as uploaded" : ""}`;
  }

  changed() {
    const value = this.area.value;
    if (this.refused) this.handlers.notify((this.refused = ""));
    if (this.own !== "\n" || this.mixed) {
      const [head, tail] = commonEnds(this.value, value);
      if (head + tail === 0) this.own = "\n"; // nothing of the uploaded text is left
      else if (this.mixed) {
        this.handlers.notify(`Editing has made the mixed line ends all ${NAMES[this.own]}.`);
      }
      this.mixed = null;
    }
    const before = this.counted;
    this.value = value;
    this.counted = this.withLineEnds(value);
    const [head, tail] = commonEnds(before, this.counted);
    const start = codePoints(before.slice(0, head));
    const removed = codePoints(before.slice(head, before.length - tail));
    const text = this.counted.slice(head, this.counted.length - tail);
    store.type(this.forced === null ? this.counted : convert(value, this.own));
    this.handlers.edited({ start, removed, text, caret: start + codePoints(text) });
  }

  followCaret() {
    const { selectionStart, selectionEnd, selectionDirection } = this.area;
    const caret = selectionDirection === "backward" ? selectionStart : selectionEnd;
    this.handlers.moved(codePoints(convert(this.value.slice(0, caret), this.forced ?? this.own)));
  }

  overLimit() {
    return this.counted.length > this.limit && this.refuse(codePoints(this.counted), "The text has");
  }

  // Refused before the browser spends many seconds laying it out.
  checkPaste(event) {
    const pasted = event.clipboardData.getData("text/plain");
    if (this.value.length + pasted.length <= this.limit) return;
    const selected = this.value.slice(this.area.selectionStart, this.area.selectionEnd);
    const length = codePoints(this.value) - codePoints(selected) + codePoints(pasted);
    if (this.refuse(length, "Nothing was pasted: that would make")) event.preventDefault();
  }

  refuse(length, opening) {
    if (length <= this.limit) return false;
    const [has, limit] = [length, this.limit].map((n) => n.toLocaleString("en"));
    this.refused = `${opening} ${has} characters, over the page's limit of ${limit}.`;
    this.handlers.notify(`${this.refused} The command line takes longer texts.`, true);
    return true;
  }
}

function pause() {
  store.editing = false;
  store.dispatchEvent(new Event("paused"));
}

function convert(value, lineEnd) {
  return lineEnd === "\n" ? value : value.replaceAll("\n", lineEnd);
}

function codePoints(text) {
  return text.length - (text.match(PAIR)?.length ?? 0);
}

// How many units two texts share at the start and at the end, without parting a surrogate pair.
function commonEnds(a, b) {
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head + STEP <= most && a.substr(head, STEP) === b.substr(head, STEP)) head += STEP;
  while (head < most && a[head] === b[head]) head++;
  if (/[\ud800-\udbff]/.test(a[head - 1] ?? "")) head--;
  const ending = (text, tail) => text.substr(text.length - tail - STEP, STEP);
  let tail = 0;
  while (head + tail + STEP <= most && ending(a, tail) === ending(b, tail)) tail += STEP;
  while (head + tail < most && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  if (/[\udc00-\udfff]/.test(a[a.length - tail] ?? "")) tail--;
  return [head, tail];
}
