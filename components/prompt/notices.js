// The two lines under the editor: what is wrong with the prompt, and what has just happened.

import { element } from "./elements.js";

export class Notices {
  constructor(footer) {
    [this.problem, this.notice] = footer.children;
  }

  // `action` is a button's label and what it does.
  complain(text, action) {
    if (text !== this.complaint) say(this.problem, text, action);
    this.complaint = text;
  }

  tell(text, action, tone = "") {
    say(this.notice, text, action);
    this.notice.dataset.tone = tone;
  }

  refuse(text) {
    this.tell(text, null, "bad");
  }

  // An offer such as Undo would lose what is typed after it.
  withdrawOffer() {
    if (this.notice.children.length) this.tell("");
  }
}

function say(line, text, action) {
  const button = action ? [element("button", { onclick: action[1] }, action[0])] : [];
  line.replaceChildren(...(text ? [text, ...button] : []));
}
