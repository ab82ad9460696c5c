// The Prompt page's editor: wires its parts to the tab's copy of the prompt and to the route.

import { save } from "../widgets/downloads.js";
import { Connection } from "../widgets/editor/connection.js";
import { mount } from "../widgets/editor/mount.js";
import { Bar } from "./bar.js";
import { BUTTONS, copy, offerToOpen, startFrom } from "./buttons.js";
import { press, runMenus, setText } from "./elements.js";
import { HandOver } from "./hand-over.js";
import { accept, changed, keepVersion, kept, snapshot, storage, take, WHOLE } from "./kept.js";
import { Notices } from "./notices.js";
import { Opener } from "./opener.js";
import { begin, reportTyping, share } from "./origin.js";
import { Outline } from "./outline.js";
import { savings } from "./savings.js";
import { Sheet } from "./sheet.js";
import { Views } from "./views.js";

const BEHIND_MS = 300;

export default (component) => mount(component, ".prompt", PromptView);

class PromptView {
  version = 0;
  waiting = []; // the selections and changes that the server has yet to answer
  send = (message) => this.online && this.connection.send(message);

  constructor(root, { data }, signal) {
    Object.assign(this, { root, part: (name) => root.querySelector(`.${name}`) });
    const { send } = this;
    begin(data);
    this.notices = new Notices(root.querySelector("footer"));
    this.handOver = new HandOver(root, signal, () => this.waiting.length > 0);
    this.sheet = new Sheet(root, data, signal, {
      edited: (edit) => this.edited(edit),
      retyped: (text) => this.retyped(text),
      notify: (text) => this.notices.tell(text),
      send,
    });
    this.bar = new Bar(this.part("bar-place"), data.models, signal, {
      chose: (name) => this.change({ action: "model", name }),
      aimed: (target) => this.configure({ target }),
    });
    this.outline = new Outline(this.part("rows"), signal, {
      select: ({ key, at }) => this.select(key, at),
      switch: (row, on) => this.change({ action: "switch", items: row.members ?? [row.item], on }),
      remove: ({ item, label }) => this.change({ action: "remove", item, label }),
    });
    // The JSON view needs the typed edits written into the source, and Edit the JSON read back.
    const switched = (...views) => views.includes("json") && this.change({});
    this.views = new Views(root, { send, switched });
    this.opener = new Opener(root, data, {
      open: (choice) => this.change({ action: "open", ...choice, shows: choice.how === "other" }),
      start: (name) => startFrom(this, name),
    });
    this.connection = new Connection(data.route, signal, {
      opened: () => this.connected(),
      closed: () => this.disconnected(),
      received: (message) => this.receive(message),
    });
    this.listen(signal);
    this.bar.aim(kept.target);
  }

  listen(signal) {
    signal.addEventListener("abort", () => this.giveUpWaiting());
    runMenus(this.root, signal);
    reportTyping(this.sheet.area, signal);
    this.root.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.do) BUTTONS[dataset.do](this);
      else if (dataset.order) this.configure({ order: dataset.order });
      else if (dataset.add) this.change({ action: "add", role: dataset.add });
    });
    this.part("add-tool").addEventListener("submit", (event) => {
      event.preventDefault();
      this.change({ action: "add", tool: event.target.elements[0].value });
    });
    const chosen = ({ detail: it }) => (it.action ? this.change(it) : this.select(it.key, it.at));
    savings.addEventListener("chosen", chosen, { signal });
    storage.addEventListener("full", ({ detail }) => this.notices.refuse(detail), { signal });
  }

  update(component) {
    this.component = component;
    this.command = component.data.command ?? this.command; // an overtaken render may come last
    this.configure();
    this.handOver.update(component);
    this.obey();
  }

  // A share link, or a button in a tab below.
  obey() {
    const { command } = this;
    if (!command || command.id === kept.obeyed || !this.online) return;
    kept.obeyed = command.id;
    this.bar.aim(command.target ?? kept.target);
    this.configure({ target: command.target ?? kept.target });
    for (const change of command.changes) this.change({ ...change, commanded: true });
    this.handOver.now();
  }

  configure(choices) {
    if (choices) {
      Object.assign(kept, choices);
      this.touch();
    }
    const { target, order } = kept;
    const settings = { type: "settings", ...this.component.data.settings, target, order };
    if (JSON.stringify(settings) !== this.settings) this.send(settings);
    this.settings = JSON.stringify(settings);
    press(this.root, "order", order);
  }

  connected() {
    if (this.online === false) this.notices.tell("");
    Object.assign(this, { online: true, settings: null });
    this.configure();
    this.sendState(this.sheet.area.disabled || this.lostAnswer);
    this.obey();
  }

  disconnected() {
    this.giveUpWaiting();
    this.online = false;
    this.fallBehind();
    this.notices.refuse("Reconnecting to the server. Your prompt is safe here.");
  }

  // A command that got no answer is obeyed again, or a link's prompt would be lost.
  giveUpWaiting() {
    if (this.waiting.some((asked) => asked.commanded)) kept.obeyed = null;
    this.lostAnswer ||= this.waiting.length > 0;
    this.waiting = [];
  }

  // Without `load`, the editor keeps its text and its undo, and takes keys meanwhile.
  sendState(load) {
    const { draft, first, model, selected, unread } = kept;
    const state = { type: "state", draft, first, model, selected, unread };
    if (load) this.ask({ ...state, load });
    else this.send({ ...state, window: this.sheet.covered, version: ++this.version });
    this.views.refresh();
  }

  ask(message) {
    if (!this.online)
      return this.refused({ message: "The server is away. Try again in a moment." });
    this.waiting.push(message);
    this.sheet.hold(true);
    this.send({ ...message, version: ++this.version });
  }

  select(key, at) {
    this.views.open("edit");
    this.ask({ type: "select", key, at, unread: kept.unread[key] });
  }

  change(change) {
    const movesTexts = ["remove", "add"].includes(change.action) || change.how === "add";
    if (movesTexts && !this.isRead()) this.opener.dialog.close();
    else this.ask({ type: "change", ...change });
  }

  goBack({ label, ...version }) {
    if (!this.online) return;
    Object.assign(kept, structuredClone(version), { unread: {} });
    this.notices.tell("");
    this.sendState(true);
    if (this.views.current === "json") this.change({});
  }

  isRead() {
    if (!Object.keys(kept.unread).length) return true;
    this.notices.refuse("Mend or discard the unfinished JSON first.");
  }

  edited(edit) {
    const { editor, area } = this.sheet;
    (this.isJson ? kept.unread : kept.draft.texts)[kept.selected] = editor.text;
    share(editor.text);
    this.noteEdit();
    if (editor.overLimit() || !this.online) {
      this.outOfStep = this.online;
      this.fallBehind();
    } else if (this.outOfStep) {
      this.outOfStep = false;
      this.sendState(false);
    } else {
      this.connection.sendEdit({ type: "edit", ...edit, version: ++this.version }, area);
      const isPaste = edit.text.length > Math.max(20, editor.text.length / 2);
      if (isPaste && !this.isJson) offerToOpen(this, editor.text);
    }
  }

  retyped(text) {
    kept.unread[WHOLE] = text;
    this.noteEdit(true);
    if (!this.sheet.json.overLimit()) this.send({ type: "json", text, version: ++this.version });
  }

  noteEdit(isInTheJson = false) {
    this.notices.withdrawOffer();
    if (kept.origin === "example") kept.origin = "own";
    if (!isInTheJson && WHOLE in kept.unread) kept.overtaken = true;
    this.behindTimer ||= setTimeout(() => this.fallBehind(), BEHIND_MS);
    this.touch();
  }

  touch() {
    changed();
    this.handOver.changed();
  }

  // What is drawn is no longer the prompt in the editor.
  fallBehind() {
    this.root.classList.add("behind");
    this.bar.withdraw();
    this.sheet.withdraw();
  }

  receive(message) {
    const { type } = message;
    if (type === "frame") this.paint(message);
    else if (type === "loaded") this.loaded(message);
    else if (type === "refused") this.refused(message);
    else if (type === "outline") this.outline.show(message.rows, kept.selected);
    else if (type === "savings") savings.show(message.html);
    else if (type === "show") this.views.paint(message);
    else if (type === "selection") this.sheet.showSelection(message);
    else if (type === "file") message.address ? save(message.address) : copy(this, message.text);
    else if (type === "resend") {
      this.giveUpWaiting();
      this.sendState(this.lostAnswer);
      this.obey();
    }
  }

  paint(frame) {
    clearTimeout(this.behindTimer);
    this.behindTimer = 0;
    this.bar.paint(frame.bar);
    if (frame.version !== this.version) return;
    this.root.classList.toggle("behind", !frame.editor);
    if (frame.editor) this.sheet.paint(frame.editor);
    else this.blank(frame);
    this.root.classList.toggle("own-model", frame.model !== this.component.data.example.model);
    if (accept(frame)) this.touch();
    const [unread] = Object.values(frame.unread);
    const discard = ["Discard this edit", () => this.goBack(snapshot())];
    this.notices.complain(unread ?? frame.problem ?? "", unread && discard);
  }

  // With no tokenizer, the last model's figures and tokens must not stay.
  blank({ rows, title }) {
    this.sheet.blank(title);
    this.outline.show(rows, kept.selected);
    this.views.clear();
    savings.show("");
  }

  loaded(answer) {
    const { opened, other, text, at, notice } = answer;
    // JSON typed just before the click has had no frame of its own, and Undo must keep it.
    if (answer.earlier) accept(answer.earlier);
    const [asked, before] = [this.waiting.shift() ?? {}, snapshot()];
    take(answer, asked.origin);
    if (other) keepVersion(other.name || "Pasted", other);
    else if (opened) this.outline.reset();
    else if (asked.action) this.noteEdit();
    share(text);
    Object.assign(this, { isJson: answer.isJson, lostAnswer: false });
    this.sheet.load(text);
    this.sheet.hold(this.waiting.length > 0);
    this.sheet.area.disabled = answer.key === null;
    setText(this.part("json-note"), answer.note);
    this.part("json").hidden = !kept.draft.isJson;
    if (this.views.current === "json") this.sheet.loadJson(kept.unread[WHOLE] ?? kept.draft.source);
    if (asked.action === "open") this.opener.finish();
    this.views.listVersions(other ? "0" : undefined);
    if (asked.shows) this.views.open("changes");
    if (typeof at === "number") {
      this.views.open("edit");
      this.sheet.goTo(at);
    }
    if (notice) this.notices.tell(notice, ["Undo", () => this.goBack(before)]);
    if (asked.type === "change") this.views.refresh();
    this.touch();
    if (asked.action && !this.root.contains(document.activeElement)) this.handOver.now();
  }

  refused({ message, answers }) {
    if (answers) this.waiting.shift();
    this.sheet.hold(this.waiting.length > 0 || Boolean(this.lostAnswer));
    if (this.opener.dialog.open) this.opener.refuse(message);
    else this.notices.refuse(message);
    this.outline.switchBack();
    this.handOver.changed();
  }
}
