// Showing outlines (lua/talus/outline.lua). An outline is a string, or an object whose keys are the parts of a
// path: `.name`, `[3]`, or ` row 2` of a grid. An empty one comes as [].

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
const labelOf = (key) => key.replace(/^[. ]/, "");
const isGridRow = (key) => key[0] === " ";
const isGrid = (outline) => typeof outline === "object" && outline !== null && " row 1" in outline;
const pathText = (path) => labelOf(path.join(""));
const keysOf = (outline) => Object.keys(outline).sort(naturalOrder);

// An outline as text, down to `depth` levels and with at most `most` fields of each table. A grid is drawn only
// if nothing is to be cut, and then has a line for each row.
function describe(outline, depth, most) {
  if (outline === null) return "nil";
  if (typeof outline === "string") return outline;
  const keys = keysOf(outline);
  if (!keys.length) return "{}";
  if (isGrid(outline)) return most === Infinity ? keys.map((key) => outline[key]).join("\n") : `(grid of ${counted(keys.length, "row")})`;
  if (!depth) return "{...}";
  const items = keys.slice(0, most).map((key) => `${labelOf(key)} = ${describe(outline[key], depth - 1, most)}`);
  return `{ ${items.join(", ")}${keys.length > most ? ", ..." : ""} }`;
}

const brief = (outline) => describe(outline, 2, 12);
const inFull = (outline) => describe(outline, Infinity, Infinity);
