// Building the page's elements. Text from the game is always set as text, never as markup.

// A longer list is built in parts of this size, so that a step stays quick to show.
const MOST_ITEMS = 500;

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

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

const makeLeftOut = (count, noun) => make("div", "none", `${counted(count, noun)} ${count === 1 ? "is" : "are"} left out.`);

// A button that replaces itself with the nodes that `build` gives.
function makeMore(text, build) {
  const button = make("button", "more", text);
  button.onclick = () => button.replaceWith(...build());
  return button;
}

// The nodes of the first items, and a button for the rest.
function makeList(items, build, noun) {
  const nodes = items.slice(0, MOST_ITEMS).map(build), rest = items.slice(MOST_ITEMS);
  if (!rest.length) return nodes;
  const part = rest.length > MOST_ITEMS ? `${MOST_ITEMS} of ` : "";
  return [...nodes, makeMore(`Show ${part}${counted(rest.length, `more ${noun}`)}`, () => makeList(rest, build, noun))];
}
