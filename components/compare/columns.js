// Draws frames. Only a window of rows exists; blank space above and below stands for the rest.

const MAX_HEIGHT = 8_000_000; // pixels; browsers clip elements much taller than this

export class Columns {
  byName = new Map();
  edges = [0, 0];
  length = 0;
  above = 0;
  below = 0;
  view = 0;
  answered = 0;

  constructor(root, send, resized, signal) {
    this.send = send;
    this.scroller = root.querySelector(".scroller");
    this.grid = root.querySelector(".columns");
    this.template = root.querySelector("template").content.firstElementChild;
    this.scroller.addEventListener("scroll", () => this.scrolled(), { passive: true });
    const observer = new ResizeObserver(resized);
    observer.observe(this.scroller);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  choose(names) {
    if (JSON.stringify(names) === JSON.stringify([...this.byName.keys()])) return;
    this.byName = new Map(names.map((n) => [n, this.byName.get(n) ?? new Column(this.template, n)]));
    const top = this.scroller.scrollTop;
    this.grid.replaceChildren(...[...this.byName.values()].map((column) => column.element));
    this.setSpace(this.above, this.below);
    this.scroller.scrollTop = top;
  }

  // About how many characters fit in a line of a column, and how many lines in the view.
  measure() {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    const column = this.grid.firstElementChild?.offsetWidth || 400;
    this.lineHeight = 1.89 * rem;
    this.width = Math.max(5, Math.floor((column - 1.8 * rem) / (0.54 * rem)));
    return { width: this.width, lines: Math.ceil(this.scroller.clientHeight / this.lineHeight) - 2 };
  }

  // Whether the text needs more lines than the short frame has.
  overflows() {
    const lines = this.edges.slice(1).map((end, i) => Math.ceil((end - this.edges[i]) / this.width));
    return lines.reduce((sum, count) => sum + count) > 6;
  }

  withdrawCounts() {
    for (const column of this.byName.values()) delete column.element.dataset.count;
  }

  paint(frame) {
    const scrolled = frame.view !== this.answered;
    const settled = frame.edges[0] === this.edges[0];
    // A row that both windows have stays where it is, unless the caret is to be shown.
    const shared = Math.max(frame.edges[0], this.edges[0]);
    const overlaps = shared < Math.min(frame.edges.at(-1), this.edges.at(-1));
    const sharedY = !settled && overlaps && frame.caret === null ? this.yOf(shared) : null;
    const atEnd = scrolled && this.atEnd();
    Object.assign(this, { edges: frame.edges, length: frame.length, answered: frame.view });

    this.scroller.parentElement.classList.toggle("tall", this.overflows());
    this.grid.style.gridTemplateRows = `repeat(${frame.edges.length + 1}, auto) 1fr`;
    for (const update of frame.columns) this.byName.get(update.name)?.paint(update);

    const perCharacter = Math.min((1.3 * this.lineHeight) / this.width, MAX_HEIGHT / this.length);
    const space = (characters) => characters && Math.round(characters * perCharacter) + 50;
    this.setSpace(settled ? this.above : space(this.edges[0]), space(this.length - this.edges.at(-1)));
    if (frame.caret !== null) this.show(frame.caret);
    else if (atEnd && this.edges.at(-1) === this.length) this.scroller.scrollTop = 2 * MAX_HEIGHT;
    else if (sharedY !== null) this.shiftUp(this.yOf(shared) - sharedY);
    if (frame.caret !== null) this.pause();
    else if (scrolled || !settled) this.scrolled();
  }

  // Rows beyond the view can wait until what was just typed or pasted is on the screen.
  pause() {
    clearTimeout(this.paused);
    this.paused = setTimeout(() => {
      this.paused = 0;
      this.scrolled();
    }, 40);
  }

  setSpace(above, below) {
    Object.assign(this, { above, below });
    for (const column of this.byName.values()) {
      column.above.style.height = `${above}px`;
      column.below.style.height = `${below}px`;
    }
  }

  // Resizing the space above, where there is enough of it, leaves a wheel or a drag undisturbed.
  shiftUp(shift) {
    if (this.edges[0] > 0 && this.above - shift > 0.5 * this.above) {
      this.setSpace(this.above - shift, this.below);
    } else {
      this.scroller.scrollTop += shift;
    }
  }

  reveal(character) {
    if (this.edges[0] <= character && character <= this.edges.at(-1)) this.show(character);
    else this.send({ type: "view", view: ++this.view, anchor: character, reveal: true });
  }

  show(character) {
    if (!this.rows().length) return;
    const [y, top, bottom] = [this.yOf(character), this.viewTop(), this.viewBottom()];
    if (y >= top && y <= bottom - this.lineHeight / 2) return;
    const near = y > top - this.lineHeight * 3 && y < bottom + this.lineHeight * 3;
    const edge = y < top ? top + this.lineHeight : bottom - this.lineHeight * 1.5;
    this.scroller.scrollTop += y - (near ? edge : (top + bottom) / 2);
  }

  // Asks for another window when the view nears an end of this one.
  scrolled() {
    const rows = this.rows();
    if (!rows.length || this.paused || this.view !== this.answered) return;
    const margin = 5 * this.lineHeight;
    const lacksAbove = this.edges[0] > 0 && box(rows[0]).top > this.viewTop() - margin;
    const lacksBelow =
      this.edges.at(-1) < this.length && box(rows.at(-1)).bottom < this.viewBottom() + margin;
    const anchor = this.atEnd() && lacksBelow ? this.length : this.anchor();
    if ((lacksAbove || lacksBelow) && anchor !== this.asked) {
      this.asked = anchor;
      this.send({ type: "view", view: ++this.view, anchor });
    } else if (!lacksAbove && !lacksBelow) {
      this.asked = null;
    }
  }

  // The character at the top of the view; over blank space, its share of what that stands for.
  anchor() {
    const rows = this.rows();
    if (!rows.length || this.scroller.scrollTop === 0) return 0;
    const y = this.viewTop();
    const between = (from, to, element) => {
      const { top, height } = box(element);
      return Math.round(from + (to - from) * Math.min(Math.max((y - top) / (height || 1), 0), 1));
    };
    if (y < box(rows[0]).top) return between(0, this.edges[0], rows[0].previousElementSibling);
    const index = rows.findIndex((row) => box(row).bottom > y);
    if (index < 0) return between(this.edges.at(-1), this.length, rows.at(-1).nextElementSibling);
    return between(this.edges[index], this.edges[index + 1], rows[index]);
  }

  yOf(character) {
    const rows = this.rows();
    if (!rows.length) return this.viewTop();
    const index = Math.min(Math.max(this.edges.findLastIndex((e) => e <= character), 0), rows.length - 1);
    const [from, to] = this.edges.slice(index, index + 2);
    const { top, height } = box(rows[index]);
    return top + (height * (character - from)) / (to - from || 1);
  }

  rows() {
    const complete = (column) => column.rows.length === this.edges.length - 1;
    return [...this.byName.values()].find(complete)?.rows ?? [];
  }

  atEnd() {
    const { scrollTop, clientHeight, scrollHeight } = this.scroller;
    return scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 2;
  }

  viewTop() {
    return box(this.grid.querySelector("header") ?? this.scroller).bottom;
  }

  viewBottom() {
    return box(this.scroller).top + this.scroller.clientHeight;
  }
}

const box = (element) => element.getBoundingClientRect();
const newRow = () => Object.assign(document.createElement("div"), { className: "row" });

class Column {
  rows = [];

  constructor(template, name) {
    this.element = template.cloneNode(true);
    this.element.dataset.tokenizer = this.element.ariaLabel = name;
    this.element.querySelector(".name").textContent = name;
    [this.above, this.below] = this.element.querySelectorAll(".space");
    this.summary = this.element.querySelector(".summary");
    this.usedBy = this.element.querySelector(".used-by");
  }

  paint({ rows, state, count, summary, usedBy }) {
    if (summary !== this.summaryHtml) this.summary.innerHTML = this.summaryHtml = summary;
    if (usedBy !== this.usedBy.textContent) this.usedBy.textContent = this.usedBy.title = usedBy;
    this.element.dataset.state = state;
    if (count === null) delete this.element.dataset.count;
    else this.element.dataset.count = count;

    // A number names a row of the last frame. A new row takes over the one that it displaces.
    const kept = new Set(rows.filter(Number.isInteger));
    const next = rows.map((row, index) => {
      // A frame that was on its way when this column was added again may name rows it never had.
      if (Number.isInteger(row)) return this.rows[row] ?? newRow();
      const recycled = !kept.has(index) && this.rows[index];
      kept.add(recycled ? index : null);
      return fill(recycled || newRow(), row);
    });
    this.rows.forEach((row, index) => kept.has(index) || row.remove());
    let previous = this.above;
    for (const row of next) {
      if (previous.nextElementSibling !== row) previous.after(row);
      previous = row;
    }
    this.rows = next;
  }
}

// Replaces only the spans that differ. Python has escaped the text in them.
function fill(row, spans) {
  const old = row.spans ?? [];
  const most = Math.min(old.length, spans.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === spans[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === spans.at(-1 - tail)) tail++;
  if (head + tail === 0) {
    row.innerHTML = spans.join("");
  } else {
    for (let index = old.length - tail - 1; index >= head; index--) row.children[index].remove();
    const html = spans.slice(head, spans.length - tail).join("");
    if (head) row.children[head - 1].insertAdjacentHTML("afterend", html);
    else row.insertAdjacentHTML("afterbegin", html);
  }
  row.spans = spans;
  return row;
}
