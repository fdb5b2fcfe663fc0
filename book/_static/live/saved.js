// A reader's work, in this browser alone. Each item has its own key, so that two tabs cannot
// overwrite each other. Answers are kept by exercise, and so outlast a chapter's renaming.

const PREFIX = "pcafa:";

// Gives false if the browser keeps nothing, or has no room.
export function save(key, value) {
  try {
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

export function load(key) {
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function savedKeys() {
  try {
    const ours = Object.keys(localStorage).filter((key) => /^pcafa:(answer|done|edit):/.test(key));
    return ours.map((key) => key.slice(PREFIX.length)).sort();
  } catch {
    return [];
  }
}

export function exportWork() {
  const work = { exercises: {}, edits: {} };
  for (const key of savedKeys()) {
    const [kind, name, cell] = key.split(":");
    if (kind === "edit") {
      (work.edits[name] ??= {})[cell] = load(key);
      continue;
    }
    work.exercises[name] = { done: load(`done:${name}`) !== null, code: load(`answer:${name}`) };
  }
  const file = new Blob([JSON.stringify(work, null, 2)], { type: "application/json" });
  const link = { href: URL.createObjectURL(file), download: "pcafa-work.json" };
  Object.assign(document.createElement("a"), link).click();
}
