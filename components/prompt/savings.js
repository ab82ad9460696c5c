// The Savings tab. It is a component of its own, as Streamlit draws the tabs, and live.js fills it.

export const savings = Object.assign(new EventTarget(), {
  html: "",

  show(html) {
    this.html = html;
    // An unchanged list is left alone, as replacing it would swallow a click.
    if (this.panel && this.panel.html !== html)
      Object.assign(this.panel, { html, innerHTML: html });
  },
});

export default function render({ parentElement }) {
  savings.panel = parentElement.querySelector(".savings");
  if (!savings.panel) return;
  savings.panel.onclick = ({ target }) => {
    const message = target.closest("[data-send]")?.dataset.send;
    if (message) savings.dispatchEvent(new CustomEvent("chosen", { detail: JSON.parse(message) }));
  };
  savings.show(savings.html);
}
