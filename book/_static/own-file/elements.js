// Whatever comes from the reader's file goes into the page as text, through these.

export const part = (name) => document.getElementById(`own-${name}`);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function button(words, onclick) {
  return make("button", { type: "button", onclick }, words);
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function addressOf({ name, text }) {
  const type = name.endsWith(".html") ? "text/html" : "application/octet-stream";
  return URL.createObjectURL(new Blob([text], { type }));
}
