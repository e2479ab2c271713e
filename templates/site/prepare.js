// Node.js runs this while a site is written, in a folder that holds Pyodide and Python's files.

import { loadPyodide } from "./pyodide.mjs";
import { writeFileSync } from "node:fs";

// The standard library is read from its folder, so that its bytecode is written there.
writeFileSync("empty.zip", Buffer.from("PK\x05\x06".padEnd(22, "\0"), "latin1"));
const pyodide = await loadPyodide({
  stdLibURL: "empty.zip",
  env: { PYTHONPATH: "/libraries:/app", PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1", PYTHONHASHSEED: "0" },
  fsInit(FS) {
    for (const root of ["libraries", "app"]) {
      FS.mkdir(`/${root}`);
      FS.mount(FS.filesystems.NODEFS, { root }, `/${root}`);
    }
  },
});
try {
  pyodide.globals.set("folders", pyodide.toPy(process.argv.slice(2)));
  pyodide.runPython(`
import compileall, importlib.util, os, py_compile, sys

UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH

# srmdrill keeps its assertions and docstrings. Its source makes way, so it is compiled only once.
compileall.compile_dir("/app", quiet=1, legacy=True, optimize=0, invalidation_mode=UNCHECKED)
for folder, _, names in os.walk("/app"):
    for name in names:
        if name.endswith(".py"):
            os.remove(f"{folder}/{name}")
importlib.invalidate_caches()

sys.dont_write_bytecode = False
for module in [*sys.modules.values()]:
    if (getattr(module, "__file__", None) or "").startswith("/libraries/"):
        py_compile.compile(module.__file__, doraise=True)

from srmdrill.site.prepare import prepare

prepare(folders)
`);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
