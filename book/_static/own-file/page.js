// The page for a reader's own file: choose it, check its codebook, choose the analysis, keep the results.

import { addressOf, counted, make, part } from "./elements.js";
import { chosenOptions, fillMenu, message, offerColumns, offerWhatApplies } from "./fields.js";
import { showQuestions } from "./questions.js";
import { Table } from "./table.js";
import { ask, python, say } from "./work.js";

const MOST_BYTES = 200e6;
const AS_XLSX = "Open it in a spreadsheet program, and save it as xlsx or CSV.";
const FROM_SPSS = "In SPSS, save it as a Stata file, which keeps its labels, or as xlsx. Or install the package.";
const UNREADABLE = new Map([
  ["xls", AS_XLSX],
  ["ods", AS_XLSX],
  ["sav", FROM_SPSS],
  ["zsav", FROM_SPSS],
  ["parquet", "Save it as CSV, or install the package."],
  ["py", "Choose a table."], // Python could take it for a library
]);
// These choices of the analysis bear on which columns are drafted, and what is asked of them.
const REDRAFTING = ["group", "weights", "log", "correlation", "missing", "model"];
const KEPT = { report: "report", scores: "scores", codebook: "codebook", figures: "figures as JSON", model: "model" };

let file = null; // { name, content }
let edits = new Map(); // from a column's name to its changed fields
let draft = null; // Python's last reply that had rows
let version = 0; // counts changes, so that a reply to an earlier state is known
let drafting = null;
let mayDownload = false;
let isReporting = false;

const table = new Table((column, field, value) => {
  // The group has one home, which is its menu.
  if (field === "role" && value === "group") return chooseGroup(column);
  if (field === "role" && part("group").value === column) part("group").value = "";
  edit([[column, { [field]: value }]]);
});
const ANSWERING = {
  onRole: (columns, role) => edit(columns.map((column) => [column, { role }])),
  onValues: (columns, values) => editBy("Applying your answer…", { action: "answer", columns, values }),
};

function request(rest) {
  return { name: file.name, options: chosenOptions(), edits: Object.fromEntries(edits), ...rest };
}

function complain(where, problem) {
  part(`${where}-problem`).replaceChildren(...(problem ? [message(problem.parts)] : []));
}

function refusal(name, size) {
  const ending = name.split(".").pop().toLowerCase();
  if (UNREADABLE.has(ending)) return `This page cannot read .${ending} files. ${UNREADABLE.get(ending)}`;
  if (size > MOST_BYTES) return `${name} is over ${MOST_BYTES / 1e6} MB, which is too much for a browser. Install the package.`;
}

// Gives { name, content }, or else says why not.
async function opened(chosen, where) {
  let why = refusal(chosen.name, chosen.size);
  const content = why ? null : await chosen.arrayBuffer().catch(() => null);
  if (!content) why ??= `${chosen.name} could not be opened. Choose a file, and not a folder.`;
  complain(where, why && { parts: [why] });
  if (why) part(`${where}-problem`).focus();
  return why ? null : { name: chosen.name, content: new Uint8Array(content) };
}

async function choose(chosen) {
  const next = await opened(chosen, "file");
  if (!next) return;
  if (part("bar").dataset.busy === "true") python.stop();
  await drafting;
  file = next;
  edits = new Map();
  version += 1;
  part("reading").reset();
  part("analysis").reset();
  fillMenu(part("sheet"), "choose one", []);
  part("sheet").parentElement.hidden = part("columns-step").hidden = true;
  clearDraft();
  clearResult();
  complain("report");
  part("chosen").textContent = `${file.name}, ${counted(Math.ceil(file.content.length / 1000), "kilobyte")}`;
  if (mayDownload) return read();
  offerToRead(`Download Python (${document.getElementById("own").dataset.size} MB) and read the file`);
}

function offerToRead(words) {
  Object.assign(part("read"), { hidden: false, textContent: words }).focus();
}

async function read() {
  mayDownload = true;
  await redraft();
  if (!part("columns-step").hidden && part("read").hidden) part("step-2").focus();
}

function clearDraft() {
  draft = null;
  table.clear();
  showQuestions([]);
  offerWhatApplies(false);
  part("summary").textContent = "";
  part("book").hidden = part("analysis").hidden = true;
}

function clearResult() {
  for (const link of part("downloads").children) URL.revokeObjectURL(link.href);
  part("downloads").replaceChildren();
  part("result").querySelector("iframe").removeAttribute("src");
  part("result").hidden = true;
}

function changed() {
  version += 1;
  part("stale").hidden = false;
}

function edit(changes) {
  for (const [column, fields] of changes) edits.set(column, { ...edits.get(column), ...fields });
  changed();
  redraft();
}

function chooseGroup(column) {
  part("group").value = column;
  for (const [name, fields] of edits) {
    if (name === column || fields.role === "group") delete fields.role;
    if (!Object.keys(fields).length) edits.delete(name);
  }
  edit([]);
}

async function editBy(doing, rest, codebook) {
  const reply = await ask(doing, request(rest), file.content, codebook);
  if (reply.stopped) return;
  if (reply.problem) {
    complain("draft", reply.problem);
    say("Nothing was changed.");
    return part("draft-problem").focus();
  }
  if (codebook) {
    edits = new Map();
    part("group").value = Object.keys(reply.edits).find((name) => reply.edits[name].role === "group") ?? "";
  }
  edit(Object.entries(reply.edits));
}

// Changes that are made while Python is reading are taken together, in one more reading.
function redraft() {
  drafting ??= (async () => {
    let reply;
    let asked;
    do {
      asked = version;
      reply = await ask("Reading the file…", request({ action: "draft" }), file.content);
    } while (asked !== version && !reply.stopped);
    drafting = null;
    showDraft(reply);
    return reply;
  })();
  return drafting;
}

function showDraft(reply) {
  if (reply.stopped) return offerToRead("Read the file again");
  if (reply.problem?.kind === "python") {
    complain("file", reply.problem);
    say("The file was not read.");
    return offerToRead("Try again");
  }
  complain("file");
  part("read").hidden = part("consent").hidden = true;
  part("columns-step").hidden = false;
  if (reply.rows) {
    draft = reply;
    showRows(reply);
  } else {
    const hadAnalysis = !part("analysis").hidden;
    clearDraft();
    part("analysis").hidden = !hadAnalysis || "sheets" in reply; // the fault may be in a choice there
    say("The file was not read.");
  }
  if (reply.sheets) {
    fillMenu(part("sheet"), "choose one", reply.sheets);
    part("sheet").parentElement.hidden = false;
    say((part("summary").textContent = `${counted(reply.sheets.length, "sheet")} hold tables. Choose one.`));
  }
  complain("draft", reply.problem);
  if (reply.problem && !reply.rows) part("draft-problem").scrollIntoView({ block: "nearest" });
}

function showRows({ rows, questions, observations, problem }) {
  offerColumns(rows.map((row) => row.column));
  offerWhatApplies(observations === null);
  table.show(rows);
  showQuestions(questions, ANSWERING);
  const analysed = rows.filter((row) => row.role === "analyse").length;
  const size = observations === null ? "A matrix of" : `${counted(observations, "row")} and`;
  let open = questions.length ? `${counted(questions.length, "question")} to answer.` : "No question is open.";
  if (problem) open = "The codebook has a fault to mend.";
  say((part("summary").textContent = `${size} ${counted(rows.length, "column")}, with ${analysed} to analyse. ${open}`));
  part("book").hidden = part("analysis").hidden = false;
  part("undo").ariaDisabled = edits.size === 0;
}

async function report() {
  if (isReporting) return;
  isReporting = true;
  complain("report");
  const { content } = file;
  const asked = version;
  const reply = await ask("Making the report…", request({ action: "report" }), content);
  isReporting = false;
  if (reply.stopped) return;
  if (!reply.problem) return showResult(reply, asked !== version);
  say("No report was made.");
  if (reply.problem.kind === "questions" && draft?.questions.length) {
    complain("report", { parts: ["Answer the open questions in step 2 first."] });
    return part("questions").querySelector("h3").focus();
  }
  complain("report", reply.problem);
  part("report-problem").focus();
}

function showResult({ files, command, headline, no_scores }, isStale) {
  clearResult();
  const links = Object.entries(files).map(([kind, kept]) =>
    make("a", { href: addressOf(kept), download: kept.name }, `Save the ${KEPT[kind]}`),
  );
  const { href } = links[0];
  part("downloads").append(...links, make("a", { href, target: "_blank" }, "Open the report in a new tab"));
  part("result").querySelector("iframe").src = href;
  part("no-scores").replaceChildren(...(no_scores ? [message(["There are no scores. ", ...no_scores])] : []));
  part("command").textContent = command;
  part("stale").hidden = !isStale;
  part("result").hidden = false;
  say(`The report is ready. ${headline}`);
  part("step-4").focus({ preventScroll: true });
  part("step-4").scrollIntoView();
}

function onFile(input, take) {
  input.onchange = () => {
    if (input.files.length) take(input.files[0]);
    input.value = ""; // so that the same file can be chosen again, once it has been corrected
  };
}

onFile(part("file"), choose);
onFile(part("kept"), async (chosen) => {
  const kept = await opened(chosen, "draft");
  if (kept) editBy("Reading the codebook…", { action: "adopt", codebook: kept.name }, kept.content);
});
part("choose").onclick = () => part("file").click();
part("adopt").onclick = () => part("kept").click();
part("read").onclick = read;
part("example").onclick = async () => {
  const response = await fetch(new URL("staff_survey.csv", import.meta.url)).catch(() => null);
  if (response?.ok) choose(new File([await response.blob()], "staff_survey.csv"));
  else complain("file", { parts: ["The example could not be fetched. Check the connection."] });
};
part("save").onclick = async () => {
  const { codebook } = await redraft(); // the last edit may not have reached Python
  if (codebook) make("a", { href: addressOf(codebook), download: codebook.name }).click();
};
part("undo").onclick = () => {
  if (!edits.size) return;
  edits = new Map();
  edit([]);
};
part("stop").onclick = () => {
  python.stop();
  say("Stopped. Your choices are kept.");
  if (isReporting) part("analysis").querySelector(".own-main").focus();
};
part("reading").onsubmit = (event) => event.preventDefault();
part("reading").onchange = ({ target }) => {
  if (!target.reportValidity()) return;
  if (target.name === "sheet") {
    edits = new Map();
    offerColumns([]);
    table.clear();
  }
  edit([]);
};
part("analysis").onchange = ({ target }) => {
  const hadModel = !part("model").disabled;
  offerWhatApplies(draft?.observations === null);
  if (target.name === "group") chooseGroup(target.value);
  else if (REDRAFTING.includes(target.name) || hadModel === part("model").disabled) edit([]);
  else changed();
};
part("analysis").onsubmit = (event) => {
  event.preventDefault();
  report();
};

// Anywhere on the page, since a browser would otherwise leave it to show the file.
const hasFiles = (event) => event.dataTransfer.types.includes("Files");
addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  part("drop").classList.add("own-over");
});
addEventListener("dragleave", () => part("drop").classList.remove("own-over"));
addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  part("drop").classList.remove("own-over");
  if (event.dataTransfer.files.length === 1) return choose(event.dataTransfer.files[0]);
  complain("file", { parts: ["Drop one file at a time."] });
  part("file-problem").focus();
});
addEventListener("beforeunload", (event) => edits.size && event.preventDefault());

part("unavailable").hidden = true;
document.getElementById("own").hidden = false;
