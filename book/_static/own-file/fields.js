// The form. Each field is named after a flag of `pcafa report`.

import { button, make, part } from "./elements.js";

const all = (selector) => [...part("reading").querySelectorAll(selector), ...part("analysis").querySelectorAll(selector)];

export function chosenOptions() {
  const options = {};
  for (const field of all("[name]:enabled")) {
    if (field.type === "checkbox") {
      if (field.checked) options[field.name] = true;
    } else if ("lines" in field.dataset) {
      options[field.name] = field.value.split("\n").filter((line) => line.trim());
    } else if (field.value !== "" && field.validity.valid) {
      options[field.name] = field.type === "number" ? field.valueAsNumber : field.value;
    }
  }
  if (options.method === "model") delete options.method;
  return options;
}

// A field that does not apply is neither shown nor sent.
export function offerWhatApplies(isMatrix) {
  const hasModel = part("method").value === "model";
  const applies = { "": true, model: hasModel, exploring: !hasModel, matrix: isMatrix };
  for (const holder of all("[data-for]")) {
    holder.hidden = !applies[holder.dataset.for];
    holder.querySelector("[name]").disabled = holder.hidden;
  }
}

export function fillMenu(menu, none, values) {
  const chosen = menu.value;
  if (values.length === menu.length - 1 && values.every((value, i) => value === menu[i + 1].value)) return;
  menu.replaceChildren(new Option(none, ""));
  for (const value of values) menu.append(new Option(value, value, false, value === chosen));
}

export function offerColumns(names) {
  for (const menu of all("[data-columns]")) fillMenu(menu, "none", names);
}

function reveal(field) {
  field.closest("details")?.setAttribute("open", "");
  field.focus();
}

function fillIn(field, values) {
  if ("lines" in field.dataset) field.value = [field.value.trim(), ...values].filter(Boolean).join("\n");
  else field.value = values.join(", ");
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function optionInWords({ flag, values }) {
  const field = part(flag)?.name === flag ? part(flag) : null;
  if (!field) return make("code", {}, `--${flag}`);
  const label = `“${field.labels[0].textContent}”`;
  if (field.disabled) return label;
  if (!values.length) return Object.assign(button(label, () => reveal(field)), { className: "own-link" });
  const shown = values.map((value) => [...(field.options ?? [])].find((o) => o.value === value)?.text ?? value);
  return button(`${field.labels[0].textContent}: ${shown.join(", ").replaceAll(";", "; ")}`, () => fillIn(field, values));
}

// One of pcafa's messages. An option in it leads to its field, or fills in the value that it names.
export function message(parts) {
  return make("p", { className: "own-message" }, ...parts.map((each) => (each.flag ? optionInWords(each) : each)));
}
