// Showing outlines (lua/talus/outline.lua). An outline is a string, or an object whose keys are the parts of a
// path: `.name`, `[3]`, or ` row 2` of a grid. An empty one comes as [].

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
const labelOf = (key) => key.replace(/^[. ]/, "");
const isGridRow = (key) => key[0] === " ";
const pathText = (path) => labelOf(path.join(""));
const keysOf = (outline) => Object.keys(outline).sort(naturalOrder);

// An outline as text on one line, down to `depth` levels and with at most `most` fields of each table.
function describe(outline, depth, most) {
  if (outline === null) return "nil";
  if (typeof outline === "string") return outline;
  const keys = keysOf(outline);
  if (!keys.length) return "{}";
  if (!depth) return "{...}";
  const items = keys.slice(0, most).map((key) => `${labelOf(key)} = ${describe(outline[key], depth - 1, most)}`);
  return `{ ${items.join(", ")}${keys.length > most ? ", ..." : ""} }`;
}

const brief = (outline) => describe(outline, 2, 12);
const inFull = (outline) => describe(outline, Infinity, Infinity);
