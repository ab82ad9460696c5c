// The live view: wires the editor, the columns and the connection together.

import { Columns } from "./columns.js";
import { Connection } from "../widgets/editor/connection.js";
import { Editor } from "../widgets/editor/editor.js";
import { ExportMenu } from "./exports.js";
import { mount } from "../widgets/editor/mount.js";
import { Pointer } from "./pointer.js";
import { store } from "../state/store.js";

const BEHIND_MS = 200;

export default (component) => mount(component, ".live", LiveView);

class LiveView {
  version = 0;

  constructor(root, { data }, signal) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    const send = (message) => this.connection.send(message);
    const notify = (text, alert) => this.notify(text, alert);
    this.columns = new Columns(root, send, () => this.configure(), signal);
    this.exports = new ExportMenu(root, this.columns, send, notify);
    this.pointer = new Pointer(root, this.columns, send, signal, ({ start, word }, byTouch) => {
      this.editor.goTo(start, byTouch);
      if (word) this.component.setTriggerValue("word", word);
    });
    this.editor = new Editor(root.querySelector("textarea"), data, signal, {
      edited: (edit) => {
        store.type(this.editor.text);
        this.sendText({ type: "edit", ...edit });
      },
      moved: (anchor) => this.columns.reveal(anchor),
      notify,
    });
    this.editor.load(store.text ?? data.opening);
    shareText(this.editor, signal, () => this.sendWhole({ anchor: 0, caret: 0 }));
    this.connection = new Connection(data.route, signal, {
      opened: () => this.start(),
      closed: () => this.fallBehind("Reconnecting to the server. Your text is safe here."),
      received: (message) => this.receive(message),
    });
    root.addEventListener("click", (event) => this.click(event.target.closest("button")));
    this.examples = this.part("examples");
    this.examples.append(...Object.keys(data.examples).map((name) => new Option(name)));
    this.examples.addEventListener("change", ({ target: { value } }) => {
      this.replace(() => store.replace(data.examples[value]));
      this.examples.value = value;
    });
    closeMenusOnLeaving(root, signal);
    store.addEventListener(
      "unsaved",
      () => this.notify("A text this long is not kept through a reload."),
      { signal },
    );
  }

  update(component) {
    const { data } = component;
    const earlier = this.component?.data;
    this.component = component;
    const { columns, editor } = this;
    const changed = (key) => earlier && JSON.stringify(data[key]) !== JSON.stringify(earlier[key]);
    // A switch changes the rows' heights, and the line ends move every character.
    const top = changed("switches") || changed("lineEnd") ? editor.offset(columns.anchor()) : null;
    for (const name of ["spaces", "ids", "differences"]) {
      this.root.classList.toggle(name, data.switches[name]);
    }
    const recounted = editor.countLineEndsAs(data.lineEnd);
    if (top !== null) columns.pin(editor.place(top));
    this.configure();
    if (recounted) this.sendWhole({ anchor: columns.anchor() });
    if (changed("notice") && data.notice) this.notify(data.notice[1]);
  }

  start() {
    if (this.offline) this.notify("");
    this.offline = this.settings = undefined;
    this.configure();
    this.sendWhole({ anchor: this.columns.anchor() });
  }

  configure() {
    const { columns, switches } = this.component.data;
    this.columns.measure();
    this.columns.arrange(columns.map(([name]) => name));
    const settings = { type: "settings", columns, ...switches, ...this.columns.measure() };
    if (JSON.stringify(settings) === this.settings) return;
    this.settings = JSON.stringify(settings);
    this.connection.send({ ...settings, anchor: this.columns.pinned });
  }

  sendWhole(place) {
    this.sendText({ type: "text", text: this.editor.counted, ...place });
    this.exports.askAgain();
  }

  sendText(message) {
    this.version++;
    if (this.editor.overLimit()) {
      this.needsWhole = true;
      return this.fallBehind();
    }
    if (this.needsWhole && message.type === "edit") {
      message = { type: "text", text: this.editor.counted, caret: message.caret };
    }
    this.needsWhole = false;
    if (message.type === "text") this.wholeVersion = this.version;
    this.expectFrame();
    if (this.examples.value && message.caret !== undefined) this.examples.value = "";
    this.part("restore").hidden = !store.displaced.length;
    message.version = this.version;
    if (message.type === "text" || this.offline) return this.connection.send(message);
    this.connection.sendEdit(message, this.editor.area);
  }

  expectFrame() {
    this.behindTimer ||= setTimeout(() => this.fallBehind(), BEHIND_MS);
  }

  // What is drawn is no longer the text in the editor.
  fallBehind(reason) {
    this.root.classList.add("behind");
    this.columns.withdrawCounts();
    if (reason) {
      this.offline = true;
      this.notify(reason, true);
    }
  }

  receive(message) {
    if (message.type === "frame") this.paint(message);
    else if (message.type === "details") this.pointer.show(message);
    else if (message.type === "export") this.exports.receive(message);
    else if (message.type === "resend") this.resend();
    else this.notify(message.message, true);
  }

  resend() {
    // Each message in flight gets this answer, and one text serves them all.
    if (this.painted >= this.wholeVersion) this.sendWhole({ anchor: this.columns.anchor() });
  }

  paint(frame) {
    this.painted = frame.version;
    this.pointer.clear();
    if (frame.more) {
      this.columns.withdrawCounts();
      return this.columns.paint(frame);
    }
    setText(this.part("totals"), frame.totals);
    setText(this.part("line-ends"), this.editor.describeLineEnds());
    setText(this.part("hints"), frame.hints);
    this.exports.list(frame.columns);
    this.columns.paint(frame);
    clearTimeout(this.behindTimer);
    this.behindTimer = 0;
    if (frame.version === this.version) this.root.classList.remove("behind");
    else if (this.root.classList.contains("behind")) this.columns.withdrawCounts();
    else this.expectFrame();
    this.pointer.refresh();
  }

  click(button) {
    const name = button?.closest("section")?.dataset.tokenizer;
    if (button?.dataset.reveal) {
      this.columns.reveal(Number(button.dataset.reveal));
    } else if (button?.matches("[data-retry]")) {
      this.connection.send({ type: "retry", name });
      this.component.setTriggerValue("retried", true);
    } else if (button?.matches(".restore")) {
      this.replace(() => store.bringBack());
    }
  }

  replace(change) {
    this.notify("");
    change();
    store.dispatchEvent(new Event("paused"));
  }

  notify(text, alert = false) {
    setText(this.part("notice"), text);
    this.part("notice").classList.toggle("alert", alert);
  }
}

// The editor's text is the one that follows the user from page to page.
function shareText(editor, signal, loaded) {
  const pause = () => {
    store.editing = false;
    store.dispatchEvent(new Event("paused"));
  };
  const replaced = () => {
    editor.load(store.text);
    loaded();
  };
  editor.area.addEventListener("focus", () => (store.editing = true), { signal });
  editor.area.addEventListener("blur", pause, { signal });
  signal.addEventListener("abort", pause);
  store.addEventListener("replaced", replaced, { signal });
}

function closeMenusOnLeaving(root, signal) {
  const closeAllBut = (kept) => {
    for (const menu of root.querySelectorAll("details[open]")) menu.open = kept.includes(menu);
  };
  addEventListener("pointerdown", (event) => closeAllBut(event.composedPath()), { signal });
  root.addEventListener("keydown", ({ key }) => key === "Escape" && closeAllBut([]));
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
