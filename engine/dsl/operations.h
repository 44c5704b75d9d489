// What the instructions of the virtual machine hand their rarer or longer work to.
#ifndef TALUS_DSL_OPERATIONS_H
#define TALUS_DSL_OPERATIONS_H

#include "dsl/evaluation.h"

// refs.c

// Follows the path of a REF or an EXISTS from the scope, a step at a time. The verdict is whether
// it has led to anything. A `ref` with no `else` never gives false: it fails, or gives null.
talus_kind talus_dsl_follow(talus_evaluation *ev, const talus_form *form, talus_cursor *cursor);

// numbers.c

// Gives `operands[0]` the result. For a fold, the second is the form's operand at that position.
// With a position of 0, they are all the form's operands.
bool talus_dsl_calculate(talus_evaluation *ev, const talus_form *form, uint32_t position,
                         talus_value *operands);

// predicates.c

// Sets `*order` to -1, 0 or 1. Fails unless both are strings.
bool talus_dsl_compare_texts(talus_evaluation *ev, const talus_form *form, talus_value a,
                             talus_value b, int *order);

// The verdict of `test`.
talus_kind talus_dsl_truth(talus_evaluation *ev, const talus_value *packed);
bool talus_dsl_is_in(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_chance(talus_evaluation *ev, const talus_form *form, talus_value *value);

// operators.c, and the files that it hands some operators to

// The value of an operator that has no instruction of its own.
bool talus_dsl_operate(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_choose(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_roll(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_weighted(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_compute(talus_evaluation *ev, const talus_form *form, talus_value *value);

void talus_dsl_forget_notation(talus_heap *heap, talus_cached_notation *cached);
bool talus_dsl_draw_chance(talus_evaluation *ev, double probability, bool *holds);

// calls.c

// For a call whose callee is not known until it runs. NULL on failure.
const talus_program *talus_dsl_find_formula(talus_evaluation *ev, const talus_form *form);

// For a value that talus_is_plain_result does not accept. Fails unless the program may give it.
bool talus_dsl_check_result(talus_evaluation *ev, const talus_program *program, talus_value value);

// effects.c

// Whether the value of that operand is plainly fit for the field as it is. A string that is written
// out was checked as it was compiled.
static inline bool talus_is_settled(const talus_type *field, const talus_form *operand,
                                    talus_value value) {
  return value.kind ? talus_type_plainly_admits(field, value) ||
                          (value.kind == TALUS_STRING && operand->code == TALUS_FORM_CONSTANT)
                    : !field->fallback.kind;
}

// Whether that value of a linked effect goes into the log or the state.
static inline bool talus_is_stored(const talus_form *form, uint32_t position) {
  return form->effect->kind == TALUS_EFFECT_LOG ||
         (form->effect->kind == TALUS_EFFECT_PUT && position == TALUS_PUT_VALUE);
}

// What talus_dsl_evaluate_field does once it has the operand's value.
bool talus_dsl_settle_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                            talus_value *value);

// For a value of a linked effect that is a node, or too large a number.
bool talus_dsl_settle_linked(talus_evaluation *ev, const talus_form *form, uint32_t position,
                             talus_value *value);

// Adds the intents of a `repeat`, a `forEach` or a custom effect.
bool talus_dsl_expand(talus_evaluation *ev, const talus_form *form);

// The same for one of the first two, but it may apply the body each time.
bool talus_dsl_apply_loop(talus_evaluation *ev, const talus_form *form);

// closures.c

bool talus_dsl_add_closure(talus_evaluation *ev, const talus_form *form);

// Whether it is evaluated only when it is applied.
static inline bool talus_is_deferred(const talus_form *effect) {
  return effect->code == TALUS_FORM_EFFECT && effect->effect->kind >= TALUS_EFFECT_STEPS &&
         effect->effect->kind <= TALUS_EFFECT_PROPOSE;
}

// Those that take the most stack while they evaluate an operand count as one more level of depth:
// `choose`, a game's own operators and effects, `repeat` and `forEach`.
enum { TALUS_LEVELS_OF_A_LARGE_FRAME = 1 };

// What running a closure takes, besides its bindings. A loop that applies its body counts the same.
enum { TALUS_LEVELS_OF_A_CLOSURE = 3 };

// For an operator that has been given the wrong kind of operand. Always false.
TALUS_COLD bool talus_dsl_refuse_operand(talus_evaluation *ev, const talus_form *form,
                                         const talus_form *operand, const char *wanted,
                                         talus_value value);

static inline bool talus_dsl_is_list(talus_evaluation *ev, talus_value value) {
  if (value.kind != TALUS_TABLE) return false;
  talus_dsl_read_keys(ev, value.node);
  return talus_table_is_list(value.table);
}

// Fails unless the type admits the value, whatever that may hold.
bool talus_dsl_check_type(talus_evaluation *ev, const talus_json *node, const talus_type *type,
                          talus_value value);

#endif
