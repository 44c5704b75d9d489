// Turning a form into bytecode (bytecode.h), in one pass.
//
//   emitter.c       keeps the instructions, labels and registers, and puts the result in the pack
//   emit_values.c   expressions and predicates
//   emit_paths.c    `ref` and `exists`
//   emit_calls.c    calls, which it inlines if it can
//   emit_effects.c  effects
//
// Registers are taken and given back like a stack. None of these functions returns a failure: once
// memory has run out, what they emit is thrown away, and talus_emit_bytecode fails at the end.
#ifndef TALUS_DSL_EMITTER_H
#define TALUS_DSL_EMITTER_H

#include "dsl/bytecode.h"
#include "dsl/pack.h"

// Until the bytecode is finished, `yes` and `no` hold these. 0 is none.
typedef int32_t talus_label;

// What a form hands down to those within it. It is put back as it was after each.
typedef struct {
  const talus_vm_variable *variables;
  bool hides_scope;
  uint16_t free_register;
  uint16_t list_start; // The first register that was taken after the innermost BEGIN.
  uint32_t depth;      // Of the calls that are being inlined, in levels of forms.
} talus_emitter_scope;

typedef struct {
  talus_arena *arena;
  talus_emitter_scope scope;
  TALUS_VECTOR(talus_instruction) instructions;
  TALUS_VECTOR(talus_site) sites;
  TALUS_VECTOR(uint32_t) labels; // The position of each.
  uint32_t steps;                // Those of forms with no instruction; the next one spends them.
  uint32_t inlined;              // The sum of the sizes of the callees that have been inlined.
  uint32_t registers_end, most_variables;
  bool has_failed;
} talus_emitter;

// Gives the form its bytecode. False with `heap->error` set.
TALUS_COLD bool talus_emit_bytecode(const talus_form *form);

// emitter.c

void talus_emit(talus_emitter *e, const talus_form *form, talus_instruction instruction);
void talus_emit_constant(talus_emitter *e, talus_value value, uint16_t to);
void talus_emit_jump(talus_emitter *e, talus_label to);

// The steps of the path that the last instruction reads.
void talus_emit_path_steps(talus_emitter *e, const talus_path *path, bool keeps_role);

talus_label talus_new_label(talus_emitter *e);
void talus_place_label(talus_emitter *e, talus_label label);

// The first of so many in a row.
uint16_t talus_take_registers(talus_emitter *e, uint32_t count);

static inline uint16_t talus_register_after(uint16_t first, uint32_t count) {
  return (uint16_t)(first + count * sizeof(talus_register));
}

void talus_declare_variable(talus_emitter *e, const talus_string *name, uint16_t place,
                            bool is_argument);

// NULL if no register holds that binding.
const talus_vm_variable *talus_find_variable(const talus_emitter *e, const talus_string *name);

// emit_values.c

void talus_emit_value(talus_emitter *e, const talus_form *form, uint16_t to);

// As talus_dsl_locate: an entity or the party stays a cursor.
void talus_emit_cursor(talus_emitter *e, const talus_form *form, uint16_t to);

// The value of each of the form's operands, in registers that it takes. Returns the first.
uint16_t talus_emit_operands(talus_emitter *e, const talus_form *form);

void talus_emit_test(talus_emitter *e, const talus_form *predicate, talus_label yes,
                     talus_label no);

// For a predicate whose value is in that register already.
void talus_emit_branch(talus_emitter *e, const talus_form *predicate, uint16_t value,
                       talus_label yes, talus_label no);

// Emits the predicate, so that what is emitted next runs only if it holds.
void talus_emit_guard(talus_emitter *e, const talus_form *predicate, talus_label otherwise);

// emit_paths.c

void talus_emit_ref(talus_emitter *e, const talus_form *form, uint16_t to, bool keeps_role);

// Reads the path of a REF or an EXISTS. Unless `missing` is given, finding nothing is an error.
void talus_emit_read(talus_emitter *e, const talus_form *form, uint16_t to, bool keeps_role,
                     talus_label found, talus_label missing);

// The register that has what is bound to the root of a path: its own, or else `spare`.
uint16_t talus_emit_root(talus_emitter *e, const talus_path_step *root, uint16_t spare);

// emit_calls.c

// Makes the cursor in `from` fit to be bound to that name, in `to`. Only for an argument may the
// two differ.
void talus_emit_bind(talus_emitter *e, const talus_string *name, uint16_t to, uint16_t from,
                     bool is_argument);

void talus_emit_call_for_value(talus_emitter *e, const talus_form *form, uint16_t to);
void talus_emit_call_for_test(talus_emitter *e, const talus_form *form, talus_label yes,
                              talus_label no);
void talus_emit_call_for_effects(talus_emitter *e, const talus_form *form, bool is_last);

// emit_effects.c

// `is_last` says that nothing is left to evaluate after it. See TALUS_MUST_WAIT.
void talus_emit_effects(talus_emitter *e, const talus_form *form, bool is_last);

#endif
