// Usage: node run.mjs WHEEL SCRIPT. Installs the wheel in Pyodide, and runs the script there.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const [wheel, script] = process.argv.slice(2);
const pyodide = await loadPyodide();
const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
pyodide.unpackArchive(new Uint8Array(readFileSync(wheel)), "wheel", { extractDir });
try {
  pyodide.runPython(readFileSync(script, "utf8"), { filename: "<cell 1>" });
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
