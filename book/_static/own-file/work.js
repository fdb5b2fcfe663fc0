// Requests to tools/site/in_page/own_file.py, and the bar that shows how they are going.

import { Python, Stopped } from "../live/python.js";
import { part } from "./elements.js";

// All at the start, so that what is fetched says nothing of what the file holds.
const PACKAGES = ["charset-normalizer", "jinja2", "matplotlib", "openpyxl", "scipy", "seaborn", "tqdm"];
const CODE = "from in_page.own_file import reply\nreply(request, bytes(content), bytes(codebook))";
const NO_MEMORY = "The browser ran out of memory. Try fewer columns, or install the package.";

let waiting = []; // what each unfinished request is doing, in words
let began;
let clock;

export const python = new Python({
  packages: PACKAGES,
  onProgress: ({ text, bytes }) => {
    const isLoading = text !== "Running";
    say(isLoading ? "Downloading and starting Python…" : waiting[0]);
    part("meter").dataset.amount = isLoading ? `${Math.round(bytes / 1e6)} MB so far, ` : "";
  },
});

export function say(words) {
  if (part("status").textContent !== words) part("status").textContent = words;
}

function tick() {
  const seconds = Math.round((performance.now() - began) / 1000);
  part("meter").textContent = `${part("meter").dataset.amount ?? ""}${seconds} s`;
}

function showWhetherBusy() {
  const isBusy = waiting.length > 0;
  if (isBusy && !clock) {
    began = performance.now();
    clock = setInterval(tick, 500);
  } else if (!isBusy) {
    clock = clearInterval(clock);
    part("meter").textContent = "";
  }
  part("stop").hidden = !isBusy;
  part("bar").dataset.busy = isBusy;
}

function inWords(error) {
  if (error.kind === "Unavailable") {
    return (
      "Python could not be downloaded or started. Check the connection, and that nothing blocks " +
      "cdn.jsdelivr.net, and try again. Or install the package, as described below."
    );
  }
  if (error.kind === "ConnectionError") return error.message;
  if (error.kind === "MemoryError") return NO_MEMORY;
  if (error.kind === "Crashed") return "Python stopped, perhaps for want of memory. Try again, or install the package.";
  return `pcafa failed on this file, which is a fault of ours (${error.kind}: ${error.message}).`;
}

// Gives the reply, which may be a `problem`, or { stopped: true }.
export async function ask(doing, request, content, codebook = new Uint8Array()) {
  waiting.push(doing);
  if (waiting.length === 1) say(doing);
  showWhetherBusy();
  try {
    return JSON.parse(await python.run(CODE, { values: { request: JSON.stringify(request), content, codebook } }));
  } catch (error) {
    if (error instanceof Stopped) return { stopped: true };
    return { problem: { kind: "python", parts: [inWords(error)] } };
  } finally {
    waiting = waiting.slice(1);
    showWhetherBusy();
  }
}
