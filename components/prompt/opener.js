// The Open dialog. Files go to the server as bytes, which it decodes and recognises.

import { element, setText } from "./elements.js";

export class Opener {
  files = [];

  // open({ how, pieces, encoding }) is called for a choice, and start(name) for a fresh start.
  constructor(root, { encodings, mostBytes }, { open, start }) {
    this.dialog = root.querySelector(".opener");
    Object.assign(this, { mostBytes, open, part: (name) => this.dialog.querySelector(name) });
    const choices = [["", "Detect"], ...Object.entries(encodings)];
    this.part("select").append(
      ...choices.map(([value, label]) => element("option", { value }, label)),
    );
    this.part(".files").addEventListener("change", ({ target }) => this.chose(target.files));
    this.part("select").addEventListener("change", () => this.failed && this.submit(this.how));
    this.dialog.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.open === "cancel" || dataset.start) this.dialog.close();
      if (dataset.start) start(dataset.start);
      else if (dataset.open && dataset.open !== "cancel") this.submit(dataset.open);
    });
    root.addEventListener(
      "dragover",
      (event) => event.dataTransfer.types.includes("Files") && event.preventDefault(),
    );
    root.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      this.chose((this.part(".files").files = event.dataTransfer.files));
    });
  }

  show(toCompare = false) {
    this.dialog.classList.toggle("to-compare", toCompare);
    setText(this.part("h2"), toCompare ? "Compare with another version" : "Open a prompt");
    this.refuse("");
    this.dialog.showModal();
  }

  chose(files) {
    if (!this.dialog.open) this.show();
    this.files = [...files];
    this.refuse("");
  }

  async submit(how) {
    this.how = how;
    const pasted = this.part(".pasted").value;
    if (!pasted && !this.files.length) return this.refuse("Paste something, or choose a file.");
    if (this.files.reduce((sum, file) => sum + file.size, pasted.length) > this.mostBytes) {
      return this.refuse(
        `The page opens ${this.mostBytes / 1e6} MB at most. The command line takes more.`,
      );
    }
    try {
      const pieces = await Promise.all(
        this.files.map(async (file) => ({ name: file.name, data: await base64(file) })),
      );
      if (pasted) pieces.push({ name: "", text: pasted });
      this.open({ how, pieces, encoding: this.part("select").value });
    } catch {
      this.refuse("The browser could not read that file. Choose it again.");
    }
  }

  refuse(problem) {
    this.failed = Boolean(problem);
    setText(this.part(".problem"), problem);
  }

  finish() {
    if (!this.dialog.open) return;
    this.dialog.close();
    this.files = [];
    for (const name of [".pasted", ".files", "select"]) this.part(name).value = "";
  }
}

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: reject });
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });
}
