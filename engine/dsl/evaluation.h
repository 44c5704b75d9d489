// Evaluating programs: values and intents out, and nothing written but the dice.
//
//   vm.c          runs a form's bytecode (bytecode.h), and hands the rarer work to the files below
//   values.c      keeps the scratch, words errors, and reads, copies and compares values
//   refs.c        follows any path
//   numbers.c     does arithmetic
//   predicates.c  has the parts of predicates that are more than a jump
//   operators.c   evaluates the operators that have no instruction
//   rolls.c       rolls dice
//   choose.c      asks a question
//   calls.c       runs programs, and a game's own operators
//   effects.c     checks the fields of effects, and expands those that have no instruction
//   closures.c    keeps a scope for effects that are evaluated later
//   intents.c     applies those that are queued, turns one into a table and back, and evaluates a
//                 rule that changes one
//
// operations.h has what only they share.
//
// A call that returns false has set `heap->error`, blaming a node of the program where it can.
// Evaluating one form only adds to the steps; the limit is found at an intent, a repetition, or the
// end of a program or of a list that is applied. Values that come out are borrowed: from the state,
// the program or the scratch.
#ifndef TALUS_DSL_EVALUATION_H
#define TALUS_DSL_EVALUATION_H

#include "core/reads.h"
#include "core/roll.h"
#include "core/store.h"
#include "dsl/form.h"
#include "dsl/scope.h"
#include "json/place.h"

typedef struct talus_evaluation talus_evaluation;

// What stands in place of a value, once `heap->error` has been set and located. A *verdict* is
// this, TALUS_TRUE or TALUS_FALSE.
#define TALUS_FAILED ((talus_kind)(TALUS_GRID + 1))
static inline talus_value talus_failure(void) {
  return (talus_value){.kind = TALUS_FAILED};
}

typedef enum {
  TALUS_INTENT_EFFECT,
  TALUS_INTENT_DISPATCH,  // The first field is the host's number for an action.
  TALUS_INTENT_CUT_SHORT, // A `repeat` was. The first field is its count.
  TALUS_INTENT_REFUSED,   // A custom effect was: an unknown id, and its section's noun or nil.
  TALUS_INTENT_NOTHING,   // Its entity was to be selected, and there was none.
  TALUS_INTENT_LINKED,    // Its fields are the values of talus_linked_operands.
  TALUS_INTENT_CLOSURE,   // Its form is yet to be evaluated. Its fields hold the scope for that.
} talus_intent_kind;

typedef struct {
  talus_intent_kind kind;
  const talus_effect *effect;
  const talus_form *form; // That made it; NULL if it was made by hand.
  talus_string *cause;    // Or NULL.
  // In the scratch's `fields`. They can be stored, and none is part of the state.
  uint32_t first_field, field_count;
} talus_intent;

// An intent that `before` rules are looking at.
typedef struct {
  const talus_effect *effect;
  talus_value *fields;
  talus_value source; // An id, or nil.
  talus_string *cause;
  bool is_cancelled;
} talus_offer;

typedef enum { TALUS_ALL_SIDES, TALUS_ALLIES, TALUS_ENEMIES } talus_group;

// What is known of a SELECT or a SUM_OVER before it runs. A form is large, and most of its fields
// are left out, so a run looks here first.
typedef struct {
  const talus_form *form;
  bool needs_scope; // It has operands to evaluate, besides those that it is given.
  bool is_sum;
  uint8_t maps;  // Of a sum: a bit for each that has members.
  uint8_t group; // A talus_group.
  bool has_area, is_random, gives_one;
  bool takes_first;    // All measure the same, so the first that passes is the answer.
  bool evaluates_each; // It has a test or a measure.
  bool is_test;        // It gives only whether there are any.
  uint32_t witness;    // For a test, the position among the entities where it last found one.
} talus_query;

// The world, and the host.
typedef struct {
  // A root that nothing binds. The cursor is nil data unless it is set.
  bool (*open)(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor);
  // Goes on from an entity or a later role, by one step or more. Gives the first step that is left,
  // or NULL on failure.
  const talus_path_step *(*enter)(talus_evaluation *ev, talus_cursor *cursor,
                                  const talus_path_step *step, const talus_path_step *end);
  // `role` is MOD, MAX or DERIVED, and `entity` the one with that id. Nil if there is no such stat.
  bool (*stat)(talus_evaluation *ev, talus_role role, talus_string *id, talus_table *entity,
               talus_string *name, talus_value *stat);
  bool (*has_entity)(talus_evaluation *ev, talus_value id);
  // A table whose keys are the steps that such a role may have; or NULL.
  talus_table *(*names)(talus_evaluation *ev, talus_role role);
  // Adds the intents of a custom effect.
  bool (*expand)(talus_evaluation *ev, const talus_form *form, talus_table *arguments);
  // Gives the value of a custom operator.
  bool (*compute)(talus_evaluation *ev, const talus_form *form, talus_table *arguments,
                  talus_value *value);
  // Gives the value of a query. `id` is that of the actor who selects, or of the entity that is
  // summed over. Both it and the side may be NULL.
  bool (*query)(talus_evaluation *ev, talus_query *query, talus_string *id,
                const talus_string *side, talus_value *value);
  // The value of an operator that takes places.
  bool (*measure)(talus_evaluation *ev, const talus_form *form, talus_value *value);
  // One of the formulas of the world's pack; or NULL.
  const talus_program *(*formula)(talus_evaluation *ev, const talus_string *id);
  // Gives the position of the option that is chosen. It is called only where there are dice.
  bool (*ask)(talus_evaluation *ev, const talus_question *question, size_t *index);
  // The rest are called only where intents may be applied, and there `dice` is the store.
  // Applies any intent but a closure. It may change the fields, which are not in the scratch.
  bool (*apply)(talus_evaluation *ev, const talus_intent *intent, talus_value *fields);

  // Runs the jobs that have been queued since the store had so many.
  bool (*run_jobs)(talus_evaluation *ev, size_t first);

  // Evaluates and applies a `simultaneously` or a `takeTurns`.
  bool (*run_compound)(talus_evaluation *ev, const talus_form *form);

  // Lets rules change or cancel an intent that the core does not apply.
  bool (*propose)(talus_evaluation *ev, talus_offer *offer);
} talus_environment;

enum { TALUS_CACHED_NOTATIONS = 32 };

// It owns both, unless the text is NULL.
typedef struct {
  talus_string *text;
  talus_notation notation;
} talus_cached_notation;

// What evaluations make, shared by all on one heap. They take and release it like a stack.
// All zeros is empty.
typedef struct {
  TALUS_VECTOR(talus_value) values;
  TALUS_VECTOR(talus_intent) intents;
  TALUS_VECTOR(talus_value) fields; // Of those intents.
  talus_dice_list dice;
  uint64_t weight;
  uint32_t custom_operations; // Rises whenever a game's own operator runs, which may read anything.
  uint32_t depth;             // Of all the runs that are waiting for each other.
  talus_cached_notation notations[TALUS_CACHED_NOTATIONS]; // By the hash of the text.
} talus_scratch;

// Evaluation recurs, and with this depth it fits in a thread's stack of 512 KB.
enum { TALUS_MAX_EVALUATION_DEPTH = 1000 };

typedef struct {
  size_t values, intents;
  uint64_t weight;
} talus_scratch_mark;

struct talus_evaluation {
  talus_heap *heap;
  talus_budget *budget;
  talus_scratch *scratch;
  const talus_environment *environment;
  talus_store *dice;   // NULL where there is no rolling,
  const char *no_dice; // and then this says why.
  talus_reads *reads;  // Of a running selector; or NULL.
  // These three are empty if there is no world.
  const talus_table *entities, *slices; // By id, and by name.
  const talus_table *members;           // True for each slice that a pack reads by entity.
  talus_scope scope;
  talus_string *cause; // Of the innermost program that has one; or NULL.
  talus_value source;  // The id of whoever is causing what happens; or nil.
  int formula_depth;
};

static inline talus_scratch_mark talus_scratch_start(const talus_evaluation *ev) {
  return (talus_scratch_mark){ev->scratch->values.count, ev->scratch->intents.count,
                              ev->scratch->weight};
}

// For talus_scratch_end.
void talus_scratch_release(talus_heap *heap, talus_scratch *scratch, size_t values);

static inline void talus_scratch_drop_intents(talus_scratch *scratch, size_t first) {
  if (scratch->intents.count <= first) return;
  scratch->fields.count = scratch->intents.items[first].first_field;
  scratch->intents.count = first;
}

// The steps stay spent, but the memory is the budget's again.
TALUS_INLINE void talus_scratch_end_values(talus_evaluation *ev, size_t values, uint64_t weight) {
  enum { ENOUGH_TO_TRIM = 16384 };
  talus_scratch *scratch = ev->scratch;
  const uint64_t added = scratch->weight - weight;
  ev->budget->built -= added;
  scratch->weight = weight;
  if (scratch->values.count > values || added > ENOUGH_TO_TRIM)
    talus_scratch_release(ev->heap, scratch, values);
}

TALUS_INLINE void talus_scratch_end(talus_evaluation *ev, talus_scratch_mark mark) {
  talus_scratch_drop_intents(ev->scratch, mark.intents);
  talus_scratch_end_values(ev, mark.values, mark.weight);
}

void talus_scratch_free(talus_heap *heap, talus_scratch *scratch);

// Charges for something that lasts as long as the scratch.
static inline bool talus_scratch_spend(talus_evaluation *ev, uint64_t weight) {
  ev->scratch->weight += weight;
  return talus_budget_build(ev->budget, weight);
}

// Takes over `value`, also on failure.
bool talus_scratch_keep(talus_evaluation *ev, talus_value value);

// A new table in the scratch, or NULL. What is put in it is copied.
talus_table *talus_scratch_table_for(talus_evaluation *ev, size_t room);
static inline talus_table *talus_scratch_table(talus_evaluation *ev) {
  return talus_scratch_table_for(ev, 0);
}
bool talus_scratch_put(talus_evaluation *ev, talus_table *table, talus_key key, talus_value value);

// The same, but quicker, for a key that the table lacks, while nothing else has seen the table.
static inline bool talus_scratch_add(talus_evaluation *ev, talus_table *table, talus_key key,
                                     talus_value value) {
  if (talus_is_node(value) || !value.kind || table->used == table->capacity ||
      table->capacity > TALUS_LARGEST_UNINDEXED)
    return talus_scratch_put(ev, table, key, value);
  talus_table_push(table, key)->value = talus_retain(value);
  table->count++;
  return talus_scratch_spend(ev, talus_entry_weight(key, value));
}

enum { TALUS_INTENT_WEIGHT = 96 };

// Adds an intent with so many fields, which are borrowed. If they are NULL, the caller sets them.
TALUS_INLINE bool talus_scratch_add_intent(talus_evaluation *ev, talus_intent intent,
                                           const talus_value *fields, uint32_t count) {
  talus_scratch *scratch = ev->scratch;
  if (!talus_scratch_spend(ev, TALUS_INTENT_WEIGHT) ||
      !talus_vector_reserve(ev->heap, &scratch->intents, 1) ||
      !talus_vector_reserve(ev->heap, &scratch->fields, count + 1))
    return false;
  intent.first_field = (uint32_t)scratch->fields.count;
  intent.field_count = count;
  if (!intent.cause) intent.cause = ev->cause;
  scratch->intents.items[scratch->intents.count++] = intent;
  for (uint32_t i = 0; fields && i < count; i++)
    scratch->fields.items[intent.first_field + i] = fields[i];
  scratch->fields.count += count;
  return true;
}

static inline talus_intent talus_intent_of(talus_intent_kind kind, const talus_form *form) {
  return (talus_intent){.kind = kind, .effect = form->effect, .form = form};
}

// The form whose operands a linked effect evaluates. A message or an event may never be read, so
// its values are kept as they are, with no table.
static inline const talus_form *talus_linked_operands(const talus_form *form) {
  const talus_effect_kind kind = form->effect->kind;
  if (kind == TALUS_EFFECT_LOG) return &form->operands[TALUS_LOG_DATA];
  if (kind != TALUS_EFFECT_ANNOUNCE) return form;
  const talus_form *data = &form->operands[TALUS_ANNOUNCE_DATA];
  return data->code == TALUS_FORM_RECORD && data->count <= TALUS_MOST_FIELDS ? data : form;
}

// Valid until anything else is evaluated.
static inline talus_value *talus_intent_fields(const talus_evaluation *ev,
                                               const talus_intent *intent) {
  return ev->scratch->fields.items + intent->first_field;
}

// With no node, the hint joins the message.
TALUS_COLD void talus_dsl_set_error(talus_evaluation *ev, const talus_json *node, const char *hint,
                                    const char *format, ...) TALUS_PRINTF(4, 5);
#define talus_dsl_fail(...) (talus_dsl_set_error(__VA_ARGS__), false)

// For an error of the core's. Always false.
static inline bool talus_dsl_locate_error(talus_evaluation *ev, const talus_json *node) {
  talus_json_locate_error(&ev->heap->error, node, "");
  return false;
}

// Fails at that node if the steps that have been added are past the limit.
static inline bool talus_dsl_check_steps(talus_evaluation *ev, const talus_json *node) {
  return talus_budget_step(ev->budget, 0) || talus_dsl_locate_error(ev, node);
}

// For talus_dsl_read.
TALUS_COLD void talus_dsl_note(talus_evaluation *ev, talus_table *table, talus_key key);

// Whatever may be state is read through these, so that a selector knows of it.

static inline talus_value talus_dsl_read(talus_evaluation *ev, talus_table *table, talus_key key) {
  if (ev->reads) talus_dsl_note(ev, table, key);
  return talus_table_get(table, key);
}

// The name is not NULL.
TALUS_INLINE talus_value talus_dsl_read_name(talus_evaluation *ev, talus_table *table,
                                             const talus_string *name) {
  if (ev->reads) talus_dsl_note(ev, table, talus_string_key(name));
  return talus_table_at(table, name);
}

static inline void talus_dsl_read_keys(talus_evaluation *ev, talus_node *node) {
  if (ev->reads) talus_reads_add_version(ev->heap, ev->reads, node);
}

// Moves `entry` on in key order; start with all zeros. False at the end.
static inline bool talus_dsl_next(talus_evaluation *ev, talus_table *table, talus_entry *entry) {
  if (!entry->key) talus_dsl_read_keys(ev, &table->node);
  const talus_entry *next = table->count ? talus_table_next(ev->heap, table, entry->key) : NULL;
  if (!next) return false;
  *entry = *next;
  if (ev->reads) talus_dsl_note(ev, table, entry->key);
  return true;
}

// For TALUS_DSL_EACH.
TALUS_INLINE const talus_entry *talus_dsl_first(talus_evaluation *ev, talus_table *table) {
  talus_dsl_read_keys(ev, &table->node);
  if (!table->count) return NULL;
  talus_table_settle(ev->heap, table);
  return table->entries;
}

TALUS_INLINE const talus_entry *talus_dsl_skip_cleared(talus_evaluation *ev, talus_table *table,
                                                       const talus_entry *entry) {
  for (; entry && entry < table->entries + table->used; entry++) {
    if (!entry->value.kind) continue;
    if (ev->reads) talus_dsl_note(ev, table, entry->key);
    return entry;
  }
  return NULL;
}

// The same as a loop, which is quicker. The table must not be written during it.
#define TALUS_DSL_EACH(entry, ev, table)                                                           \
  for (const talus_entry *(entry) = talus_dsl_first(ev, table);                                    \
       ((entry) = talus_dsl_skip_cleared(ev, table, entry)); (entry)++)

// A deep copy in the scratch.
bool talus_dsl_copy(talus_evaluation *ev, talus_value value, talus_value *copy);

static inline bool talus_is_in_state(talus_value value) {
  return talus_is_node(value) && talus_tree_root(value.node)->is_state;
}

// Makes it a copy, if it is part of the state.
static inline bool talus_dsl_detach(talus_evaluation *ev, talus_value *value) {
  return !talus_is_in_state(*value) || talus_dsl_copy(ev, *value, value);
}

bool talus_dsl_equal(talus_evaluation *ev, talus_value a, talus_value b, bool *is_equal);

// What a binding holds, which for an entity is its id; or nil.
static inline talus_value talus_dsl_bound(const talus_evaluation *ev, const talus_string *name) {
  return talus_unpack(talus_scope_find(&ev->scope, name)).value;
}

// From 0 up to, but not including, the count.
bool talus_dsl_pick(talus_evaluation *ev, uint32_t count, uint32_t *position);

// Runs the bytecode of a form that is no constant. It gives an expression's packed cursor, nil for
// effects, or a failure. Effects are left in the scratch as intents, unless it may apply them.
talus_value talus_vm_run(talus_evaluation *ev, const talus_form *form, bool may_apply);

// For talus_dsl_value_at.
bool talus_dsl_make_value(talus_evaluation *ev, talus_cursor cursor, talus_value *value);

// An entity, or the party, becomes a table.
static inline bool talus_dsl_value_at(talus_evaluation *ev, talus_cursor cursor,
                                      talus_value *value) {
  *value = cursor.value;
  return cursor.role == TALUS_ROLE_DATA || talus_dsl_make_value(ev, cursor, value);
}

// The same, but that the party stays a list of ids.
static inline bool talus_dsl_value_with_ids(talus_evaluation *ev, talus_cursor cursor,
                                            talus_value *value) {
  if (cursor.role == TALUS_ROLE_PARTY) cursor.role = TALUS_ROLE_DATA;
  return talus_dsl_value_at(ev, cursor, value);
}

TALUS_INLINE talus_value talus_dsl_packed_value(talus_evaluation *ev, const talus_form *form) {
  if (!talus_is_constant(form)) return talus_vm_run(ev, form, false);
  ev->budget->steps++;
  return form->constant;
}

// Evaluates an expression, without making a value of an entity or the party that it reads. An
// ABSENT one gives nil.
static inline bool talus_dsl_locate(talus_evaluation *ev, const talus_form *form,
                                    talus_cursor *cursor) {
  const talus_value packed = talus_dsl_packed_value(ev, form);
  *cursor = talus_unpack(packed);
  return packed.kind != TALUS_FAILED;
}

// For talus_dsl_evaluate, when `*value` is a failure or a packed cursor.
bool talus_dsl_unpack_value(talus_evaluation *ev, const talus_form *form, talus_value *value);

static inline bool talus_dsl_evaluate(talus_evaluation *ev, const talus_form *form,
                                      talus_value *value) {
  const talus_value packed = talus_dsl_packed_value(ev, form);
  talus_assign(value, &packed);
  return TALUS_LIKELY(packed.kind < TALUS_FAILED) || talus_dsl_unpack_value(ev, form, value);
}

static inline bool talus_dsl_evaluate_with_ids(talus_evaluation *ev, const talus_form *form,
                                               talus_value *value) {
  talus_cursor cursor;
  return talus_dsl_locate(ev, form, &cursor) && talus_dsl_value_with_ids(ev, cursor, value);
}

// For talus_dsl_verdict.
TALUS_COLD talus_kind talus_dsl_refuse_verdict(talus_evaluation *ev, const talus_form *predicate,
                                               talus_value value);

// Of a predicate that has given that value.
static inline talus_kind talus_dsl_verdict(talus_evaluation *ev, const talus_form *predicate,
                                           talus_value value) {
  return value.kind == TALUS_TRUE || value.kind == TALUS_FALSE
             ? value.kind
             : talus_dsl_refuse_verdict(ev, predicate, value);
}

// An ABSENT predicate holds.
static inline bool talus_dsl_holds(talus_evaluation *ev, const talus_form *predicate, bool *holds) {
  talus_value value = talus_boolean(true);
  const bool ok = !predicate->code || (talus_dsl_evaluate(ev, predicate, &value) &&
                                       talus_dsl_verdict(ev, predicate, value) != TALUS_FAILED);
  *holds = value.kind == TALUS_TRUE;
  return ok;
}

// The value of an expression or predicate; or a failure.
talus_value talus_program_value(talus_evaluation *ev, const talus_program *program);

// Runs effects or a rule, as talus_vm_run does. The verdict is whether they ran.
talus_kind talus_program_run(talus_evaluation *ev, const talus_program *program, bool may_apply);

// Whichever of those suits its kind, with nothing applied.
bool talus_program_evaluate(talus_evaluation *ev, const talus_program *program, talus_value *value);

#define TALUS_KEY_WANTED "a string, or a position in a list from 0"

// The key that `put` and `lookup` mean by the value; or TALUS_NO_KEY. As in a path, a number is a
// position in a list, and counts from 0.
static inline talus_key talus_dsl_key_of(talus_value value) {
  if (value.kind != TALUS_NUMBER) return talus_key_of(value);
  return talus_is_whole(value.number) && value.number >= 0 && value.number < TALUS_MAX_WHOLE
             ? talus_whole_key((int64_t)value.number + 1)
             : TALUS_NO_KEY;
}

// Fails if the value has a number that the state could not hold.
bool talus_dsl_check_storable(talus_evaluation *ev, const talus_json *node, talus_value value);

// The form of a selection's `least` or `greatest`, which may be ABSENT.
static inline const talus_form *talus_measure_of(const talus_form *select) {
  const talus_form *parts = select->operands;
  return &parts[parts[TALUS_SELECT_GREATEST].code ? TALUS_SELECT_GREATEST : TALUS_SELECT_LEAST];
}

// Counts levels of recursion against TALUS_MAX_EVALUATION_DEPTH. Leave them also on failure.
TALUS_COLD bool talus_dsl_refuse_depth(talus_evaluation *ev, const talus_json *node);
static inline bool talus_dsl_enter_levels(talus_evaluation *ev, uint32_t levels,
                                          const talus_json *node) {
  return (ev->scratch->depth += levels) <= TALUS_MAX_EVALUATION_DEPTH ||
         talus_dsl_refuse_depth(ev, node);
}

static inline void talus_dsl_leave_levels(talus_evaluation *ev, uint32_t levels) {
  ev->scratch->depth -= levels;
}

// Runs a list of effects, which may be ABSENT, as talus_vm_run does.
static inline bool talus_dsl_run_block(talus_evaluation *ev, const talus_form *block,
                                       bool may_apply) {
  return !block->count || talus_vm_run(ev, block, may_apply).kind != TALUS_FAILED;
}

// One field of a form that has an `effect`, as an intent holds it: defaulted, checked, and no
// longer part of the state. A selection that finds nobody leaves it null. The second does the first
// three to a value.
bool talus_dsl_evaluate_field(talus_evaluation *ev, const talus_form *form, uint32_t position,
                              talus_value *value);
bool talus_dsl_settle(talus_evaluation *ev, const talus_json *node, const talus_type *field,
                      talus_value *value);

// The fields of a custom effect or operator, by name. Effects that it holds give their bindings.
talus_table *talus_dsl_arguments(talus_evaluation *ev, const talus_form *form);

// closures.c

// Evaluates and applies the effect of a CLOSURE, in the scope that it has kept.
bool talus_dsl_run_closure(talus_evaluation *ev, const talus_intent *closure);

// All that is bound, in a table in the scratch. An entity is its id.
bool talus_dsl_bindings(talus_evaluation *ev, talus_value *bindings);

// intents.c

// Applies the intents in the scratch from `first` on, and drops them.
bool talus_dsl_apply_queued(talus_evaluation *ev, size_t first);

// Runs the jobs that have been queued since the store had so many.
static inline bool talus_dsl_resolve(talus_evaluation *ev, size_t jobs) {
  return ev->dice->jobs.count == jobs || ev->environment->run_jobs(ev, jobs);
}

// A table in the scratch with its `op`, its fields, and any `source` and `cause`; or NULL.
talus_table *talus_dsl_describe(talus_evaluation *ev, const talus_offer *offer);

// The reverse: sets the offer's fields from a table that the game has made.
bool talus_dsl_amend(talus_evaluation *ev, talus_offer *offer, talus_table *table);

// Evaluates a `before` rule. What it sets or cancels changes the offer, and the intents of its
// `then` go to the scratch.
bool talus_dsl_evaluate_before(talus_evaluation *ev, const talus_program *program,
                               talus_offer *offer);

// Checks a table with an `op` as an intent of the dialect's, and adds it. `form` is the custom
// effect that made it, or NULL.
bool talus_dsl_add_handmade(talus_evaluation *ev, const talus_dialect *dialect, talus_table *table,
                            const talus_form *form);

#endif
