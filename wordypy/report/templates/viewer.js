// Draws the game that is asked for. Its feedback was worked out in Python; no rule is here.
"use strict";
const byId = (id) => document.getElementById(id);
const bots = JSON.parse(byId("games").textContent);
const capitals = JSON.parse(byId("capitals").textContent);
const tileStyles = JSON.parse(byId("tiles").textContent); // Null in a game without tiles.
const MAX_SUGGESTIONS = 20;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function tile(letter, mark) {
  const drawn = element("span", letter);
  drawn.style.cssText = tileStyles[mark];
  drawn.dataset.mark = mark;
  return drawn;
}

function row([guess, feedback], isMarked) {
  const drawn = element("li", "");
  if (tileStyles) {
    drawn.append(...[...guess].map((letter, place) => tile(letter, feedback[place])));
  } else {
    drawn.append(element("b", guess));
  }
  drawn.append(element("span", feedback, "feedback"));
  if (isMarked) drawn.append(element("span", "← here", "marked"));
  return drawn;
}

function noGame(target, matches, leftOut) {
  if (!target || matches.length) return "Type a whole target to see its game.";
  if (leftOut) return `${target} is not here: ${leftOut} games did not fit. Use wordypy replay.`;
  return `No game had the target ${target}.`;
}

// `marked` is the guess to point at, counted from 1.
function show(marked = 0) {
  const { games, endings, left_out: leftOut } = bots[byId("bot").selectedIndex];
  const typed = byId("target").value.replace(/[\s,]/g, "").normalize("NFC");
  const target = [...typed].map((letter) => capitals[letter] ?? letter.toUpperCase()).join("");
  const [ending, ...turns] = games[target] ?? [];
  const matches = Object.keys(games).filter((key) => key.startsWith(target));
  byId("matches").replaceChildren(...matches.slice(0, MAX_SUGGESTIONS).map((key) => new Option(key)));
  byId("board").replaceChildren(...turns.map((turn, index) => row(turn, index + 1 === marked)));
  byId("ending").textContent = endings[ending] ?? noGame(target, matches, leftOut);
}

// Lists the lost games that show the chosen fault. Each link names the guess that shows it.
function listLost(filter) {
  const { bot } = filter.dataset;
  const chosen = bots[bot - 1].lost.filter(([, turns]) => !filter.value || filter.value in turns);
  const links = document.createDocumentFragment();
  for (const [target, turns] of chosen) {
    const turn = turns[filter.value] || Object.values(turns).find(Boolean) || 0;
    links.append(Object.assign(element("a", target), { href: `#game/${bot}/${target}/${turn}` }));
  }
  byId(`lost-${bot}`).replaceChildren(links);
  byId(`count-${bot}`).textContent = `${chosen.length.toLocaleString("en")} lost`;
}

let followedLink = null;

// An address that ends in #game/2/ABACK/3 opens the second bot's game on ABACK, at guess 3.
function follow() {
  const [, bot, target, turn] = location.hash.match(/^#game\/(\d+)\/([^/]+)(?:\/(\d+))?$/) ?? [];
  const isGame = Boolean(bots[bot - 1]);
  byId("back").hidden = !(isGame && followedLink);
  if (!isGame) {
    followedLink?.focus();
    followedLink = null;
    return;
  }
  byId("bot").selectedIndex = bot - 1;
  byId("target").value = decodeURIComponent(target);
  show(Number(turn));
  byId("viewer").scrollIntoView();
  byId("viewer").focus({ preventScroll: true });
}

addEventListener("click", (event) => {
  const { hash } = event.target;
  if (hash === undefined) return;
  followedLink = hash.startsWith("#game/") ? event.target : null;
  if (!followedLink || !location.hash.startsWith("#game/")) return;
  // From one game to the next adds no step, so that Back always leads to the list.
  event.preventDefault();
  history.replaceState(null, "", hash);
  follow();
});
addEventListener("hashchange", follow);
byId("back").addEventListener("click", () => history.back());
byId("finder").addEventListener("input", () => show());
for (const filter of document.querySelectorAll(".filter")) {
  filter.addEventListener("input", () => listLost(filter));
  listLost(filter);
}
byId("target").value = Object.keys(bots[0].games)[0] ?? "";
show();
follow();
