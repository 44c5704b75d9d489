// Turning a form into bytecode (bytecode.h), in one pass.
//
//   emitter.c       keeps the instructions, labels and registers, and puts the result in the pack
//   emit_values.c   expressions and predicates
//   emit_paths.c    `ref` and `exists`
//   emit_queries.c  `select` and `sumOver`
//   emit_bindings.c what `let` and a call bind
//   emit_calls.c    calls, which it inlines if it can
//   emit_effects.c  effects that hold others
//   emit_intents.c  the other effects
//
// Registers are taken and given back like a stack. A function that emits an expression is given a
// `spare` register for its value, and returns the register that really has it, which may be that of
// a constant or a binding. None of these functions returns a failure: once memory has run out, what
// they emit is thrown away, and talus_emit_bytecode fails at the end.
#ifndef TALUS_DSL_EMITTER_H
#define TALUS_DSL_EMITTER_H

#include "dsl/bytecode.h"
#include "dsl/pack.h"

// Until the bytecode is finished, `yes` and `no` hold these. 0 is none.
typedef int32_t talus_label;

// What a form hands down to those within it. It is put back as it was after each.
typedef struct {
  const talus_vm_variable *variables;
  const talus_vm_variable *detached; // This variable and those outside it are no part of the state.
  talus_string *cause;
  bool hides_scope;
  talus_register free_register;
  uint32_t depth; // Of the calls that are being inlined, in levels of forms.
} talus_emitter_scope;

// The effects that have been evaluated and not yet applied. See emit_intents.c.
enum { TALUS_MOST_HELD = 6 };
typedef struct {
  bool may_have_queued;
  uint32_t held_count;
  const talus_vm_effect *held[TALUS_MOST_HELD];
} talus_pending;

typedef struct {
  talus_arena *arena;
  talus_emitter_scope scope;
  talus_pending pending;
  talus_bytecode made; // What is known of it so far.
  talus_vm_variable creatures[TALUS_CREATURE_COUNT];
  TALUS_VECTOR(talus_instruction) instructions;
  TALUS_VECTOR(talus_site) sites;
  TALUS_VECTOR(uint32_t) labels; // The position of each.
  TALUS_VECTOR(talus_value) constants;
  uint32_t steps;   // Those of forms with no instruction; the next one spends them.
  uint32_t inlined; // The sum of the sizes of the callees that have been inlined.
  uint32_t most_variables;
  bool has_failed;
} talus_emitter;

// Gives the form a version of its bytecode, for runs that begin as one in that scope does. False
// with `heap->error` set.
TALUS_COLD bool talus_emit_bytecode(const talus_form *form, const talus_scope *scope,
                                    bool may_apply);

// emitter.c

// Zeroed memory that lasts as long as the bytecode; or NULL.
void *talus_emitter_allocate(talus_emitter *e, size_t size);

void talus_emit(talus_emitter *e, const talus_form *form, talus_instruction instruction);
talus_operand talus_emit_constant(talus_emitter *e, talus_value value, talus_register spare);
talus_operand talus_emit_move(talus_emitter *e, talus_register to, talus_operand from);
void talus_emit_jump(talus_emitter *e, talus_label to);

// The steps of the path that the last instruction reads.
void talus_emit_path_steps(talus_emitter *e, const talus_path *path, bool keeps_role);

talus_label talus_new_label(talus_emitter *e);
void talus_place_label(talus_emitter *e, talus_label label);

// The first of so many in a row.
talus_register talus_take_registers(talus_emitter *e, uint32_t count);
static inline talus_register talus_register_after(talus_register first, uint32_t count) {
  return (talus_register)(first + (int)(count * sizeof(talus_value)));
}

// Whether more registers may be spent on what could do without them.
static inline bool talus_has_registers_to_spare(const talus_emitter *e) {
  enum { FEW_REGISTERS = 256 };
  return e->scope.free_register <= talus_register_after(0, FEW_REGISTERS);
}

static inline bool talus_is_only(talus_operand operand, talus_kinds kinds) {
  return !(operand.kinds & ~kinds);
}

// emit_bindings.c

// Evaluates what is to be bound to the name, in registers that it takes. It is not yet declared.
talus_vm_variable talus_emit_binding(talus_emitter *e, const talus_string *name,
                                     const talus_form *form, bool is_argument);

// For a record with so many fields, which the caller gives it.
talus_vm_variable talus_emit_record(talus_emitter *e, const talus_string *name, uint32_t count,
                                    talus_vm_record **record);

// The variable is from talus_emitter_allocate, and may be NULL.
void talus_declare_variable(talus_emitter *e, talus_vm_variable *variable);

// NULL if no register holds that binding.
const talus_vm_variable *talus_find_variable(talus_emitter *e, const talus_string *name);

// Whether a function that is handed the form might read a variable that is a record.
bool talus_needs_records(const talus_emitter *e, const talus_form *form);

// Whether a binding may be part of the state. The second makes any such a copy, so that it does not
// change with what is applied from here on.
bool talus_needs_detaching(const talus_emitter *e);
void talus_emit_detaching(talus_emitter *e, const talus_form *form);

// emit_values.c

talus_operand talus_emit_value(talus_emitter *e, const talus_form *form, talus_register spare);

// As talus_dsl_locate: an entity or the party stays a cursor.
talus_operand talus_emit_cursor(talus_emitter *e, const talus_form *form, talus_register spare);

void talus_emit_test(talus_emitter *e, const talus_form *predicate, talus_label yes,
                     talus_label no);

// For a predicate whose value is in that register already.
void talus_emit_branch(talus_emitter *e, const talus_form *predicate, talus_register value,
                       talus_label yes, talus_label no);

// Emits the predicate, so that what is emitted next runs only if it holds.
void talus_emit_guard(talus_emitter *e, const talus_form *predicate, talus_label otherwise);

// emit_paths.c

talus_operand talus_emit_ref(talus_emitter *e, const talus_form *form, talus_register spare,
                             bool keeps_role);

// Reads the path of a REF or an EXISTS, and goes on with what is emitted next. Unless `missing` is
// given, finding nothing is an error.
talus_operand talus_emit_read(talus_emitter *e, const talus_form *form, talus_register spare,
                              bool keeps_role, talus_label missing);

// emit_queries.c

// If its value is only tested, a list may be given as a boolean.
void talus_emit_query(talus_emitter *e, const talus_form *form, talus_register to, bool is_tested);

// emit_calls.c

talus_operand talus_emit_call_for_value(talus_emitter *e, const talus_form *form,
                                        talus_register spare);
void talus_emit_call_for_test(talus_emitter *e, const talus_form *form, talus_label yes,
                              talus_label no);
void talus_emit_call_for_effects(talus_emitter *e, const talus_form *form, bool is_last);

// emit_intents.c

// The kinds that a value of that type may be, and those of which any value will do for it.
talus_kinds talus_kinds_of(const talus_type *type);
talus_kinds talus_kinds_admitted(const talus_type *type);

// Makes the value of the form's operand at that position fit for its field.
talus_operand talus_emit_field(talus_emitter *e, const talus_form *form, uint32_t position,
                               talus_register spare);

// Evaluates an effect that holds no others, in registers that it takes. It is then pending.
void talus_emit_intent(talus_emitter *e, const talus_form *form);

// These leave no effect held in registers. The first queues them, and the second applies all that
// is pending.
void talus_emit_queueing(talus_emitter *e);
void talus_emit_applying(talus_emitter *e, const talus_form *form);

// emit_effects.c

// `is_last` says that the run may apply its effects, and has nothing to evaluate after this form
// that must not see them. Nothing is then pending afterwards. Otherwise nothing is held, before or
// after.
void talus_emit_effects(talus_emitter *e, const talus_form *form, bool is_last);

// The same for one list if the predicate holds, and otherwise for the other, which may be NULL.
void talus_emit_guarded(talus_emitter *e, const talus_form *predicate, const talus_form *one,
                        const talus_form *other, bool is_last);

#endif
