// The views beside the editor. The server draws the chat and the changes.

import { element, press } from "./elements.js";
import { kept } from "./kept.js";

export class Views {
  current = "edit";
  training = false;

  // Handlers: send(message), switched(from, to).
  constructor(root, handlers) {
    Object.assign(this, { root, handlers, part: (name) => root.querySelector(`.${name}`) });
    root.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.view) this.open(dataset.view);
      else if (dataset.training) this.refresh((this.training = dataset.training === "true"));
      else if (dataset.more) this.more();
    });
    this.part("show-ids").addEventListener("change", () => this.refresh());
    this.part("against").addEventListener("change", () => this.refresh());
    for (const scroller of root.querySelectorAll(".scrolls")) {
      scroller.addEventListener("scroll", () => {
        if (scroller.scrollHeight - scroller.scrollTop < 3 * scroller.clientHeight) this.more();
      });
    }
    this.mark();
  }

  open(view) {
    const from = this.current;
    if (view === from) return;
    this.current = view;
    this.mark();
    this.clear();
    this.handlers.switched(from, view);
    this.refresh();
  }

  clear() {
    this.scroller()?.replaceChildren();
  }

  mark() {
    press(this.root, "view", this.current);
    press(this.root, "training", this.training);
    this.root.dataset.showing = this.current;
    for (const view of this.root.querySelectorAll("[data-shows]"))
      view.hidden = view.dataset.shows !== this.current;
  }

  scroller() {
    return this.root.querySelector(`[data-shows=${this.current}] .scrolls`);
  }

  listVersions(chosen = this.part("against").value) {
    const labels = kept.versions.map(({ label }, index) =>
      element("option", { value: index }, label),
    );
    this.part("against").replaceChildren(
      element("option", { value: "" }, "The version that was opened"),
      ...labels,
    );
    this.part("against").value = chosen in kept.versions ? chosen : "";
  }

  against() {
    return kept.versions[this.part("against").value];
  }

  refresh() {
    this.mark();
    this.ask(0);
  }

  more() {
    const button = this.scroller()?.querySelector("[data-more]");
    if (!button) return;
    button.remove();
    this.ask(Number(button.dataset.more));
  }

  ask(start) {
    if (!this.scroller()) return;
    const options = { training: this.training, ids: this.part("show-ids").checked };
    const against = this.current === "changes" ? this.against()?.draft : null;
    this.handlers.send({ type: "show", view: this.current, start, against, ...options });
  }

  paint({ view, start, html }) {
    if (view !== this.current) return;
    this.part("transcript").classList.toggle("ids", this.part("show-ids").checked);
    if (start) this.scroller().insertAdjacentHTML("beforeend", html);
    else this.scroller().innerHTML = html;
  }
}
