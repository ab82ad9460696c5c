// When the server is away, Streamlit opens a dialog that would swallow what is being typed.

import { store } from "./store.js";

// Streamlit's own connection comes back later than the live view's.
const LINGER_MS = 5000;

export class FocusGuard {
  observer = new MutationObserver(() => this.dismissDialog());

  constructor(area, signal) {
    this.area = area;
    signal.addEventListener("abort", () => this.observer.disconnect());
  }

  hold() {
    clearTimeout(this.timer);
    this.wasEditing ||= store.editing;
    this.observer.observe(document.body, { childList: true, subtree: true });
  }

  release() {
    this.timer = setTimeout(() => this.observer.disconnect(), LINGER_MS);
  }

  dismissDialog() {
    const dialog = document.querySelector("[role=dialog]");
    if (dialog?.textContent.startsWith("Connection error")) {
      dialog.querySelector("[aria-label=Close]")?.click();
    } else if (this.wasEditing && document.activeElement === document.body) {
      this.area.focus({ preventScroll: true });
    } else {
      this.wasEditing = store.editing;
    }
  }
}
