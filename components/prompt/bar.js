// The bar: the model, the total and what follows from it. It stays in view as the page scrolls.

import { element, setData, setText } from "./elements.js";

export class Bar {
  // Handlers: chose(model), aimed(target).
  constructor(place, models, signal, handlers) {
    this.bar = place.firstElementChild;
    this.part = (name) => place.querySelector(`.${name}`);
    const search = this.part("model-search");
    const list = () => {
      const words = search.value.toLowerCase().split(/\s+/);
      const found = models.filter((model) =>
        words.every((word) => model.join(" ").toLowerCase().includes(word)),
      );
      const typed = search.value.trim();
      const exact = found.filter(([name]) => name === typed.toLowerCase());
      const own = typed && !exact.length ? [[typed, `Use “${typed}”`, ""]] : [];
      const choices = [...new Set([...exact, ...found, ...own])].map(([value, title, maker]) =>
        element("button", { value }, title, element("small", {}, maker)),
      );
      this.part("models").replaceChildren(...choices);
    };
    list();
    search.addEventListener("input", list);
    search.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !search.value.trim()) return;
      event.preventDefault();
      this.part("models").firstElementChild.click();
    });
    this.part("models").addEventListener("click", ({ target }) => {
      const choice = target.closest("button");
      if (!choice) return;
      handlers.chose(choice.value);
      this.part("model").focus();
      search.value = "";
      setTimeout(list);
    });
    this.part("target").addEventListener("input", ({ target }) => handlers.aimed(target.value));
    this.pin(place, signal);
  }

  // `position: sticky` would let go at the component's end, above the tabs.
  pin(place, signal) {
    const follow = () => {
      const { top, left, width } = place.getBoundingClientRect();
      place.style.cssText = `height:${this.bar.offsetHeight}px;--left:${left}px;--width:${width}px`;
      this.bar.classList.toggle(
        "pinned",
        top < parseFloat(getComputedStyle(place).scrollMarginTop),
      );
    };
    document.addEventListener("scroll", ({ target }) => target.contains(place) && follow(), {
      signal,
      capture: true,
    });
    const observer = new ResizeObserver(() => requestAnimationFrame(follow));
    for (const box of [place.parentElement, this.bar]) observer.observe(box);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  aim(target) {
    this.part("target").value = target;
  }

  paint(bar) {
    for (const name of ["model", "figure", "change", "left", "fit", "cost"])
      setText(this.part(name), bar[name] ?? "");
    for (const [name, tone] of Object.entries(bar.tones)) setData(this.part(name), { tone });
    this.part("gauge").style.setProperty("--share", bar.share ?? 0);
    const reasons = (bar.reasons ?? []).join("\n");
    if (reasons !== this.reasons) {
      this.part("total").title = this.reasons = reasons;
      this.part("reasons").replaceChildren(
        ...(bar.reasons ?? []).map((reason) => element("p", {}, reason)),
      );
    }
    if (bar.total === undefined) this.withdraw();
    else this.part("figure").dataset.total = bar.total;
  }

  withdraw() {
    delete this.part("figure").dataset.total;
  }
}
