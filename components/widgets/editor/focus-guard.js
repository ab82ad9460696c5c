// When the server is away, Streamlit opens a dialog that would swallow what is being typed.

import { store } from "../../state/store.js";

// Streamlit's own connection comes back later than the live view's.
const LINGER_MS = 10_000;

export class FocusGuard {
  held = false;
  observer = new MutationObserver(() => this.restore());

  constructor(area, signal) {
    this.area = area;
    const on = (target, type, handler) =>
      target.addEventListener(type, handler, { capture: true, signal });
    // Only the user's own click or Tab counts as leaving the editor.
    this.typing = store.editing;
    on(area, "focus", () => (this.typing = true));
    on(window, "pointerdown", (event) => (this.typing = event.composedPath().includes(area)));
    on(window, "keydown", ({ key }) => (key === "Tab" ? (this.typing = false) : this.restore()));
    signal.addEventListener("abort", () => this.observer.disconnect());
  }

  hold() {
    clearTimeout(this.timer);
    this.held = true;
    this.observer.observe(document.body, { childList: true, subtree: true });
  }

  release() {
    this.timer = setTimeout(() => {
      this.held = false;
      this.observer.disconnect();
    }, LINGER_MS);
  }

  restore() {
    if (!this.held) return;
    const dialog = document.querySelector("[role=dialog]");
    if (dialog?.textContent.startsWith("Connection error")) {
      dialog.querySelector("[aria-label=Close]")?.click();
      // A key may come before the dialog has gone and given the page back.
      this.area.getRootNode().host.closest("[inert]")?.removeAttribute("inert");
    }
    if (this.typing && !store.editing) this.area.focus({ preventScroll: true });
  }
}
