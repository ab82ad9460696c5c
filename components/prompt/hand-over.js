// Gives Streamlit the prompt, which it needs only for the tabs below and for Share. That is done
// as the user leaves the editor, so typing costs no run of the script.

import { kept } from "./kept.js";

const PAUSE_MS = 1200;

export class HandOver {
  // `isBusy()` says that the server is in the middle of changing the prompt.
  constructor(root, signal, isBusy) {
    Object.assign(this, { root, isBusy });
    root.addEventListener(
      "focusout",
      ({ relatedTarget }) => root.contains(relatedTarget) || this.now(),
    );
    document.addEventListener("pointerdown", ({ target }) => root.contains(target) || this.now(), {
      signal,
    });
  }

  update(component) {
    this.component = component;
    if (component.data.follows) this.now();
  }

  now() {
    this.isOwed = this.isBusy();
    if (this.isOwed || !this.root.isConnected) return;
    const { draft, model, selected, target, obeyed } = kept;
    const state = JSON.stringify({ draft, model, selected, target, obeyed });
    if (state !== this.last) this.component.setStateValue("prompt", state);
    this.last = state;
  }

  // An open tab that shows figures follows at the next pause.
  changed() {
    clearTimeout(this.timer);
    if (this.isOwed) this.now();
    else if (this.component?.data.follows) this.timer = setTimeout(() => this.now(), PAUSE_MS);
  }
}
