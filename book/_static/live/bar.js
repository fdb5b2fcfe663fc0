// The bar at the foot of the window: what Python is doing, and what the reader can do about it.

import { button, make } from "./elements.js";

export class Bar {
  #status = make("p", { role: "status" });
  #progress = make("progress", { ariaLabel: "Progress" });
  #amount = make("span"); // outside the status, which a screen reader would read at every change
  #buttons;
  #element;

  // `actions` has stop, run, next, reset and undo.
  constructor(actions, settings) {
    const toggle = () => {
      settings.hidden = !settings.hidden;
      this.#buttons.settings.ariaExpanded = String(!settings.hidden);
    };
    this.#buttons = {
      stop: button("Stop", actions.stop),
      run: button("Run what is out of date", actions.run),
      next: button("Next change", actions.next),
      settings: button("Settings", toggle, { ariaExpanded: "false" }),
      reset: button("Book's values", actions.reset, { title: "Put back the book's code and values" }),
      undo: button("Undo", actions.undo),
    };
    const tools = make("div", { className: "live-tools" }, ...Object.values(this.#buttons));
    const properties = { className: "live live-bar", ariaLabel: "Running this chapter", hidden: true, tabIndex: -1 };
    this.#element = make("section", properties, this.#progress, this.#status, this.#amount, tools);
    if (settings) {
      settings.hidden = true;
      this.#element.append(settings);
    }
    document.body.append(this.#element);
    new ResizeObserver(() => {
      document.documentElement.style.setProperty("--live-bar", `${this.#element.offsetHeight}px`);
    }).observe(this.#element);
  }

  // `share` is the part of the work that is done, or null if that is not known.
  draw({ words, busy, share, amount, offers }) {
    this.#element.hidden = !words;
    this.#element.dataset.busy = busy;
    if (this.#status.textContent !== words) this.#status.textContent = words;
    this.#amount.textContent = amount;
    this.#amount.hidden = !amount;
    this.#progress.hidden = !busy;
    if (share === null) this.#progress.removeAttribute("value");
    else this.#progress.value = share;
    for (const [name, each] of Object.entries(this.#buttons)) {
      if (!offers[name] && each === document.activeElement) this.#element.focus();
      each.hidden = !offers[name];
    }
  }
}
