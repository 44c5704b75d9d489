#include "dsl/shortcuts.h"

// The bindings of a call take as much of the stack as so many levels of forms do.
enum { LEVELS_OF_A_CALL = 3 };

bool talus_dsl_refuse_depth(talus_evaluation *ev, const talus_json *node) {
  talus_error_set(&ev->heap->error, TALUS_LIMIT_EXCEEDED,
                  "more than %d levels of depth in programs that wait for each other; nest them "
                  "less, or let fewer formulas read each other",
                  TALUS_MAX_EVALUATION_DEPTH);
  return talus_dsl_locate_error(ev, node);
}

// `levels` are held besides the program's own, and both must be left also on failure.
TALUS_INLINE bool enter_program(talus_evaluation *ev, const talus_program *program,
                                uint32_t levels) {
  return talus_dsl_enter_levels(ev, levels + program->depth, program->source);
}

TALUS_INLINE bool leave_program(talus_evaluation *ev, const talus_program *program, uint32_t levels,
                                bool ok) {
  talus_dsl_leave_levels(ev, levels + program->depth);
  return ok && talus_dsl_check_steps(ev, program->body.source);
}

TALUS_INLINE bool is_fit_result(talus_evaluation *ev, const talus_program *program,
                                talus_value value) {
  const talus_type *type = program->type;
  return !type->of || talus_type_plainly_admits(type->of, value) ||
         (type->may_be_null && value.kind == TALUS_NULL) ||
         talus_dsl_check_type(ev, program->body.source, type->of, value);
}

TALUS_INLINE talus_value value_of(talus_evaluation *ev, const talus_program *program,
                                  uint32_t levels) {
  talus_value value = talus_failure();
  bool ok = enter_program(ev, program, levels);
  if (ok && program->type->kind == TALUS_TYPE_PREDICATE) {
    value.kind = talus_dsl_decide(ev, &program->body);
    ok = value.kind != TALUS_FAILED;
  } else if (ok) {
    value = program->body.evaluate(ev, &program->body);
    ok = value.kind != TALUS_FAILED && is_fit_result(ev, program, value);
  }
  return leave_program(ev, program, levels, ok) ? value : talus_failure();
}

talus_value talus_program_value(talus_evaluation *ev, const talus_program *program) {
  return value_of(ev, program, 0);
}

TALUS_INLINE talus_kind run_program(talus_evaluation *ev, const talus_program *program,
                                    uint32_t levels, size_t pending) {
  talus_string *const cause = ev->cause;
  if (program->cause) ev->cause = program->cause;
  bool holds = false;
  const bool ok = enter_program(ev, program, levels) &&
                  talus_dsl_holds(ev, &program->when, &holds) &&
                  (!holds || talus_dsl_run_block(ev, &program->body, pending));
  ev->cause = cause;
  return leave_program(ev, program, levels, ok) ? talus_boolean(holds).kind : TALUS_FAILED;
}

talus_kind talus_program_run(talus_evaluation *ev, const talus_program *program, size_t pending) {
  return run_program(ev, program, 0, pending);
}

bool talus_program_evaluate(talus_evaluation *ev, const talus_program *program,
                            talus_value *value) {
  const talus_value result =
      program->type->kind < TALUS_TYPE_EFFECTS
          ? talus_program_value(ev, program)
          : (talus_value){.kind = talus_program_run(ev, program, TALUS_MUST_WAIT)};
  if (result.kind != TALUS_FAILED) *value = result;
  return result.kind != TALUS_FAILED;
}

// For a call outside a pack. NULL on failure.
TALUS_NOINLINE static const talus_program *find_formula(talus_evaluation *ev,
                                                        const talus_form *form) {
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

// Most arguments pass on an entity that is bound.
TALUS_INLINE bool bind_argument(talus_evaluation *ev, const talus_form *form,
                                talus_cursor *cursor) {
  if (form->code == TALUS_FORM_REF && form->path->shortcut == TALUS_TO_ROOT) {
    const talus_cursor bound = talus_shortcut_to_root(ev, form->path->steps);
    if (bound.role == TALUS_ROLE_ENTITY) {
      cursor->role = bound.role;
      talus_assign(&cursor->value, &bound.value);
      ev->budget->steps++;
      return true;
    }
  }
  if (!talus_dsl_locate(ev, form, cursor)) return false;
  if (cursor->role == TALUS_ROLE_DATA && cursor->value.kind == TALUS_NULL)
    cursor->value = talus_nil();
  return true;
}

// Gives the callee, with its scope in place; or NULL, with the scope as it was.
TALUS_INLINE const talus_program *begin_call(talus_evaluation *ev, const talus_form *form,
                                             talus_binding *arguments) {
  const talus_call *call = form->call;
  const talus_program *callee = call->callee ? call->callee : find_formula(ev, form);
  if (!callee) return NULL;
  // A formula that is found only now has had no parameters passed on, so it sees all its caller
  // does.
  talus_scope scope = call->callee ? (talus_scope){0} : ev->scope;
  bool ok = talus_dsl_enter_levels(ev, LEVELS_OF_A_CALL, form->source);
  for (uint32_t i = 0; ok && i < form->count; i++) {
    arguments[i].outer = scope.innermost;
    arguments[i].name = call->parameters[i];
    ok = bind_argument(ev, &form->operands[i], &arguments[i].cursor);
    scope.innermost = &arguments[i];
  }
  talus_dsl_leave_levels(ev, LEVELS_OF_A_CALL);
  if (ok) ev->scope = scope;
  return ok ? callee : NULL;
}

talus_value talus_dsl_call(talus_evaluation *ev, const talus_form *form) {
  talus_binding arguments[TALUS_MOST_ARGUMENTS];
  const talus_scope outer = ev->scope;
  ev->budget->steps++;
  const talus_program *callee = begin_call(ev, form, arguments);
  const talus_value value = callee ? value_of(ev, callee, LEVELS_OF_A_CALL) : talus_failure();
  ev->scope = outer;
  return value;
}

bool talus_dsl_run_call(talus_evaluation *ev, const talus_form *form, size_t pending) {
  talus_binding arguments[TALUS_MOST_ARGUMENTS];
  const talus_scope outer = ev->scope;
  const talus_program *callee = begin_call(ev, form, arguments);
  for (uint32_t i = 0; callee && i < form->count; i++)
    pending = talus_pending_with(arguments[i].cursor.value, pending);
  const bool ok = callee && run_program(ev, callee, LEVELS_OF_A_CALL, pending) != TALUS_FAILED;
  ev->scope = outer;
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
