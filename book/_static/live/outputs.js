// What a cell shows. The stored output is hidden and never removed: it is what gets printed.

import { make } from "./elements.js";

const BLOCKED = "This was not run, because it needs a cell above that failed.";
const OTHER_FIGURE = "Drawn with your changes. The caption describes the book's figure.";

function text(words, style) {
  const pre = make("pre", { tabIndex: 0 }, words.trimEnd());
  pre.classList.toggle("sentences", style !== "stream" || !/\S {2,}\S/.test(words));
  return make("div", { className: `output ${style}` }, make("div", { className: "highlight" }, pre));
}

function picture(png, alt) {
  const image = make("img", { src: `data:image/png;base64,${png}`, alt });
  const onclick = () => {
    const dialog = document.querySelector("dialog.enlarged");
    dialog.replaceChildren(make("button", {}, "Close"), image.cloneNode());
    dialog.showModal();
    history.pushState({ isEnlarged: true }, ""); // as book.js does, so that Back closes it
  };
  const enlarge = make("button", { className: "enlarge", title: "Enlarge", onclick }, image);
  return make("div", { className: "live-picture" }, enlarge);
}

function drawn(output, alt) {
  if (output.kind === "image") return picture(output.png, alt);
  if (output.kind === "html") {
    return make("div", { className: "output text_html", tabIndex: 0, innerHTML: output.text });
  }
  const isProblem = output.kind === "error" || output.kind === "warning";
  return text(output.text, isProblem ? `live-${output.kind}` : "stream");
}

export class CellOutput {
  isChanged = false;
  hasFailed = false;
  #cell;
  #area;
  #added = [];

  constructor(cell) {
    this.#cell = this.element = cell;
    this.#area = cell.querySelector(".cell_output");
  }

  restore() {
    this.#added.forEach((part) => part.remove());
    this.#added = [];
    this.#area?.querySelectorAll(".live-replaced").forEach((part) => part.classList.remove("live-replaced"));
    this.isChanged = this.hasFailed = false;
  }

  show({ outputs, blocked, isBook }) {
    this.restore();
    if (blocked) outputs = [{ kind: "warning", text: BLOCKED }];
    if (outputs.length) this.#area ??= this.#cell.appendChild(make("div", { className: "live cell_output" }));
    if (!this.#area) return;
    const before = this.#words();
    const hasImage = outputs.some(({ kind }) => kind === "image");
    const figure = hasImage ? this.#area.querySelector("figure:has(img)") : null;
    const stored = figure?.querySelector("img");
    for (const part of [...this.#area.children, ...(figure?.children ?? [])]) {
      const stays = part === figure || part.matches("figcaption, .widget");
      if (!stays) part.classList.add("live-replaced");
    }
    const alt = isBook && stored ? stored.alt : "A figure drawn with your changes.";
    let isAfterFigure = !figure;
    for (const output of outputs) {
      const part = drawn(output, alt);
      if (isAfterFigure) this.#add(this.#area, null, part);
      else if (output.kind === "image") this.#addToFigure(figure, part, isBook);
      else this.#add(this.#area, figure, part);
      isAfterFigure ||= output.kind === "image";
    }
    this.hasFailed = outputs.some(({ kind }) => kind === "error");
    this.isChanged = !isBook && (hasImage || this.#words() !== before);
  }

  markStale(isStale) {
    this.#area?.classList.toggle("live-stale", isStale && this.#area.childElementCount > 0);
  }

  #words() {
    const parts = [...this.#area.children].filter((part) => !part.matches(".live-replaced, .scroll-hint"));
    const copy = make("div", {}, ...parts.map((part) => part.cloneNode(true)));
    copy.querySelectorAll(".spoken, .copybtn, style").forEach((part) => part.remove());
    return copy.textContent.replace(/\s/g, "");
  }

  #add(parent, before, part) {
    part.classList.add("live");
    this.#added.push(parent.insertBefore(part, before));
  }

  #addToFigure(figure, part, isBook) {
    if (isBook && figure.matches(".has-widget")) return;
    const caption = figure.querySelector("figcaption");
    this.#add(figure, caption, part);
    if (!isBook) this.#add(figure, caption, make("p", { className: "live-note" }, OTHER_FIGURE));
  }
}
