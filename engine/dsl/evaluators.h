// What the code for each kind of form shares, and how the compiler finds that code.
#ifndef TALUS_DSL_EVALUATORS_H
#define TALUS_DSL_EVALUATORS_H

#include "dsl/evaluation.h"

// Each gives the code for a form that has been compiled, and all within it.
talus_evaluator *talus_evaluator_for(const talus_form *form);
talus_runner *talus_runner_for(const talus_form *form);

// For those two.
talus_evaluator *talus_ref_evaluator(const talus_form *form);
talus_evaluator *talus_number_evaluator(const talus_form *form);
talus_evaluator *talus_predicate_evaluator(const talus_form *form);
talus_evaluator talus_dsl_exists, talus_dsl_call;
talus_runner talus_dsl_run_call, talus_dsl_run_deferred;
bool talus_dsl_choose(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_roll(talus_evaluation *ev, const talus_form *form, talus_value *value);
void talus_dsl_forget_notation(talus_heap *heap, talus_cached_notation *cached);
bool talus_dsl_compute(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_dsl_draw_chance(talus_evaluation *ev, double probability, bool *holds);

// For an operator that has been given the wrong kind of operand. Always false.
TALUS_COLD bool talus_dsl_refuse_operand(talus_evaluation *ev, const talus_form *form,
                                         const talus_form *operand, const char *wanted,
                                         talus_value value);

static inline bool talus_dsl_is_list(talus_evaluation *ev, talus_value value) {
  if (value.kind != TALUS_TABLE) return false;
  talus_dsl_read_keys(ev, value.node);
  return talus_table_is_list(value.table);
}

// Locates an error of the core's at the form, and gives a failure.
TALUS_COLD talus_value talus_dsl_fail_at(talus_evaluation *ev, const talus_form *form);

// Fails unless the type admits the value, whatever that may hold.
bool talus_dsl_check_type(talus_evaluation *ev, const talus_json *node, const talus_type *type,
                          talus_value value);

// Whether it is evaluated only when it is applied.
static inline bool talus_is_deferred(const talus_form *effect) {
  return effect->code == TALUS_FORM_EFFECT && effect->effect->kind >= TALUS_EFFECT_STEPS &&
         effect->effect->kind <= TALUS_EFFECT_PROPOSE;
}

// A binding keeps its value whatever is applied. So one that is part of the state needs a closure,
// which copies it.
static inline size_t talus_pending_with(talus_value bound, size_t pending) {
  return talus_is_in_state(bound) ? TALUS_MUST_WAIT : pending;
}

#endif
