// Two axes that may lean, and the pattern and structure on them. Uses drawing.js and widgets.js.

function leanTheAxes(id, { names, loadings }) {
  // The ranges keep the axes 10° from lying on one line, where there would be no pattern.
  const angles = [slider(0, 80, 1, 38), slider(90, 170, 1, 149)];
  const titles = ["life stage", "digital"];
  const choice = element("select", {}, ...names.map((name) => element("option", {}, name)));
  choice.value = "branch";

  const description = "Five variables as arrows, and two axes that can lean";
  const plane = new Panel(description, [-1.5, 1.5], [-1, 1.4], { height: 240 });
  // An axis runs both ways, so a point is never more than 90° from it.
  const turnTo = (x, y, angle) => ((degreesTo(x, y) - angle.valueAsNumber + 450) % 180) - 90;
  plane.drives(
    (x, y) => (Math.abs(turnTo(x, y, angles[0])) < Math.abs(turnTo(x, y, angles[1])) ? angles[0] : angles[1]),
    (x, y, angle) => angle.valueAsNumber + turnTo(x, y, angle),
  );
  const nudges = { age: [-8, 17], tenure: [-42, -4], card_tx: [5, -6], mobile: [-24, 17] };
  loadings.forEach((tip, i) => {
    const [dx, dy] = nudges[names[i]] ?? [7, 4];
    plane.fixed.append(plane.text(tip, names[i], { dx, dy, anchor: "start" }));
  });
  plane.fixed.append(
    plane.text([-1.45, -0.93], "● pattern: parallel", { style: "first", anchor: "start" }),
    plane.text([1.45, -0.93], "○ structure: right angles", { style: "second", anchor: "end" }),
  );

  // Each title lies on its own side of the upright, so the two cannot meet.
  const axisTitle = (j, [x, y]) => {
    const at = j === 0 ? Math.min(x, 0.92) : Math.max(x, -1.08);
    return plane.text([at, y], titles[j], { style: "title", dy: -5, anchor: j === 0 ? "start" : "end" });
  };

  const head = (words, attributes = {}) => element("th", attributes, words);
  const body = element("tbody");
  const table = element("table", { class: "paired" }, element("thead", {},
    element("tr", {}, head("Variable", { rowspan: 2 }),
      head("Pattern", { colspan: 2, class: "first" }), head("Structure", { colspan: 2, class: "second" })),
    element("tr", {}, ...[...titles, ...titles].map((title) => head(title))),
  ), body);

  const controls = element("div", { class: "aligned" },
    labelled("Life stage axis", angles[0]), labelled("Digital axis", angles[1]), labelled("Variable", choice));
  install(id, [panels(plane.svg), controls, table], [...angles, choice], () => {
    const degrees = angles.map((angle) => angle.valueAsNumber);
    const along = (j, length) => turned([length, 0], -degrees[j]);
    const phi = Math.cos(((degrees[1] - degrees[0]) * Math.PI) / 180);
    const structure = loadings.map((row) => degrees.map((angle) => turned(row, angle)[0]));
    // The pattern is the structure times the inverse of Phi.
    const pattern = structure.map(([a, b]) => [a - phi * b, b - phi * a].map((v) => v / (1 - phi ** 2)));

    const chosen = choice.selectedIndex;
    const guides = (row, lineStyle, dotStyle, radius) =>
      row.flatMap((value, j) => [
        plane.line([loadings[chosen], along(j, value)], lineStyle),
        plane.dot(along(j, value), dotStyle, radius),
      ]);
    plane.moving.replaceChildren(
      ...titles.flatMap((title, j) => [
        plane.line([along(j, -1.05), along(j, 1.15)], "plain thin"),
        axisTitle(j, along(j, 1.2)),
      ]),
      ...loadings.flatMap((tip, i) => {
        const style = i === chosen ? "plain" : "faint";
        return [plane.line([[0, 0], tip], style), plane.dot(tip, style, 2.5)];
      }),
      ...guides(pattern[chosen], "first", "first", 3.5),
      ...guides(structure[chosen], "second dashed", "second ring", 5),
    );
    const cell = (value) => element("td", {}, fixed(value, 2));
    body.replaceChildren(
      ...names.map((name, i) =>
        element("tr", { class: i === chosen ? "chosen" : "" },
          head(name), ...[...pattern[i], ...structure[i]].map(cell)),
      ),
    );
    return [
      `Axes at ${degrees[0]}° and ${degrees[1]}° are ${degrees[1] - degrees[0]}° apart, `,
      "so the components correlate ", figure("phi", fixed(phi, 2)), ".",
    ];
  });
}

if (document.getElementById("rotation-leaning")) {
  leanTheAxes("rotation-leaning", WIDGET_DATA["rotation-leaning"]);
}
