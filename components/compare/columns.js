// Draws frames. Columns that do not fit side by side wrap into bands, which show the same place.

import { Band } from "./band.js";
import { ColumnElement } from "./column-element.js";

const MOST_ABREAST = 4; // as in snapshot.py
const NARROWEST_REM = 14;
const SHORT_LINES = 8;

export class Columns {
  byName = new Map();
  bands = [];
  leader = null; // the band that the user scrolled last
  pinned = null; // a character that stays at the top until the user scrolls or types
  edges = [0, 0];
  length = 0;
  view = 0;
  answered = 0;

  constructor(root, send, resized, signal) {
    this.send = send;
    this.element = root.querySelector(".bands");
    this.templates = root.querySelector("template").content;
    const options = { capture: true, passive: true };
    this.element.addEventListener("scroll", ({ target }) => this.scrolled(target), options);
    const observer = new ResizeObserver(() => requestAnimationFrame(() => signal.aborted || resized()));
    observer.observe(this.element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  arrange(names) {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const fit = Math.floor(this.element.offsetWidth / (NARROWEST_REM * rem));
    const bands = Math.ceil(names.length / Math.min(Math.max(fit, 1), MOST_ABREAST));
    const arrangement = JSON.stringify([names, bands]);
    if (arrangement === this.arrangement) return;
    this.arrangement = arrangement;
    this.pinned = this.anchor();
    const [band, section] = this.templates.children;
    const columns = names.map((name) => this.byName.get(name) ?? new ColumnElement(section, name));
    this.byName = new Map(names.map((name, index) => [name, columns[index]]));
    const abreast = Math.ceil(names.length / bands);
    this.bands = Array.from({ length: bands }, () => new Band(band, columns.splice(0, abreast), this));
    this.leader = this.bands[0];
    this.element.replaceChildren(...this.bands.map(({ element }) => element));
    for (const each of this.bands) each.paint(false);
    this.pin(this.pinned);
  }

  // About how many characters fit in a line of a column, and how many lines in the view.
  measure() {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const column = this.bands[0]?.columns[0].element.offsetWidth || 400;
    this.lineHeight = 1.89 * rem;
    this.width = Math.max(5, Math.floor((column - 1.8 * rem) / (0.54 * rem)));
    const lines = Math.ceil((this.leader?.scroller.clientHeight ?? 0) / this.lineHeight) - 2;
    return { width: this.width, lines: Math.max(lines, SHORT_LINES + 2) };
  }

  // A short text gets the height that it needs, and a longer one a frame to scroll in.
  isLong() {
    const lines = this.edges.slice(1).map((end, i) => Math.ceil((end - this.edges[i]) / this.width));
    const whole = this.edges[0] === 0 && this.edges.at(-1) === this.length;
    return !whole || lines.reduce((sum, count) => sum + count) > SHORT_LINES;
  }

  withdrawCounts() {
    for (const column of this.byName.values()) delete column.element.dataset.count;
  }

  paint(frame) {
    const { leader } = this;
    const scrolled = frame.view !== this.answered;
    const settled = frame.edges[0] === this.edges[0];
    // A row that both windows have stays where it is, unless the caret is to be shown.
    const shared = Math.max(frame.edges[0], this.edges[0]);
    const overlaps = shared < Math.min(frame.edges.at(-1), this.edges.at(-1));
    const sharedY = !settled && overlaps && frame.caret === null ? leader?.yOf(shared) : null;
    const atEnd = scrolled && leader?.atEnd();
    Object.assign(this, { edges: frame.edges, length: frame.length, answered: frame.view });

    this.element.classList.toggle("long", this.isLong());
    for (const update of frame.columns) this.byName.get(update.name)?.paint(update);
    for (const band of this.bands) band.paint(settled);
    if (!leader) return;
    if (frame.caret !== null) {
      this.show(frame.caret);
      return this.pause();
    }
    if (this.pinned !== null) leader.putAtTop(this.pinned);
    else if (atEnd && this.edges.at(-1) === this.length) leader.scrollToEnd();
    else if (sharedY !== null) leader.shiftUp(leader.yOf(shared) - sharedY);
    if (!settled || scrolled || this.pinned !== null) this.follow();
    for (const band of this.bands) if (band.owed !== null) band.show(band.owed);
    this.askForRows();
  }

  // Rows beyond the view can wait until what was just typed or pasted is on the screen.
  pause() {
    clearTimeout(this.paused);
    this.paused = setTimeout(() => {
      this.paused = 0;
      this.askForRows();
    }, 40);
  }

  pin(character) {
    this.pinned = character;
    for (const band of this.bands) {
      band.owed = null;
      band.putAtTop(character);
    }
  }

  reveal(character) {
    if (this.edges[0] <= character && character <= this.edges.at(-1)) this.show(character);
    else this.send({ type: "view", view: ++this.view, anchor: character, reveal: true });
  }

  show(character) {
    this.pinned = null;
    for (const band of this.bands) band.show(character);
  }

  scrolled(scroller) {
    const band = this.bands.find((each) => each.scroller === scroller);
    if (band?.movedByUser()) {
      Object.assign(this, { leader: band, pinned: null });
      this.follow();
    }
    this.askForRows();
  }

  follow() {
    const { leader } = this;
    for (const band of this.bands.filter((each) => each !== leader)) {
      if (leader.atEnd()) band.scrollToEnd();
      else band.putAtTop(leader.anchor());
    }
  }

  // Asks for another window when the view nears an end of this one.
  askForRows() {
    if (!this.leader || this.paused || this.view !== this.answered) return;
    const [above, below] = this.leader.lacks();
    if (!above && !below) return (this.asked = null);
    const anchor = this.leader.atEnd() && below ? this.length : this.anchor();
    if (anchor === this.asked) return;
    this.asked = anchor;
    this.send({ type: "view", view: ++this.view, anchor });
  }

  anchor() {
    return this.pinned ?? this.leader?.anchor() ?? 0;
  }

  inView() {
    return this.leader?.inView() ?? [0, 0];
  }

  bandOf(element) {
    return this.bands.find((band) => band.element.contains(element));
  }
}
