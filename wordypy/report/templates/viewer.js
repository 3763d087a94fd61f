// Draws the game that is asked for. Its feedback was worked out in Python; no rule is here.
"use strict";
const byId = (id) => document.getElementById(id);
const bots = JSON.parse(byId("games").textContent);
const MAX_SUGGESTIONS = 20;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function tile(letter, mark) {
  const drawn = element("span", letter, "tile");
  drawn.dataset.mark = mark;
  return drawn;
}

function row([guess, feedback]) {
  const drawn = element("li", "");
  if (byId("board").dataset.kind === "letter") {
    drawn.append(...[...guess].map((letter, place) => tile(letter, feedback[place])));
  } else {
    drawn.append(element("b", guess));
  }
  drawn.append(element("span", feedback, "feedback"));
  return drawn;
}

function noGame(target, matches, leftOut) {
  if (!target || matches.length) return "Type a whole target to see its game.";
  if (leftOut) return `${target} is not here: ${leftOut} games did not fit. Use wordypy replay.`;
  return `No game had the target ${target}.`;
}

function show() {
  const { games, endings, left_out: leftOut } = bots[byId("bot").selectedIndex];
  const target = byId("target").value.replace(/[\s,]/g, "").toUpperCase();
  const [ending, ...turns] = games[target] ?? [];
  const matches = Object.keys(games).filter((key) => key.startsWith(target));
  byId("matches").replaceChildren(...matches.slice(0, MAX_SUGGESTIONS).map((key) => new Option(key)));
  byId("board").replaceChildren(...turns.map(row));
  byId("ending").textContent = endings[ending] ?? noGame(target, matches, leftOut);
}

// An address that ends in #game/2/ABACK opens the second bot's game on ABACK.
function follow(hash) {
  const [, bot, target] = hash.match(/^#game\/(\d+)\/(.+)$/) ?? [];
  if (!bots[bot - 1]) return;
  byId("bot").selectedIndex = bot - 1;
  byId("target").value = target;
  show();
  byId("viewer").scrollIntoView();
}

byId("finder").addEventListener("input", show);
addEventListener("hashchange", () => follow(location.hash));
// A second click on the same link changes no address.
addEventListener("click", (event) => follow(event.target.hash ?? ""));
byId("target").value = Object.keys(bots[0].games)[0] ?? "";
show();
follow(location.hash);
