// Sliders and menus for a chapter's settings. They hold no state: they rewrite the cell's lines.

import { make } from "./elements.js";

const line = (name) => new RegExp(`^(${name} *= *)(.*?)( +# .*)?$`, "m");
const valueIn = (code, name) => code.match(line(name))?.[2].trim() ?? "";

function withValue(code, name, value) {
  if (!line(name).test(code)) return `${code}\n${name} = ${value}`;
  return code.replace(line(name), (_, start, __, comment = "") => start + value + comment);
}

function slider({ min, max, step }, books, set, run) {
  const input = make("input", { type: "range", min, max, step, autocomplete: "off" });
  const shown = make("span", { className: "live-reading", ariaHidden: "true" });
  input.oninput = () => set(input.valueAsNumber === Number(books) ? books : input.value);
  input.onchange = run;
  const update = (value) => {
    if (value && Number.isFinite(Number(value))) input.value = value;
    shown.textContent = input.ariaValueText = value;
  };
  return { parts: [input, shown], update };
}

function menu({ options }, books, set, run) {
  const select = make("select", { autocomplete: "off" });
  select.onchange = () => {
    set(select.value);
    run();
  };
  const update = (value) => {
    const values = [...new Set([books, ...options, value])];
    if (values.join() !== [...select.options].map((option) => option.value).join()) {
      select.replaceChildren(...values.map((each) => new Option(each, each)));
    }
    select.value = value;
  };
  return { parts: [select], update };
}

export function settingsPanel(step, { change, run }) {
  const element = make("div", { className: "live live-controls", role: "group", ariaLabel: "Settings" });
  const updates = step.controls.map((control) => {
    const { name } = control;
    const set = (value) => change(withValue(step.code, name, value));
    const { parts, update } = (control.options ? menu : slider)(control, valueIn(step.source, name), set, run);
    parts[0].ariaLabel = name;
    element.append(make("label", {}, make("span", { className: "live-name" }, name), ...parts));
    return () => update(valueIn(step.code, name));
  });
  const update = () => updates.forEach((each) => each());
  update();
  return { element, update };
}
