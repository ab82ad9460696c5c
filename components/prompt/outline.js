// The outline. Only the rows in view are in the page, so a thousand messages cost no more than ten.

import { element } from "./elements.js";

const SPARE_ROWS = 15;

export class Outline {
  rows = [];
  shown = [];
  folds = new Map(); // what the user has opened or closed, by row
  drawn = new Map();

  // Handlers: select(row), switch(row, on), remove(row).
  constructor(scroller, signal, handlers) {
    Object.assign(this, { scroller, list: scroller.firstElementChild });
    scroller.addEventListener("scroll", () => this.draw(), { signal, passive: true });
    scroller.addEventListener("click", ({ target }) => {
      const row = target.closest(".entry")?.row;
      if (!row) return;
      if (target.matches("input"))
        return handlers.switch((this.switched = row), (row.on = target.checked));
      if (target.matches(".remove")) return handlers.remove(row);
      const folding = target.matches(".fold") || !row.key;
      if (row.parent) this.folds.set(row.id, !folding || !this.isOpen(row));
      if (!folding) {
        this.picked = row.id;
        handlers.select(row);
      }
      this.arrange();
    });
    const observer = new ResizeObserver(() => this.draw());
    observer.observe(scroller);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  show(rows, selected) {
    Object.assign(this, { rows, switched: null });
    const picked = rows.find((row) => row.id === this.picked && row.key === selected);
    const moved = selected !== this.selected && !picked;
    this.selected = selected;
    this.picked = (picked ?? rows.find((row) => row.key === selected))?.id;
    this.arrange();
    const at = this.shown.findIndex((row) => row.id === this.picked);
    if (moved && at >= 0)
      this.scroller.scrollTop = (at + 1) * this.rowHeight() - this.scroller.clientHeight / 2;
  }

  // A switch shows its new state at once, and goes back if the server refuses it.
  switchBack() {
    if (this.switched) this.switched.on = !this.switched.on;
    this.switched = null;
    this.draw();
  }

  reset() {
    this.folds.clear();
    this.picked = this.selected = undefined;
  }

  isOpen(row) {
    return this.folds.get(row.id) ?? row.open;
  }

  arrange() {
    let closedAt = Infinity;
    this.shown = this.rows.filter((row) => {
      if (row.depth > closedAt) return false;
      closedAt = this.isOpen(row) ? Infinity : row.depth;
      return true;
    });
    this.list.style.setProperty("--rows", this.shown.length);
    this.draw();
  }

  rowHeight() {
    return this.list.offsetHeight / this.shown.length || 28;
  }

  draw() {
    const height = this.rowHeight();
    const first = Math.max(0, Math.floor(this.scroller.scrollTop / height) - SPARE_ROWS);
    const rows = this.shown.slice(
      first,
      first + this.scroller.clientHeight / height + 2 * SPARE_ROWS,
    );
    const wanted = new Set(rows.map((row) => row.id));
    for (const [id, entry] of this.drawn) {
      if (!wanted.has(id)) this.drawn.delete(id) && entry.remove();
    }
    // Entries are kept and refilled, or a key's new figures would swallow a click or the focus.
    let next = this.list.firstElementChild;
    rows.forEach((row, index) => {
      if (!this.drawn.has(row.id)) this.drawn.set(row.id, blankEntry());
      const entry = this.drawn.get(row.id);
      if (entry === next) next = next.nextElementSibling;
      else this.list.insertBefore(entry, next);
      this.fill(entry, row, first + index);
    });
  }

  fill(entry, row, place) {
    const [fold, toggle, name, remove, change, tokens, share] = entry.children;
    toggle.checked = row.on;
    const state = JSON.stringify([row, place, this.isOpen(row), this.picked === row.id]);
    if (entry.state === state) return;
    Object.assign(entry, { row, state, className: `entry ${row.kind} depth-${row.depth}` });
    entry.classList.toggle("off", !row.on);
    entry.classList.toggle("picked", this.picked === row.id);
    entry.style.cssText = `--place:${place};--depth:${row.depth};--share:${row.share}`;
    Object.assign(fold, {
      disabled: !row.parent,
      ariaExpanded: this.isOpen(row),
      ariaLabel: `Parts of ${row.label}`,
    });
    Object.assign(toggle, { hidden: !row.switches, ariaLabel: `Include ${row.label}` });
    Object.assign(name, {
      textContent: row.label,
      title: row.note || row.label,
      ariaCurrent: this.picked === row.id,
    });
    Object.assign(remove, { hidden: !row.item, ariaLabel: `Remove ${row.label}` });
    Object.assign(change, {
      textContent: row.change,
      className: `delta ${row.change[0] === "+" ? "more" : "less"}`,
    });
    tokens.textContent = row.tokens;
    share.hidden = !row.share;
  }
}

function blankEntry() {
  return element(
    "div",
    { role: "listitem" },
    element("button", { className: "fold" }),
    element("input", { type: "checkbox" }),
    element("button", { className: "name" }),
    element("button", { className: "remove", title: "Remove" }),
    element("span"),
    element("span", { className: "tokens" }),
    element("span", { className: "share" }),
  );
}
