// Moving through the steps that lua/talus/cli/viewer.lua gathered.

const ROW_HEIGHT = 26;

// Browsers ignore or refuse an address that changes many times a second, as it would while a key is held.
const ADDRESS_PAUSE_MS = 400;

var recording = JSON.parse(document.getElementById("recording").textContent);
const steps = recording.steps, last = steps.length - 1;
let current = 0, listed = steps.map((_, number) => number);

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

// Only the rows that are in view.
function showRows() {
  const list = byId("steps"), first = Math.floor(list.scrollTop / ROW_HEIGHT);
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
  fill("rows", listed.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT) + 1).map((number, offset) => {
    const { title } = steps[number];
    const row = make("div", number === current ? "row chosen" : "row", make("b", "", String(number)), marked(title));
    row.title = title;
    row.style.top = `${(first + offset) * ROW_HEIGHT}px`;
    row.onclick = () => seek(number);
    return row;
  }), "");
}

// The address is replaced and not added to the history, so that the browser's Back button leaves the page.
let isAddressPaused = false;
function updateAddress() {
  if (isAddressPaused || location.hash === `#${current}`) return;
  history.replaceState(null, "", `#${current}`);
  isAddressPaused = true;
  setTimeout(() => {
    isAddressPaused = false;
    updateAddress();
  }, ADDRESS_PAUSE_MS);
}

// The nearest step that the search has left, before or after the current one; undefined if there is none.
const neighbour = (direction) =>
  direction > 0 ? listed.find((number) => number > current) : listed.findLast((number) => number < current);

function describeMatches() {
  const position = listed.indexOf(current) + 1;
  if (!anyTerm) return "";
  if (!listed.length) return "No step matches.";
  if (position) return `Match ${position.toLocaleString("en")} of ${listed.length.toLocaleString("en")}`;
  return `${counted(listed.length, "matching step")}. Press Enter.`;
}

// A panel that scrolls is moved to its first marked term, if that is out of view. The page itself stays where it is.
function revealMarks() {
  for (const panel of [byId("tree"), byId("cards"), byId("changes"), ...document.querySelectorAll(".column")]) {
    const mark = panel.querySelector("mark")?.getBoundingClientRect(), view = panel.getBoundingClientRect();
    if (mark && (mark.top < view.top || mark.bottom > view.bottom)) panel.scrollTop += mark.top - view.top - view.height / 3;
  }
}

function showStep(number) {
  moveTo(Math.max(0, Math.min(last, Math.trunc(number) || 0)));
  const step = steps[current], list = byId("steps"), top = listed.indexOf(current) * ROW_HEIGHT;
  byId("slider").value = byId("number").value = current;
  byId("extent").textContent = `of ${last}, on turn ${step.turn}`;
  byId("matches").textContent = describeMatches();
  byId("back").disabled = neighbour(-1) === undefined;
  byId("next").disabled = neighbour(1) === undefined;
  showTree(step);
  showChanges(step.changes);
  showCards(step);
  showState(step.changes);
  showRows();
  if (top >= 0 && (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight)) {
    list.scrollTop = top - list.clientHeight / 2;
    showRows();
  }
  if (anyTerm && top >= 0) revealMarks();
}

function seek(number) {
  showStep(number);
  updateAddress();
}

const advance = (direction) => seek(neighbour(direction) ?? current);

function search(query) {
  setQuery(query);
  listed = steps.flatMap((step, number) => isMatch(step) ? [number] : []);
  byId("steps").scrollTop = 0;
  showStep(current);
}

function focusSearch() {
  byId("search").focus();
  byId("search").select();
}

// This function and the next return whether they used the key.
function pressInSearch({ key, repeat, target: box }) {
  // At the end of the text the right arrow has no other use. A held key was only moving the caret there.
  const isPastEnd = key === "ArrowRight" && !repeat && box.selectionStart === box.value.length;
  if (key === "ArrowDown" || key === "ArrowUp") {
    advance(key === "ArrowDown" ? 1 : -1);
    return true;
  }
  if (key === "Enter") seek(listed.find((number) => number >= current) ?? listed[0] ?? current);
  else if (key === "Escape") search(box.value = "");
  else if (isPastEnd) advance(1);
  else return false;
  // Once the box has lost the focus, the left and right arrows step again.
  box.blur();
  return true;
}

function pressOnPage({ key }) {
  if (key === "ArrowLeft" || key === "ArrowRight") advance(key === "ArrowRight" ? 1 : -1);
  else if (key === "/") focusSearch();
  else if (key === "Escape") search(byId("search").value = "");
  else return false;
  return true;
}

function press(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing) return;
  // Shift and an arrow select text, but some keyboards need Shift for the slash.
  if (event.shiftKey && event.key !== "/") return;
  if (event.target === byId("number")) {
    if (event.key === "Enter") event.target.blur();
  } else if ((event.target === byId("search") ? pressInSearch : pressOnPage)(event)) {
    event.preventDefault();
  }
}

linkCards(steps);
byId("slider").max = byId("number").max = last;
byId("slider").oninput = byId("number").onchange = (event) => seek(Number(event.target.value));
byId("search").oninput = (event) => search(event.target.value);
byId("back").onclick = () => advance(-1);
byId("next").onclick = () => advance(1);
byId("steps").onscroll = showRows;
addEventListener("hashchange", () => seek(Number(location.hash.slice(1))));
addEventListener("keydown", press);
showStep(location.hash ? Number(location.hash.slice(1)) : document.querySelector(".mismatch") ? last : 1);
