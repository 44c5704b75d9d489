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

TALUS_INLINE talus_register *register_at(talus_vm_frame *frame, uint32_t place) {
  return (talus_register *)((char *)frame + place);
}

TALUS_INLINE talus_value *value_at(talus_vm_frame *frame, uint32_t place) {
  return &register_at(frame, place)->value;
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

// Puts the variables that the instruction sees in the evaluation's scope, for a function that finds
// them by name. Returns the scope to put back afterwards.
TALUS_NOINLINE static talus_scope expose_variables(talus_evaluation *ev, talus_vm_frame *frame,
                                                   const talus_instruction *ip) {
  const talus_scope outer = ev->scope;
  const talus_site *site = site_of(frame, ip);
  if (site->hides_scope) ev->scope = (talus_scope){0};
  if (!site->variables) return outer;
  talus_binding *const first = (talus_binding *)register_at(frame, frame->bytecode->bindings_start);
  talus_binding *binding = first;
  for (const talus_vm_variable *v = site->variables; v; v = v->outer, binding++)
    *binding = (talus_binding){binding + 1, v->name, talus_unpack(*value_at(frame, v->place))};
  binding[-1].outer = ev->scope.innermost;
  ev->scope.innermost = first;
  return outer;
}

#endif
