// The log panel: a card for each message of the current step, after the few that came before it.

const EARLIER_CARDS = 3, MORE_CARDS = 50;

// Each card is linked to the one before it in the log, so that any step finds its earlier messages at once.
// An undo takes messages back, and a restore replaces them all.
function linkCards(steps) {
  let newest;
  for (const step of steps) {
    if (step.restoredCards) newest = undefined;
    while (newest?.seq > step.messageCount) newest = newest.previous;
    for (const card of step.restoredCards ?? step.cards) newest = Object.assign(card, { previous: newest });
    step.newestCard = newest;
  }
}

function makeDie({ value, sides, subtracted, dropped }) {
  const note = make("small", "", ` d${sides}${dropped ? ", dropped" : ""}`);
  return make("span", dropped ? "face dropped" : "face", make("b", "", `${subtracted ? "−" : ""}${value}`), note);
}

const makeField = (name, ...value) => make("div", "field", make("dt", "", name), make("dd", "", ...value));

function makeRoll({ attempts, breakdown }) {
  const nameOf = (index) => attempts.length > 1 ? `attempt ${index + 1}` : "dice";
  return [
    ...attempts.map((dice, index) => makeField(nameOf(index), ...dice.map(makeDie))),
    makeField("breakdown", breakdown.replaceAll("; ", "\n")),
  ];
}

function makeData({ roll, fields }) {
  const rows = [...(roll ? makeRoll(roll) : []), ...makeList(fields, ([key, text]) => makeField(labelOf(key), text), "field")];
  return rows.length ? make("dl", "", ...rows) : make("div", "none", "This message has no data.");
}

// The search looks only at a step's own messages, so only those have its terms marked.
function makeCard(card, isOwn) {
  const show = (text) => isOwn ? marked(text) : text;
  const badges = card.badges.map((badge) => make("span", "badge", show(badge)));
  const audience = card.audience && make("span", "badge audience", show(card.audience));
  const summary = make("summary", "", show(card.text), badges, audience);
  const node = make("details", isOwn ? "card" : "card earlier", summary, makeData(card));
  node.ontoggle = () => node.open && node.scrollIntoView({ block: "nearest" });
  return node;
}

// The `count` cards that end with `newest`, oldest first, after a button for any older ones. Messages are
// numbered from 1 by `seq`, so a gap in the numbers tells how many the page lacks. `end` is the last number to cover.
function makeLog(newest, end, count, ownCount = 0) {
  const nodes = [];
  let card = newest;
  for (let shown = 0; ; shown++) {
    const missing = end - (card?.seq ?? 0);
    if (missing) nodes.unshift(makeLeftOut(missing, "message"));
    if (!card || shown === count) break;
    nodes.unshift(makeCard(card, shown < ownCount));
    [end, card] = [card.seq - 1, card.previous];
  }
  if (card) nodes.unshift(makeMore(`Show earlier messages (${card.seq.toLocaleString("en")})`, () => makeLog(card, card.seq, MORE_CARDS)));
  return nodes;
}

function showCards({ cards, newestCard, messageCount }) {
  fill("cards", makeLog(newestCard, messageCount, cards.length + EARLIER_CARDS, cards.length), "No messages yet.");
  // Long earlier messages must not push the step's own out of the panel.
  const panel = byId("cards"), first = panel.querySelector(".card:not(.earlier)");
  panel.scrollTop += first ? first.getBoundingClientRect().top - panel.getBoundingClientRect().top : panel.scrollHeight;
}
