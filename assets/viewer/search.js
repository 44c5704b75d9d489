// Searching: which steps have every term of a query, and marking those terms in the text that is shown.

// `terms` has a pattern for each term, and `anyTerm` is one pattern for them all. It is null with no query.
let terms = [], anyTerm = null;

// A term is a word, or a phrase in double quotes. Case does not matter.
function setQuery(query) {
  const sources = [...query.matchAll(/"([^"]*)"?|\S+/g)]
    .map(([word, phrase]) => phrase ?? word)
    .filter((term) => term.trim())
    // Of two terms that start alike, the longer must be tried first to be marked whole.
    .sort((a, b) => b.length - a.length)
    .map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  terms = sources.map((source) => new RegExp(source, "iu"));
  anyTerm = sources.length ? new RegExp(`(${sources.join("|")})`, "iu") : null;
}

const hasTerm = (text) => anyTerm !== null && anyTerm.test(text);

const changeText = ([path, before, after]) => [pathText(path), inFull(before), inFull(after)].join("\n");

const stepText = (step) => step.text ??= [
  step.title,
  ...step.lines.flatMap(([, kind, text]) => [kind, text]),
  ...step.cards.flatMap((card) => [card.text, ...card.badges, card.audience]),
  ...step.changes.map(changeText),
].join("\n");

const isMatch = (step) => terms.every((term) => term.test(stepText(step)));

// The text as strings and mark elements. `split` puts what the pattern's group matched at the odd positions.
function marked(text) {
  return anyTerm ? text.split(anyTerm).map((part, index) => index % 2 ? make("mark", "", part) : part) : [text];
}
