// Pointing at a token, by mouse, touch or keyboard.

const NEAR = 10; // pixels

// A third of a row's height is the gap between its lines, where a click should not be lost.
function tokenNear({ target, x, y }) {
  const distance = ({ left, right, top, bottom }) =>
    Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
  const spans = [...(target.closest(".row")?.children ?? [])];
  const distances = spans.map((span) => Math.min(...[...span.getClientRects()].map(distance)));
  return spans[distances.indexOf(Math.min(...distances, NEAR))] ?? null;
}

export class Pointer {
  request = 0;
  target = null;
  lit = [];

  // `picked({ start, word }, byTouch)` is told of a token that was clicked or tapped.
  constructor(root, columns, send, signal, picked) {
    Object.assign(this, { root, columns, send, picked, card: root.querySelector(".details") });
    const grid = columns.element;
    const point = (event) => this.pointAt(event.target.closest(".row > span"));
    grid.addEventListener("pointermove", (event) => event.pointerType === "touch" || point(event));
    grid.addEventListener("pointerdown", (event) => (this.down = event));
    grid.addEventListener("click", (event) => {
      const dragged = Math.hypot(event.x - this.down?.x, event.y - this.down?.y) > 4;
      const byTouch = this.down?.pointerType === "touch";
      this.pointAt(event.target.closest(".row > span") ?? tokenNear(event));
      if (byTouch || !dragged) this.pick(byTouch); // a drag selects text, to copy it
    });
    grid.addEventListener("pointerleave", (e) => e.pointerType === "touch" || this.pointAt(null));
    const leave = (event) => event.composedPath().includes(grid) || this.pointAt(null);
    addEventListener("pointerdown", leave, { signal }); // a finger leaves by a tap elsewhere
    grid.addEventListener("focusout", () => this.picking || this.pointAt(null));
    grid.addEventListener("keydown", (event) => this.step(event));
    grid.addEventListener("scroll", () => this.place(), { capture: true, passive: true });
  }

  pick(byTouch) {
    this.picking = this.target && { request: this.request + 1, byTouch };
    this.refresh();
  }

  pointAt(span) {
    if (span === this.target) return;
    this.target = span;
    if (span) this.refresh();
    else this.clear();
  }

  // Asks again after each frame, as the rows' numbers may have changed.
  refresh() {
    if (!this.target?.isConnected) return (this.target = null);
    const row = this.target.parentElement;
    const name = row.parentElement.dataset.tokenizer;
    this.send({
      type: "inspect",
      request: ++this.request,
      name,
      row: this.columns.byName.get(name).rows.indexOf(row),
      span: [...row.children].indexOf(this.target),
    });
  }

  show({ request, html, lit, token }) {
    if (request === this.picking?.request) {
      if (token) this.picked(token, this.picking.byTouch);
      this.picking = null;
    }
    if (request !== this.request || !this.target) return;
    this.clear();
    this.lit = Object.entries(lit).flatMap(([name, places]) =>
      places.map(([row, span]) => this.columns.byName.get(name)?.rows[row]?.children[span]),
    );
    this.lit = [this.target, ...this.lit.filter(Boolean)];
    for (const span of this.lit) span.classList.add("lit");
    this.card.innerHTML = html;
    this.card.hidden = !html;
    this.place();
  }

  clear() {
    for (const span of this.lit) span.classList.remove("lit");
    this.lit = [];
    this.card.hidden = true;
  }

  place() {
    if (this.card.hidden || !this.target) return;
    const [span, root] = [this.target, this.root].map((e) => e.getBoundingClientRect());
    const { offsetWidth, offsetHeight } = this.card;
    const fitsBelow = span.bottom + offsetHeight + 8 < Math.min(innerHeight, root.bottom);
    const top = fitsBelow ? span.bottom + 6 : span.top - offsetHeight - 6;
    const left = Math.max(0, Math.min(span.left - root.left, root.width - offsetWidth));
    Object.assign(this.card.style, { top: `${top - root.top}px`, left: `${left}px` });
  }

  step(event) {
    if (!event.target.matches("section")) return;
    if (event.key === "Escape") return this.pointAt(null);
    if (event.key === "Enter") return this.pick(false);
    const spans = [...event.target.querySelectorAll(".row > span")];
    const at = spans.indexOf(this.target);
    const row = this.target?.parentElement;
    const moves = {
      ArrowRight: spans[at + 1],
      ArrowLeft: spans[at - 1],
      ArrowDown: row?.nextElementSibling.firstElementChild,
      ArrowUp: row?.previousElementSibling.firstElementChild,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    const band = this.columns.bandOf(event.target);
    const top = band.viewTop();
    const next = at < 0 ? spans.find((s) => s.getBoundingClientRect().top >= top) : moves[event.key];
    if (!next) return;
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    const hidden = band.viewTop() + 8 - next.getBoundingClientRect().top;
    if (hidden > 0) band.scroller.scrollTop -= hidden;
    this.pointAt(next);
  }
}
