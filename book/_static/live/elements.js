export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(words, onclick, properties = {}) {
  return make("button", { type: "button", className: "live-button", onclick, ...properties }, words);
}

export function counted(number, one, many = `${one}s`) {
  return `${number} ${number === 1 ? one : many}`;
}

// A modal question. Gives the words of the button that was pressed, or "" for Escape.
export function ask(title, paragraphs, choices) {
  const buttons = choices.map((value) => make("button", { className: "live-button", value }, value));
  const dialog = make(
    "dialog",
    { className: "live live-dialog", ariaLabel: title },
    make("h2", {}, title),
    ...paragraphs.map((words) => make("p", {}, words)),
    make("form", { method: "dialog", className: "live-tools" }, ...buttons),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

// Opens the folds that hide an element.
export function unfold(element) {
  for (let part = element; part; part = part.parentElement) {
    if (part.matches("details")) part.open = true;
    if (part.matches(".toggle-hidden")) part.querySelector(".toggle-button")?.click();
  }
}
