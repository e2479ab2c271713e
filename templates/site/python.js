// Python is started from the packs, and answers requests against a progress file in its memory.

import { split } from "./packs.js";
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";

const PROGRESS = "/progress.sqlite3";
const EMPTY_ZIP = "PK\x05\x06".padEnd(22, "\0");
const SQLITE_HEADER = 100;
const IMPORTS = ["mpmath", "sympy", "jinja2", "flask", "srmdrill.bank", "srmdrill.site.device"];

// `file` gives a pack's file as a response. `pause` is awaited between steps, with the share done.
export async function startPyodide(file, pause = () => {}) {
  const trees = Promise.all([file("python", "libraries"), file("srmdrill", "app")].map(async (x) => (await x).arrayBuffer()));
  const wasm = await file("python", "pyodide.asm.wasm");
  const lockFileContents = await (await file("python", "pyodide-lock.json")).json();

  // Pyodide fetches these two, and a worker's own requests do not pass through its cache.
  const indexURL = new URL(".", import.meta.url).href;
  const own = {
    [`${indexURL}pyodide.asm.wasm`]: new Response(wasm.body, { headers: { "Content-Type": "application/wasm" } }),
    [`${indexURL}python_stdlib.zip`]: new Response(EMPTY_ZIP),
  };
  const { fetch } = globalThis;
  globalThis.fetch = async (address, options) => own[address] ?? fetch(address, options);
  const buffers = await trees.catch((error) => ((globalThis.fetch = fetch), Promise.reject(error)));
  const pyodide = await loadPyodide({
    indexURL,
    packageBaseUrl: indexURL,
    lockFileContents,
    createPyodideModule,
    env: { PYTHONPATH: "/libraries:/app" },
    async fsInit(FS) {
      const folders = new Set();
      for (const [name, bytes] of buffers.flatMap((each) => [...split(new Uint8Array(each))])) {
        const folder = name.slice(0, name.lastIndexOf("/"));
        if (!folders.has(folder)) FS.mkdirTree(`/${folder}`);
        folders.add(folder);
        FS.writeFile(`/${name}`, bytes, { canOwn: true });
      }
      await pause(0.1);
    },
  }).finally(() => (globalThis.fetch = fetch));
  // Starting makes many objects and little garbage, so collecting it meanwhile would be waste.
  pyodide.runPython("import gc; gc.disable()");
  for (const [i, name] of IMPORTS.entries()) {
    await pause(0.25 + (0.7 * i) / IMPORTS.length);
    pyodide.runPython(`import ${name}`);
  }
  await pause(0.95);
  pyodide.runPython("from srmdrill.site.device import *; bank = read_bank(); gc.freeze(); gc.enable()");
  return pyodide;
}

export class Python {
  #device;
  #file;

  constructor(pyodide, staticPlace) {
    Object.assign(this, { pyodide, staticPlace });
  }

  // Work from this file. Unless it is the one in use, whatever was remembered of another is dropped.
  use(bytes) {
    if (bytes === this.#file) return;
    this.pyodide.FS.writeFile(PROGRESS, bytes);
    this.#device?.destroy();
    this.#device = this.pyodide.runPython(`open_device(bank, "${PROGRESS}", "${this.staticPlace}")`);
    this.#file = bytes;
  }

  // The reply has `file` if the request changed it, as SQLite's header then shows.
  answer(request, body) {
    const sent = this.pyodide.toPy(body);
    const reply = this.#device.answer(JSON.stringify(request), sent);
    const [head, content] = reply.toJs();
    for (const each of [sent, reply]) each.destroy();
    const { FS } = this.pyodide;
    const [header, stream] = [new Uint8Array(SQLITE_HEADER), FS.open(PROGRESS, "r")];
    FS.read(stream, header, 0, SQLITE_HEADER, 0);
    FS.close(stream);
    const isChanged = header.some((byte, i) => byte !== (this.#file[i] ?? 0));
    if (isChanged) this.#file = FS.readFile(PROGRESS);
    return { ...JSON.parse(head), content, file: isChanged && this.#file };
  }

  warmUp() {
    this.pyodide.runPython("warm_up()");
  }
}
