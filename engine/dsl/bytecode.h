// Bytecode: what a tree of forms (form.h) is turned into, the first time that it is evaluated.
//
// A tree is easy to check, but slow to walk: each `if`, `all`, `let` and `call` is a C function
// that does little but call the next, and each binding is searched for by name. In bytecode those
// forms are gone. A predicate is jumps, a constant or a binding is a register, and a small callee
// is inlined. What is left is the reading, the arithmetic and the effects.
//
// Only the forms that programs are full of have instructions of their own. Any other, such as
// `concat` or `forEach`, is one instruction that calls its C function. That evaluates the operands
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
// mean. `A`, `B` and `C` stand for the registers that `a`, `b` and `c` name.
// clang-format off
#define TALUS_OPCODES(X) \
  /* vm_paths.h. These are followed by the steps of their path. */ \
  X(READ_ROOT, read_root) X(READ_ID, read_id) X(READ_MEMBER, read_member) X(READ_PART, read_part) \
  X(READ_STAT, read_stat) X(READ_DATA, read_data) X(READ_SLICE, read_slice) \
  X(READ_FIELD, read_field) X(FOLLOW, follow) \
  /* Like those, these go on at `yes` or at `no`. */ \
  X(JUMP, jump) X(VERDICT, test_verdict) X(TEST, test_truth) X(IS_KIND, test_kind) \
  X(EQUAL, test_equal) X(COMPARE, compare) X(PROPOSE, propose) \
  /* vm_values.h */ \
  X(CONSTANT, load_constant) X(MOVE, move) X(NAME, load_name) X(ADD, add) X(SUBTRACT, subtract) \
  X(MULTIPLY, multiply) X(CALCULATE, calculate) X(TABLE, make_table) X(ENTRY, add_entry) \
  X(ROLL, roll) X(OPERATE, operate) X(QUERY, query) X(CALL, call) X(RESULT, check_result) \
  /* vm_effects.h */ \
  X(FIELD, check_field) X(SETTLE, settle_linked) X(APPLY, apply) X(QUEUE, queue) X(FLUSH, flush) \
  X(DETACH, detach) X(EXPAND, expand) X(CLOSURE, add_closure) X(COMPOUND, run_compound) \
  X(RUN, run_call) X(SET_SOURCE, set_source) X(COUNT_JOBS, count_jobs) X(RESOLVE, resolve)
// clang-format on

#define TALUS_OPCODE_CONSTANT(name, function) TALUS_VM_##name,
typedef enum {
  TALUS_OPCODES(TALUS_OPCODE_CONSTANT) TALUS_VM_RETURN, // It gives A.
  TALUS_VM_FAIL,
  TALUS_LAST_READ = TALUS_VM_FOLLOW,
  TALUS_LAST_JUMP = TALUS_VM_PROPOSE,
} talus_vm_opcode;

// A register, as its distance in bytes from its frame. Those of constants lie before the frame.
typedef int16_t talus_register;

// What a register may hold, as far as is known before the run: a bit for each talus_kind, and two
// more. No instruction is emitted to check what is known.
typedef uint16_t talus_kinds;
#define TALUS_MAY_BE(kind) (1 << (kind))
enum {
  TALUS_MAY_BE_UNSTORABLE = TALUS_MAY_BE(TALUS_GRID + 1), // A number past 2^53.
  TALUS_MAY_BE_CURSOR = TALUS_MAY_BE_UNSTORABLE << 1,     // A packed one (scope.h) that is no data.
  TALUS_MAY_BE_NOTHING = TALUS_MAY_BE(TALUS_NIL) | TALUS_MAY_BE(TALUS_NULL),
  TALUS_MAY_BE_BOOLEAN = TALUS_MAY_BE(TALUS_FALSE) | TALUS_MAY_BE(TALUS_TRUE),
  TALUS_MAY_BE_ANY_NUMBER = TALUS_MAY_BE(TALUS_NUMBER) | TALUS_MAY_BE_UNSTORABLE,
  TALUS_MAY_BE_NODE = TALUS_MAY_BE(TALUS_TABLE) | TALUS_MAY_BE(TALUS_GRID),
  TALUS_MAY_BE_ANY_VALUE = TALUS_MAY_BE_CURSOR - 1,
};

typedef struct {
  talus_register at;
  talus_kinds kinds;
} talus_operand;

// One step of a path, which takes the place of an instruction.
typedef struct {
  uint32_t hint;     // The position of the entry where this step last found its name.
  uint16_t position; // For a step that is a number: the key in a list that it stands for; or 0.
  talus_name name : 8;
  bool sees_every_slice;
  talus_string *text;
} talus_inline_step;

// An effect whose fields have been evaluated into registers.
typedef struct {
  talus_intent intent;  // With no cause, it has that of the run.
  bool may_find_nobody; // See talus_is_nobody.
  talus_register fields[];
} talus_vm_effect;

typedef union {
  struct {
    uint8_t opcode;
    uint8_t steps; // It spends these first: its own form's, and those of forms that are gone.
    talus_register a, b, c;
    union {
      struct {
        int32_t yes, no; // As distances in bytes from this instruction.
      };
      struct {
        uint32_t position;
        talus_register d;
      };
      double number; // As in talus_assign, this stands for whatever a constant holds.
      talus_key key;
      talus_string *string;
      const talus_form *form;
      const talus_type *type;
      const talus_program *program;
      const talus_vm_effect *effect;
      talus_query *query;
    };
  };
  talus_inline_step step;
} talus_instruction;

// A table that a binding stands for, and whose fields are in registers. It is built only if a run
// needs it whole.
typedef struct {
  uint32_t count;
  struct {
    talus_string *name;
    talus_operand value;
  } fields[];
} talus_vm_record;

// A binding that is in a register.
typedef struct talus_vm_variable {
  const struct talus_vm_variable *outer;
  const talus_string *name;
  uint32_t count;                // Of this one and all the outer ones.
  talus_operand value;           // For a record, this is nil until its table has been built.
  const talus_vm_record *record; // Or NULL.
  bool is_argument;              // So if it is null, nothing is bound.
} talus_vm_variable;

// What an instruction needs only for an error, or to hand its work to another function.
typedef struct {
  const talus_form *form;
  const talus_vm_variable *variables;
  talus_string *cause; // Of the innermost inlined callee that has one; or NULL.
  bool hides_scope;    // It is in a callee, which does not see the scope that the run began in.
  bool keeps_role; // It reads a path for a binding, and so does not make an entity into a table.
  bool needs_records;
} talus_site;

// `actor` and `target`, which are put in registers as a run begins.
enum { TALUS_CREATURE_COUNT = 2 };

// After the last register, there is room for a talus_binding for each variable that any instruction
// sees.
typedef struct {
  const struct talus_bytecode *bytecode;
  size_t first_intent; // In the scratch: the first that this run has queued.
  talus_value nil, creatures[TALUS_CREATURE_COUNT];
} talus_vm_frame;
enum { TALUS_NIL_REGISTER = offsetof(talus_vm_frame, nil) };

// A form may have several versions of its bytecode, each made for how a run begins: whether it may
// apply its effects, and whether each creature that it reads is bound to an id, as is usual. They
// are in the arena of its pack.
typedef struct talus_bytecode {
  talus_instruction *instructions;
  // A run takes this frame and gives it back, so that it needs no memory and little of the C stack.
  // Only a run within another of the same bytecode allocates its own.
  talus_vm_frame *frame;
  const talus_string
      *creatures[TALUS_CREATURE_COUNT]; // Their names; NULL for one that is not read.
  bool is_id[TALUS_CREATURE_COUNT], may_apply, is_running;
  uint32_t constants_size, bindings_start, frame_size; // In bytes.
  const talus_site *sites;                             // One for each instruction.
  struct talus_bytecode *other_version;                // Or NULL.
  struct talus_pack *pack;
} talus_bytecode;

// Whether a value that is bound to `actor` or `target` is an id.
static inline bool talus_is_bound_to_id(talus_value packed) {
  return packed.kind == TALUS_STRING || packed.kind == TALUS_PACKED_ENTITY;
}

#endif
