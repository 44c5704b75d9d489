// A rulebook: what the world needs of a pack, found once. It belongs to the pack.
#ifndef TALUS_WORLD_RULEBOOK_H
#define TALUS_WORLD_RULEBOOK_H

#include "dsl/pack.h"

// The keys of `state.world`, and the fields of entries and actions, that the world reads.
#define TALUS_TERMS(X)                                                                             \
  X(ACTOR, "actor")                                                                                \
  X(ALIVE, "alive") X(ALLY, "ally") X(ANCESTRY, "ancestry") X(APPLIED, "applied") X(               \
      ATTR, "attr") X(ATTRIBUTE, "attribute") X(ATTRIBUTE_BONUSES, "attributeBonuses")             \
      X(ATTRIBUTES, "attributes") X(CONDITION_IMMUNITIES, "conditionImmunities") X(                \
          CONDITIONS, "conditions") X(DAMAGE_INTERACTIONS, "damageInteractions")                   \
          X(DAMAGE_TYPE, "damageType") X(DAY, "day") X(DAYS, "days") X(DEBUG, "debug") X(          \
              DEFAULT, "default") X(DEFAULT_DURATION, "defaultDuration") X(DERIVED, "derived")     \
              X(DISPOSITION, "disposition") X(ENTITIES, "entities") X(ENTITY, "entity") X(         \
                  EQUIPMENT, "equipment") X(EVENT, "event") X(EXTEND, "extend") X(FLAGS, "flags")  \
                  X(FORMULA, "formula") X(FROM, "from") X(HOSTILE, "hostile") X(ID, "id") X(       \
                      IGNORE, "ignore")                                                            \
                      X(INVENTORY, "inventory") X(ITEM, "item") X(KEY, "key") X(LEVEL, "level") X( \
                          LORE, "lore") X(MAGNITUDE, "magnitude")                                  \
                          X(MAX, "max") X(MEMORY, "memory") X(MIN, "min")                          \
                              X(MOD, "mod") X(MODIFIER, "modifier") X(MODIFIERS, "modifiers") X(   \
                                  MONSTERS,                                                        \
                                  "monsters") X(MULTIPLIER, "multiplier")                          \
                                  X(NAME, "name")                                                  \
                                      X(ON_APPLY, "onApply") X(ON_DEPLETED, "onDepleted") X(       \
                                          ON_EXPIRE, "onExpire") X(ON_TICK, "onTick")              \
                                          X(PARTY, "party") X(POSITION, "position") X(             \
                                              PROCS, "procs") X(PURSE, "purse")                    \
                                              X(REPUTATION, "reputation")                          \
                                                  X(RES, "res") X(SIDE, "side") X(SLOT, "slot") X( \
                                                      SOURCE, "source") X(SPAWNED, "spawned")      \
                                                      X(STACK, "stack") X(STACKING, "stacking")    \
                                                          X(TARGET, "target")                      \
                                                              X(TRAITS, "traits")                  \
                                                                  X(TURN, "turn")                  \
                                                                      X(UNLESS, "unless")          \
                                                                          X(VALUE, "value")        \
                                                                              X(WORLD, "world")

#define TALUS_TERM_CONSTANT(name, text) TALUS_TERM_##name,
typedef enum { TALUS_TERMS(TALUS_TERM_CONSTANT) TALUS_TERM_COUNT } talus_term;

// The first sections, in the order of lua/talus/dsl/sections.lua.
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
} talus_world_section;

// What the world can tell of, as lua/talus/dsl/reports.lua names and declares them.
#define TALUS_REPORTS(X)                                                                           \
  X(DAMAGED, "damaged")                                                                            \
  X(DAMAGED_BY_TYPE, "damagedByType") X(DIED, "died") X(HEALED, "healed")                          \
      X(RESOURCE_GAINED, "resourceGained") X(RESOURCE_LOST, "resourceLost")                        \
          X(CONDITION_APPLIED, "conditionApplied") X(CONDITION_RESISTED, "conditionResisted") X(   \
              CONDITION_REMOVED, "conditionRemoved") X(FLAG_SET, "flagSet")                        \
              X(LORE_LEARNED, "loreLearned") X(ITEM_GAINED, "itemGained") X(ITEM_LOST, "itemLost") \
                  X(REPUTATION_GAINED, "reputationGained") X(REPUTATION_LOST, "reputationLost")    \
                      X(DISPOSITION_CHANGED, "dispositionChanged")                                 \
                          X(CURRENCY_GAINED, "currencyGained") X(CURRENCY_LOST, "currencyLost")    \
                              X(MOVED, "moved") X(EMITTED, "emitted") X(NOISE, "noise")            \
                                  X(REFUSED, "refused") X(SPAWNED, "spawned")                      \
                                      X(DESPAWNED, "despawned") X(EQUIPPED, "equipped")            \
                                          X(UNEQUIPPED, "unequipped")                              \
                                              X(ATTRIBUTE_SET, "attributeSet")                     \
                                                  X(REMEMBERED, "remembered")                      \
                                                      X(DAY_ADVANCED, "dayAdvanced")

#define TALUS_REPORT_CONSTANT(name, text) TALUS_REPORT_##name,
typedef enum { TALUS_REPORTS(TALUS_REPORT_CONSTANT) TALUS_REPORT_COUNT } talus_report_kind;

typedef struct {
  talus_value event, template; // Either may be nil.
  talus_value names;           // A list: its own fields, and then `source`, `who` and `what`.
} talus_report_form;

typedef struct {
  talus_string *terms[TALUS_TERM_COUNT];
  talus_report_form reports[TALUS_REPORT_COUNT];
  const talus_json *vital; // The resource's entry; or NULL.
  talus_table *awaited;    // The events that some trait or proc waits for, as keys.
  bool has_tick_rules;
} talus_rulebook;

// For a pack that has been checked: adds the faults that only the world can see, and gives it its
// rulebook if it has no errors.
void talus_rulebook_make(talus_pack *pack);

// For talus_rulebook_make.
void talus_find_cycles(talus_pack *pack, const talus_rulebook *book);

#endif
