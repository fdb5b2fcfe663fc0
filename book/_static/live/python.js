// Python in a Web Worker, with pcafa installed. Nothing is fetched before the first run.
//
//   const python = new Python({ packages: ["matplotlib"], onProgress: ({ text }) => ... });
//   const rows = await python.run("len(pcafa.read_table(name))", { values, files });

export class Stopped extends Error {}

// `kind` is the name of the exception's class. It is "Unavailable" if Python could not be started.
export class PythonError extends Error {
  constructor({ kind, message, traceback }) {
    super(message);
    Object.assign(this, { kind, traceback });
  }
}

export class Python {
  #options;
  #worker = null;
  #waiting = new Map();
  #count = 0;

  // `packages` are fetched side by side at the start. Any other that the site offers (see
  // tools/site/live_packages.py) is fetched when it is first imported.
  // `onProgress` gets { text, bytes }: what is happening, and how much has arrived so far.
  constructor({ packages = [], onProgress = () => {} } = {}) {
    this.#options = { packages, onProgress };
  }

  get started() {
    return this.#worker !== null;
  }

  // Gives the value of the last expression: dicts as objects, bytes as a Uint8Array.
  // `values` become variables, and `files` ({ name: bytes or text }) are written to the working
  // folder first. The code's `tell(value)` calls `onTell`. Runs take turns, and share modules and
  // files, but not variables.
  run(code, { values = {}, files = {}, onTell = () => {} } = {}) {
    this.#worker ??= this.#start();
    const id = ++this.#count;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { resolve, reject, onTell });
      this.#worker.postMessage({ id, code, values, files });
    });
  }

  // Every unfinished run fails with `reason`. The next run starts a new Python.
  // An interrupt would need headers that a static host does not send.
  stop(reason = new Stopped("Stopped.")) {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.values()) reject(reason);
    this.#waiting.clear();
  }

  #start() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      const message = event.message ?? "Python's worker could not be loaded.";
      this.stop(new PythonError({ kind: "Unavailable", message }));
    };
    worker.postMessage({ packages: this.#options.packages });
    return worker;
  }

  #receive({ id, progress, told, result, error, fatal }) {
    if (progress) return this.#options.onProgress(progress);
    if (fatal) return this.stop(new PythonError(fatal));
    const run = this.#waiting.get(id);
    if (told !== undefined) return run.onTell(told);
    this.#waiting.delete(id);
    if (error) run.reject(new PythonError(error));
    else run.resolve(result);
  }
}
