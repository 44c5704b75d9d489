// What the virtual machine's instructions share. Only vm.c includes this and the other vm_ headers:
// their functions are inlined into its loop.
//
// Each instruction is a function of the evaluation, the frame and the instruction itself. It
// returns the instruction to go on with.
#ifndef TALUS_DSL_VM_FRAME_H
#define TALUS_DSL_VM_FRAME_H

#include "dsl/bytecode.h"
#include "dsl/operations.h"

#define TALUS_INSTRUCTION(name)                                                                    \
  talus_instruction *name(TALUS_UNUSED talus_evaluation *ev, TALUS_UNUSED talus_vm_frame *frame,   \
                          talus_instruction *ip)

TALUS_INLINE talus_value *value_at(talus_vm_frame *frame, talus_register at) {
  return (talus_value *)((char *)frame + at);
}

TALUS_INLINE talus_instruction *go(talus_instruction *ip, int32_t distance) {
  return (talus_instruction *)((char *)ip + distance);
}

TALUS_INLINE talus_instruction *branch(talus_instruction *ip, bool holds) {
  return holds ? go(ip, ip->yes) : go(ip, ip->no);
}

static inline const talus_site *site_of(const talus_vm_frame *frame, const talus_instruction *ip) {
  return &frame->bytecode->sites[ip - frame->bytecode->instructions];
}

// The error has been set. Unless it has a place already, it gets that of the instruction's form.
TALUS_COLD static TALUS_INSTRUCTION(fail) {
  static const talus_instruction failure = {.opcode = TALUS_VM_FAIL};
  talus_dsl_locate_error(ev, site_of(frame, ip)->form->source);
  return (talus_instruction *)&failure;
}

TALUS_INLINE talus_instruction *go_on(talus_evaluation *ev, talus_vm_frame *frame,
                                      talus_instruction *ip, bool ok) {
  return TALUS_LIKELY(ok) ? ip + 1 : fail(ev, frame, ip);
}

TALUS_INLINE talus_instruction *branch_on(talus_evaluation *ev, talus_vm_frame *frame,
                                          talus_instruction *ip, talus_kind verdict) {
  return verdict == TALUS_FAILED ? fail(ev, frame, ip) : branch(ip, verdict == TALUS_TRUE);
}

// NULL on failure.
static inline const talus_program *callee_of(talus_evaluation *ev, const talus_form *form) {
  return form->call->callee ? form->call->callee : talus_dsl_find_formula(ev, form);
}

// Builds the table of a variable that is a record, unless it has been built.
TALUS_COLD static bool build_record(talus_evaluation *ev, talus_vm_frame *frame,
                                    const talus_vm_variable *variable) {
  const talus_vm_record *record = variable->record;
  talus_value *made = value_at(frame, variable->value.at);
  if (made->kind) return true;
  talus_table *table = talus_scratch_table_for(ev, record->count);
  if (!table) return false;
  table->node.is_object = true;
  *made = talus_table_value(table);
  for (uint32_t i = 0; i < record->count; i++) {
    const talus_value value = *value_at(frame, record->fields[i].value.at);
    if (!talus_is_nothing(value) &&
        !talus_scratch_add(ev, table, talus_string_key(record->fields[i].name), value))
      return false;
  }
  return true;
}

// What an instruction puts back once the function that it has handed its work to returns.
typedef struct {
  talus_scope scope;
  talus_string *cause;
} talus_vm_outer;

// Puts the variables that the instruction sees in the evaluation's scope, for a function that finds
// them by name. Hide them again even if this fails.
TALUS_NOINLINE static bool expose_variables(talus_evaluation *ev, talus_vm_frame *frame,
                                            const talus_site *site, talus_vm_outer *outer) {
  *outer = (talus_vm_outer){ev->scope, ev->cause};
  if (site->cause) ev->cause = site->cause;
  if (site->hides_scope) ev->scope = (talus_scope){0};
  if (!site->variables) return true;
  talus_binding *const first = (talus_binding *)((char *)frame + frame->bytecode->bindings_start);
  talus_binding *binding = first;
  for (const talus_vm_variable *v = site->variables; v; v = v->outer, binding++) {
    if (v->record && site->needs_records && !build_record(ev, frame, v)) return false;
    talus_value value = *value_at(frame, v->value.at);
    if (value.kind == TALUS_NULL && v->is_argument) value.kind = TALUS_NIL;
    *binding = (talus_binding){binding + 1, v->name, talus_unpack(value)};
  }
  binding[-1].outer = ev->scope.innermost;
  ev->scope.innermost = first;
  return true;
}

TALUS_INLINE void hide_variables(talus_evaluation *ev, const talus_vm_outer *outer) {
  ev->scope = outer->scope;
  ev->cause = outer->cause;
}

#endif
