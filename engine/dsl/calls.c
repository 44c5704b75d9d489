#include "dsl/evaluation.h"

// The bindings of a call take as much of the stack as so many levels of forms do.
enum { LEVELS_OF_A_CALL = 3 };

bool talus_dsl_call(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  const talus_call *call = form->call;
  const talus_program *callee =
      call->callee ? call->callee : ev->environment->formula(ev, call->name);
  if (!callee) {
    return talus_dsl_fail(ev, form->source, "define it in the pack's rules.formulas",
                          "there is no formula %s", talus_quote(call->name).text);
  }
  if (!call->callee && !talus_can_stand_for(callee->type->kind, call->wanted)) {
    return talus_dsl_fail(ev, form->source, "", "the formula %s is not %s",
                          talus_quote(call->name).text,
                          talus_type_wanted(&(talus_type){.kind = call->wanted}).text);
  }
  const talus_scope outer = ev->scope;
  // A formula that is found only now has had no parameters passed on, so it sees all its caller
  // does.
  talus_scope scope = call->callee ? (talus_scope){0} : outer;
  talus_binding arguments[TALUS_MOST_ARGUMENTS];
  bool ok = talus_dsl_enter_levels(ev, LEVELS_OF_A_CALL, form->source);
  for (uint32_t i = 0; ok && i < form->count; i++) {
    talus_binding *argument = &arguments[i];
    argument->outer = scope.innermost;
    argument->name = call->parameters[i];
    ok = talus_dsl_locate(ev, &form->operands[i], &argument->cursor);
    if (ok && argument->cursor.role == TALUS_ROLE_DATA && argument->cursor.value.kind == TALUS_NULL)
      argument->cursor.value = talus_nil();
    scope.innermost = argument;
  }
  ev->scope = scope;
  ok = ok && talus_program_evaluate(ev, callee, value);
  ev->scope = outer;
  talus_dsl_leave_levels(ev, LEVELS_OF_A_CALL);
  return ok;
}

bool talus_dsl_compute(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  const talus_type *record = &form->effect->record;
  talus_table *arguments = talus_dsl_arguments(ev, form);
  if (!arguments || !ev->environment->compute(ev, form, arguments, value)) return false;
  if (!value->kind) *value = talus_null();
  return !record->of || talus_type_admits(record->of, *value) ||
         talus_dsl_fail(ev, form->source, "", "%s must give %s, not %s", record->noun->bytes,
                        talus_type_wanted(record->of).text, talus_json_quote_value(*value).text);
}
