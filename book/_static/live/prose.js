// The numbers in the text, and the passages whose claims are checked.

import { make } from "./elements.js";

// The build makes quotation marks curly.
const plain = (words) => words.replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim();

export class ProseNumber {
  isChanged = false;
  #fresh = null;

  constructor(element) {
    this.element = element;
  }

  restore() {
    this.#fresh?.remove();
    this.element.classList.remove("live-old");
    this.element.role = null;
    this.isChanged = false;
  }

  show({ outputs: [output] }) {
    this.restore();
    const hasValue = output?.kind === "value";
    if (hasValue && plain(output.text) === plain(this.element.textContent)) return;
    const title = output?.kind === "error" ? output.text : "Computed with your changes";
    this.#fresh = make("ins", { className: "live live-new", title }, hasValue ? output.text : "(no value)");
    this.element.after(this.#fresh);
    this.element.classList.add("live-old");
    this.element.role = "deletion";
    this.isChanged = true;
  }

  markStale(isStale) {
    for (const part of [this.element, this.#fresh]) part?.classList.toggle("live-stale-number", isStale);
  }
}

const isCell = (part) => part.matches(".cell");
const isProse = (part) => !part.matches(".cell, .live, .launch, .scroll-hint, .admonition-title, section, h1, h2, h3, h4");

// The nearest run of prose in one direction, within the section.
function proseFrom(cell, direction) {
  const found = [];
  for (let part = cell[direction]; part && !part.matches("section"); part = part[direction]) {
    if (isProse(part)) found.push(part);
    else if (found.length && isCell(part)) break;
  }
  return found;
}

// A claim belongs to the text that it follows. If it follows a cell, it belongs to the next text.
function passageOf(claim) {
  const before = proseFrom(claim, "previousElementSibling").reverse();
  let previous = claim.previousElementSibling;
  while (previous && !isCell(previous) && !isProse(previous)) previous = previous.previousElementSibling;
  if (previous && isProse(previous)) return before;
  const after = proseFrom(claim, "nextElementSibling");
  return after.length ? after : before;
}

export class Claim {
  isChanged = false;
  #cell;
  #passage;
  #note = null;

  constructor(cell) {
    this.#cell = cell;
    this.#passage = passageOf(cell);
    this.element = this.#passage[0] ?? cell.parentElement;
  }

  restore() {
    this.#note?.remove();
    for (const part of this.#passage) {
      part.doubts?.delete(this); // two claims may share a passage
      part.classList.toggle("live-doubted", part.doubts?.size > 0);
    }
    this.isChanged = false;
  }

  show({ outputs, blocked }) {
    this.restore();
    if (!outputs.length && !blocked) return;
    const isFalse = outputs[0]?.kind === "false";
    const words = isFalse
      ? "With your changes, something in this passage no longer holds."
      : "This passage could not be checked against your numbers.";
    const details = blocked ? "It needs a cell above that failed." : outputs.map(({ text }) => text).join("\n");
    this.#note = make(
      "details",
      { className: "live live-claim" },
      make("summary", {}, words),
      make("p", {}, isFalse ? "These checks of the text fail:" : "The reason:"),
      make("pre", {}, details),
    );
    (this.#passage.at(-1) ?? this.#cell).after(this.#note);
    if (!isFalse) return;
    for (const part of this.#passage) {
      (part.doubts ??= new Set()).add(this);
      part.classList.add("live-doubted");
    }
    this.isChanged = true;
  }

  markStale(isStale) {
    this.#note?.classList.toggle("live-stale", isStale);
  }
}
