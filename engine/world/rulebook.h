// A rulebook: what the world needs of a pack, found once. It belongs to the pack.
// rulebook.c makes it, and cycles.c finds formulas that read each other.
#ifndef TALUS_WORLD_RULEBOOK_H
#define TALUS_WORLD_RULEBOOK_H

#include "dsl/pack.h"

// The keys of `state.world`, and the fields of entries and actions, that the world reads.
// clang-format off
#define TALUS_TERMS(X) \
  X(ACTOR, "actor") X(ALIVE, "alive") X(ALLY, "ally") X(ANCESTRY, "ancestry") \
  X(APPLIED, "applied") X(ATTR, "attr") X(ATTRIBUTE, "attribute") \
  X(ATTRIBUTE_BONUSES, "attributeBonuses") X(ATTRIBUTES, "attributes") \
  X(CONDITION_IMMUNITIES, "conditionImmunities") X(CONDITIONS, "conditions") \
  X(DAMAGE_INTERACTIONS, "damageInteractions") X(DAMAGE_TYPE, "damageType") X(DAY, "day") \
  X(DAYS, "days") X(DEFAULT, "default") X(DEFAULT_DURATION, "defaultDuration") \
  X(DERIVED, "derived") X(DISPOSITION, "disposition") X(ENTITIES, "entities") X(ENTITY, "entity") \
  X(EQUIPMENT, "equipment") X(EVENT, "event") X(EXTEND, "extend") X(FLAGS, "flags") \
  X(FORMULA, "formula") X(FROM, "from") X(HOSTILE, "hostile") X(ID, "id") X(IGNORE, "ignore") \
  X(INVENTORY, "inventory") X(ITEM, "item") X(KEY, "key") X(LEVEL, "level") X(LORE, "lore") \
  X(MAGNITUDE, "magnitude") X(MAX, "max") X(MEMORY, "memory") X(MIN, "min") X(MOD, "mod") \
  X(MODIFIER, "modifier") X(MODIFIERS, "modifiers") X(MONSTERS, "monsters") \
  X(MULTIPLIER, "multiplier") X(NAME, "name") X(ON_APPLY, "onApply") X(ON_DEPLETED, "onDepleted") \
  X(ON_EXPIRE, "onExpire") X(ON_TICK, "onTick") X(PARTY, "party") X(POSITION, "position") \
  X(PROCS, "procs") X(PURSE, "purse") X(REPUTATION, "reputation") X(RES, "res") X(SIDE, "side") \
  X(SLOT, "slot") X(SOURCE, "source") X(SPAWNED, "spawned") X(STACK, "stack") \
  X(STACKING, "stacking") X(TARGET, "target") X(TRAITS, "traits") X(TURN, "turn") \
  X(UNLESS, "unless") X(VALUE, "value") X(WORLD, "world")
// clang-format on

#define TALUS_TERM_CONSTANT(name, text) TALUS_TERM_##name,
typedef enum { TALUS_TERMS(TALUS_TERM_CONSTANT) TALUS_TERM_COUNT } talus_term;

// The sections that the world reads.
typedef enum {
  TALUS_VITAL_RESOURCE,
  TALUS_ATTRIBUTES,
  TALUS_RESOURCES,
  TALUS_DERIVED_STATS,
  TALUS_DAMAGE_TYPES,
  TALUS_SENSES,
  TALUS_CONDITIONS,
  TALUS_ANCESTRIES,
  TALUS_ITEMS,
  TALUS_MONSTERS,
  TALUS_FACTIONS,
  TALUS_LORE,
  TALUS_WORLD_SECTION_COUNT,
} talus_world_section;

extern const char *const talus_world_section_names[TALUS_WORLD_SECTION_COUNT];
// NULL if the dialect lacks it.
const talus_section *talus_world_section_of(const talus_dialect *dialect,
                                            talus_world_section section);

// An entity has resistances from two entries: its ancestry and its monster.
enum { TALUS_ORIGIN_COUNT = 2 };

// The fields of an attribute, a resource or a condition that are read too often to be searched for.
// It is the entry's `note`. Each may be NULL.
typedef struct {
  const talus_json *min, *max, *modifier, *modifiers, *stacking, *on_apply;
} talus_cached_fields;

static inline const talus_cached_fields *talus_cached_fields_of(const talus_pack_entry *entry) {
  return entry->note;
}

enum { TALUS_KNOWN_MODIFIERS = 128 };

typedef struct {
  const talus_json *formula;
  double score, modifier;
  uint64_t steps;
} talus_known_modifier;

typedef struct {
  talus_string *terms[TALUS_TERM_COUNT];
  const talus_pack_section *sections[TALUS_WORLD_SECTION_COUNT];
  const talus_pack_entry *vital; // Or NULL.
  talus_table *awaited;          // The events that some trait or proc waits for, as keys.
  bool has_tick_rules;
  bool resists[TALUS_ORIGIN_COUNT]; // Whether any has interactions or immunities.
  talus_known_modifier *modifiers;  // A cache, for stats.c.
} talus_rulebook;

// For a pack that has been checked: adds the faults that only the world can see, and gives it its
// rulebook if it has no errors.
void talus_rulebook_make(talus_pack *pack);

// For talus_rulebook_make.
void talus_find_cycles(talus_pack *pack, const talus_rulebook *book);

#endif
