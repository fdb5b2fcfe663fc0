// A template comes with a few draws, of which one is shown at a time.
for (const question of document.querySelectorAll(".question:has(.draw[hidden])")) {
  const draws = [...question.querySelectorAll(".draw")];
  const button = Object.assign(document.createElement("button"), { type: "button", className: "another" });
  let shown = 0;

  function show(number) {
    shown = number;
    draws.forEach((draw, i) => (draw.hidden = i !== shown));
    button.textContent = shown === draws.length - 1 ? "Back to the first" : "Another like this";
  }

  button.addEventListener("click", () => {
    question.querySelectorAll("details").forEach((option) => (option.open = false));
    show((shown + 1) % draws.length);
    draws[shown].tabIndex = -1;
    draws[shown].focus();
  });
  show(0);
  question.append(button);
}
