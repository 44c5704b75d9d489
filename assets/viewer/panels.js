// The panels that show the current step: what happened, the changes and the state.

// An old value of more characters than this gets a line to itself.
const LONGEST_INLINE = 24;

// What happened in a step that dispatched nothing, by the step's title.
const WITHOUT_ACTION = {
  start: "The recording starts here.",
  undo: "The last action was undone.",
  redo: "An action that had been undone was redone.",
  restore: "A save was restored. It replaced the state and the log.",
};

const openPaths = new Set();

function showTree({ title, lines, linesLeftOut }) {
  const root = make("div"), parents = [root];
  lines.forEach(([depth, kind, text], position) => {
    const hasChildren = lines[position + 1]?.[0] > depth;
    const line = make(hasChildren ? "summary" : "div", kind, make("span", "kind", marked(kind)), marked(text));
    const node = hasChildren ? Object.assign(make("details", "", line), { open: true }) : line;
    parents.length = Math.min(parents.length, depth + 1);
    parents.at(-1).append(node);
    if (hasChildren) parents.push(node);
  });
  if (linesLeftOut) root.append(makeLeftOut(linesLeftOut, "more line"));
  fill("tree", [...root.children], WITHOUT_ACTION[title] ?? "Nothing.");
}

// A line may break before each part of a path, so that it need not break within a name.
function withBreaks(part) {
  if (typeof part !== "string") return [make("mark", "", withBreaks(part.textContent))];
  return part.split(/(?=[.[])/).flatMap((piece) => /^[.[]/.test(piece) ? [make("wbr"), piece] : [piece]);
}

// One side of a change. A large value is cut short, with a button for the whole, unless the search has a term in it.
function makeSide(tag, outline) {
  const short = brief(outline), whole = inFull(outline);
  if (short === whole || hasTerm(whole)) return make(tag, "", marked(whole));
  const button = make("button", "more", "Show all"), side = make(tag, "", short, button);
  button.onclick = () => side.replaceChildren(whole);
  return side;
}

function makeChange([path, before, after]) {
  // The two sides of a grid stand one above the other and never wrap, so that their cells line up.
  const hasCells = isGridRow(path.at(-1)) || isGrid(before) || isGrid(after);
  const layout = hasCells ? "stacked grid" : brief(before).length > LONGEST_INLINE ? "stacked" : "";
  const sides = [makeSide("del", before), make("span", "arrow", " → "), makeSide("ins", after)];
  const label = make("div", "path", marked(pathText(path)).flatMap(withBreaks));
  return make("div", "change", label, make("div", `sides ${layout}`, sides));
}

function showChanges(changes) {
  const firstMatch = anyTerm ? changes.findIndex((change) => hasTerm(changeText(change))) : -1;
  fill("changes", makeList(changes, makeChange, "change", firstMatch + 1), "Nothing.");
}

// Only what is open is built, so a large world costs nothing.
function makeBranches(outline, above, changed) {
  return makeList(keysOf(outline), (key) => {
    const path = above + key, value = outline[key], label = make("span", changed.has(path) ? "changed" : "", labelOf(key));
    if (typeof value === "string" || !Object.keys(value).length) {
      return make("div", "", label, isGridRow(key) ? " ".repeat(9 - key.length) : " = ", brief(value));
    }
    const node = make("details", "", make("summary", "", label));
    const build = () => node.children.length > 1 || node.append(...makeBranches(value, path, changed));
    node.open = openPaths.has(path);
    if (node.open) build();
    node.addEventListener("toggle", () => node.open ? (openPaths.add(path), build()) : openPaths.delete(path));
    return node;
  }, "field");
}

function showState(changes) {
  const changed = new Set(changes.flatMap(([path]) => path.map((_, end) => path.slice(0, end + 1).join(""))));
  fill("state", makeBranches(state, "", changed));
}
