// Shows the data that lua/talus/cli/viewer.lua gathered. All of it is set as text, never as markup.
"use strict";

const ROW_HEIGHT = 26, EARLIER_CARDS = 3, STEPS_LOOKED_BACK = 200, MOST_ITEMS = 500;

var recording = JSON.parse(document.getElementById("recording").textContent);
const steps = recording.steps, last = steps.length - 1;
const openPaths = new Set(), naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
let current = 0, listed = steps.map((_, number) => number);

const byId = (id) => document.getElementById(id);

function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child));
  return node;
}

function fill(id, nodes, otherwise) {
  byId(id).replaceChildren(...(nodes.length ? nodes : [make("div", "none", otherwise)]));
}

// An outline is a string, or an object whose keys are the steps of a path. An empty one comes as [].
const copyOf = (outline) => typeof outline === "string" ? outline
  : Object.fromEntries(Object.entries(outline).map(([key, value]) => [key, copyOf(value)]));
const state = copyOf(recording.start);

function put(path, outline) {
  const parent = path.slice(0, -1).reduce((node, key) => node[key], state);
  if (outline === null) delete parent[path.at(-1)];
  else parent[path.at(-1)] = copyOf(outline);
}

// A change has both its sides, so a seek costs only the steps between.
function moveTo(number) {
  while (current < number) steps[++current].changes.forEach(([path, , after]) => put(path, after));
  while (current > number) steps[current--].changes.forEach(([path, before]) => put(path, before));
}

const labelOf = (key) => key.replace(/^[. ]/, "");
const keysOf = (outline) => Object.keys(outline).sort(naturalOrder);

function brief(outline, depth = 2) {
  if (outline === null) return "nil";
  if (typeof outline === "string") return outline;
  const keys = keysOf(outline);
  if (!keys.length) return "{}";
  if (!depth) return "{...}";
  const items = keys.slice(0, 12).map((key) => `${labelOf(key)} = ${brief(outline[key], depth - 1)}`);
  return `{ ${items.join(", ")}${keys.length > 12 ? ", ..." : ""} }`;
}

function showTree(lines) {
  const root = make("div"), parents = [root];
  lines.forEach(([depth, kind, text], position) => {
    const hasChildren = lines[position + 1]?.[0] > depth;
    const line = make(hasChildren ? "summary" : "div", kind, make("span", "kind", kind), text);
    const node = hasChildren ? Object.assign(make("details", "", line), { open: true }) : line;
    parents.length = Math.min(parents.length, depth + 1);
    parents.at(-1).append(node);
    if (hasChildren) parents.push(node);
  });
  fill("tree", [...root.children], current ? `An outside step: ${steps[current].title}.` : "The recording starts here.");
}

function showChanges(changes) {
  fill("changes", changes.slice(0, MOST_ITEMS).map(([path, before, after]) => {
    const sides = [make("div", "before", brief(before)), make("div", "after", brief(after))];
    const isLong = sides.some((side) => side.textContent.length > 24);
    const cells = isLong ? [Object.assign(make("td", "", ...sides), { colSpan: 2 })] : sides.map((side) => make("td", "", side));
    return make("tr", "", make("td", "", labelOf(path.join(""))), ...cells);
  }), "Nothing.");
}

function makeCard(card, className) {
  const badges = card.badges.map((badge) => make("span", "badge", badge));
  const summary = make("summary", "", card.text, ...badges, card.audience && make("span", "badge audience", card.audience));
  return make("details", className, summary, make("pre", "", card.data ?? "It has no data."));
}

function showCards() {
  let earlier = [];
  for (let number = Math.max(0, current - STEPS_LOOKED_BACK); number <= current; number++) {
    const { cards, kept } = steps[number];
    // An undo or a restore takes messages back.
    if (earlier.at(-1)?.seq > kept) earlier = earlier.filter((card) => card.seq <= kept);
    if (number < current) earlier.push(...cards);
  }
  fill("cards", [
    ...earlier.slice(-EARLIER_CARDS).map((card) => makeCard(card, "card earlier")),
    ...steps[current].cards.map((card) => makeCard(card, "card")),
  ], "No messages yet.");
}

// Only what is open is built, so a large world costs nothing.
function makeBranches(outline, above, changed) {
  const keys = keysOf(outline);
  const nodes = keys.slice(0, MOST_ITEMS).map((key) => {
    const path = above + key, value = outline[key], label = make("span", changed.has(path) ? "changed" : "", labelOf(key));
    if (typeof value === "string" || !Object.keys(value).length) {
      return make("div", "", label, key[0] === " " ? " ".repeat(9 - key.length) : " = ", brief(value));
    }
    const node = make("details", "", make("summary", "", label));
    const build = () => node.children.length > 1 || node.append(...makeBranches(value, path, changed));
    node.open = openPaths.has(path);
    if (node.open) build();
    node.addEventListener("toggle", () => node.open ? (openPaths.add(path), build()) : openPaths.delete(path));
    return node;
  });
  return keys.length > MOST_ITEMS ? [...nodes, make("div", "none", `and ${keys.length - MOST_ITEMS} more`)] : nodes;
}

function showState(changes) {
  const changed = new Set(changes.flatMap(([path]) => path.map((_, end) => path.slice(0, end + 1).join(""))));
  fill("state", makeBranches(state, "", changed));
}

// Only the rows that are in view.
function showRows() {
  const list = byId("steps"), first = Math.floor(list.scrollTop / ROW_HEIGHT);
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  fill("rows", listed.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 1).map((number, offset) => {
    const row = make("div", number === current ? "row chosen" : "row", make("b", "", String(number)), steps[number].title);
    row.style.top = `${(first + offset) * ROW_HEIGHT}px`;
    row.onclick = () => seek(number);
    return row;
  }), "No step has that.");
}

function seek(number) {
  moveTo(Math.max(0, Math.min(last, Math.trunc(number) || 0)));
  const step = steps[current], list = byId("steps"), top = listed.indexOf(current) * ROW_HEIGHT;
  byId("slider").value = byId("number").value = current;
  byId("extent").textContent = `of ${last}, on turn ${step.turn}`;
  byId("back").disabled = current === 0;
  byId("next").disabled = current === last;
  showTree(step.lines);
  showChanges(step.changes);
  showCards();
  showState(step.changes);
  showRows();
  if (top >= 0 && (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight)) {
    list.scrollTop = top - list.clientHeight / 2;
    showRows();
  }
}

// Among the steps that the search has left.
function advance(direction) {
  seek((direction > 0 ? listed.find((number) => number > current) : listed.findLast((number) => number < current)) ?? current);
}

function search(words) {
  const textOf = (step) => step.text ??= [step.title, ...step.lines.map((line) => line[2]), ...step.changes.map(([path]) => path.join(""))]
    .join("\n").toLowerCase();
  listed = steps.flatMap((step, number) => !words || textOf(step).includes(words) ? [number] : []);
  byId("steps").scrollTop = 0;
  showRows();
}

byId("slider").max = byId("number").max = last;
byId("slider").oninput = byId("number").onchange = (event) => seek(Number(event.target.value));
byId("search").oninput = (event) => search(event.target.value.toLowerCase());
byId("back").onclick = () => advance(-1);
byId("next").onclick = () => advance(1);
byId("steps").onscroll = showRows;
addEventListener("hashchange", () => seek(Number(location.hash.slice(1))));
addEventListener("keydown", (event) => {
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (direction && !event.altKey && event.target.tagName !== "INPUT") advance(direction);
});
seek(location.hash ? Number(location.hash.slice(1)) : document.querySelector(".mismatch") ? last : 1);
