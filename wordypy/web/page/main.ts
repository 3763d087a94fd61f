// The page starts here, before the browser has read the large files at its end.

import { element, setUpTabs } from "./elements.ts";
import type { Facts } from "./messages.ts";
import { Runs } from "./runs.ts";
import { setUpWork } from "./work.ts";

const facts: Facts = JSON.parse(element<HTMLScriptElement>("facts").text);
setUpTabs();
for (const link of document.querySelectorAll<HTMLAnchorElement>("a:not([href^='#'])")) {
  link.target = "_blank"; // Leaving the page would lose any code that could not be saved.
}
const runs = new Runs(facts, setUpWork(facts));
addEventListener("DOMContentLoaded", () => runs.start());
