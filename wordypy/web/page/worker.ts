// Runs Python away from the page, so that no bot can freeze it.

import { loadPyodide } from "pyodide";
import type { News, Start, Task } from "./messages.ts";

const SIGALRM = 14;
const MILLISECONDS_A_TICK = 20;
const WASM_PAGE = 65536;
const MEGABYTES_OF_OUR_OWN = 150;

let answer: (task: string) => void;

function tell(news: News): void {
  self.postMessage(news);
}

self.onmessage = async ({ data }: MessageEvent<Start | Task>) => {
  try {
    if (data.kind === "start") await start(data);
    else answer(JSON.stringify(data));
  } catch (error) {
    tell({ kind: "failed", reason: String((error as Error).message ?? error) });
  }
};

async function start({ files, megabytes }: Start): Promise<void> {
  const open = (name: string, type = "application/octet-stream") => unpacked(files[name], type);
  // Pyodide fetches its own files. Nothing else can be fetched.
  self.fetch = (url) => Promise.resolve(open(String(url).split("/").pop()!, "application/wasm"));
  limitMemory(megabytes + MEGABYTES_OF_OUR_OWN);

  const script = await open("pyodide.asm.mjs", "text/javascript").blob();
  const runtime = await import(URL.createObjectURL(script));
  tell({ kind: "starting", share: 0.2 });
  const pyodide = await loadPyodide({
    indexURL: "inside:/page/",
    createPyodideModule: runtime.default,
    lockFileContents: await open("pyodide-lock.json").text(),
    env: { PYTHONHASHSEED: "0" },
    jsglobals: {},
  });
  tell({ kind: "starting", share: 0.6 });

  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["wordypy.zip", "packages.zip"]) {
    pyodide.unpackArchive(await open(name).arrayBuffer(), "zip", { extractDir });
  }
  tell({ kind: "starting", share: 0.7 });
  answer = pyodide.pyimport("wordypy.web.desk").open_desk((news: string) => tell(JSON.parse(news)));
  pyodide.setInterruptBuffer(ticking());
  tell({ kind: "ready" });
}

function unpacked(base64: string, type: string): Response {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** Python often reads item 0 for a signal. Real shared memory would need a server's headers. */
function ticking(): Int32Array {
  let due = 0;
  const buffer = {
    get 0() {
      if (Date.now() < due) return 0;
      due = Date.now() + MILLISECONDS_A_TICK;
      return SIGALRM;
    },
    set 0(_cleared: number) {
      // Python clears the signal, but the time alone decides.
    },
  };
  return buffer as unknown as Int32Array;
}

/** A list that grows for ever then raises MemoryError, and does not take the tab with it. */
function limitMemory(megabytes: number): void {
  const grow = WebAssembly.Memory.prototype.grow;
  WebAssembly.Memory.prototype.grow = function (pages: number) {
    if (this.buffer.byteLength + pages * WASM_PAGE > megabytes * 2 ** 20) throw new RangeError();
    return grow.call(this, pages);
  };
}
