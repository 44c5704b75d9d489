// Evaluating the operators that draw dice.
#include "core/dice.h"
#include "dsl/operations.h"

static bool open_dice(talus_evaluation *ev, talus_source *source) {
  if (!ev->dice) return talus_fail(&ev->heap->error, TALUS_NOT_ALLOWED, "%s", ev->no_dice);
  return talus_dice_source(ev->dice, NULL, source);
}

bool talus_dsl_pick(talus_evaluation *ev, uint32_t count, uint32_t *position) {
  talus_source source;
  int64_t face = 1;
  if (count > 1 && !(open_dice(ev, &source) && talus_draw_face(&source, 1, count, &face)))
    return false;
  *position = (uint32_t)face - 1;
  return true;
}

static bool roll_parsed(talus_evaluation *ev, const talus_notation *notation, talus_value *value) {
  talus_source source;
  int64_t total;
  // Notation can be long without drawing a die.
  if (!talus_budget_step(ev->budget, notation->ops.count - 1) || !open_dice(ev, &source) ||
      !talus_roll(notation, &source, &ev->scratch->dice, false, &total)) {
    return false;
  }
  *value = talus_number((double)total);
  return true;
}

// For notation with variables, whose values are known only now.
static bool parse_and_roll(talus_evaluation *ev, const talus_string *text,
                           const talus_value *variables, talus_value *value) {
  talus_notation notation;
  if (!talus_budget_step(ev->budget, text->length) ||
      !talus_notation_parse(ev->heap, text, variables, &notation))
    return false;
  const bool ok = roll_parsed(ev, &notation, value);
  talus_notation_free(ev->heap, &notation);
  return ok;
}

// Notation that was computed has no operands for its variables, so they are the bindings' names.
TALUS_COLD static bool roll_with_bindings(talus_evaluation *ev, const talus_string *text,
                                          const talus_notation *notation, talus_value *value) {
  talus_value variables[TALUS_MAX_VARIABLES];
  for (size_t i = 0; i < notation->variables.count; i++) {
    const talus_variable part = notation->variables.items[i];
    talus_string *name = talus_string_intern(ev->heap, text->bytes + part.start, part.length);
    if (!name) return false;
    variables[i] = talus_dsl_bound(ev, name);
    talus_string_release(ev->heap, name);
  }
  return parse_and_roll(ev, text, variables, value);
}

TALUS_NOINLINE static bool roll_with_operands(talus_evaluation *ev, const talus_form *form,
                                              talus_value *value) {
  talus_value variables[TALUS_MAX_VARIABLES];
  for (uint32_t i = 0; i < form->count; i++) {
    if (!talus_dsl_evaluate(ev, &form->operands[i], &variables[i])) return false;
  }
  return parse_and_roll(ev, form->source->string, variables, value);
}

// Notation that a program computes, such as "2d20kh1" for advantage, is mostly one of a few texts.
static bool roll_computed(talus_evaluation *ev, talus_string *text, talus_value *value) {
  enum { LONGEST_CACHED = 32 };
  talus_cached_notation *cached = &ev->scratch->notations[text->hash % TALUS_CACHED_NOTATIONS];
  // This is spent even if it is cached, so that the cache can't change where a limit is passed.
  if (!talus_budget_step(ev->budget, text->length)) return false;
  if (cached->text != text) {
    talus_dsl_forget_notation(ev->heap, cached);
    if (!talus_notation_parse(ev->heap, text, NULL, &cached->notation)) return false;
    cached->text = talus_retain(talus_string_value(text)).string;
  }
  const bool ok = cached->notation.variables.count
                      ? roll_with_bindings(ev, text, &cached->notation, value)
                      : roll_parsed(ev, &cached->notation, value);
  if (text->length > LONGEST_CACHED) talus_dsl_forget_notation(ev->heap, cached);
  return ok;
}

void talus_dsl_forget_notation(talus_heap *heap, talus_cached_notation *cached) {
  if (!cached->text) return;
  talus_string_release(heap, cached->text);
  talus_notation_free(heap, &cached->notation);
  cached->text = NULL;
}

bool talus_dsl_roll(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  if (!form->count) return roll_parsed(ev, form->notation, value);
  if (form->notation) return roll_with_operands(ev, form, value);
  talus_value text;
  if (!talus_dsl_evaluate(ev, form->operands, &text)) return false;
  if (text.kind != TALUS_STRING)
    return talus_dsl_refuse_operand(ev, form, form->operands, "dice notation", text);
  return roll_computed(ev, text.string, value);
}

bool talus_dsl_draw_chance(talus_evaluation *ev, double probability, bool *holds) {
  talus_source source;
  *holds = probability >= 1;
  if (probability <= 0 || probability >= 1) return true;
  return open_dice(ev, &source) && talus_draw_chance(&source, probability, holds);
}

// `weights` has room for them all. Those of 0 are left out of the draw, so a forced face counts
// only the others.
static bool draw_position(talus_evaluation *ev, const talus_form *form, const talus_table *list,
                          double *weights, talus_value *position) {
  size_t count = 0, drawn;
  for (uint32_t i = 0; i < list->count; i++) {
    const talus_value weight = talus_table_item(list, i);
    if (weight.kind != TALUS_NUMBER || !(weight.number >= 0 && talus_is_storable(weight.number)))
      return talus_dsl_refuse_operand(ev, form, form->operands, "numbers from 0 to 2^53", weight);
    if (weight.number > 0) weights[count++] = weight.number;
  }
  *position = talus_null();
  if (!count) return true;
  talus_source source;
  if (!open_dice(ev, &source) || !talus_draw_weighted(&source, weights, count, &drawn))
    return false;
  uint32_t i = 0;
  while (talus_table_item(list, i).number == 0 || drawn--) i++;
  *position = talus_number(i);
  return true;
}

bool talus_dsl_weighted(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  talus_value list;
  if (!talus_dsl_evaluate(ev, form->operands, &list)) return false;
  if (!talus_dsl_is_list(ev, list))
    return talus_dsl_refuse_operand(ev, form, form->operands, "a list of weights", list);
  if (!talus_budget_step(ev->budget, list.table->count)) return false;
  const size_t size = (list.table->count + 1) * sizeof(double);
  double *weights = talus_heap_allocate(ev->heap, size);
  const bool ok = weights && draw_position(ev, form, list.table, weights, value);
  talus_heap_free(ev->heap, weights, size);
  return ok;
}
