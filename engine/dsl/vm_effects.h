// The instructions that add intents, and have them applied.
#ifndef TALUS_DSL_VM_EFFECTS_H
#define TALUS_DSL_VM_EFFECTS_H

#include "dsl/vm_frame.h"

// Makes A fit for the field at position `c` of the form.
TALUS_INLINE TALUS_INSTRUCTION(check_field) {
  talus_value *value = value_at(frame, ip->a);
  return go_on(ev, frame, ip,
               talus_type_plainly_admits(ip->type, *value) ||
                   talus_dsl_settle_field(ev, site_of(frame, ip)->form, ip->c, value));
}

// Adds the form's intent, whose fields are in the `c` registers from A on. Gives it, or NULL.
TALUS_INLINE talus_intent *add_intent(talus_evaluation *ev, const talus_instruction *ip,
                                      talus_intent_kind kind) {
  return talus_scratch_add_intent(ev, talus_intent_of(kind, ip->form), NULL, ip->c)
             ? &ev->scratch->intents.items[ev->scratch->intents.count - 1]
             : NULL;
}

// A built-in effect does nothing if a selection has found nobody for it.
TALUS_NOINLINE static TALUS_INSTRUCTION(add_effect) {
  talus_intent *intent = add_intent(ev, ip, TALUS_INTENT_EFFECT);
  if (!intent) return fail(ev, frame, ip);
  talus_value *fields = talus_intent_fields(ev, intent);
  const talus_register *given = register_at(frame, ip->a);
  for (size_t i = 0, count = ip->c; i < count; i++) {
    talus_assign(&fields[i], &given[i].value);
    if (fields[i].kind == TALUS_NULL &&
        talus_is_nobody(&intent->effect->record.fields[i], fields[i]))
      intent->kind = TALUS_INTENT_NOTHING;
  }
  return ip + 1;
}

// A rule system builds linked effects for every use of an ability, so their values are not copied
// again unless they are part of the state. Nor is the table that a `put` writes in.
TALUS_NOINLINE static TALUS_INSTRUCTION(add_linked) {
  const talus_intent *intent = add_intent(ev, ip, TALUS_INTENT_LINKED);
  if (!intent) return fail(ev, frame, ip);
  talus_value *fields = talus_intent_fields(ev, intent);
  const talus_register *given = register_at(frame, ip->a);
  const size_t first_settled = intent->effect->kind >= TALUS_EFFECT_PUT ? TALUS_PUT_IN + 1 : 0;
  for (size_t i = 0, count = ip->c; i < count; i++) {
    talus_value *value = &fields[i];
    talus_assign(value, &given[i].value);
    const bool is_plain =
        value->kind == TALUS_NUMBER ? talus_is_storable(value->number) : !talus_is_node(*value);
    if (!is_plain && i >= first_settled &&
        !talus_dsl_settle_linked(ev, ip->form, (uint32_t)i, value))
      return fail(ev, frame, ip);
  }
  return ip + 1;
}

TALUS_INLINE bool with_variables(talus_evaluation *ev, talus_vm_frame *frame,
                                 const talus_instruction *ip,
                                 bool (*run)(talus_evaluation *ev, const talus_form *form)) {
  const talus_scope outer = expose_variables(ev, frame, ip);
  const bool ok = run(ev, site_of(frame, ip)->form);
  ev->scope = outer;
  return ok;
}

// These three hand the form to the function that they name.

TALUS_NOINLINE static TALUS_INSTRUCTION(expand) {
  return go_on(ev, frame, ip, with_variables(ev, frame, ip, talus_dsl_expand));
}

TALUS_NOINLINE static TALUS_INSTRUCTION(add_closure) {
  return go_on(ev, frame, ip, with_variables(ev, frame, ip, talus_dsl_add_closure));
}

TALUS_NOINLINE static TALUS_INSTRUCTION(run_simultaneously) {
  return go_on(ev, frame, ip, with_variables(ev, frame, ip, ev->environment->run_simultaneously));
}

// Whether intents may be applied here. The registers from B up to A hold what has been bound since
// that was last asked. A binding keeps its value whatever is applied, so one that is part of the
// state needs a closure, which copies it.
TALUS_INLINE bool may_apply(talus_vm_frame *frame, const talus_instruction *ip) {
  const talus_register *end = register_at(frame, ip->a);
  for (const talus_register *bound = register_at(frame, ip->b); bound < end; bound++) {
    if (talus_is_in_state(talus_unpack(bound->value).value)) return false;
  }
  return frame->pending != TALUS_MUST_WAIT;
}

// Runs the form's callee. `c` says whether nothing is left to evaluate after it.
TALUS_NOINLINE static TALUS_INSTRUCTION(run_call) {
  const talus_program *callee = callee_of(ev, ip->form);
  const size_t pending = ip->c && may_apply(frame, ip) ? frame->pending : TALUS_MUST_WAIT;
  const talus_scope outer = expose_variables(ev, frame, ip);
  const bool ok = callee && talus_program_run(ev, callee, pending) != TALUS_FAILED;
  ev->scope = outer;
  return go_on(ev, frame, ip, ok);
}

// These two exchange A with the evaluation's field, and so are undone by doing them again.

TALUS_INLINE TALUS_INSTRUCTION(swap_cause) {
  talus_string *const cause = ev->cause;
  ev->cause = value_at(frame, ip->a)->string;
  value_at(frame, ip->a)->string = cause;
  return ip + 1;
}

TALUS_INLINE TALUS_INSTRUCTION(swap_source) {
  talus_value *given = value_at(frame, ip->a), source;
  talus_assign(&source, &ev->source);
  ev->source = given->kind == TALUS_STRING ? talus_string_value(given->string) : talus_nil();
  talus_assign(given, &source);
  return ip + 1;
}

// For `firstOf`: A notes how many effects there have been, and the second tests for any more.

TALUS_INLINE TALUS_INSTRUCTION(note_progress) {
  talus_register *noted = register_at(frame, ip->a);
  noted->progress.kind = TALUS_NIL;
  noted->progress.intents = (uint32_t)ev->scratch->intents.count;
  noted->progress.applied_at_once = ev->scratch->applied_at_once;
  return ip + 1;
}

TALUS_INLINE TALUS_INSTRUCTION(test_progress) {
  const talus_register *noted = register_at(frame, ip->a);
  return branch(ip, noted->progress.intents != (uint32_t)ev->scratch->intents.count ||
                        noted->progress.applied_at_once != ev->scratch->applied_at_once);
}

TALUS_INLINE bool apply_pending(talus_evaluation *ev, const talus_vm_frame *frame) {
  if (ev->scratch->intents.count == frame->pending) return true;
  const bool ok = ev->environment->apply(ev, frame->pending);
  talus_scratch_drop_intents(ev->scratch, frame->pending);
  return ok;
}

// Begins an effect such as `steps`: applies what is pending, and notes the scratch in A and the
// queue in the register after it. If it must wait, it makes a closure instead, and goes on at `no`.
TALUS_INLINE TALUS_INSTRUCTION(begin_list) {
  if (!may_apply(frame, ip)) {
    talus_instruction *next = add_closure(ev, frame, ip);
    return next == ip + 1 ? go(ip, ip->no) : next;
  }
  ev->scratch->applied_at_once++;
  if (!apply_pending(ev, frame)) return fail(ev, frame, ip);
  talus_register *noted = register_at(frame, ip->a);
  noted[0].mark.values = ev->scratch->values.count;
  noted[0].mark.weight = ev->scratch->weight;
  noted[1].jobs = ev->dice->jobs.count;
  return ip + 1;
}

// Applies the list that has been evaluated, and takes the scratch back to what A has noted.
TALUS_INLINE bool apply_list(talus_evaluation *ev, talus_vm_frame *frame,
                             const talus_instruction *ip) {
  if (!talus_budget_step(ev->budget, 0) || !apply_pending(ev, frame)) return false;
  const talus_register *noted = register_at(frame, ip->a);
  talus_scratch_end_values(ev, noted->mark.values, noted->mark.weight);
  return true;
}

TALUS_INLINE TALUS_INSTRUCTION(end_list) {
  return go_on(ev, frame, ip, apply_list(ev, frame, ip));
}

// The same, and then it runs the jobs that have been queued since.
TALUS_INLINE TALUS_INSTRUCTION(resolve) {
  const size_t first = register_at(frame, ip->a)[1].jobs;
  return go_on(ev, frame, ip,
               apply_list(ev, frame, ip) &&
                   (ev->dice->jobs.count == first || ev->environment->run_jobs(ev, first)));
}

// Offers the form's intent, whose fields are in the registers from B on. Unless it is cancelled, A
// gets it as the rules have left it.
TALUS_NOINLINE static TALUS_INSTRUCTION(propose) {
  const talus_form *form = site_of(frame, ip)->form;
  talus_value fields[TALUS_MOST_FIELDS], *intent = value_at(frame, ip->a);
  for (uint32_t i = 0; i < form->operands[TALUS_PROPOSE_FIELDS].count; i++)
    talus_assign(&fields[i], &register_at(frame, ip->b)[i].value);
  return ev->environment->propose(ev, form, fields, intent)
             ? branch(ip, intent->kind != TALUS_FALSE)
             : fail(ev, frame, ip);
}

#endif
