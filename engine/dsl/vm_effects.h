// The instructions that apply effects, or queue them as intents. emit_effects.c says which it is.
#ifndef TALUS_DSL_VM_EFFECTS_H
#define TALUS_DSL_VM_EFFECTS_H

#include "dsl/vm_frame.h"

// A gets B, made fit for the field at position `c` of the form.
TALUS_INLINE TALUS_INSTRUCTION(check_field) {
  talus_value *value = value_at(frame, ip->a);
  talus_assign(value, value_at(frame, ip->b));
  return go_on(ev, frame, ip,
               talus_type_plainly_admits(ip->type, *value) ||
                   talus_dsl_settle_field(ev, site_of(frame, ip)->form, (uint32_t)ip->c, value));
}

// The same for a linked effect. A rule system builds those for every use of an ability, so their
// values are not copied again unless they are part of the state.
TALUS_INLINE TALUS_INSTRUCTION(settle_linked) {
  talus_value *value = value_at(frame, ip->a);
  talus_assign(value, value_at(frame, ip->b));
  const bool is_plain =
      value->kind == TALUS_NUMBER ? talus_is_storable(value->number) : !talus_is_node(*value);
  return go_on(ev, frame, ip,
               is_plain || talus_dsl_settle_linked(ev, ip->form, (uint32_t)ip->c, value));
}

// Gives the intent of the instruction's effect, and copies out its fields. A built-in effect does
// nothing if a selection has found nobody for it.
TALUS_INLINE talus_intent gather(const talus_evaluation *ev, talus_vm_frame *frame,
                                 const talus_vm_effect *effect, talus_value *fields) {
  talus_intent intent = effect->intent;
  if (!intent.cause) intent.cause = ev->cause;
  for (uint32_t i = 0; i < intent.field_count; i++)
    talus_assign(&fields[i], value_at(frame, effect->fields[i]));
  for (uint32_t i = 0; effect->may_find_nobody && i < intent.field_count; i++) {
    if (talus_is_nobody(&intent.effect->record.fields[i], fields[i]))
      intent.kind = TALUS_INTENT_NOTHING;
  }
  return intent;
}

TALUS_NOINLINE static TALUS_INSTRUCTION(apply) {
  talus_value fields[TALUS_MOST_FIELDS];
  const talus_intent intent = gather(ev, frame, ip->effect, fields);
  return go_on(ev, frame, ip,
               talus_budget_step(ev->budget, talus_steps_to_build(TALUS_INTENT_WEIGHT)) &&
                   ev->environment->apply(ev, &intent, fields));
}

TALUS_NOINLINE static TALUS_INSTRUCTION(queue) {
  talus_value fields[TALUS_MOST_FIELDS];
  const talus_intent intent = gather(ev, frame, ip->effect, fields);
  return go_on(ev, frame, ip, talus_scratch_add_intent(ev, intent, fields, intent.field_count));
}

// Applies the intents that the run has queued.
TALUS_INLINE TALUS_INSTRUCTION(flush) {
  return go_on(ev, frame, ip,
               ev->scratch->intents.count == frame->first_intent ||
                   talus_dsl_apply_queued(ev, frame->first_intent));
}

// Makes the binding in A a copy if it is part of the state, so that it keeps its value whatever is
// applied.
TALUS_INLINE TALUS_INSTRUCTION(detach) {
  talus_value *bound = value_at(frame, ip->a), value = talus_unpack(*bound).value;
  const bool ok = talus_dsl_detach(ev, &value);
  bound->number = value.number;
  return go_on(ev, frame, ip, ok);
}

TALUS_INLINE talus_instruction *
hand_over(talus_evaluation *ev, talus_vm_frame *frame, talus_instruction *ip,
          bool (*run)(talus_evaluation *ev, const talus_form *form)) {
  const talus_site *site = site_of(frame, ip);
  talus_vm_outer outer;
  const bool ok = expose_variables(ev, frame, site, &outer) && run(ev, site->form);
  hide_variables(ev, &outer);
  return go_on(ev, frame, ip, ok);
}

// These three hand the form to the function that they name. For the first, `c` says whether it is a
// loop that applies its body.
TALUS_NOINLINE static TALUS_INSTRUCTION(expand) {
  return hand_over(ev, frame, ip, ip->c ? talus_dsl_apply_loop : talus_dsl_expand);
}

TALUS_NOINLINE static TALUS_INSTRUCTION(add_closure) {
  return hand_over(ev, frame, ip, talus_dsl_add_closure);
}

TALUS_NOINLINE static TALUS_INSTRUCTION(run_compound) {
  return hand_over(ev, frame, ip, ev->environment->run_compound);
}

// Runs the form's callee. `c` says whether that may apply its effects.
TALUS_NOINLINE static TALUS_INSTRUCTION(run_call) {
  const talus_program *callee = callee_of(ev, ip->form);
  talus_vm_outer outer;
  const bool ok = expose_variables(ev, frame, site_of(frame, ip), &outer) && callee &&
                  talus_program_run(ev, callee, ip->c) != TALUS_FAILED;
  hide_variables(ev, &outer);
  return go_on(ev, frame, ip, ok);
}

// B becomes the source of what is applied, and A gets the one that was.
TALUS_INLINE TALUS_INSTRUCTION(set_source) {
  const talus_value *given = value_at(frame, ip->b);
  const talus_value source =
      given->kind == TALUS_STRING ? talus_string_value(given->string) : talus_nil();
  talus_assign(value_at(frame, ip->a), &ev->source);
  ev->source = source;
  return ip + 1;
}

// A gets the number of jobs, and the second runs those that have been queued since.
TALUS_INLINE TALUS_INSTRUCTION(count_jobs) {
  *value_at(frame, ip->a) = talus_number((double)ev->dice->jobs.count);
  return ip + 1;
}

TALUS_INLINE TALUS_INSTRUCTION(resolve) {
  return go_on(ev, frame, ip, talus_dsl_resolve(ev, (size_t)value_at(frame, ip->a)->number));
}

// Offers the form's intent, whose fields are in the registers from A on, where rules may change
// them. It goes on at `no` if one cancels it.
TALUS_NOINLINE static TALUS_INSTRUCTION(propose) {
  const talus_site *site = site_of(frame, ip);
  talus_offer offer = {site->form->operands[TALUS_PROPOSE_FIELDS].effect, value_at(frame, ip->a),
                       ev->source, site->cause ? site->cause : ev->cause, false};
  return ev->environment->propose(ev, &offer) && talus_budget_step(ev->budget, 0)
             ? branch(ip, !offer.is_cancelled)
             : fail(ev, frame, ip);
}

#endif
