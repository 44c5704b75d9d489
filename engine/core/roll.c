#include "core/roll.h"

#include <string.h>

#include "core/number.h"

typedef struct {
  const talus_source *source;
  talus_heap *heap;
  talus_dice_list *dice;
  const talus_op *term; // The one being rolled...
  uint32_t term_index;
  size_t first; // ...and where its dice start.
} roller;

static bool draw(const roller *r, int64_t *face) {
  return talus_draw_face(r->source, r->term->low, r->term->high, face);
}

static bool add_die(const roller *r) {
  int64_t face;
  if (!draw(r, &face) || !talus_vector_reserve(r->heap, r->dice, 1)) return false;
  r->dice->items[r->dice->count++] = (talus_die){
      .value = face, .sides = (uint32_t)(r->term->high - r->term->low + 1), .term = r->term_index};
  return true;
}

static talus_die *last_die(const roller *r) {
  return &r->dice->items[r->dice->count - 1];
}

static bool add_dice(const roller *r) {
  for (int64_t i = 0; i < r->term->amount; i++) {
    if (!add_die(r)) return false;
  }
  return true;
}

static bool sum_without_listing(const roller *r, int64_t *sum) {
  *sum = 0;
  for (int64_t i = 0, face; i < r->term->amount; i++) {
    if (!draw(r, &face)) return false;
    *sum += face;
  }
  return true;
}

// How many standing dice show `least` or more, when multiplied by `sign`.
static int64_t count_from(const roller *r, int sign, int64_t least) {
  int64_t count = 0;
  for (size_t i = r->first; i < r->dice->count; i++) {
    count += !r->dice->items[i].dropped && sign * r->dice->items[i].value >= least;
  }
  return count;
}

// Finds the worst value that is kept by bisection, which needs no memory and keeps the dice in the
// order they were drawn. Among equals the earlier dice stay.
static void select_dice(const roller *r, const talus_op *op) {
  int sign = op->code == TALUS_OP_KEEP_HIGHEST || op->code == TALUS_OP_DROP_LOWEST ? 1 : -1;
  bool keeps = op->code == TALUS_OP_KEEP_HIGHEST || op->code == TALUS_OP_KEEP_LOWEST;
  int64_t kept = keeps ? op->amount : count_from(r, sign, INT64_MIN) - op->amount;

  int64_t low = 0, high = 0;
  for (size_t i = r->first; i < r->dice->count; i++) {
    int64_t value = sign * r->dice->items[i].value;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  while (low < high) {
    int64_t middle = high - (high - low) / 2;
    if (count_from(r, sign, middle) >= kept) {
      low = middle;
    } else {
      high = middle - 1;
    }
  }
  int64_t ties_kept = kept - count_from(r, sign, low + 1);
  for (size_t i = r->first; i < r->dice->count; i++) {
    talus_die *die = &r->dice->items[i];
    if (die->dropped || sign * die->value > low) continue;
    die->dropped = sign * die->value < low || ties_kept-- <= 0;
  }
}

static bool explode(const roller *r, const talus_op *op) {
  do {
    if (!add_die(r)) return false;
  } while (talus_op_matches(op, last_die(r)->value));
  return true;
}

static bool compound(const roller *r, const talus_op *op, size_t die) {
  int64_t face;
  do {
    if (!draw(r, &face)) return false;
    r->dice->items[die].value += face;
  } while (talus_op_matches(op, face));
  return true;
}

static bool reroll(const roller *r, const talus_op *op, size_t die) {
  do {
    r->dice->items[die].dropped = true;
    if (!add_die(r)) return false;
    die = r->dice->count - 1;
  } while (op->code == TALUS_OP_REROLL && talus_op_matches(op, last_die(r)->value));
  return true;
}

static bool continue_open_ended(const roller *r, bool subtracted) {
  do {
    if (!add_die(r)) return false;
    last_die(r)->subtracted = subtracted;
  } while (last_die(r)->value >= TALUS_OPEN_END);
  return true;
}

static bool follow_die(const roller *r, const talus_op *op, size_t die) {
  int64_t value = r->dice->items[die].value;
  if (op->code == TALUS_OP_OPEN_ENDED && value >= TALUS_OPEN_END) {
    return continue_open_ended(r, false);
  }
  if (!talus_op_matches(op, value)) return true;
  switch (op->code) {
  case TALUS_OP_EXPLODE: return explode(r, op);
  case TALUS_OP_COMPOUND: return compound(r, op, die);
  case TALUS_OP_OPEN_ENDED: return continue_open_ended(r, true);
  default: return reroll(r, op, die);
  }
}

static bool apply_suffix(const roller *r, const talus_op *op) {
  size_t end = r->dice->count;
  if (!talus_budget_step(r->source->budget, end - r->first)) return false;
  if (op->code <= TALUS_OP_DROP_LOWEST) {
    select_dice(r, op);
    return true;
  }
  for (size_t die = r->first; die < end; die++) {
    if (!r->dice->items[die].dropped && !follow_die(r, op, die)) return false;
  }
  return true;
}

static int64_t term_total(const roller *r, const talus_op *op) {
  int64_t total = 0;
  for (size_t i = r->first; i < r->dice->count; i++) {
    talus_die die = r->dice->items[i];
    if (die.dropped) continue;
    if (op->code == TALUS_OP_COUNT) {
      total += talus_op_matches(op, die.value);
    } else {
      total += die.subtracted ? -die.value : die.value;
    }
  }
  return total;
}

// Leaves `*op` on the term's last operation.
static bool roll_term(roller *r, const talus_op **op, bool keep_dice, int64_t *total) {
  r->term = *op;
  r->first = r->dice->count;
  bool is_plain = r->term->code == TALUS_OP_PLAIN_DICE;
  if (is_plain && !keep_dice) return sum_without_listing(r, total);
  if (!add_dice(r)) return false;
  while (!is_plain && (*op = talus_op_next(*op))->code < TALUS_OP_SUM) {
    if (!apply_suffix(r, *op)) return false;
  }
  *total = term_total(r, *op);
  return true;
}

static bool roll_each_die(const talus_notation *notation, const talus_source *source,
                          talus_dice_list *dice, bool keep_dice, int64_t *total) {
  roller r = {.source = source, .heap = source->budget->heap, .dice = dice};
  const talus_op *ops = notation->ops.items;
  int64_t below[TALUS_NOTATION_STACK]; // `*total` is the top of the stack.
  size_t height = 0;
  *total = 0;
  dice->count = 0;
  for (const talus_op *op = ops; op < ops + notation->ops.count; op++) {
    if (op->code == TALUS_OP_NUMBER) {
      below[height++] = *total;
      *total = op->amount;
    } else if (op->code == TALUS_OP_NEGATE) {
      *total = -*total;
    } else if (op->code >= TALUS_OP_PLAIN_DICE) {
      below[height++] = *total;
      r.term_index = (uint32_t)(op - ops);
      if (!roll_term(&r, &op, keep_dice, total)) return false;
    } else if (!height || !talus_notation_combine(op->code, below[--height], *total, total)) {
      // The parser has ruled this out for all but exploding dice.
      return talus_fail(&r.heap->error, TALUS_LIMIT_EXCEEDED,
                        "the total of a roll passed 2^53; use smaller numbers");
    }
  }
  return true;
}

bool talus_roll(const talus_notation *notation, const talus_source *source, talus_dice_list *dice,
                bool keep_dice, int64_t *total) {
  const uint64_t path = source->path ? *source->path : 0;
  bool is_known = false;
  if (source->oracle && !keep_dice &&
      !source->oracle->total(source->oracle, notation, total, &is_known))
    return false;
  if (!is_known && !roll_each_die(notation, source, dice, keep_dice, total)) return false;
  // The rule sees only the total, so the path must be the same however that came about.
  if (source->path && !keep_dice) *source->path = talus_path_extend(path, (uint64_t)*total);
  return true;
}

// Copies notation, with spaces around binary operators and nowhere else.
static bool add_notation(talus_heap *heap, const char *text, size_t length, talus_buffer *out) {
  for (size_t i = 0; i < length; i++) {
    if (strchr(" \t\r\n", text[i])) continue;
    bool after_operand = out->count && !strchr(" (<>=", out->items[out->count - 1]);
    const char spaced[] = {' ', text[i], ' '};
    bool ok = after_operand && strchr("+-*", text[i])
                  ? talus_buffer_add(heap, out, spaced, sizeof spaced)
                  : talus_buffer_add(heap, out, &text[i], 1);
    if (!ok) return false;
  }
  return true;
}

static bool add_face(talus_heap *heap, talus_die die, talus_buffer *out) {
  double shown = (double)(die.subtracted ? -die.value : die.value);
  return talus_buffer_add_text(heap, out, die.dropped ? "(" : "") &&
         talus_buffer_add_text(heap, out, talus_numeral_of(shown).text) &&
         talus_buffer_add_text(heap, out, die.dropped ? ")" : "");
}

// Adds the dice from `*next` on that were drawn before operation `end`.
static bool add_faces(talus_heap *heap, const talus_dice_list *dice, size_t *next, size_t end,
                      talus_buffer *out) {
  if (!talus_buffer_add_text(heap, out, " [")) return false;
  for (size_t first = *next; *next < dice->count && dice->items[*next].term < end; ++*next) {
    if (!talus_buffer_add_text(heap, out, *next > first ? ", " : "") ||
        !add_face(heap, dice->items[*next], out)) {
      return false;
    }
  }
  return talus_buffer_add_text(heap, out, "]");
}

bool talus_roll_describe(talus_heap *heap, const talus_notation *notation, const talus_string *text,
                         const talus_dice_list *dice, int64_t total, talus_buffer *out) {
  size_t copied = 0, next_die = 0;
  for (size_t i = 0; i < notation->ops.count; i++) {
    const talus_op *op = &notation->ops.items[i];
    if (op->code != TALUS_OP_PLAIN_DICE && op->code < TALUS_OP_SUM) continue;
    if (!add_notation(heap, text->bytes + copied, op->end - copied, out) ||
        !add_faces(heap, dice, &next_die, i + 1, out)) {
      return false;
    }
    copied = op->end;
  }
  return add_notation(heap, text->bytes + copied, text->length - copied, out) &&
         talus_buffer_add_text(heap, out, " = ") &&
         talus_buffer_add_text(heap, out, talus_numeral_of((double)total).text);
}
