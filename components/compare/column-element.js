// One tokenizer's heading and rows on the screen.

const newRow = () => Object.assign(document.createElement("div"), { className: "row" });

export class ColumnElement {
  rows = [];

  constructor(template, name) {
    this.element = template.cloneNode(true);
    this.element.dataset.tokenizer = this.element.ariaLabel = name;
    [this.above, this.below] = this.element.querySelectorAll(".space");
    this.heading = this.element.querySelector(".heading");
    this.summary = this.element.querySelector(".summary");
    this.heading.querySelector("span").textContent = name;
  }

  paint({ rows, ...header }) {
    if (header.state) this.paintHeader(header);
    this.paintRows(rows);
  }

  paintHeader({ state, count, heading, summary, kind }) {
    if (heading !== this.headingHtml) this.heading.innerHTML = this.headingHtml = heading;
    if (summary !== this.summaryHtml) this.summary.innerHTML = this.summaryHtml = summary;
    if (kind !== this.element.className) this.element.className = kind;
    if (state !== this.element.dataset.state) this.element.dataset.state = state;
    if (count === null) delete this.element.dataset.count;
    else this.element.dataset.count = count;
  }

  paintRows(rows) {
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
