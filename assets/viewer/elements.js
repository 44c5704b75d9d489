// Building the page's elements. Text from the game is always set as text, never as markup.

// A longer list is built in parts of this size, so that a step stays quick to show.
const MOST_ITEMS = 500;

const byId = (id) => document.getElementById(id);

// A child is a node, a string or a list of them. Any that is empty or missing is skipped.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

function fill(id, nodes, otherwise) {
  byId(id).replaceChildren(nodes.length ? "" : make("div", "none", otherwise));
  for (const node of nodes) byId(id).append(node);
}

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const makeLeftOut = (count, noun) => make("div", "none", `${counted(count, noun)} ${count === 1 ? "is" : "are"} left out.`);

// A button that replaces itself with the nodes that `build` gives.
function makeMore(text, build) {
  const button = make("button", "more", text);
  button.onclick = () => button.replaceWith(...build());
  return button;
}

// The nodes of the first items, and a button for the rest. At least `least` are shown.
function makeList(items, build, noun, least = 0) {
  const count = Math.max(MOST_ITEMS, least), nodes = items.slice(0, count).map(build), rest = items.slice(count);
  if (!rest.length) return nodes;
  const part = rest.length > MOST_ITEMS ? `${MOST_ITEMS} of ` : "";
  return [...nodes, makeMore(`Show ${part}${counted(rest.length, `more ${noun}`)}`, () => makeList(rest, build, noun))];
}
