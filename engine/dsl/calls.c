// Running whole programs, and a game's own operators.
#include "dsl/operations.h"

bool talus_dsl_refuse_depth(talus_evaluation *ev, const talus_json *node) {
  talus_error_set(&ev->heap->error, TALUS_LIMIT_EXCEEDED,
                  "more than %d levels of depth in programs that wait for each other; nest them "
                  "less, or let fewer formulas read each other",
                  TALUS_MAX_EVALUATION_DEPTH);
  return talus_dsl_locate_error(ev, node);
}

bool talus_dsl_check_result(talus_evaluation *ev, const talus_program *program, talus_value value) {
  return talus_dsl_check_type(ev, program->body.source, program->type->of, value);
}

talus_value talus_program_value(talus_evaluation *ev, const talus_program *program) {
  talus_value value;
  if (!talus_dsl_evaluate(ev, &program->body, &value)) return talus_failure();
  const bool is_fit =
      program->type->kind == TALUS_TYPE_PREDICATE
          ? talus_dsl_verdict(ev, &program->body, value) != TALUS_FAILED
          : talus_is_plain_result(program, value) || talus_dsl_check_result(ev, program, value);
  return is_fit && talus_dsl_check_steps(ev, program->body.source) ? value : talus_failure();
}

talus_kind talus_program_run(talus_evaluation *ev, const talus_program *program, bool may_apply) {
  talus_string *const cause = ev->cause;
  if (program->cause) ev->cause = program->cause;
  bool holds = false;
  const bool ok = talus_dsl_holds(ev, &program->when, &holds) &&
                  (!holds || talus_dsl_run_block(ev, &program->body, may_apply)) &&
                  talus_dsl_check_steps(ev, program->body.source);
  ev->cause = cause;
  return ok ? talus_boolean(holds).kind : TALUS_FAILED;
}

bool talus_program_evaluate(talus_evaluation *ev, const talus_program *program,
                            talus_value *value) {
  const talus_value result = program->type->kind < TALUS_TYPE_EFFECTS
                                 ? talus_program_value(ev, program)
                                 : (talus_value){.kind = talus_program_run(ev, program, false)};
  if (result.kind != TALUS_FAILED) *value = result;
  return result.kind != TALUS_FAILED;
}

const talus_program *talus_dsl_find_formula(talus_evaluation *ev, const talus_form *form) {
  const talus_call *call = form->call;
  const talus_program *callee = ev->environment->formula(ev, call->name);
  if (!callee) {
    talus_dsl_set_error(ev, form->source, "define it in the pack's rules.formulas",
                        "there is no formula %s", talus_quote(call->name).text);
  } else if (!talus_can_stand_for(callee->type->kind, call->wanted)) {
    talus_dsl_set_error(ev, form->source, "", "the formula %s is not %s",
                        talus_quote(call->name).text,
                        talus_type_wanted(&(talus_type){.kind = call->wanted}).text);
    return NULL;
  }
  return callee;
}

TALUS_COLD static bool refuse_result(talus_evaluation *ev, const talus_form *form,
                                     talus_value value) {
  const talus_type *record = &form->effect->record;
  return talus_dsl_fail(ev, form->source, "", "%s must give %s, not %s", record->noun->bytes,
                        talus_type_wanted(record->of).text, talus_json_quote_value(value).text);
}

bool talus_dsl_compute(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  talus_table *arguments = talus_dsl_arguments(ev, form);
  ev->scratch->custom_operations++;
  if (!arguments || !ev->environment->compute(ev, form, arguments, value)) return false;
  if (!value->kind) *value = talus_null();
  const talus_type *wanted = form->effect->record.of;
  return !wanted || talus_type_admits(wanted, *value) || refuse_result(ev, form, *value);
}
