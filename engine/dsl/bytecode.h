// Bytecode: what a tree of forms (form.h) is turned into, the first time that it is evaluated.
//
// A tree is easy to check, but slow to walk: each `if`, `all`, `let` and `call` is a C function
// that does little but call the next, and each binding is searched for by name. In bytecode those
// forms are gone. A predicate is jumps, a binding is a register, and a small callee is inlined.
// What is left is the reading, the arithmetic and the effects.
//
// Only the forms that programs are full of have instructions of their own. Any other, such as
// `select` or `forEach`, is one instruction that calls its C function. That evaluates the operands
// with talus_dsl_evaluate, so each of those gets bytecode of its own in turn. Such a function finds
// bindings by name, so for its duration the registers that hold them are put in the evaluation's
// scope.
//
//   emitter.h  says how bytecode is made
//   vm.c       runs it
//
// Making bytecode costs no steps and counts toward no limit, so nothing that a game can see depends
// on whether a program has run before. emit_calls.c bounds its size. It is never saved.
#ifndef TALUS_DSL_BYTECODE_H
#define TALUS_DSL_BYTECODE_H

#include "dsl/evaluation.h"

// Each opcode, and the function that carries it out. The comment on that says what its operands
// mean. `A` and `B` stand for the registers that `a` and `b` name.
// clang-format off
#define TALUS_OPCODES(X) \
  /* vm_paths.h. These are followed by the steps of their path. */ \
  X(READ_ROOT, read_root) X(READ_ID, read_id) X(READ_MEMBER, read_member) X(READ_PART, read_part) \
  X(READ_STAT, read_stat) X(READ_DATA, read_data) X(READ_SLICE, read_slice) X(FOLLOW, follow) \
  /* Like those, these go on at `yes` or at `no`. */ \
  X(JUMP, jump) X(VERDICT, test_verdict) X(TEST, test_truth) X(IS_KIND, test_kind) \
  X(EQUAL, test_equal) X(COMPARE, compare) X(PROGRESS, test_progress) X(BEGIN, begin_list) \
  X(PROPOSE, propose) \
  /* vm_values.h */ \
  X(CONSTANT, load_constant) X(NAME, load_name) X(BIND, bind) X(ADD, add) X(SUBTRACT, subtract) \
  X(MULTIPLY, multiply) X(CALCULATE, calculate) X(LOOKUP, look_up) X(TABLE, make_table) \
  X(ENTRY, add_entry) X(OPERATE, operate) X(CALL, call) X(RESULT, check_result) \
  /* vm_effects.h */ \
  X(FIELD, check_field) X(EFFECT, add_effect) X(LINKED, add_linked) X(EXPAND, expand) \
  X(CLOSURE, add_closure) X(SIMULTANEOUSLY, run_simultaneously) X(RUN, run_call) \
  X(SWAP_CAUSE, swap_cause) X(SWAP_SOURCE, swap_source) X(NOTE_PROGRESS, note_progress) \
  X(END, end_list) X(RESOLVE, resolve)
// clang-format on

#define TALUS_OPCODE_CONSTANT(name, function) TALUS_VM_##name,
typedef enum {
  TALUS_OPCODES(TALUS_OPCODE_CONSTANT) TALUS_VM_RETURN, // It gives A.
  TALUS_VM_FAIL,
  TALUS_LAST_READ = TALUS_VM_FOLLOW,
  TALUS_LAST_JUMP = TALUS_VM_PROPOSE,
} talus_vm_opcode;

// What a BIND does besides copying. They are bits.
enum { TALUS_BIND_CREATURE = 1, TALUS_BIND_ARGUMENT = 2 };

// One step of a path, which takes the place of an instruction.
typedef struct {
  uint32_t hint;     // The position of the entry where this step last found its name.
  uint16_t position; // For a step that is a number: the key in a list that it stands for; or 0.
  talus_name name : 8;
  bool sees_every_slice;
  talus_string *text;
} talus_inline_step;

typedef union {
  struct {
    uint8_t opcode;
    uint8_t steps; // It spends these first: its own form's, and those of forms that are gone.
    uint16_t a, b; // Registers, as their distance in bytes from the start of the frame.
    uint16_t c;
    union {
      struct {
        int32_t yes, no; // As distances in bytes from this instruction.
      };
      double number; // As in talus_assign, this stands for whatever a constant holds.
      uint32_t position;
      talus_key key;
      talus_string *string;
      const talus_form *form;
      const talus_type *type;
      const talus_program *program;
    };
  };
  talus_inline_step step;
} talus_instruction;

// A binding that is in a register.
typedef struct talus_vm_variable {
  const struct talus_vm_variable *outer;
  const talus_string *name;
  uint32_t count; // Of this one and all the outer ones.
  uint16_t place;
  bool is_argument; // So it is never null.
} talus_vm_variable;

// What an instruction needs only for an error, or to hand its work to another function.
typedef struct {
  const talus_form *form;
  const talus_vm_variable *variables;
  bool hides_scope; // It is in a callee, which does not see the scope that the run began in.
  bool keeps_role;  // It reads a path for a binding, and so does not make an entity into a table.
} talus_site;

// A binding's register holds a packed cursor. Any other value is the same packed or not.
typedef union {
  talus_value value;
  struct {
    size_t values;
    uint64_t weight;
  } mark; // Of the scratch, when a list of effects began.
  size_t jobs;
  struct {
    uint64_t kind; // Nil, since this lies among bindings that are looked through.
    uint32_t intents, applied_at_once;
  } progress;
} talus_register;

// The first register is always nil. After the last, there is room for a talus_binding for each
// variable that any instruction sees.
typedef struct {
  const struct talus_bytecode *bytecode;
  size_t pending; // See TALUS_MUST_WAIT.
  talus_register registers[];
} talus_vm_frame;

enum { TALUS_NIL_REGISTER = sizeof(talus_vm_frame) };

// It is in the arena of its form's pack.
typedef struct talus_bytecode {
  talus_instruction *instructions;
  const talus_site *sites;             // One for each of those.
  uint32_t bindings_start, frame_size; // In bytes.
  // A run takes this frame and gives it back, so that it needs no memory and little of the C stack.
  // Only a run within another of the same bytecode finds NULL here, and allocates its own.
  talus_vm_frame *spare_frame;
} talus_bytecode;

#endif
