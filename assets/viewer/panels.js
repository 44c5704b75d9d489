// The panels that show the current step: what happened, the changes, the log and the state.

const EARLIER_CARDS = 3, STEPS_LOOKED_BACK = 200, MOST_ITEMS = 500;
const openPaths = new Set();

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
