// The virtual machine's loop. bytecode.h says what it runs.
#include "dsl/emitter.h"
#include "dsl/vm_effects.h"
#include "dsl/vm_paths.h"
#include "dsl/vm_values.h"

// A processor predicts the next instruction better if each has a jump of its own. That needs the
// labels as values of GCC and Clang.
#ifdef __GNUC__
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
#define LABEL(name, function) &&TALUS_VM_##name,
#define NEXT_INSTRUCTION()                                                                         \
  budget->steps += ip->steps;                                                                      \
  goto *labels[ip->opcode]
#define BEGIN()                                                                                    \
  static const void *const labels[] = {TALUS_OPCODES(LABEL) LABEL(RETURN, ) LABEL(FAIL, )};        \
  NEXT_INSTRUCTION();
#define CASE(opcode) opcode
#else
#define NEXT_INSTRUCTION() goto next
#define BEGIN()                                                                                    \
  next:                                                                                            \
  budget->steps += ip->steps;                                                                      \
  switch (ip->opcode)
#define CASE(opcode) case opcode
#endif

#define CARRY_OUT(name, function)                                                                  \
  CASE(TALUS_VM_##name) : ip = function(ev, frame, ip);                                            \
  NEXT_INSTRUCTION();

static talus_value execute(talus_evaluation *ev, talus_vm_frame *frame, talus_instruction *ip) {
  talus_budget *const budget = ev->budget;
  // clang-format off
  BEGIN() {
    TALUS_OPCODES(CARRY_OUT)
    CASE(TALUS_VM_RETURN): return *value_at(frame, ip->a);
    CASE(TALUS_VM_FAIL):;
  }
  // clang-format on
  return talus_failure();
}

#ifdef __GNUC__
#pragma GCC diagnostic pop
#endif

TALUS_INLINE talus_value run_in_own_frame(talus_evaluation *ev, talus_bytecode *bytecode) {
  bytecode->is_running = true;
  bytecode->frame->first_intent = ev->scratch->intents.count;
  const talus_value value = execute(ev, bytecode->frame, bytecode->instructions);
  bytecode->is_running = false;
  return value;
}

TALUS_COLD static talus_value refuse(talus_evaluation *ev, const talus_form *form) {
  talus_dsl_locate_error(ev, form->source);
  return talus_failure();
}

// Whether the version was made for how this run begins. It gives the creatures that it reads.
TALUS_INLINE bool fits(const talus_evaluation *ev, const talus_bytecode *bytecode, bool may_apply,
                       talus_value *creatures) {
  for (int i = 0; i < TALUS_CREATURE_COUNT; i++) {
    if (!bytecode->creatures[i]) continue;
    const talus_value bound = talus_scope_find(&ev->scope, bytecode->creatures[i]);
    if (talus_is_bound_to_id(bound) != bytecode->is_id[i]) return false;
    creatures[i] = bytecode->is_id[i] ? talus_string_value(bound.string) : bound;
  }
  return bytecode->may_apply == may_apply;
}

// For any run but the usual one, which fits the newest version. NULL on failure.
TALUS_NOINLINE static talus_bytecode *find_version(talus_evaluation *ev, const talus_form *form,
                                                   bool may_apply) {
  talus_value creatures[TALUS_CREATURE_COUNT];
  talus_bytecode *bytecode = form->has_bytecode ? form->bytecode : NULL;
  while (bytecode && !fits(ev, bytecode, may_apply, creatures)) bytecode = bytecode->other_version;
  if (!bytecode && talus_emit_bytecode(form, &ev->scope, may_apply)) bytecode = form->bytecode;
  if (bytecode && !bytecode->is_running)
    (void)fits(ev, bytecode, may_apply, bytecode->frame->creatures);
  return bytecode;
}

// For a run within another of the same bytecode.
TALUS_NOINLINE static talus_value run_in_new_frame(talus_evaluation *ev, const talus_form *form,
                                                   const talus_bytecode *bytecode) {
  const size_t constants = bytecode->constants_size, size = constants + bytecode->frame_size;
  char *block = talus_heap_allocate(ev->heap, size);
  if (!block) return refuse(ev, form);
  memcpy(block, (char *)bytecode->frame - constants, constants);
  talus_vm_frame *frame = (talus_vm_frame *)(block + constants);
  *frame = (talus_vm_frame){.bytecode = bytecode, .first_intent = ev->scratch->intents.count};
  (void)fits(ev, bytecode, bytecode->may_apply, frame->creatures);
  const talus_value value = execute(ev, frame, bytecode->instructions);
  talus_heap_free(ev->heap, block, size);
  return value;
}

// Runs wait for each other up to TALUS_MAX_EVALUATION_DEPTH, so what is rare is kept out of this
// function's part of the C stack.
talus_value talus_vm_run(talus_evaluation *ev, const talus_form *form, bool may_apply) {
  talus_bytecode *bytecode = form->bytecode;
  talus_value value = talus_failure();
  if (talus_dsl_enter_levels(ev, 1, form->source)) {
    if (!TALUS_LIKELY(form->has_bytecode && !bytecode->is_running &&
                      fits(ev, bytecode, may_apply, bytecode->frame->creatures)))
      bytecode = find_version(ev, form, may_apply);
    value = !bytecode              ? refuse(ev, form)
            : bytecode->is_running ? run_in_new_frame(ev, form, bytecode)
                                   : run_in_own_frame(ev, bytecode);
  }
  talus_dsl_leave_levels(ev, 1);
  return value;
}
