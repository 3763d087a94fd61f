// The page starts here, before the browser has read the large files at its end.

import { element, setUpTabs } from "./elements.ts";
import type { Facts } from "./messages.ts";
import { Runs } from "./runs.ts";
import { setUpWork } from "./work.ts";

const facts: Facts = JSON.parse(element<HTMLScriptElement>("facts").text);
setUpTabs();
const runs = new Runs(facts, setUpWork(facts));
addEventListener("DOMContentLoaded", () => runs.start());
