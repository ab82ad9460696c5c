// Columns that stand side by side and scroll as one. Only a window of rows exists; blank space
// above and below stands for the rest of the text.

const MAX_HEIGHT = 8_000_000; // pixels; browsers clip elements much taller than this

const box = (element) => element.getBoundingClientRect();

export class Band {
  above = 0;
  below = 0;
  expectedTop = 0;
  owed = null; // a character to show as soon as there are rows

  // `all` has what the bands share: the rows' edges, the text's length and the size of a line.
  constructor(template, columns, all) {
    Object.assign(this, { columns, all, element: template.cloneNode(true) });
    this.scroller = this.element.querySelector(".scroller");
    this.element.querySelector(".columns").append(...columns.map((column) => column.element));
  }

  // Tells a scroll by the user from one by `scrollBy`.
  movedByUser() {
    const moved = Math.abs(this.scroller.scrollTop - this.expectedTop) >= 1;
    this.expectedTop = this.scroller.scrollTop;
    return moved;
  }

  scrollBy(pixels) {
    if (Math.abs(pixels) < 1) return;
    this.scroller.scrollTop += pixels;
    this.expectedTop = this.scroller.scrollTop;
  }

  scrollToEnd() {
    this.scrollBy(2 * MAX_HEIGHT);
  }

  paint(settled) {
    const { edges, length, lineHeight, width } = this.all;
    const perCharacter = Math.min((1.3 * lineHeight) / width, MAX_HEIGHT / length);
    const space = (characters) => characters && Math.round(characters * perCharacter) + 50;
    this.scroller.firstElementChild.style.gridTemplateRows = `repeat(${edges.length + 1}, auto) 1fr`;
    this.setSpace((settled && this.above) || space(edges[0]), space(length - edges.at(-1)));
  }

  setSpace(above, below) {
    Object.assign(this, { above, below });
    for (const column of this.columns) {
      column.above.style.height = `${above}px`;
      column.below.style.height = `${below}px`;
    }
  }

  // Resizing the space above, where there is enough of it, leaves a wheel or a drag undisturbed.
  shiftUp(shift) {
    if (this.all.edges[0] > 0 && this.above - shift > 0.5 * this.above) {
      this.setSpace(this.above - shift, this.below);
    } else {
      this.scrollBy(shift);
    }
  }

  show(character) {
    const { lineHeight } = this.all;
    this.owed = this.rows().length ? null : character;
    if (this.owed !== null) return;
    const [y, top, bottom] = [this.yOf(character), this.viewTop(), this.viewBottom()];
    if (y >= top && y <= bottom - lineHeight / 2) return;
    const near = y > top - lineHeight * 3 && y < bottom + lineHeight * 3;
    const edge = y < top ? top + lineHeight : bottom - lineHeight * 1.5;
    this.scrollBy(y - (near ? edge : (top + bottom) / 2));
  }

  putAtTop(character) {
    this.scrollBy(character ? this.yOf(character) - this.viewTop() : -this.scroller.scrollTop);
  }

  // Whether the view nears the window's start, and its end, with more text beyond.
  lacks() {
    const { edges, length, lineHeight } = this.all;
    const rows = this.rows();
    if (!rows.length) return [false, false];
    return [
      edges[0] > 0 && box(rows[0]).top > this.viewTop() - 5 * lineHeight,
      edges.at(-1) < length && box(rows.at(-1)).bottom < this.viewBottom() + 5 * lineHeight,
    ];
  }

  // Each row, and the blank space at each end, with the characters that it stands for.
  stretches() {
    const rows = this.rows();
    if (!rows.length) return [];
    const edges = [0, ...this.all.edges, this.all.length];
    const elements = [rows[0].previousElementSibling, ...rows, rows.at(-1).nextElementSibling];
    return elements.map((element, i) => ({ element, from: edges[i], to: edges[i + 1] }));
  }

  // The character at the top of the view.
  anchor() {
    if (this.owed !== null) return this.owed;
    if (this.scroller.scrollTop === 0) return 0;
    const y = this.viewTop();
    const found = this.stretches().find(({ element }) => box(element).bottom > y);
    if (!found) return 0;
    const { top, height } = box(found.element);
    return Math.round(found.from + (found.to - found.from) * Math.max((y - top) / (height || 1), 0));
  }

  yOf(character) {
    const stretches = this.stretches();
    const found = stretches.find(({ to }) => character < to) ?? stretches.at(-2);
    if (!found) return this.viewTop();
    const { top, height } = box(found.element);
    return top + (height * (character - found.from)) / (found.to - found.from || 1);
  }

  // From the start of the first row that can be read to the end of the last.
  inView() {
    const margin = this.all.lineHeight / 3;
    const [top, bottom] = [this.viewTop() + margin, this.viewBottom() - margin];
    const seen = this.stretches()
      .slice(1, -1)
      .filter(({ element }) => box(element).bottom > top && box(element).top < bottom);
    return seen.length ? [seen[0].from, seen.at(-1).to] : [this.anchor(), this.anchor()];
  }

  rows() {
    const complete = (column) => column.rows.length === this.all.edges.length - 1;
    return this.columns.find(complete)?.rows ?? [];
  }

  atEnd() {
    const { scrollTop, clientHeight, scrollHeight } = this.scroller;
    return scrollTop > 0 && scrollTop + clientHeight >= scrollHeight - 2;
  }

  viewTop() {
    return box(this.scroller.querySelector("header")).bottom;
  }

  viewBottom() {
    return box(this.scroller).top + this.scroller.clientHeight;
  }
}
