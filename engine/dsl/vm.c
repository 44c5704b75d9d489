// The virtual machine's loop. bytecode.h says what it runs.
#include "dsl/emitter.h"
#include "dsl/vm_effects.h"
#include "dsl/vm_paths.h"
#include "dsl/vm_values.h"

#define CASE(name, function)                                                                       \
  case TALUS_VM_##name: ip = function(ev, frame, ip); break;

static talus_value execute(talus_evaluation *ev, talus_vm_frame *frame, talus_instruction *ip) {
  for (talus_budget *const budget = ev->budget;;) {
    budget->steps += ip->steps;
    switch ((talus_vm_opcode)ip->opcode) {
      TALUS_OPCODES(CASE)
    case TALUS_VM_RETURN: return *value_at(frame, ip->a);
    case TALUS_VM_FAIL: return talus_failure();
    default: TALUS_UNREACHABLE();
    }
  }
}

TALUS_COLD static talus_value refuse(talus_evaluation *ev, const talus_form *form) {
  talus_dsl_locate_error(ev, form->source);
  return talus_failure();
}

TALUS_NOINLINE static talus_value run_in_new_frame(talus_evaluation *ev, const talus_form *form,
                                                   size_t pending) {
  const talus_bytecode *bytecode = form->bytecode;
  talus_vm_frame *frame = talus_heap_allocate(ev->heap, bytecode->frame_size);
  if (!frame) return refuse(ev, form);
  *frame = (talus_vm_frame){bytecode, pending};
  frame->registers[0].value = talus_nil();
  const talus_value value = execute(ev, frame, bytecode->instructions);
  talus_heap_free(ev->heap, frame, bytecode->frame_size);
  return value;
}

talus_value talus_vm_run(talus_evaluation *ev, const talus_form *form, size_t pending) {
  talus_value value;
  if (!talus_dsl_enter_levels(ev, 1, form->source) ||
      !(form->has_bytecode || talus_emit_bytecode(form))) {
    value = refuse(ev, form);
  } else if (TALUS_LIKELY(form->bytecode->spare_frame)) {
    talus_bytecode *bytecode = form->bytecode;
    talus_vm_frame *frame = bytecode->spare_frame;
    bytecode->spare_frame = NULL;
    frame->pending = pending;
    value = execute(ev, frame, bytecode->instructions);
    bytecode->spare_frame = frame;
  } else {
    value = run_in_new_frame(ev, form, pending);
  }
  talus_dsl_leave_levels(ev, 1);
  return value;
}
