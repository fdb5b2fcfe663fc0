// Each open question, with the ways to answer it.

import { button, counted, make, part } from "./elements.js";
import { message } from "./fields.js";

function wordRow(word) {
  const value = make("input", { type: "number", step: "any", required: true, ariaLabel: `Value of ${word}` });
  if (/^-?\d+$/.test(word)) value.value = word;
  const gap = make("input", { type: "checkbox", ariaLabel: `No answer: ${word}` });
  gap.onchange = () => (value.disabled = gap.checked);
  const element = make("div", { className: "own-word" }, make("span", {}, word), value, make("label", {}, gap, " no answer"));
  return { element, pair: () => [word, gap.checked ? null : value.valueAsNumber] };
}

function card({ lines, columns, words, may_stand }, { onValues, onRole }) {
  const form = make("form", { className: "own-question", autocomplete: "off" }, make("h3", { tabIndex: -1 }), ...lines.map(message));
  if (!columns.length) return form;
  const these = columns.length === 1 ? "this column" : `these ${counted(columns.length, "column")}`;
  const rows = words.map(wordRow);
  let accept = button(`Analyse ${these} as in the table`, () => onRole(columns, "analyse"));
  accept.hidden = !may_stand;
  if (rows.length) {
    form.append(make("p", {}, "You can answer here. Say what each counts as:"), ...rows.map((row) => row.element));
    accept = make("button", { className: "own-main" }, "Use these values");
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    onValues(columns, Object.fromEntries(rows.map((row) => row.pair())));
  };
  form.append(make("p", { className: "own-tools" }, accept, button(`Leave ${these} out`, () => onRole(columns, "ignore"))));
  return form;
}

let cards = new Map();

// A question that is still open keeps what has been typed into it.
export function showQuestions(questions, actions) {
  const holder = part("questions");
  const hadFocus = holder.contains(document.activeElement);
  const keys = questions.map((question) => JSON.stringify(question));
  const next = new Map(keys.map((key, i) => [key, cards.get(key) ?? card(questions[i], actions)]));
  for (const [key, form] of cards) if (!next.has(key)) form.remove();
  cards = next;
  [...cards.values()].forEach((form, i) => {
    form.firstChild.textContent = form.ariaLabel = `Question ${i + 1} of ${cards.size}`;
    if (holder.children[i] !== form) holder.insertBefore(form, holder.children[i] ?? null);
  });
  if (hadFocus && !holder.contains(document.activeElement)) (holder.querySelector("h3") ?? part("step-2")).focus();
}
