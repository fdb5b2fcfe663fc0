// The other end of python.js. It fetches and unpacks packages itself, because Pyodide's loader
// compiles every extension module of a package at once, and cannot be called from an import.

const HERE = new URL("packages/", import.meta.url);
const ALWAYS = ["in-page", "pcafa"];
const ENVIRONMENT = { HOME: "/home/pyodide", MPLBACKEND: "agg", TQDM_DISABLE: "1" };
const DOWNLOADING = "Downloading Python and its libraries";
const SHA256 = "lambda content: __import__('hashlib').sha256(content.to_bytes()).hexdigest()";
let bytes = 0;
let pyodide;
let catalogue;
let turn;

function report(text) {
  postMessage({ progress: { text, bytes } });
}

async function count(body) {
  const reader = body.getReader();
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const before = Math.floor(bytes / 1e6);
    bytes += part.value.length;
    if (!pyodide && Math.floor(bytes / 1e6) > before) report(DOWNLOADING);
  }
}

// Pyodide says nothing of its own downloads, so they are counted here, with ours.
const uncounted = fetch;
self.fetch = async (...request) => {
  const response = await uncounted(...request);
  if (response.body) count(response.clone().body).catch(() => {}); // the caller gets the error
  return response;
};

async function download(address, options) {
  const response = await fetch(address, options);
  if (!response.ok) throw new Error(`${address} gave the status ${response.status}.`);
  return new Uint8Array(await response.arrayBuffer());
}

async function downloadJson(address, options) {
  return JSON.parse(new TextDecoder().decode(await download(address, options)));
}

// The site's own packages come before Pyodide's of the same name.
function merged(site, lock) {
  const entries = (packages, folder) =>
    Object.entries(packages).map(([name, entry]) => [
      name,
      { ...entry, name, address: new URL(entry.file_name, folder).href },
    ]);
  return new Map([...entries(lock.packages, site.pyodide), ...entries(site.packages, HERE)]);
}

const claimed = new Set();

// What these need and nobody has yet begun to install, dependencies first.
function lacking(names) {
  const found = new Set();
  const visit = (name) => {
    if (claimed.has(name)) return;
    if (!catalogue.has(name)) throw new Error(`The package ${name} is not offered.`);
    catalogue.get(name).depends.forEach(visit);
    found.add(catalogue.get(name));
  };
  names.forEach(visit);
  return [...found];
}

function unpack(entry, content) {
  report(`Installing ${entry.name}`);
  if (pyodide.runPython(SHA256)(content) !== entry.sha256) {
    throw new Error(`${entry.file_name} does not have the expected checksum.`);
  }
  const shared = entry.install_dir === "dynlib";
  const extractDir = shared ? "/usr/lib" : "/lib/python3.12/site-packages";
  pyodide.unpackArchive(content, "zip", { extractDir });
  // Extension modules ask for it by its bare name, which Emscripten would look for on the web.
  if (shared) {
    const library = `lib${entry.name}.so`;
    pyodide.pyimport("in_page.imports").open_library(`${extractDir}/${library}`);
    const loaded = pyodide._module.LDSO.loadedLibsByName;
    loaded[library] = loaded[`${extractDir}/${library}`];
  }
  claimed.add(entry.name);
}

// Called from inside an import, which cannot wait for a promise.
function installNow(name) {
  for (const entry of lacking([name])) {
    report(`Downloading ${entry.name}`);
    const request = new XMLHttpRequest();
    request.open("GET", entry.address, false);
    request.responseType = "arraybuffer";
    request.send();
    if (request.status !== 200) throw new Error(`It gave the status ${request.status}.`);
    const content = new Uint8Array(request.response);
    bytes += content.length;
    unpack(entry, content);
  }
  report("Running");
}

async function start(packages) {
  report(DOWNLOADING);
  const site = await downloadJson(new URL("index.json", HERE), { cache: "no-cache" });
  const runtime = import(`${site.pyodide}pyodide.mjs`).then(({ loadPyodide }) =>
    loadPyodide({ indexURL: site.pyodide, env: ENVIRONMENT }),
  );
  const archives = downloadJson(`${site.pyodide}pyodide-lock.json`).then((lock) => {
    catalogue = merged(site, lock);
    const fetched = async (entry) => [entry, await download(entry.address)];
    return Promise.all(lacking([...ALWAYS, ...packages]).map(fetched));
  });
  const [started, downloaded] = await Promise.all([runtime, archives]);
  pyodide = started;
  for (const [entry, content] of downloaded) unpack(entry, content);
  pyodide.pyimport("in_page.imports").fetch_on_import(pyodide.toPy(site.imports), installNow);
}

function plain(value) {
  if (!(value instanceof pyodide.ffi.PyProxy)) return value;
  return value.toJs({ dict_converter: Object.fromEntries, create_pyproxies: false });
}

function run({ id, code, values, files }) {
  report("Running");
  const globals = pyodide.toPy(values);
  globals.set("tell", (told) => postMessage({ id, told: plain(told) ?? null }));
  let result;
  try {
    for (const [name, content] of Object.entries(files)) {
      const data = content instanceof ArrayBuffer ? new Uint8Array(content) : content;
      pyodide.FS.writeFile(name, data);
    }
    result = pyodide.runPython(code, { globals });
    postMessage({ id, result: plain(result) });
  } catch (error) {
    if (error.pyodide_fatal_error) throw error;
    const python = error instanceof pyodide.ffi.PythonError;
    const message = python ? pyodide.runPython("import sys; str(sys.last_exc)") : error.message;
    postMessage({ id, error: { kind: error.type ?? error.name, message, traceback: error.message } });
  }
  result?.destroy?.();
  globals.destroy();
}

function giveUp(kind) {
  return (error) => postMessage({ fatal: { kind, message: String(error.message ?? error) } });
}

onmessage = ({ data }) => {
  if (data.packages) turn = start(data.packages).catch(giveUp("Unavailable"));
  else turn = turn.then(() => run(data)).catch(giveUp("Crashed"));
};
