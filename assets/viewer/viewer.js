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
    const row = make("div", number === current ? "row chosen" : "row", make("b", "", String(number)), steps[number].title);
    row.style.top = `${(first + offset) * ROW_HEIGHT}px`;
    row.onclick = () => seek(number);
    return row;
  }), "No step has that.");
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

function showStep(number) {
  moveTo(Math.max(0, Math.min(last, Math.trunc(number) || 0)));
  const step = steps[current], list = byId("steps"), top = listed.indexOf(current) * ROW_HEIGHT;
  byId("slider").value = byId("number").value = current;
  byId("extent").textContent = `of ${last}, on turn ${step.turn}`;
  byId("back").disabled = current === 0;
  byId("next").disabled = current === last;
  showTree(step);
  showChanges(step.changes);
  showCards(step);
  showState(step.changes);
  showRows();
  if (top >= 0 && (top < list.scrollTop || top + ROW_HEIGHT > list.scrollTop + list.clientHeight)) {
    list.scrollTop = top - list.clientHeight / 2;
    showRows();
  }
}

function seek(number) {
  showStep(number);
  updateAddress();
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

linkCards(steps);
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
showStep(location.hash ? Number(location.hash.slice(1)) : document.querySelector(".mismatch") ? last : 1);
