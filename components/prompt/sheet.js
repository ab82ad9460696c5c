// The editor's pane: the selected text over its colours, and the JSON.

import { Editor } from "../widgets/editor/editor.js";
import { setData, setText } from "./elements.js";
import { Tints } from "./tints.js";

export class Sheet {
  covered = null; // the stretch of text whose colours are drawn or asked for

  // Handlers: edited(edit), retyped(json), send(message), notify(text, alert).
  constructor(root, { limit, mostBytes }, signal, handlers) {
    Object.assign(this, { handlers, part: (name) => root.querySelector(`.${name}`) });
    const { notify } = handlers;
    this.area = this.part("text");
    const edited = (edit) => {
      this.tints.follow(this.editor.value);
      handlers.edited(edit);
    };
    this.editor = new Editor(this.area, { limit }, signal, { edited, notify });
    const retyped = () => handlers.retyped(this.json.text);
    this.json = new Editor(this.part("json"), { limit: mostBytes }, signal, {
      edited: retyped,
      notify,
    });
    this.tints = new Tints(this.part("tints"), this.area, signal, () => this.cover());
    document.addEventListener("selectionchange", () => this.countSelection(), { signal });
    this.area.addEventListener("select", () => this.countSelection());
  }

  load(text) {
    if (text === this.editor.text) return;
    this.editor.load(text);
    this.tints.show(this.editor.value);
    this.covered = null;
    this.countSelection();
  }

  loadJson(source) {
    if (source === this.json.text) return;
    const { scrollTop } = this.json.area;
    this.json.load(source);
    this.json.area.scrollTop = scrollTop;
  }

  // While the server changes the prompt, a key would land in a text that is about to be replaced.
  hold(held) {
    this.area.readOnly = this.json.area.readOnly = held;
  }

  goTo(place) {
    this.editor.goTo(place, matchMedia("(pointer: coarse)").matches);
    this.tints.scrollTo(this.editor.offset(place));
    this.area.scrollIntoView({ block: "nearest" });
  }

  paint({ tints, title, count, tokenizer, tokens }) {
    this.tints.paint(tints);
    this.covered = tints.covers;
    setText(this.part("title"), title);
    setText(this.part("count"), ` · ${count}`);
    setData(this.part("count"), { tokenizer, count: String(tokens) });
    // After the paint, since measuring would hold it up.
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.cover(), 30);
  }

  blank(title) {
    this.withdraw();
    this.tints.paint({ first: 0, lines: [] });
    setText(this.part("title"), title);
    setText(this.part("count"), "");
  }

  withdraw() {
    delete this.part("count").dataset.count;
  }

  // Asks for colours if the view has moved near the end of those that it has.
  cover() {
    if (!this.covered || !this.area.offsetHeight) return;
    const places = (spare) => this.tints.visible(spare).map((offset) => this.editor.place(offset));
    const [start, stop] = places(0.15);
    const tooWide = this.covered[1] - this.covered[0] > 4 * (stop - start) + 500;
    if (start >= this.covered[0] && stop <= this.covered[1] && !tooWide) return;
    this.covered = places(0.5);
    this.handlers.send({ type: "window", window: this.covered });
  }

  countSelection() {
    const { selectionStart, selectionEnd } = this.area;
    const selection = selectionStart < selectionEnd ? `${selectionStart} ${selectionEnd}` : "";
    if (selection === this.selection) return;
    this.selection = selection;
    if (!selection) return setText(this.part("selection"), "");
    const [start, stop] = [selectionStart, selectionEnd].map((offset) => this.editor.place(offset));
    this.handlers.send({ type: "selection", start, stop, selection });
  }

  showSelection({ selection, count }) {
    if (selection === this.selection) setText(this.part("selection"), ` · selection ${count}`);
  }
}
