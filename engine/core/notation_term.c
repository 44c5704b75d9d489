#include <string.h>

#include "core/notation_parser.h"

enum { DEFAULT_FUMBLE = 5, UNKNOWN_COUNT = -1, MOST_OWN_FACES = 1000 };

// What is known of the term whose suffixes are being read.
typedef struct {
  size_t dice;        // The position of its first operation.
  size_t last_suffix; // The same; 0 before the first.
  talus_range faces, values;
  int64_t drawn, fewest;
  int64_t standing; // Dice not dropped, until an explosion makes that unknown.
  bool is_unknown;  // As for an operand.
} term;

// What depends on a variable is not refused until that has a value.
static bool require(talus_parser *p, const term *t, bool holds, size_t at, const char *reason) {
  return holds || t->is_unknown || talus_parser_refuse(p, at, reason);
}

static bool at_amount(const talus_parser *p) {
  const char c = talus_parser_peek(p);
  return talus_is_digit(c) || c == '@' || c == '(';
}

static bool at_match(const talus_parser *p) {
  const char c = talus_parser_peek(p);
  return c == '<' || c == '>' || c == '=' || at_amount(p);
}

static bool parse_face(talus_parser *p, term *t, bool may_be_negative, const char *if_missing,
                       int64_t *face) {
  const bool is_negative = may_be_negative && talus_parser_accept(p, "-");
  if (!talus_parse_amount(p, if_missing, face, &t->is_unknown)) return false;
  if (is_negative) *face = -*face;
  return true;
}

// One that a die may show.
static bool parse_own_face(talus_parser *p, term *t, int64_t *face) {
  const size_t start = talus_parser_next(p);
  return parse_face(p, t, true, "expected a face, such as 3 or -1", face) &&
         ((*face >= -TALUS_MAX_SIDES && *face <= TALUS_MAX_SIDES) ||
          talus_parser_refuse(p, start, "a face is at most 1,000,000 from zero"));
}

// A comparison, or a bare face, as the range of faces that it matches.
static bool parse_match(talus_parser *p, term *t, talus_range *match) {
  const bool below = talus_parser_accept(p, "<"), above = !below && talus_parser_accept(p, ">");
  const bool equal = talus_parser_accept(p, "=");
  int64_t face;
  if (!parse_face(p, t, below || above || equal,
                  "expected a face or a comparison, such as 1, =-1 or >=5", &face))
    return false;
  *match = (talus_range){face, face};
  if (below) *match = (talus_range){INT64_MIN, equal ? face : face - 1};
  if (above) *match = (talus_range){equal ? face : face + 1, INT64_MAX};
  return true;
}

static bool parse_selection(talus_parser *p, talus_opcode code, term *t, size_t start) {
  const bool keeps = code == TALUS_OP_KEEP_HIGHEST || code == TALUS_OP_KEEP_LOWEST;
  int64_t count = 1;
  if (at_amount(p) && !talus_parse_amount(p, "", &count, &t->is_unknown)) return false;
  if (count < 0) return talus_parser_refuse(p, start, "it keeps or drops fewer than no dice");
  if (t->standing != UNKNOWN_COUNT) {
    if (!require(p, t, count <= t->standing, start,
                 keeps ? "it keeps more dice than it rolls" : "it drops more dice than it rolls"))
      return false;
    t->standing = t->is_unknown ? UNKNOWN_COUNT : keeps ? count : t->standing - count;
  }
  const int64_t taken = count < t->fewest ? count : t->fewest;
  t->fewest = keeps ? taken : t->fewest - taken;
  t->last_suffix = p->notation->ops.count;
  return talus_parser_emit(p, code, count, t->faces);
}

// Whether the suffix acts as one with those before it. `ro1ro1` does not: it rerolls a 1 twice.
static bool joins_last_suffix(const talus_parser *p, const term *t, talus_opcode code,
                              talus_range match) {
  const talus_op *op = &p->notation->ops.items[t->last_suffix];
  if (!t->last_suffix || op->code != code) return false;
  for (const talus_op *end = talus_op_next(op); code != TALUS_OP_REROLL && op < end; op++) {
    if (match.low <= op->high && match.high >= op->low) return false;
  }
  return true;
}

// Takes the last suffix's matches that touch this one out of the program, and returns their union.
static talus_range absorb_neighbours(talus_parser *p, const term *t, talus_range match) {
  talus_op *ops = p->notation->ops.items;
  size_t kept = t->last_suffix;
  for (size_t i = kept; i < p->notation->ops.count; i++) {
    const bool is_apart = (ops[i].high < match.low && ops[i].high + 1 < match.low) ||
                          (match.high < ops[i].low && match.high + 1 < ops[i].low);
    if (is_apart) {
      ops[kept++] = ops[i];
      continue;
    }
    if (ops[i].low < match.low) match.low = ops[i].low;
    if (ops[i].high > match.high) match.high = ops[i].high;
  }
  p->notation->ops.count = kept;
  return match;
}

// Adds a match to the last suffix.
static bool add_match(talus_parser *p, const term *t, talus_opcode code, int64_t amount,
                      talus_range match, size_t start) {
  const size_t joined = p->notation->ops.count - t->last_suffix;
  if (joined == TALUS_MAX_MATCHES)
    return talus_parser_refuse(p, start,
                               "at most 64 matches go in a row; use a comparison, such as <=5");
  if (!talus_parser_emit(p, code, amount, match)) return false;
  p->notation->ops.items[t->last_suffix].joined = (uint32_t)joined;
  return true;
}

// Matches that touch have been joined, so only one can cover an ordinary die.
static bool matches_every_face(const talus_parser *p, const term *t, talus_range latest) {
  const talus_op *dice = &p->notation->ops.items[t->dice];
  for (uint32_t i = 1; i <= dice->joined; i++) {
    if (!talus_op_matches(&p->notation->ops.items[t->last_suffix], dice[i].amount)) return false;
  }
  return dice->joined || (latest.low <= t->faces.low && latest.high >= t->faces.high);
}

static bool parse_repeat(talus_parser *p, talus_opcode code, term *t, size_t start) {
  const bool explodes = code <= TALUS_OP_COMPOUND;
  const bool is_once = code == TALUS_OP_REROLL_ONCE || code == TALUS_OP_EXPLODE_ONCE;
  talus_range match = {t->faces.high, t->faces.high};
  if ((!explodes || at_match(p)) && !parse_match(p, t, &match)) return false;
  if (joins_last_suffix(p, t, code, match)) {
    match = absorb_neighbours(p, t, match);
  } else {
    t->last_suffix = p->notation->ops.count;
  }
  if (code <= TALUS_OP_PENETRATE) t->standing = UNKNOWN_COUNT;
  const int64_t lowest = t->faces.low - (code == TALUS_OP_PENETRATE);
  if (lowest < t->values.low) t->values.low = lowest;
  return add_match(p, t, code, 0, match, start) &&
         require(p, t, is_once || !matches_every_face(p, t, match), start,
                 explodes ? "every face matches, so the die would explode for ever"
                          : "every face matches, so the die would reroll for ever");
}

// The code is MAX for a floor, and MIN for a ceiling.
static bool parse_bound(talus_parser *p, talus_opcode code, term *t, size_t start) {
  (void)start;
  int64_t bound;
  if (!parse_own_face(p, t, &bound)) return false;
  (void)talus_notation_combine(code, t->values.low, bound, &t->values.low);
  if (bound > t->values.high && code == TALUS_OP_MAX) t->values.high = bound;
  t->last_suffix = p->notation->ops.count;
  return talus_parser_emit(p, TALUS_OP_CLAMP, 0,
                           code == TALUS_OP_MAX ? (talus_range){bound, INT64_MAX}
                                                : (talus_range){INT64_MIN, bound});
}

typedef struct {
  const char *word;
  talus_opcode code;
  bool (*parse)(talus_parser *p, talus_opcode code, term *t, size_t start);
} suffix;

// A word comes before any shorter one that begins it.
static const suffix suffixes[] = {
    {"kh", TALUS_OP_KEEP_HIGHEST, parse_selection},
    {"kl", TALUS_OP_KEEP_LOWEST, parse_selection},
    {"k", TALUS_OP_KEEP_HIGHEST, parse_selection},
    {"dh", TALUS_OP_DROP_HIGHEST, parse_selection},
    {"dl", TALUS_OP_DROP_LOWEST, parse_selection},
    {"!!", TALUS_OP_COMPOUND, parse_repeat},
    {"!o", TALUS_OP_EXPLODE_ONCE, parse_repeat},
    {"!p", TALUS_OP_PENETRATE, parse_repeat},
    {"!", TALUS_OP_EXPLODE, parse_repeat},
    {"ro", TALUS_OP_REROLL_ONCE, parse_repeat},
    {"r", TALUS_OP_REROLL, parse_repeat},
    {"min", TALUS_OP_MAX, parse_bound},
    {"mi", TALUS_OP_MAX, parse_bound},
    {"max", TALUS_OP_MIN, parse_bound},
    {"ma", TALUS_OP_MIN, parse_bound},
};
enum { SELECTION_COUNT = 5, SUFFIX_COUNT = sizeof suffixes / sizeof *suffixes };

// One of the first so many; or NULL.
static const suffix *accept_suffix(talus_parser *p, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (talus_parser_accept(p, suffixes[i].word)) return &suffixes[i];
  }
  return NULL;
}

bool talus_parse_group_ranks(talus_parser *p, int64_t count, talus_range *ranks) {
  term t = {.standing = count};
  *ranks = (talus_range){0, count};
  size_t start = talus_parser_next(p);
  for (const suffix *s; (s = accept_suffix(p, SELECTION_COUNT)); start = talus_parser_next(p)) {
    if (count == 1)
      return talus_parser_refuse(p, start,
                                 "this keeps among whole rolls, and there is only one; put commas "
                                 "between them, as in {1d8,1d6}kh1");
    if (!parse_selection(p, s->code, &t, start)) return false;
    p->notation->ops.count--;
    if (t.is_unknown) continue;
    if (s->code == TALUS_OP_KEEP_HIGHEST || s->code == TALUS_OP_DROP_LOWEST) {
      ranks->low = ranks->high - t.standing;
    } else {
      ranks->high = ranks->low + t.standing;
    }
  }
  return true;
}

static bool parse_open_ended(talus_parser *p, term *t, size_t start) {
  const bool is_percentile = t->faces.high == 100 && !p->notation->ops.items[t->dice].joined;
  if (!require(p, t, is_percentile, start, "oe is for percentile dice, as in d100oe")) return false;
  talus_range fumble = {INT64_MIN, DEFAULT_FUMBLE};
  size_t match_start = talus_parser_next(p);
  return (!at_match(p) || parse_match(p, t, &fumble)) &&
         require(p, t, fumble.low == INT64_MIN && fumble.high >= 0 && fumble.high < TALUS_OPEN_END,
                 match_start, "the fumble range goes from <=0 to <=95, as in d100oe<=3") &&
         talus_parser_emit(p, TALUS_OP_OPEN_ENDED, 0, fumble) &&
         talus_parser_emit(p, TALUS_OP_SUM, 0, t->faces);
}

// After the first `cs`.
static bool parse_count(talus_parser *p, term *t) {
  t->last_suffix = p->notation->ops.count;
  t->values = (talus_range){0, 0};
  for (int score = 1; score;
       score = talus_parser_accept(p, "cs") ? 1 : -(int)talus_parser_accept(p, "cf")) {
    const size_t start = p->at - strlen("cs");
    talus_range match;
    if (!parse_match(p, t, &match) || !add_match(p, t, TALUS_OP_COUNT, score, match, start))
      return false;
    *(score > 0 ? &t->values.high : &t->values.low) += score;
  }
  return true;
}

static bool parse_suffixes(talus_parser *p, term *t) {
  size_t start = talus_parser_next(p);
  if (talus_parser_accept(p, "oe")) return parse_open_ended(p, t, start);
  for (const suffix *s; (s = accept_suffix(p, SUFFIX_COUNT)); start = talus_parser_next(p)) {
    if (!s->parse(p, s->code, t, start)) return false;
  }
  if (talus_parser_accept(p, "cs")) return parse_count(p, t);
  if (t->last_suffix) return talus_parser_emit(p, TALUS_OP_SUM, 0, t->faces);
  p->notation->ops.items[t->dice].code = TALUS_OP_PLAIN_DICE;
  return true;
}

// After the brace.
static bool parse_own_faces(talus_parser *p, term *t) {
  t->faces = (talus_range){INT64_MAX, INT64_MIN};
  do {
    int64_t face;
    if (p->notation->ops.count - t->dice > MOST_OWN_FACES)
      return talus_parser_refuse(p, p->at, "a die lists at most 1,000 faces");
    if (!parse_own_face(p, t, &face) ||
        !talus_parser_emit(p, TALUS_OP_FACE, face, (talus_range){face, face}))
      return false;
    if (face < t->faces.low) t->faces.low = face;
    if (face > t->faces.high) t->faces.high = face;
  } while (talus_parser_accept(p, ","));
  return talus_parser_accept(p, "}") ||
         talus_parser_refuse(p, talus_parser_next(p), "expected a comma or a closing brace");
}

static bool parse_sides(talus_parser *p, term *t) {
  const size_t start = talus_parser_next(p);
  if (talus_parser_accept(p, "{")) return parse_own_faces(p, t);
  const bool is_fate = talus_parser_accept(p, "f");
  t->faces = is_fate ? (talus_range){-1, 1} : (talus_range){1, 100};
  if (is_fate || talus_parser_accept(p, "%")) return true;
  if (!talus_parse_amount(p, "expected the number of sides, % or F", &t->faces.high,
                          &t->is_unknown))
    return false;
  if (t->faces.high < 1) return talus_parser_refuse(p, start, "a die needs at least one side");
  return t->faces.high <= TALUS_MAX_SIDES ||
         talus_parser_refuse(p, start, "a die has at most 1,000,000 sides");
}

bool talus_parse_term(talus_parser *p, size_t start, talus_operand *operand) {
  term t = {.dice = operand->first, .is_unknown = operand->is_unknown};
  if (!talus_parser_take_constant(p, operand, start, &t.drawn)) return false;
  if (t.drawn < 0) return talus_parser_refuse(p, start, "it rolls fewer than no dice");
  p->dice += t.drawn;
  if (p->dice > TALUS_MAX_DICE)
    return talus_parser_refuse(p, start, "one roll has at most 10,000 dice");
  if (!talus_parser_emit(p, TALUS_OP_DICE, t.drawn, t.faces) || !parse_sides(p, &t)) return false;
  const uint32_t own_faces = (uint32_t)(p->notation->ops.count - t.dice - 1);
  p->notation->ops.items[t.dice] =
      (talus_op){TALUS_OP_DICE, own_faces, t.drawn, t.faces.low, t.faces.high, start, p->at};
  t.values = t.faces;
  t.standing = t.fewest = t.drawn;
  if (!parse_suffixes(p, &t)) return false;
  *operand = (talus_operand){.first = t.dice,
                             .total = {t.values.low * (t.values.low < 0 ? t.drawn : t.fewest),
                                       t.values.high * (t.values.high > 0 ? t.drawn : t.fewest)},
                             .denominator = 1,
                             .has_dice = true,
                             .is_unknown = t.is_unknown};
  return true;
}

bool talus_parser_refuse_leftover(talus_parser *p, const char *otherwise) {
  const size_t at = talus_parser_next(p);
  const char c = talus_parser_peek(p), *reason = otherwise;
  if (c == '<' || c == '>' || c == '=') {
    reason = "a bare comparison can mean two things; to count the dice that match use cs, as in "
             "10d10cs>=8, or else compare the total in Lua";
  } else if (c == 'x') {
    reason = "write * to multiply, or ! to explode";
  } else if (c == 'd') {
    reason = "only a number or a variable goes before d; write dl or dh to drop dice, or + to add "
             "more";
  } else if (talus_parser_accept(p, "cf")) {
    reason = "cf takes failures from successes, so it follows cs, as in 5d10cs>=8cf1";
  } else if (talus_parser_accept(p, "oe") || talus_parser_accept(p, "cs") ||
             accept_suffix(p, SUFFIX_COUNT)) {
    reason = "a suffix follows its dice; cs comes last, and oe stands alone";
  } else if ((unsigned char)c >= 0x80) {
    reason = "this character is not ASCII; retype it as a plain -, * or space";
  }
  return talus_parser_refuse(p, at, reason);
}
