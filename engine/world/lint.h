// Warnings that need the whole pack, since what one entry says is a slip only beside another.
//
// lint.c goes through every form of the pack twice. The first pass notes facts, such as which
// conditions are given a duration, and the second warns. No call is followed, since a formula is
// an entry too.
//
//   lint_conditions.c  durations that are too short, and conditions that are read wrongly
//   lint_names.c       ids and sides that no entity will have
//   lint_health.c      slips about resources and healing
#ifndef TALUS_WORLD_LINT_H
#define TALUS_WORLD_LINT_H

#include "world/rulebook.h"

// Each table is keyed by a name, and holds a number.
typedef enum {
  TALUS_LINT_TIMED,            // Conditions that some effect gives a duration.
  TALUS_LINT_APPLIED_LATE,     // Those that are applied as a turn starts, too late for its tick.
  TALUS_LINT_NEEDS_TWO,        // Those that can't cancel a turn with a duration of 1.
  TALUS_LINT_TESTED_PATHS,     // The number of the last entry in which `exists` tested the path.
  TALUS_LINT_MEMBERS,          // The monsters that encounters list.
  TALUS_LINT_ONLY_HEALS,       // For an ability, 1 if it does nothing else to its target.
  TALUS_LINT_VITAL_ATTRIBUTES, // Those with no default that the vital maximum reads.
  TALUS_LINT_SIDES,            // The sides that encounters name.
  TALUS_LINT_SPAWNED_SIDES,    // Those that `spawn` names.
  TALUS_LINT_READ_SIDES,       // Those that are selected or compared with.
  TALUS_LINT_TABLE_COUNT,
} talus_lint_table;

typedef struct {
  talus_pack *pack;
  const talus_rulebook *book;
  const talus_pack_section *abilities; // Or NULL.
  const talus_effect *spawn;           // Talus's own, even if a game has taken its name.
  talus_table *tables[TALUS_LINT_TABLE_COUNT];
  // Where the form is. Entries are numbered from 1, through all sections.
  const talus_program *program;
  const talus_pack_section *section;
  const talus_pack_entry *entry;
  double entry_number;
  bool has_warned_of_vital;
} talus_linter;

// Running out of memory halts the pack's faults.
void talus_lint_note(talus_linter *l, talus_lint_table table, const talus_string *name,
                     double number);

static inline bool talus_lint_has(const talus_linter *l, talus_lint_table table,
                                  const talus_string *name) {
  return talus_table_field(l->tables[table], name).kind != TALUS_NIL;
}

// Nil unless the form is a constant. The form may be NULL.
static inline talus_value talus_lint_constant(const talus_form *form) {
  return form && form->code == TALUS_FORM_CONSTANT ? form->constant : talus_nil();
}

// The entry that the form is in, if that is a condition; or else NULL.
static inline const talus_pack_entry *talus_lint_condition(const talus_linter *l) {
  return l->section == l->book->sections[TALUS_CONDITIONS] ? l->entry : NULL;
}

// NULL if there is none. The node may be NULL.
const talus_json *talus_lint_field(const talus_linter *l, const talus_json *node, const char *name);

// The form is an effect. NULL if it has no such field.
const talus_form *talus_lint_operand_named(const talus_form *form, const char *field);

// The same, but NULL unless the form is the built-in effect of that name.
const talus_form *talus_lint_operand(const talus_form *form, const char *effect, const char *field);

// The same for `spawn`, which Lua declares.
const talus_form *talus_lint_spawn_operand(const talus_linter *l, const talus_form *form,
                                           const char *field);

// Whether the form is a `ref` that ends in that member of an entity, and so many more steps.
bool talus_lint_reads(const talus_linter *l, const talus_form *form, talus_name member,
                      uint32_t more);

// For the first pass.
void talus_lint_note_conditions(talus_linter *l, const talus_form *form);
void talus_lint_note_names(talus_linter *l, const talus_form *form);
void talus_lint_note_health(talus_linter *l, const talus_form *form);

// Between the passes, in this order.
void talus_lint_note_encounters(talus_linter *l);
void talus_lint_condition_entries(talus_linter *l);
void talus_lint_monsters(talus_linter *l);

// For the second pass.
void talus_lint_conditions(talus_linter *l, const talus_form *form);
void talus_lint_names(talus_linter *l, const talus_form *form);
void talus_lint_first_level(talus_linter *l, const talus_form *form);
void talus_lint_vital(talus_linter *l, const talus_form *form);

#endif
