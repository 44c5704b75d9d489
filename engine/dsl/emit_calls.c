// Emitting calls. Whether one is inlined follows from the programs alone, and changes no result.
#include "dsl/emitter.h"

// A pack may use one of its programs in any number of places, so that is inlined only if its code,
// with that of its callees, takes about as much memory as a call's form does. Linked programs are a
// rule system's own, and only share a budget. The last bounds the emitter's use of the C stack.
enum {
  LARGEST_INLINED_UNLINKED = 24,
  MOST_INLINED = 16384,
  DEEPEST_INLINED = TALUS_MAX_DEPTH,
};

// Counts the sizes of the programs that the form calls, and of theirs, off `*left`.
static bool callees_fit(const talus_form *form, uint32_t *left) {
  const talus_program *callee = form->code == TALUS_FORM_CALL ? form->call->callee : NULL;
  bool fit = !callee || callee->size <= *left;
  if (callee && fit) {
    *left -= callee->size;
    fit = callees_fit(&callee->when, left) && callees_fit(&callee->body, left);
  }
  for (uint32_t i = 0; fit && i < form->count; i++) fit = callees_fit(&form->operands[i], left);
  return fit;
}

static bool is_small(const talus_program *program) {
  uint32_t left = LARGEST_INLINED_UNLINKED - program->size;
  return program->size <= LARGEST_INLINED_UNLINKED && callees_fit(&program->when, &left) &&
         callees_fit(&program->body, &left);
}

static bool can_inline(const talus_emitter *e, const talus_program *callee) {
  return callee && (callee->is_linked || is_small(callee)) &&
         callee->size <= MOST_INLINED - e->inlined &&
         e->scope.depth + callee->depth <= DEEPEST_INLINED && talus_has_registers_to_spare(e);
}

// Leaves the emitter in the callee's scope. Returns the callee if it is to be inlined; or NULL.
static const talus_program *begin_call(talus_emitter *e, const talus_form *form) {
  const talus_call *call = form->call;
  talus_vm_variable *arguments = talus_emitter_allocate(e, form->count * sizeof *arguments);
  e->steps++;
  for (uint32_t i = 0; arguments && i < form->count; i++)
    arguments[i] = talus_emit_binding(e, call->parameters[i], &form->operands[i], true);
  // A formula that is found only as it runs has had no parameters passed on, so it sees all that
  // its caller does.
  if (call->callee) {
    e->scope.variables = NULL;
    e->scope.hides_scope = true;
  }
  for (uint32_t i = 0; arguments && i < form->count; i++) talus_declare_variable(e, &arguments[i]);
  if (!can_inline(e, call->callee)) return NULL;
  e->inlined += call->callee->size;
  e->scope.depth += call->callee->depth;
  return call->callee;
}

static talus_operand emit_call(talus_emitter *e, const talus_form *form, talus_register to) {
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_CALL, .a = to, .form = form});
  return (talus_operand){to, TALUS_MAY_BE_ANY_VALUE};
}

talus_operand talus_emit_call_for_value(talus_emitter *e, const talus_form *form,
                                        talus_register spare) {
  const talus_program *callee = begin_call(e, form);
  if (!callee) return emit_call(e, form, spare);
  const talus_form *body = &callee->body;
  talus_operand value = talus_emit_value(e, body, spare);
  const talus_type *type = callee->type->kind == TALUS_TYPE_EXPRESSION ? callee->type->of : NULL;
  const talus_kinds null = callee->type->may_be_null ? TALUS_MAY_BE(TALUS_NULL) : 0;
  if (!type || talus_is_only(value, talus_kinds_admitted(type) | null) ||
      (talus_is_constant(body) && talus_is_plain_result(callee, body->constant)))
    return value;
  talus_emit(e, body,
             (talus_instruction){.opcode = TALUS_VM_RESULT, .a = value.at, .program = callee});
  value.kinds &= talus_kinds_of(type) | null;
  return value;
}

void talus_emit_call_for_test(talus_emitter *e, const talus_form *form, talus_label yes,
                              talus_label no) {
  const talus_program *callee = begin_call(e, form);
  if (callee) {
    talus_emit_test(e, &callee->body, yes, no);
  } else {
    talus_emit_branch(e, form, emit_call(e, form, talus_take_registers(e, 1)).at, yes, no);
  }
}

void talus_emit_call_for_effects(talus_emitter *e, const talus_form *form, bool is_last) {
  const talus_program *callee = begin_call(e, form);
  if (callee) {
    if (callee->cause) e->scope.cause = callee->cause;
    talus_emit_guarded(e, &callee->when, &callee->body, NULL, is_last);
    return;
  }
  // What is pending must be applied before the callee's effects, but after those are evaluated. A
  // run that applies its own effects can't detach the bindings that it is given.
  talus_emit_queueing(e);
  const bool may_apply = is_last && !e->pending.may_have_queued && !talus_needs_detaching(e);
  talus_emit(e, form, (talus_instruction){.opcode = TALUS_VM_RUN, .c = may_apply, .form = form});
  e->pending.may_have_queued = !may_apply;
  if (is_last) talus_emit_applying(e, form);
}
