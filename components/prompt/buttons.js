// What each button with a data-do attribute does. `view` is live.js's.

import { store } from "../state/store.js";
import { keepVersion, kept } from "./kept.js";

const REQUEST = /^\s*(```\w*\s*)?[[{][^]*?"(messages|role|tools|contents|input|name)"/;

export const BUTTONS = {
  showOpen: (view) => view.opener.show(),
  showOther: (view) => view.opener.show(true),
  download: (view) => view.isRead() && view.send({ type: "save", name: kept.name }),
  copy: (view) => view.isRead() && view.send({ type: "save", copy: true }),

  keepVersion(view) {
    keepVersion("Kept");
    view.views.listVersions();
    view.notices.tell("This version is kept. Choose it under Changes.");
  },

  restore(view) {
    const version = view.views.against() ?? { draft: kept.first };
    keepVersion("Before going back");
    view.views.listVersions("0");
    view.goBack({ ...version, origin: "own" });
  },

  toCompare(view) {
    store.replace(view.sheet.editor.text);
    view.component.setTriggerValue("compare", true);
  },
};

export function startFrom(view, name) {
  const { example, opening } = view.component.data;
  const text = { blank: "", shared: store.text ?? opening, example: example.source }[name];
  const [how, origin] = [name === "example" ? "new" : "text", name === "blank" ? "own" : name];
  view.change({ action: "open", how, pieces: [{ name: "", text }], origin });
}

// For a paste that has filled the editor.
export function offerToOpen(view, text) {
  if (!REQUEST.test(text)) return;
  const open = () => view.change({ action: "open", how: "new", pieces: [{ name: "", text }] });
  view.notices.tell("This JSON is counted as text.", ["Open it as a request", open]);
}

export async function copy(view, text) {
  try {
    await navigator.clipboard.writeText(text);
    view.notices.tell("The prompt is copied.");
  } catch {
    view.notices.refuse("The browser refused to copy. Save it as a file instead.");
  }
}
