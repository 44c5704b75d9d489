// Showing outlines (lua/talus/outline.lua). An outline is a string, or an object whose keys are the parts of a
// path: `.name`, `[3]`, or ` row 2` of a grid. An empty one comes as [].

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;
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
