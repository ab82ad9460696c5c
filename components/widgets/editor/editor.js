// The text area. It reports edits in code points, with the line ends that are to be counted.

const STEP = 4096;
const PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;
const NAMES = { "\n": "LF", "\r\n": "CRLF", "\r": "CR" };
const REMEMBERED = 8;

// Handlers: edited({ start, removed, text, caret }), notify(text, alert), and if wanted
// moved(caret). The area stays disabled until `load` gives it a text.
export class Editor {
  constructor(area, { limit, lineEnd = null }, signal, handlers) {
    Object.assign(this, { area, handlers, limit, forced: lineEnd });
    const on = (type, handler) => area.addEventListener(type, handler, { signal });
    on("beforeinput", () => (this.selected = area.selectionEnd - area.selectionStart));
    on("input", ({ inputType }) => this.changed(inputType ?? ""));
    on("paste", (event) => this.checkPaste(event));
    on("click", () => this.followCaret());
    on("keyup", ({ key }) => /^(Arrow|Page|Home|End)/.test(key) && this.followCaret());
    on("pointerdown", () => (area.inputMode = ""));
  }

  // A text area turns every line end into LF, so the text's own are remembered here.
  load(text) {
    const kinds = { "\r\n": 0, "\n": 0, "\r": 0 };
    if (text.includes("\r")) for (const [end] of text.matchAll(/\r\n?|\n/g)) kinds[end]++;
    const found = Object.keys(kinds).filter((end) => kinds[end]);
    this.own = found.sort((a, b) => kinds[b] - kinds[a])[0] ?? "\n";
    this.mixed = found.length > 1 ? text : null;
    this.earlier = []; // each value after which the line ends changed, for undo and redo
    Object.assign(this.area, { value: text, disabled: false });
    this.area.setSelectionRange(0, 0);
    this.area.scrollTop = 0;
    this.value = this.area.value;
    this.recount();
  }

  // `text` has its own line ends, and `counted` those that are in force.
  recount() {
    this.text = this.mixed ?? convert(this.value, this.own);
    this.counted = this.forced === null ? this.text : convert(this.value, this.forced);
  }

  countLineEndsAs(lineEnd) {
    if (lineEnd === this.forced) return;
    this.forced = lineEnd;
    const before = this.counted;
    this.recount();
    return this.counted !== before;
  }

  describeLineEnds() {
    if (!this.value.includes("\n")) return "";
    const name = this.forced === null && this.mixed ? "mixed" : NAMES[this.forced ?? this.own];
    const uploaded = this.forced === null && name !== "LF";
    return ` · line ends: ${name}${uploaded ? ", as uploaded" : ""}`;
  }

  changed(inputType) {
    const value = this.area.value;
    if (this.refused) this.handlers.notify((this.refused = ""));
    this.followLineEnds(value, inputType);
    const before = this.counted;
    this.value = value;
    this.selected = 0;
    this.recount();
    const [head, tail] = commonEnds(before, this.counted);
    const start = codePoints(before.slice(0, head));
    const removed = codePoints(before.slice(head, before.length - tail));
    const text = this.counted.slice(head, this.counted.length - tail);
    this.handlers.edited({ start, removed, text, caret: start + codePoints(text) });
  }

  // A file's line ends last while some of its text does, and come back with it on undo.
  followLineEnds(value, inputType) {
    const now = { value: this.value, own: this.own, mixed: this.mixed };
    let next = { own: this.own, mixed: null };
    if (inputType.startsWith("history")) {
      const same = this.earlier.findLast((state) => state.value === value);
      // Undo takes back a whole run of Backspace at once.
      next = same ?? (this.value ? next : { ...(this.earlier.at(-1) ?? next), mixed: null });
    } else if ((this.own !== "\n" || this.mixed) && this.replacesAll(value, inputType)) {
      next.own = "\n";
    } else if (this.mixed) {
      this.handlers.notify(`Editing has made the mixed line ends all ${NAMES[this.own]}.`);
    }
    if (next.own === now.own && next.mixed === now.mixed) return;
    this.earlier = [...this.earlier.slice(-REMEMBERED), now];
    Object.assign(this, { own: next.own, mixed: next.mixed });
  }

  replacesAll(value, inputType) {
    if (!value || this.selected >= (this.value.trim().length || Infinity)) return true;
    // A script, such as an extension's, sets the whole value and selects nothing first.
    const [head, tail] = commonEnds(this.value, value);
    const scripted = !this.selected && ["", "insertFromPaste"].includes(inputType);
    return scripted && head + tail < this.value.length / 2;
  }

  // From an offset in the area's value to code points in `counted`.
  place(offset) {
    const before = this.value.slice(0, offset);
    if (this.counted.length === this.value.length) return codePoints(before);
    let end = 0;
    for (let left = offset; left > 0; left--) end += this.counted.startsWith("\r\n", end) ? 2 : 1;
    return codePoints(this.counted.slice(0, end));
  }

  // The reverse of `place`.
  offset(place) {
    let end = place;
    for (const { index } of this.counted.matchAll(PAIR)) {
      if (index >= end) break;
      end++;
    }
    return this.counted.slice(0, end).replaceAll("\r\n", "\n").length;
  }

  // Puts the caret at a place in `counted`, and scrolls to it. A finger's tap opens no keyboard.
  goTo(place, byTouch = false) {
    const { area } = this;
    const at = this.offset(place);
    const around = [];
    for (let e = area.parentNode; e; e = e.parentNode ?? e.host) around.push([e, e.scrollTop]);
    area.inputMode = byTouch ? "none" : "";
    area.blur();
    area.setSelectionRange(at, at);
    area.focus(); // a browser scrolls to the caret only as it gives focus
    for (const [element, top] of around) if (element.scrollTop !== top) element.scrollTop = top;
  }

  followCaret() {
    const { selectionStart, selectionEnd, selectionDirection } = this.area;
    const caret = selectionDirection === "backward" ? selectionStart : selectionEnd;
    this.handlers.moved?.(this.place(caret));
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

function convert(value, lineEnd) {
  return lineEnd === "\n" ? value : value.replaceAll("\n", lineEnd);
}

export function codePoints(text) {
  return text.length - (text.match(PAIR)?.length ?? 0);
}

// How many units two texts share at the start and at the end, without parting a surrogate pair.
export function commonEnds(a, b) {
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
