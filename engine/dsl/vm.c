// The virtual machine's loop. bytecode.h says what it runs.
#include "dsl/emitter.h"
#include "dsl/vm_effects.h"
#include "dsl/vm_paths.h"
#include "dsl/vm_values.h"

// Where a compiler has the addresses of labels, each instruction jumps to the next by itself, as
// those of Lua do. The processor predicts such jumps far better than the one jump of a switch.
#if defined(__GNUC__) && !defined(__wasm__) && !defined(TALUS_NO_JUMP_TABLE)
#pragma GCC diagnostic ignored "-Wpedantic"
#define LABEL_OF(name, function) &&run_##name,
#define JUMP_TABLE                                                                                 \
  static const void *const labels[] = {TALUS_OPCODES(LABEL_OF) && run_RETURN, &&run_FAIL}
#define DISPATCH goto *labels[ip->opcode];
#define CASE(name) run_##name
#define NEXT                                                                                       \
  budget->steps += ip->steps;                                                                      \
  DISPATCH
#else
#define JUMP_TABLE
#define DISPATCH switch ((talus_vm_opcode)ip->opcode)
#define CASE(name) case TALUS_VM_##name
#define NEXT continue
#endif

#define RUN(name, function)                                                                        \
  CASE(name) : ip = function(ev, frame, ip);                                                       \
  NEXT;

static talus_value execute(talus_evaluation *ev, talus_vm_frame *frame, talus_instruction *ip) {
  JUMP_TABLE;
  talus_budget *const budget = ev->budget;
  for (;;) {
    budget->steps += ip->steps;
    DISPATCH {
      TALUS_OPCODES(RUN)
      CASE(RETURN) : return *value_at(frame, ip->a);
      CASE(FAIL) : return talus_failure();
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
