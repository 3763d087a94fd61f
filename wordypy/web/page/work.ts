// The student's code: saving it, replacing it, and taking it out of the page.

import { Drafts } from "./drafts.ts";
import { Editor } from "./editor.ts";
import { element, say } from "./elements.ts";
import type { Facts } from "./messages.ts";

const MOST_BYTES = 1_000_000;

export function setUpWork(facts: Facts): Editor {
  const drafts = new Drafts(facts.title, facts.edition);
  const unsaved = element("unsaved");
  const saved = drafts.latest();
  const editor = new Editor(element("editor"), saved ?? facts.starter, (code) => {
    unsaved.hidden = drafts.save(code);
  });
  unsaved.hidden = drafts.canSave();
  addEventListener("beforeunload", (event) => {
    if (!unsaved.hidden && editor.code !== facts.starter) event.preventDefault();
  });

  const undo = element("undo");
  function replace(code: string, told: string): void {
    const before = editor.code;
    drafts.beginAnother();
    editor.replace(code);
    say(told);
    undo.hidden = false;
    undo.onclick = () => replace(before, "Undone.");
    listDrafts();
  }

  const earlier = element<HTMLSelectElement>("earlier");
  let listed: string[] = [];
  function listDrafts(): void {
    const others = drafts.otherThan(editor.code);
    const options = others.map(({ time, edition, code }) => {
      const from = edition === facts.edition ? "" : ", another edition";
      return new Option(
        `${new Date(time).toLocaleString()}, ${code.split("\n").length} lines${from}`,
      );
    });
    listed = others.map((draft) => draft.code);
    earlier.replaceChildren(...options);
    element("versions").hidden = !others.length;
  }
  element("restore").onclick = () =>
    replace(listed[earlier.selectedIndex], "Opened an earlier version.");
  addEventListener("storage", ({ key }) => {
    if (!drafts.isOurs(key)) return;
    listDrafts();
    say("Another tab has saved code too. You can open it under Earlier versions.");
  });
  listDrafts();

  element("reset").onclick = () => replace(facts.starter, "This is the starter again.");
  const chooser = element<HTMLInputElement>("chooser");
  element("open").onclick = () => chooser.click();
  chooser.onchange = async () => {
    const [file] = chooser.files!;
    chooser.value = "";
    if (!file) return;
    if (!/\.(py|txt)$/i.test(file.name)) say(`${file.name} is not a .py file.`);
    else if (file.size > MOST_BYTES) say(`${file.name} is larger than the limit of 1 MB.`);
    else replace(await textOf(file), `Opened ${file.name}.`);
  };
  element("download").onclick = () => download(editor.code, facts.botFile);
  element("copy").onclick = () => copy(editor.code, facts.botFile);
  return editor;
}

/** A reader follows any byte order mark. What is not Unicode was saved by an older Windows. */
async function textOf(file: File): Promise<string> {
  const read = (encoding: string) =>
    new Promise<string>((resolve) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result as string);
      reader.readAsText(file, encoding);
    });
  const text = await read("utf-8");
  return text.includes("\ufffd") ? read("windows-1252") : text;
}

function download(code: string, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([code], { type: "text/x-python" }));
  link.download = name;
  link.click();
  // A frame that blocks downloads does so in silence.
  say(`Look for ${name} among your downloads, and hand it in. If it is not there, use Copy.`);
}

/** The newer `navigator.clipboard` is refused inside most frames. */
function copy(code: string, name: string): void {
  const fill = (event: ClipboardEvent) => {
    event.clipboardData?.setData("text/plain", code);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const hasCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (hasCopied) say(`Copied. Paste it into a file called ${name}, and hand that in.`);
  else say("The browser refused. Click in your code, select all of it, and copy it yourself.");
}
