// The live view: wires the editor, the columns and the connection together.

import { Columns } from "./columns.js";
import { Connection } from "../widgets/editor/connection.js";
import { Editor } from "../widgets/editor/editor.js";
import { FocusGuard } from "../widgets/editor/focus-guard.js";
import { mount } from "../widgets/editor/mount.js";
import { Pointer } from "./pointer.js";
import { save } from "./save.js";
import { store } from "../state/store.js";

const BEHIND_MS = 200;

export default (component) => mount(component, ".live", LiveView);

class LiveView {
  version = 0;

  constructor(root, { data }, signal) {
    this.root = root;
    this.part = (name) => root.querySelector(`.${name}`);
    const send = (message) => this.connection.send(message);
    this.columns = new Columns(root, send, () => this.configure(), signal);
    this.pointer = new Pointer(root, this.columns, send);
    this.editor = new Editor(root.querySelector("textarea"), data, signal, {
      edited: (edit) => {
        store.type(this.editor.text);
        this.sendText({ type: "edit", ...edit });
      },
      moved: (anchor) => this.columns.reveal(anchor),
      notify: (text, alert) => this.notify(text, alert),
    });
    this.editor.load(store.text ?? data.opening);
    shareText(this.editor, signal, () => this.sendWhole({ anchor: 0, caret: 0 }));
    const guard = new FocusGuard(this.editor.area, signal);
    this.connection = new Connection(data.route, signal, {
      opened: () => {
        this.start();
        guard.release();
      },
      closed: () => {
        this.fallBehind("Reconnecting to the server. Your text is safe here.");
        guard.hold();
      },
      received: (message) => this.receive(message),
      receivedFile: (blob) => save(blob, this.exporting, (text) => this.notify(text)),
    });
    root.addEventListener("click", (event) => this.click(event.target.closest("button")));
    store.addEventListener(
      "unsaved",
      () => this.notify("This text is too long for the tab to keep through a reload."),
      { signal },
    );
  }

  update(component) {
    const { data } = component;
    const earlier = this.component?.data;
    this.component = component;
    for (const name of ["spaces", "ids", "differences"]) {
      this.root.classList.toggle(name, data.switches[name]);
    }
    this.columns.choose(data.columns.map(([name]) => name));
    this.configure();
    if (this.editor.countLineEndsAs(data.lineEnd)) this.sendWhole({ anchor: 0 });
    if (earlier && data.notice !== earlier.notice) this.notify(data.notice);
  }

  start() {
    if (this.offline) this.notify("");
    this.offline = this.settings = undefined;
    this.configure();
    this.sendWhole({ anchor: this.columns.anchor() });
  }

  configure() {
    const { columns, switches } = this.component.data;
    const settings = { type: "settings", columns, ...switches, ...this.columns.measure() };
    if (JSON.stringify(settings) === this.settings) return;
    this.settings = JSON.stringify(settings);
    this.connection.send(settings);
  }

  sendWhole(place) {
    this.sendText({ type: "text", text: this.editor.counted, ...place });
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
    this.part("restore").hidden = !store.displaced;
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
    setText(this.part("totals"), frame.totals);
    setText(this.part("line-ends"), this.editor.describeLineEnds());
    setText(this.part("hints"), frame.hints);
    const [first, last] = [frame.edges[0], frame.edges.at(-1)].map((n) => n.toLocaleString("en"));
    const whole = frame.edges[0] === 0 && frame.edges.at(-1) === frame.length;
    setText(this.part("place"), whole ? "" : ` · drawing ${first} to ${last}; scroll for the rest`);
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
    if (button?.dataset.export) {
      this.exporting = name;
      this.connection.send({ type: "export", format: button.dataset.export, name });
    } else if (button?.dataset.reveal) {
      this.columns.reveal(Number(button.dataset.reveal));
    } else if (button?.matches("[data-retry]")) {
      this.connection.send({ type: "retry", name });
      this.component.setTriggerValue("retried", true);
    } else if (button?.matches(".restore")) {
      const text = store.displaced;
      store.displaced = null;
      store.replace(text, true);
      store.dispatchEvent(new Event("paused"));
      this.notify("");
    }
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

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
