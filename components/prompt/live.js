// The Prompt page's editor: wires its parts to the tab's copy of the prompt and to the route.

import { store } from "../state/store.js";
import { save } from "../widgets/downloads.js";
import { Connection } from "../widgets/editor/connection.js";
import { mount } from "../widgets/editor/mount.js";
import { Bar } from "./bar.js";
import { element, press, runMenus, setText } from "./elements.js";
import { changed, keepVersion, kept, plain, snapshot, storage } from "./kept.js";
import { Opener } from "./opener.js";
import { Outline } from "./outline.js";
import { savings } from "./savings.js";
import { Sheet } from "./sheet.js";
import { Views } from "./views.js";

const BEHIND_MS = 300;
const HAND_OVER_MS = 900;
const WHOLE = "json"; // in `unread`, the key of the whole body

export default (component) => mount(component, ".prompt", PromptView);

class PromptView {
  version = 0;
  waiting = []; // for each request that the server has yet to answer, what to do then

  constructor(root, component, signal) {
    const { data } = component;
    Object.assign(this, { root, component, part: (name) => root.querySelector(`.${name}`) });
    const send = (message) => this.online && this.connection.send(message);
    const notify = (text) => this.notify(text);
    this.send = send;
    this.begin(data);
    this.sheet = new Sheet(root, data, signal, {
      edited: (edit, meanwhile) => this.edited(edit, meanwhile),
      retyped: (text) => this.retyped(text),
      send,
      notify,
    });
    this.bar = new Bar(this.part("bar-place"), data.models, signal, {
      chose: (name) => this.change({ action: "model", name }),
      aimed: (target) => this.configure({ target }),
    });
    this.outline = new Outline(this.part("rows"), signal, {
      select: ({ key, at }) => this.select(key, at),
      switch: ({ item, members }, on) => this.change({ action: "switch", items: members ?? [item], on }),
      remove: ({ item, label }) => this.change({ action: "remove", item, label }),
    });
    this.views = new Views(root, { send, switched: (from, to) => [from, to].includes("json") && this.change({}) });
    this.opener = new Opener(root, data, {
      open: (choice) => this.change({ action: "open", ...choice, shows: choice.how === "other" && "changes" }),
      start: (name) => this.start(name),
    });
    this.connection = new Connection(data.route, signal, {
      opened: () => this.connected(),
      closed: () => this.disconnected(),
      received: (message) => this[`on_${message.type}`](message),
    });
    this.listen(signal);
    this.bar.aim(kept.target);
    this.views.listVersions();
  }

  // The user's text in Compare takes the place of the example, and follows edits made on
  // either page. Work that was done here is never replaced.
  begin({ example, opening }) {
    const shared = store.text !== null && store.text !== opening ? store.text : null;
    const typed = kept.draft && (Object.values(kept.draft.texts)[0] ?? kept.draft.source);
    if (kept.origin === "shared" && typed === store.text) return;
    if (kept.origin === "shared" && typed !== kept.first.source) kept.origin = "own";
    if (kept.origin === "own") return;
    const draft = shared === null ? plain(example.source, true) : plain(shared);
    const model = kept.origin === "shared" ? kept.model : example.model;
    const origin = shared === null ? "example" : "shared";
    Object.assign(kept, { draft, first: plain(draft.source, draft.isJson), model, origin, name: "", selected: null });
  }

  listen(signal) {
    const { root } = this;
    runMenus(root, signal);
    root.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.do) this[dataset.do]();
      else if (dataset.order) this.configure({ order: dataset.order });
      else if (dataset.add) this.change({ action: "add", role: dataset.add });
    });
    this.part("add-tool").addEventListener("submit", (event) => {
      event.preventDefault();
      this.change({ action: "add", tool: event.target.elements[0].value });
    });
    root.addEventListener("focusout", ({ relatedTarget }) => root.contains(relatedTarget) || this.handOver());
    document.addEventListener("pointerdown", ({ target }) => root.contains(target) || this.handOver(), { signal });
    const chosen = ({ detail }) => (detail.action ? this.change(detail) : this.select(detail.key, detail.at));
    savings.addEventListener("chosen", chosen, { signal });
    storage.addEventListener("full", ({ detail }) => {
      const lost = detail ? "This prompt is" : "Its earlier versions are";
      this.notify(`${lost} too large for the tab to keep through a reload. Save before you leave.`);
    }, { signal });
  }

  update(component) {
    this.component = component;
    this.configure();
    this.obey();
    if (component.data.follows) this.handOver();
  }

  // A share link, or a button in a tab below.
  obey() {
    const { command } = this.component.data;
    if (!command || command.id === kept.obeyed || !this.online) return;
    kept.obeyed = command.id;
    if ("target" in command) this.bar.aim(command.target);
    this.configure({ target: this.part("target").value });
    for (const change of command.changes) this.change(change);
    this.handOver();
  }

  configure(choices) {
    if (choices) this.touch(Object.assign(kept, choices));
    press(this.root, "order", kept.order);
    const settings = { type: "settings", ...this.component.data.settings, target: kept.target, order: kept.order };
    if (JSON.stringify(settings) !== this.settings) this.send(settings);
    this.settings = JSON.stringify(settings);
  }

  connected() {
    if (this.online === false) this.notify("");
    Object.assign(this, { online: true, settings: null });
    this.configure();
    this.sendState(this.sheet.area.disabled || this.lostAnswer);
    this.obey();
  }

  disconnected() {
    this.lostAnswer ||= this.waiting.length > 0;
    Object.assign(this, { online: false, waiting: [] });
    this.sheet.hold(Boolean(this.lostAnswer));
    this.fallBehind();
    this.notify("Reconnecting to the server. Your prompt is safe here.");
  }

  // After a lost connection the editor keeps its text, and its undo, and takes keys meanwhile.
  sendState(load) {
    const { draft, first, model, selected, unread } = kept;
    const state = { type: "state", draft, first, model, selected, unread, window: this.sheet.covered };
    if (load) this.ask({ ...state, load });
    else this.send({ ...state, version: ++this.version });
    this.views.refresh();
  }

  ask(message, then) {
    if (!this.online) return this.on_refused({ message: "The server is away. Try again in a moment." });
    this.waiting.push({ then });
    this.sheet.hold(true);
    this.send({ ...message, version: ++this.version });
  }

  select(key, at) {
    this.views.open("edit");
    this.ask({ type: "select", key, at, unread: kept.unread[key] });
  }

  change(change) {
    const movesTexts = ["remove", "add"].includes(change.action) || change.how === "add";
    if (movesTexts && !this.isRead()) return this.opener.dialog.close();
    this.ask({ type: "change", ...change }, change);
  }

  edited(edit, meanwhile) {
    const { editor, area } = this.sheet;
    (this.isJson ? kept.unread : kept.draft.texts)[kept.selected] = editor.text;
    if (kept.origin === "shared") store.type(editor.text);
    this.typed();
    meanwhile();
    if (editor.overLimit() || !this.online) return this.fallBehind((this.outOfStep = this.online));
    if (this.outOfStep) return this.sendState((this.outOfStep = false));
    this.connection.sendEdit({ type: "edit", ...edit, version: ++this.version }, area);
    if (edit.text.length > 40 && edit.text.length === editor.text.length) this.offerToOpen();
  }

  offerToOpen() {
    const { text } = this.sheet.editor;
    if (this.isJson || !/^\s*(```\w*\s*)?[[{]/.test(text) || !/"(messages|role|tools|contents|input|name)"/.test(text)) return;
    const open = () => this.change({ action: "open", how: "new", pieces: [{ name: "", text }] });
    this.notify("This JSON is counted as text.", "Open it as a request", open);
  }

  retyped(text) {
    kept.unread[WHOLE] = text;
    this.typed(true);
    if (!this.sheet.json.overLimit()) this.send({ type: "json", text, version: ++this.version });
  }

  typed(inWhole = false) {
    if (this.part("notice").children.length) this.notify(""); // Undo would lose the typing
    if (kept.origin === "example") kept.origin = "own";
    if (!inWhole && WHOLE in kept.unread) kept.overtaken = true;
    this.behindTimer ||= setTimeout(() => this.fallBehind(), BEHIND_MS);
    this.touch();
  }

  touch() {
    changed();
    clearTimeout(this.handOverTimer);
    if (this.component.data.follows) this.handOverTimer = setTimeout(() => this.handOver(), HAND_OVER_MS);
  }

  // Streamlit needs the prompt only for the tabs below and for Share, so typing costs no run.
  handOver() {
    this.owesHandOver = this.waiting.length > 0;
    if (this.owesHandOver || !this.root.isConnected) return;
    const { draft, model, selected, target, obeyed } = kept;
    const state = JSON.stringify({ draft, model, selected, target, obeyed });
    if (state !== this.handedOver) this.component.setStateValue("prompt", state);
    this.handedOver = state;
  }

  fallBehind() {
    this.root.classList.add("behind");
    this.bar.withdraw();
    this.sheet.withdraw();
  }

  on_frame(frame) {
    clearTimeout(this.behindTimer);
    this.behindTimer = 0;
    this.bar.paint(frame.bar);
    if (frame.version !== this.version) return;
    this.root.classList.toggle("behind", !frame.editor);
    if (frame.editor) this.sheet.paint(frame.editor);
    else this.sheet.withdraw();
    for (const key of Object.keys(kept.unread)) if (!(key in frame.unread)) this.accept(key, frame);
    const unread = Object.values(frame.unread)[0];
    this.complain(unread ?? frame.problem ?? "", unread && "Discard this edit", () => this.discard());
  }

  accept(key, { off, model }) {
    if (key === WHOLE && kept.overtaken) keepVersion("Before the JSON was mended");
    if (key !== WHOLE) kept.draft.texts[key] = kept.unread[key];
    else Object.assign(kept, { draft: { ...plain(kept.unread[key], true), off }, model, overtaken: false });
    delete kept.unread[key];
    this.views.listVersions();
    this.touch();
  }

  on_loaded({ draft, opened, other, model, key, text, isJson, at, notice, note }) {
    const { then: change } = this.waiting.shift() ?? {};
    const before = snapshot();
    if (opened && kept.origin !== "example") keepVersion(kept.name || "The earlier prompt");
    if (opened) this.outline.reset(Object.assign(kept, { ...opened, first: draft, origin: change.origin ?? "own", unread: {} }));
    if (other) keepVersion(other.name || "Pasted", other);
    if (draft) Object.assign(kept, { draft: { ...draft, texts: {} }, model });
    if (change?.action && !opened && !other) this.typed();
    if (kept.origin === "shared" && kept.draft.isJson) kept.origin = "own";
    else if (kept.origin === "shared" && text !== store.text) store.type(text);
    Object.assign(this, { isJson, lostAnswer: false });
    kept.selected = key;
    this.sheet.load(text);
    this.sheet.hold(this.waiting.length > 0);
    this.sheet.area.disabled = key === null;
    setText(this.part("json-note"), note);
    this.part("json").hidden = !kept.draft.isJson;
    if (this.views.current === "json") this.sheet.loadJson(kept.unread[WHOLE] ?? kept.draft.source);
    if (change?.action === "open") this.opener.finish();
    this.views.listVersions(other ? "0" : undefined);
    if (change?.shows) this.views.open(change.shows);
    else if (change && typeof at === "number") this.views.open("edit");
    if (typeof at === "number") this.sheet.goTo(at);
    if (notice) this.notify(notice, "Undo", () => this.goBack(before));
    if (change) this.views.refresh();
    this.touch();
    if (this.owesHandOver || (change?.action && !this.root.contains(document.activeElement))) this.handOver();
  }

  on_refused({ message, answers }) {
    if (answers) this.waiting.shift();
    this.sheet.hold(this.waiting.length > 0);
    if (this.opener.dialog.open) this.opener.refuse(message);
    else this.notify(message, null, null, true);
    this.outline.switchBack();
    if (this.owesHandOver) this.handOver();
  }

  on_resend() {
    this.lostAnswer = this.waiting.length > 0;
    this.waiting = [];
    this.sendState(this.lostAnswer);
  }

  on_outline = ({ rows }) => this.outline.show(rows, kept.selected);
  on_savings = ({ html }) => savings.show(html);
  on_show = (message) => this.views.paint(message);
  on_selection = (message) => this.sheet.showSelection(message);

  async on_file({ address, text }) {
    if (address) return save(address);
    try {
      await navigator.clipboard.writeText(text);
      this.notify("The prompt is copied.");
    } catch {
      this.notify("The browser refused to copy. Download it instead.");
    }
  }

  goBack({ label, ...version }) {
    Object.assign(kept, structuredClone(version), { unread: {} });
    this.notify("");
    this.sendState(true);
    if (this.views.current === "json") this.change({});
  }

  discard() {
    this.goBack(snapshot());
  }

  isRead() {
    if (!Object.keys(kept.unread).length) return true;
    this.notify("Mend or discard the unfinished JSON first.", null, null, true);
  }

  start(name) {
    const { example } = this.component.data;
    const text = { blank: "", shared: store.text ?? this.component.data.opening, example: example.source }[name];
    const how = name === "example" ? "new" : "text";
    this.change({ action: "open", how, pieces: [{ name: "", text }], origin: name === "blank" ? "own" : name });
  }

  // The buttons with data-do.
  showOpen = () => this.opener.show();
  showOther = () => this.opener.show(true);
  download = () => this.isRead() && this.send({ type: "save", name: kept.name });
  copy = () => this.isRead() && this.send({ type: "save", copy: true });

  keepVersion() {
    keepVersion("Kept");
    this.views.listVersions();
    this.notify("This version is kept. Choose it under Changes.");
  }

  restore() {
    const version = this.views.against() ?? { draft: kept.first };
    keepVersion("Before going back");
    this.goBack({ ...version, origin: "own" });
    this.views.listVersions("0");
    this.views.refresh();
  }

  toCompare() {
    store.replace(this.sheet.editor.text);
    this.component.setTriggerValue("compare", true);
  }

  complain(text, action, act) {
    if (text !== this.problem) say(this.root.querySelector("footer .problem"), text, action, act);
    this.problem = text;
  }

  notify(text, action, act, alert = false) {
    say(this.part("notice"), text, action, act);
    this.part("notice").dataset.tone = alert ? "bad" : "";
  }
}

function say(line, text, action, onclick) {
  line.replaceChildren(...(text ? [text] : []), ...(action ? [element("button", { onclick }, action)] : []));
}
