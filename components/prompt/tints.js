// The colours and line counts behind the text area: a copy of its text, an element a line, that
// wraps as it does. Only the lines near the view are coloured.

import { commonEnds } from "../widgets/editor/editor.js";

const GROUP = 128; // lines under one parent, so that a key does not lay out thousands of siblings

export class Tints {
  lines = [];
  tinted = new Set();

  constructor(backdrop, area, signal, moved) {
    Object.assign(this, { backdrop, area });
    this.show("");
    const follow = () => {
      backdrop.scrollTop = area.scrollTop;
      moved();
    };
    area.addEventListener("scroll", follow, { signal, passive: true });
    const observer = new ResizeObserver(() => (this.fitColumns(), follow()));
    observer.observe(backdrop.parentElement);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  // Each span's width is rounded. Half a spare column keeps that from wrapping a line early.
  fitColumns() {
    const style = getComputedStyle(this.area);
    const context = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: style.font });
    const column = context.measureText("0".repeat(100)).width / 100;
    const room = this.area.clientWidth - parseFloat(style.paddingLeft);
    if (room > 0)
      this.area.parentElement.style.setProperty("--slack", `${(room % column) + column / 2}px`);
  }

  show(value) {
    this.backdrop.replaceChildren();
    this.tinted.clear();
    this.lines = build(value.split("\n"), (nodes) => this.backdrop.append(...nodes));
    this.value = value;
    this.backdrop.scrollTop = this.area.scrollTop;
  }

  // Keeps the copy in step with an edit. The colours stay until the new ones come.
  follow(value) {
    const old = this.value;
    const [head, tail] = commonEnds(old, value);
    const [removed, added] = [old, value].map((text) => text.slice(head, text.length - tail));
    if (removed.length > old.length / 2) return this.show(value);
    this.value = value;
    const [first, start] = lineAt(old, head);
    const line = this.lines[first];
    if (!removed.includes("\n") && !added.includes("\n") && line.firstChild) {
      const range = new Range();
      range.setStart(...pointIn(line, head - start));
      range.setEnd(...pointIn(line, head - start + removed.length));
      range.deleteContents();
      range.startContainer.insertData?.(range.startOffset, added);
      line.text =
        line.text.slice(0, head - start) + added + line.text.slice(head - start + removed.length);
      line.drawn = null;
      if (line.textContent !== line.text) line.textContent = line.text;
      return;
    }
    const end = value.indexOf("\n", value.length - tail);
    const texts = value.slice(start, end < 0 ? value.length : end).split("\n");
    const last = first + lineAt(removed, removed.length)[0];
    const fresh = build(texts, (nodes) => line.before(...nodes));
    for (const gone of this.lines.slice(first, last + 1)) gone.remove();
    this.lines = this.lines.slice(0, first).concat(fresh, this.lines.slice(last + 1));
  }

  // Each line comes as its count, how much of its start is left plain, and its spans.
  paint({ first, lines }) {
    const tinted = new Set();
    lines.forEach(([tokens, skip, html], index) => {
      const line = this.lines[first + index];
      if (!line) return;
      tinted.add(line);
      if (line.dataset.tokens !== tokens) line.dataset.tokens = tokens;
      if (line.drawn === html && line.skip === skip) return;
      Object.assign(line, { innerHTML: html, drawn: html, skip });
      const rest = line.text.slice(skip + line.textContent.length);
      if (skip) line.prepend(line.text.slice(0, skip));
      if (rest) line.append(rest);
    });
    for (const line of this.tinted) {
      if (tinted.has(line)) continue;
      Object.assign(line, { textContent: line.text, drawn: null });
      delete line.dataset.tokens;
    }
    this.tinted = tinted;
  }

  // The offsets in the text of the view's top and bottom, widened by `spare` heights of it.
  visible(spare = 0) {
    this.backdrop.scrollTop = this.area.scrollTop;
    const { top, bottom, height } = this.backdrop.getBoundingClientRect();
    return [this.offsetAt(top - spare * height, -1), this.offsetAt(bottom + spare * height, 1)];
  }

  offsetAt(y, outwards) {
    let [low, high] = [0, this.lines.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.lines[middle].getBoundingClientRect().top <= y) low = middle;
      else high = middle - 1;
    }
    let offset = 0;
    for (let index = 0; index < low; index++) offset += this.lines[index].text.length + 1;
    const { top, height } = this.lines[low].getBoundingClientRect();
    const { length } = this.lines[low].text;
    const estimate = Math.round(
      (length * (y - top)) / (height || 1) + outwards * (300 + length / 200),
    );
    return offset + Math.max(0, Math.min(length, estimate));
  }

  // Brings the line that holds an offset to the top of the view.
  scrollTo(offset) {
    const line = this.lines[lineAt(this.value, offset)[0]];
    const below = line.getBoundingClientRect().top - this.backdrop.getBoundingClientRect().top;
    this.area.scrollTop = this.backdrop.scrollTop + below - 10;
  }
}

function build(texts, insert) {
  const lines = texts.map((text) =>
    Object.assign(document.createElement("p"), { text, textContent: text }),
  );
  const groups = [];
  for (let at = 0; lines.length > GROUP && at < lines.length; at += GROUP) {
    groups.push(document.createElement("div"));
    groups.at(-1).append(...lines.slice(at, at + GROUP));
  }
  insert(groups.length ? groups : lines);
  return lines;
}

// The number of the line that holds an offset, and where it starts.
function lineAt(text, offset) {
  let [line, start] = [0, 0];
  for (let end; (end = text.indexOf("\n", start)) >= 0 && end < offset; line++) start = end + 1;
  return [line, start];
}

function pointIn(line, offset) {
  const walker = document.createTreeWalker(line, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (offset <= walker.currentNode.length) return [walker.currentNode, offset];
    offset -= walker.currentNode.length;
  }
  return [line, 0];
}
