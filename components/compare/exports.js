// The Export menu. A request waits here until the server has answered, through a reconnection too.

import { save } from "../widgets/downloads.js";

const PICTURE_SCALE = 2;

export class ExportMenu {
  waiting = new Map();
  unheard = [];
  requests = 0;

  constructor(root, columns, send, notify) {
    Object.assign(this, { columns, send, notify, menu: root.querySelector(".export") });
    this.rowTemplate = root.querySelector("template").content.lastElementChild;
    this.menu.addEventListener("click", ({ target }) => target.dataset.export && this.ask(target));
  }

  // One line for each column that has tokens to give.
  list(columns) {
    if (columns.every(({ state }) => state !== "waiting")) this.unheard.splice(0).forEach(this.send);
    const offered = columns.filter((column) => column.exports?.length);
    const lines = JSON.stringify(offered.map(({ name, title, exports }) => [name, title, exports]));
    if (lines === this.lines) return;
    this.lines = lines;
    const rows = offered.map(({ name, title, exports }) => {
      const row = this.rowTemplate.cloneNode(true);
      row.dataset.column = name;
      [row.querySelector("b").textContent, row.querySelector("small").textContent] = title;
      row.ariaLabel = title.join(", ");
      for (const button of row.querySelectorAll("button")) {
        button.disabled = !exports.includes(button.dataset.export);
      }
      return row;
    });
    this.menu.querySelector(".by-column").replaceChildren(...rows);
  }

  ask(button) {
    const [start, stop] = this.columns.inView();
    const name = button.closest("[data-column]")?.dataset.column;
    const request = ++this.requests;
    const message = { type: "export", request, format: button.dataset.export, name, start, stop };
    this.waiting.set(request, message);
    this.send(message);
  }

  // The server lacked the text. It can answer once it has that and its tokenizers again.
  askAgain() {
    this.unheard = [...this.waiting.values()];
  }

  async receive({ request, address, error }) {
    const { format } = this.waiting.get(request) ?? {};
    if (!this.waiting.delete(request)) return;
    if (error) return this.notify(error, true);
    if (format !== "ids" && format !== "png") return save(address);
    try {
      const response = await fetch(address);
      if (!response.ok) throw new Error(await response.text());
      const text = await response.text();
      if (format === "ids") this.notify(await copy(text));
      else save(await picture(text), "tokens.png");
    } catch (failure) {
      this.notify(`The export failed. ${failure.message}`, true);
    }
  }
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A class reaches the app over plain HTTP, where there is no clipboard API.
    const put = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", put, { once: true });
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", put);
    if (!copied) return "The browser refused to copy. Download the tokens as JSON instead.";
  }
  return "The IDs are copied.";
}

// The browser draws the picture because it has fonts for every script.
async function picture(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const width = Math.max(1100, 400 * page.querySelector(".columns").children.length);
  const sheet = document.createElement("div");
  sheet.append(page.querySelector("style"), page.querySelector("main"));
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  // Inside the picture a rem is 16 pixels; measure it so.
  const host = document.body.appendChild(document.createElement("div"));
  host.style.cssText = `all:initial;position:fixed;visibility:hidden;width:${(width * rem) / 16}px`;
  host.attachShadow({ mode: "open" }).append(sheet);
  const height = Math.ceil((sheet.offsetHeight * 16) / rem) + 4;
  host.remove();

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">` +
      `<foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(sheet)}` +
      "</foreignObject></svg>",
  )}`;
  await image.decode();
  const canvas = new OffscreenCanvas(PICTURE_SCALE * width, PICTURE_SCALE * height);
  const context = canvas.getContext("2d");
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
