#include "core/roll.h"

typedef struct {
  const talus_source *source;
  talus_heap *heap;
  talus_dice_list *dice;
  const talus_op *term; // The one being rolled...
  uint32_t term_index;
  size_t first; // ...and where its dice start.
} roller;

static bool draw(const roller *r, int64_t *face) {
  if (!r->term->joined) return talus_draw_face(r->source, r->term->low, r->term->high, face);
  if (!talus_draw_face(r->source, 1, r->term->joined, face)) return false;
  *face = r->term[*face].amount;
  return true;
}

static bool add_die(const roller *r) {
  int64_t face;
  if (!draw(r, &face) || !talus_vector_reserve(r->heap, r->dice, 1)) return false;
  const uint32_t sides =
      r->term->joined ? r->term->joined : (uint32_t)(r->term->high - r->term->low + 1);
  r->dice->items[r->dice->count++] = (talus_die){face, sides, .term = r->term_index};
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
  for (bool goes_on = true; goes_on;) {
    if (!add_die(r)) return false;
    goes_on = op->code != TALUS_OP_EXPLODE_ONCE && talus_op_matches(op, last_die(r)->value);
    last_die(r)->value -= op->code == TALUS_OP_PENETRATE;
  }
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
  if (op->code == TALUS_OP_CLAMP) {
    r->dice->items[die].value = talus_op_clamp(op, value);
    return true;
  }
  if (!talus_op_matches(op, value)) return true;
  if (talus_op_adds_dice(op)) return explode(r, op);
  switch (op->code) {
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
      total += talus_op_score(op, die.value);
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

// The totals that wait to be combined, and where the dice of each start.
typedef struct {
  int64_t totals[TALUS_NOTATION_STACK];
  size_t firsts[TALUS_NOTATION_STACK];
  size_t height;
} stack;

// Among equal totals the earlier ranks higher, unless it is the lowest that are kept.
static int64_t rank_of(const talus_op *group, const int64_t *totals, int64_t position) {
  int64_t rank = 0;
  for (int64_t i = 0; i < group->amount; i++) {
    const bool is_below_a_tie = group->low ? i > position : i < position;
    rank += totals[i] < totals[position] || (totals[i] == totals[position] && is_below_a_tie);
  }
  return rank;
}

static bool keep_rolls(const roller *r, const talus_op *group, stack *s) {
  const size_t base = s->height - (size_t)group->amount;
  int64_t sum = 0;
  for (size_t i = base; i < s->height; i++) {
    const int64_t rank = rank_of(group, s->totals + base, (int64_t)(i - base));
    const bool is_kept = rank >= group->low && rank < group->high;
    if (is_kept && !talus_notation_combine(TALUS_OP_ADD, sum, s->totals[i], &sum))
      return talus_notation_refuse_result(r->heap, group);
    const size_t end = i + 1 < s->height ? s->firsts[i + 1] : r->dice->count;
    for (size_t die = s->firsts[i]; !is_kept && die < end; die++)
      r->dice->items[die].dropped = true;
  }
  s->totals[base] = sum;
  s->height = base + 1;
  return talus_budget_step(r->source->budget, (uint64_t)group->amount);
}

// The parser has seen to it that the stack has the operands.
static bool apply_to_totals(const roller *r, const talus_op *op, stack *s, bool keep_dice) {
  if (!s->height || (op->code == TALUS_OP_GROUP && s->height < (size_t)op->amount))
    return talus_notation_refuse_result(r->heap, op);
  int64_t *top = &s->totals[s->height - 1];
  switch (op->code) {
  case TALUS_OP_NEGATE: *top = -*top; return true;
  case TALUS_OP_ABS: *top = *top < 0 ? -*top : *top; return true;
  case TALUS_OP_GROUP: return keep_rolls(r, op, s);
  case TALUS_OP_LABEL:
    if (!keep_dice) return true;
    if (!talus_vector_reserve(r->heap, r->dice, 1)) return false;
    r->dice->items[r->dice->count++] = (talus_die){op->amount * *top, .term = r->term_index};
    return true;
  default:
    if (s->height-- < 2) return talus_notation_refuse_result(r->heap, op);
    return talus_notation_combine(op->code, top[-1], *top, top - 1) ||
           talus_notation_refuse_result(r->heap, op);
  }
}

TALUS_NOINLINE static bool roll_each_die(const talus_notation *notation, const talus_source *source,
                                         talus_dice_list *dice, bool keep_dice, int64_t *total) {
  roller r = {.source = source, .heap = source->budget->heap, .dice = dice};
  const talus_op *ops = notation->ops.items;
  stack s;
  s.height = dice->count = 0;
  s.totals[0] = 0;
  for (const talus_op *op = ops; op < ops + notation->ops.count; op = talus_op_next(op)) {
    r.term_index = (uint32_t)(op - ops);
    if (op->code > TALUS_OP_VARIABLE && op->code < TALUS_OP_PLAIN_DICE) {
      if (!apply_to_totals(&r, op, &s, keep_dice)) return false;
      continue;
    }
    s.firsts[s.height] = dice->count;
    int64_t *top = &s.totals[s.height++];
    *top = op->amount;
    if (op->code >= TALUS_OP_PLAIN_DICE && !roll_term(&r, &op, keep_dice, top)) return false;
  }
  *total = s.totals[0];
  return true;
}

bool talus_roll(const talus_notation *notation, const talus_source *source, talus_dice_list *dice,
                bool keep_dice, int64_t *total) {
  const uint64_t path = source->path ? *source->path : 0;
  bool is_known = false;
  if (source->oracle && !keep_dice &&
      !source->oracle->total(source->oracle, notation, total, &is_known))
    return false;
  const talus_op *op = notation->ops.items;
  const bool is_one_plain_term = notation->ops.count == 1 && op->code == TALUS_OP_PLAIN_DICE;
  if (!is_known && !(is_one_plain_term && !keep_dice
                         ? talus_draw_sum(source, op->amount, op->low, op->high, total)
                         : roll_each_die(notation, source, dice, keep_dice, total)))
    return false;
  // The rule sees only the total, so the path must be the same however that came about.
  if (source->path && !keep_dice) *source->path = talus_path_extend(path, (uint64_t)*total);
  return true;
}
