// Which of a chapter's exercises are done, and the buttons that export and clear a reader's work.

import { ask, button, make } from "./elements.js";
import { exportWork, load, save, savedKeys } from "./saved.js";

const CLEAR = { chapter: "Clear this chapter's exercises", all: "Clear everything" };

export class Exercises {
  link = make("a", { href: "#exercises" });
  #steps;
  #done = new Set();
  #marks = new Map();
  #count = make("strong");

  // `cleared(everything)` is called once the saved work has gone.
  constructor(steps, cleared) {
    this.#steps = steps;
    const links = steps.map((step) => this.#prepare(step));
    steps[0].element.before(
      make(
        "div",
        { className: "live live-record" },
        make("p", {}, this.#count, " Your answers are kept in this browser, and nowhere else."),
        make("ul", {}, ...links.map((link) => make("li", {}, link))),
        make(
          "div",
          { className: "live-tools" },
          button("Export my work", exportWork),
          button("Clear…", () => this.#clear(cleared)),
        ),
      ),
    );
    addEventListener("storage", () => this.#read()); // another tab
    this.#read();
  }

  mark(label, isDone) {
    if (!this.#marks.has(label)) return;
    save(`done:${label}`, isDone ? "yes" : null);
    if (isDone) this.#done.add(label);
    else this.#done.delete(label);
    this.#draw();
  }

  #prepare({ label, checked, element, number, box }) {
    const link = make("a", { href: `#${element.id}` });
    const badge = make("span", { className: "live live-done" }, "✓ Done");
    element.querySelector(".admonition-title").append(badge);
    const tick = make("input", { type: "checkbox", onchange: () => this.mark(label, tick.checked) });
    if (!checked) box.tools.prepend(make("label", {}, tick, " I have done this"));
    this.#marks.set(label, (isDone) => {
      link.textContent = isDone ? `${number} ✓` : number;
      link.ariaLabel = `Exercise ${number}, ${isDone ? "done" : "not done"}`;
      link.classList.toggle("live-is-done", isDone);
      badge.hidden = !isDone;
      tick.checked = isDone;
    });
    return link;
  }

  #read() {
    this.#done = new Set([...this.#marks.keys()].filter((label) => load(`done:${label}`)));
    this.#draw();
  }

  #draw() {
    this.#marks.forEach((draw, label) => draw(this.#done.has(label)));
    this.link.textContent = `${this.#done.size} of ${this.#steps.length} exercises done`;
    this.#count.textContent = `${this.link.textContent}.`;
  }

  async #clear(cleared) {
    const warning =
      "You can clear this chapter's answers and ticks, or all your answers, ticks and edits in the " +
      "book's pages. Neither can be undone, so export them first if you want a copy.";
    const choice = await ask("Clear your work?", [warning], ["Cancel", CLEAR.chapter, CLEAR.all]);
    if (!Object.values(CLEAR).includes(choice)) return;
    const here = this.#steps.flatMap(({ label }) => [`answer:${label}`, `done:${label}`]);
    for (const key of choice === CLEAR.all ? savedKeys() : here) save(key, null);
    this.#read();
    cleared(choice === CLEAR.all);
  }
}
