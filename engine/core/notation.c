#include "core/notation.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "core/value.h"

enum { DEFAULT_FUMBLE = 5, UNKNOWN_COUNT = -1 };

typedef struct {
  int64_t low, high;
} range;

typedef struct {
  talus_heap *heap;
  const char *text;
  size_t length, at;
  talus_notation *notation;
  int64_t dice;
  int brackets;
} parser;

// What is known of the term whose suffixes are being read.
typedef struct {
  range faces;
  int64_t drawn;
  size_t last_suffix; // Its position among the operations; 0 before the first.
  int64_t standing;   // Dice not dropped, until an explosion makes that unknown.
} term;

static bool refuse(parser *p, size_t at, const char *reason) {
  talus_error_set(&p->heap->error, TALUS_INVALID_NOTATION,
                  "bad dice notation \"%s\" at column %zu: %s",
                  talus_excerpt_of(p->text, p->length).text, at + 1, reason);
  p->heap->error.column = at + 1;
  return false;
}

static bool emit(parser *p, talus_opcode code, int64_t amount, range faces) {
  if (!talus_vector_reserve(p->heap, &p->notation->ops, 1)) return false;
  p->notation->ops.items[p->notation->ops.count++] =
      (talus_op){code, 0, amount, faces.low, faces.high, p->at};
  return true;
}

static char lower_at(const parser *p, size_t at) {
  if (at >= p->length) return '\0';
  return (char)(talus_is_letter(p->text[at]) ? p->text[at] | 0x20 : p->text[at]);
}

// Where the next token starts.
static size_t next_token(const parser *p) {
  size_t at = p->at;
  while (at < p->length && p->text[at] && strchr(" \t\r\n", p->text[at])) at++;
  return at;
}

static char peek(const parser *p) {
  return lower_at(p, next_token(p));
}

static bool accept(parser *p, const char *word) {
  size_t at = next_token(p);
  for (; *word; word++, at++) {
    if (lower_at(p, at) != *word) return false;
  }
  p->at = at;
  return true;
}

static bool parse_number(parser *p, const char *if_missing, int64_t *number) {
  size_t start = p->at = next_token(p);
  if (!talus_is_digit(lower_at(p, start))) return refuse(p, start, if_missing);
  for (*number = 0; talus_is_digit(lower_at(p, p->at)); p->at++) {
    *number = *number * 10 + (p->text[p->at] - '0');
    if (*number > TALUS_MAX_WHOLE) return refuse(p, start, "this number is past 2^53");
  }
  return lower_at(p, p->at) != '.' || refuse(p, p->at, "dice notation has whole numbers only");
}

static bool at_match(const parser *p) {
  char c = peek(p);
  return c == '<' || c == '>' || c == '=' || talus_is_digit(c);
}

// A comparison, or a bare face, as the range of faces that it matches.
static bool parse_match(parser *p, range *match) {
  bool below = accept(p, "<"), above = !below && accept(p, ">"), equal = accept(p, "=");
  bool negative = (below || above || equal) && accept(p, "-");
  int64_t face;
  if (!parse_number(p, "expected a face or a comparison, such as 1, =-1 or >=5", &face))
    return false;
  if (negative) face = -face;
  *match = (range){face, face};
  if (below) *match = (range){INT64_MIN, equal ? face : face - 1};
  if (above) *match = (range){equal ? face : face + 1, INT64_MAX};
  return true;
}

static bool parse_selection(parser *p, talus_opcode code, term *t, size_t start) {
  int64_t count = 1;
  if (talus_is_digit(peek(p)) && !parse_number(p, "", &count)) return false;
  if (t->standing != UNKNOWN_COUNT) {
    bool keeps = code == TALUS_OP_KEEP_HIGHEST || code == TALUS_OP_KEEP_LOWEST;
    if (count > t->standing) {
      return refuse(p, start,
                    keeps ? "it keeps more dice than it rolls"
                          : "it drops more dice than it rolls");
    }
    t->standing = keeps ? count : t->standing - count;
  }
  t->last_suffix = p->notation->ops.count;
  return emit(p, code, count, t->faces);
}

// Whether the suffix acts as one with those before it. `ro1ro1` does not: it rerolls a 1 twice.
static bool joins_last_suffix(const parser *p, const term *t, talus_opcode code, range match) {
  const talus_op *op = &p->notation->ops.items[t->last_suffix];
  if (!t->last_suffix || op->code != code) return false;
  for (const talus_op *end = talus_op_next(op); code != TALUS_OP_REROLL && op < end; op++) {
    if (match.low <= op->high && match.high >= op->low) return false;
  }
  return true;
}

// Takes the last suffix's matches that touch this one out of the program, and returns their union.
static range absorb_neighbours(parser *p, const term *t, range match) {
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

static bool parse_repeat(parser *p, talus_opcode code, term *t, size_t start) {
  bool explodes = code == TALUS_OP_EXPLODE || code == TALUS_OP_COMPOUND;
  range match = {t->faces.high, t->faces.high};
  if ((!explodes || at_match(p)) && !parse_match(p, &match)) return false;
  if (joins_last_suffix(p, t, code, match)) {
    match = absorb_neighbours(p, t, match);
  } else {
    t->last_suffix = p->notation->ops.count;
  }
  const size_t joined = p->notation->ops.count - t->last_suffix;
  if (joined == TALUS_MAX_MATCHES)
    return refuse(p, start, "at most 64 matches go in a row; use a comparison, such as <=5");
  if (code != TALUS_OP_REROLL_ONCE && match.low <= t->faces.low && match.high >= t->faces.high) {
    return refuse(p, start,
                  explodes ? "every face matches, so the die would explode for ever"
                           : "every face matches, so the die would reroll for ever");
  }
  if (code == TALUS_OP_EXPLODE) t->standing = UNKNOWN_COUNT;
  if (!emit(p, code, 0, match)) return false;
  p->notation->ops.items[t->last_suffix].joined = (uint32_t)joined;
  return true;
}

typedef struct {
  const char *word;
  talus_opcode code;
  bool (*parse)(parser *p, talus_opcode code, term *t, size_t start);
} suffix;

static const suffix *accept_suffix(parser *p) {
  static const suffix suffixes[] = {
      // A word comes before any shorter one that begins it.
      {"kh", TALUS_OP_KEEP_HIGHEST, parse_selection},
      {"kl", TALUS_OP_KEEP_LOWEST, parse_selection},
      {"k", TALUS_OP_KEEP_HIGHEST, parse_selection},
      {"dh", TALUS_OP_DROP_HIGHEST, parse_selection},
      {"dl", TALUS_OP_DROP_LOWEST, parse_selection},
      {"!!", TALUS_OP_COMPOUND, parse_repeat},
      {"!", TALUS_OP_EXPLODE, parse_repeat},
      {"ro", TALUS_OP_REROLL_ONCE, parse_repeat},
      {"r", TALUS_OP_REROLL, parse_repeat},
  };
  for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
    if (accept(p, suffixes[i].word)) return &suffixes[i];
  }
  return NULL;
}

static bool parse_open_ended(parser *p, const term *t, size_t start) {
  if (t->faces.high != 100) return refuse(p, start, "oe is for percentile dice, as in d100oe");
  range fumble = {INT64_MIN, DEFAULT_FUMBLE};
  size_t match_start = next_token(p);
  if (at_match(p) && !parse_match(p, &fumble)) return false;
  if (fumble.low != INT64_MIN || fumble.high < 0 || fumble.high >= TALUS_OPEN_END) {
    return refuse(p, match_start, "the fumble range goes from <=0 to <=95, as in d100oe<=3");
  }
  return emit(p, TALUS_OP_OPEN_ENDED, 0, fumble) && emit(p, TALUS_OP_SUM, 0, t->faces);
}

static bool parse_suffixes(parser *p, term *t, range *total) {
  size_t first = p->notation->ops.count, start = next_token(p);
  int64_t most = t->drawn * t->faces.high;
  *total = (range){t->drawn * t->faces.low, most};
  if (accept(p, "oe")) return parse_open_ended(p, t, start);

  for (const suffix *s; (s = accept_suffix(p)); start = next_token(p)) {
    if (!s->parse(p, s->code, t, start)) return false;
    total->low = t->faces.low < 0 ? -most : 0;
  }
  if (accept(p, "cs")) {
    range match;
    *total = (range){0, t->drawn};
    return parse_match(p, &match) && emit(p, TALUS_OP_COUNT, 0, match);
  }
  if (p->notation->ops.count > first) return emit(p, TALUS_OP_SUM, 0, t->faces);
  p->notation->ops.items[first - 1].code = TALUS_OP_PLAIN_DICE;
  return true;
}

// After the `d`.
static bool parse_term(parser *p, int64_t count, size_t start, range *total) {
  p->dice += count;
  if (p->dice > TALUS_MAX_DICE) return refuse(p, start, "one roll has at most 10,000 dice");
  term t = {.faces = {1, 100}, .drawn = count, .standing = count};
  size_t sides_start = next_token(p);
  if (accept(p, "f")) {
    t.faces = (range){-1, 1};
  } else if (!accept(p, "%")) {
    if (!parse_number(p, "expected the number of sides, % or F", &t.faces.high)) return false;
    if (t.faces.high < 1) return refuse(p, sides_start, "a die needs at least one side");
    if (t.faces.high > TALUS_MAX_SIDES) {
      return refuse(p, sides_start, "a die has at most 1,000,000 sides");
    }
  }
  return emit(p, TALUS_OP_DICE, count, t.faces) && parse_suffixes(p, &t, total);
}

// Says why the text can't go on as it does.
static bool refuse_leftover(parser *p, const char *otherwise) {
  size_t at = next_token(p);
  char c = peek(p);
  if (c == '<' || c == '>' || c == '=') {
    return refuse(p, at,
                  "a bare comparison can mean two things; to count the dice that match use cs, as "
                  "in 10d10cs>=8, or else compare the total in Lua");
  }
  if (c == '/') return refuse(p, at, "dice notation has no division; divide the total in Lua");
  if (c == 'x') return refuse(p, at, "write * to multiply, or ! to explode");
  if (c == 'd')
    return refuse(
        p, at, "only a plain number goes before d; write dl or dh to drop dice, or + to add more");
  if (accept(p, "oe") || accept(p, "cs") || accept_suffix(p)) {
    return refuse(p, at, "a suffix follows its dice; cs comes last, and oe stands alone");
  }
  if ((unsigned char)c >= 0x80) {
    return refuse(p, at, "this character is not ASCII; retype it as a plain -, * or space");
  }
  return refuse(p, at, otherwise);
}

static bool parse_sum(parser *p, range *total);

static bool parse_atom(parser *p, range *total) {
  size_t start = next_token(p);
  if (accept(p, "(")) {
    if (++p->brackets > TALUS_MAX_BRACKETS)
      return refuse(p, start, "brackets nest at most 100 deep");
    if (!parse_sum(p, total)) return false;
    p->brackets--;
    return accept(p, ")") || refuse_leftover(p, "expected a closing bracket");
  }
  int64_t number = 1;
  if (peek(p) != 'd' && !parse_number(p, "expected dice or a number, such as 2d6 or 3", &number)) {
    return false;
  }
  if (accept(p, "d")) return parse_term(p, number, start, total);
  *total = (range){number, number};
  return emit(p, TALUS_OP_NUMBER, number, *total);
}

static bool parse_signed(parser *p, range *total) {
  bool negative = accept(p, "-");
  if (!negative) accept(p, "+");
  if (!parse_atom(p, total)) return false;
  if (!negative) return true;
  *total = (range){-total->high, -total->low};
  return emit(p, TALUS_OP_NEGATE, 0, *total);
}

// The extremes of a sum or a product are among those of its operands' extremes.
static bool emit_binary(parser *p, talus_opcode code, size_t at, range *left, range right) {
  range result = {INT64_MAX, INT64_MIN};
  for (int corner = 0; corner < 4; corner++) {
    int64_t value;
    if (!talus_notation_combine(code, corner & 1 ? left->high : left->low,
                                corner & 2 ? right.high : right.low, &value)) {
      return refuse(p, at, "the total could pass 2^53, beyond which numbers are not exact");
    }
    if (value < result.low) result.low = value;
    if (value > result.high) result.high = value;
  }
  *left = result;
  return emit(p, code, 0, result);
}

static bool parse_product(parser *p, range *total) {
  if (!parse_signed(p, total)) return false;
  while (accept(p, "*")) {
    size_t at = p->at - 1;
    range right;
    if (!parse_signed(p, &right) || !emit_binary(p, TALUS_OP_MULTIPLY, at, total, right))
      return false;
  }
  return true;
}

static bool parse_sum(parser *p, range *total) {
  if (!parse_product(p, total)) return false;
  while (accept(p, "+") || accept(p, "-")) {
    size_t at = p->at - 1;
    talus_opcode code = p->text[at] == '+' ? TALUS_OP_ADD : TALUS_OP_SUBTRACT;
    range right;
    if (!parse_product(p, &right) || !emit_binary(p, code, at, total, right)) return false;
  }
  return true;
}

bool talus_notation_parse(talus_heap *heap, const char *text, size_t length,
                          talus_notation *notation) {
  *notation = (talus_notation){0};
  parser p = {.heap = heap, .text = text, .length = length, .notation = notation};
  range total;
  bool ok = parse_sum(&p, &total) &&
            (next_token(&p) == length ||
             refuse_leftover(&p, "expected +, -, * or a suffix such as kh, dl, ! or r"));
  if (!ok) talus_notation_free(heap, notation);
  return ok;
}

void talus_notation_free(talus_heap *heap, talus_notation *notation) {
  talus_vector_free(heap, &notation->ops);
}

bool talus_notation_combine(talus_opcode code, int64_t a, int64_t b, int64_t *result) {
  if (code == TALUS_OP_MULTIPLY && b && llabs(a) > TALUS_MAX_WHOLE / llabs(b)) return false;
  *result = code == TALUS_OP_MULTIPLY ? a * b : code == TALUS_OP_ADD ? a + b : a - b;
  return llabs(*result) <= TALUS_MAX_WHOLE;
}
