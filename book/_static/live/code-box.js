// A cell's code, with its buttons. The book's own listing stays in the page, for printing.

import { button, make, unfold } from "./elements.js";

export class CodeBox {
  #step;
  #actions;
  #listing;
  #plain = make("pre");
  #holder = make("div", { className: "live live-code" }, this.#plain);
  #editor = null;
  #opening = null;
  #edit;
  #reset;

  // `actions` has change(code), run(), reset() and say(message).
  constructor(parent, step, actions) {
    this.#step = step;
    this.#actions = actions;
    this.#listing = parent.querySelector(":scope > [class*=highlight]");
    const isAnswer = step.kind === "answer";
    const labelled = (words, onclick) => button(words, onclick, { ariaLabel: `${words}: ${step.name}` });
    this.#edit = labelled(isAnswer ? "Write" : "Edit", () => this.#open());
    this.#reset = labelled("Reset", () => {
      actions.reset();
      this.run.focus();
    });
    this.run = labelled(step.checked ? "Check" : "Run", actions.run);
    this.tools = make("div", { className: "live live-tools" }, this.#reset, this.#edit, this.run);
    parent.append(this.#holder, this.tools);
    this.#plain.onclick = () => this.#open();
    // The site's own keys, such as / for the search, would not know that this is a text box.
    this.#holder.onkeydown = (event) => event.stopPropagation();
    this.update();
    if (!isAnswer && step.code !== step.source) unfold(parent);
  }

  update() {
    const { code, source, kind } = this.#step;
    this.#holder.hidden = kind !== "answer" && code === source && !this.#editor;
    this.#listing?.classList.toggle("live-replaced", !this.#holder.hidden);
    this.#reset.hidden = code === source || kind === "answer";
    this.#plain.textContent = code;
    this.#editor?.set(code);
  }

  async #open() {
    try {
      await (this.#opening ??= this.#load());
      this.#editor.focus();
    } catch {
      this.#actions.say("The editor could not be loaded. Check the connection, and reload the page.");
    }
  }

  async #load() {
    const { openEditor } = await import("./editor.js");
    this.#plain.remove();
    this.#editor = openEditor(this.#holder, {
      code: this.#step.code,
      label: `Code of ${this.#step.name}. Shift and Enter runs it.`,
      onChange: this.#actions.change,
      onRun: this.#actions.run,
    });
    this.#edit.hidden = true;
    this.tools.prepend(make("span", { className: "live-keys" }, "Shift+Enter runs"));
    this.update();
  }
}
