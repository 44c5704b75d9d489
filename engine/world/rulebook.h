// A rulebook: what the world needs of a pack, found once. It belongs to the pack.
// rulebook.c makes it, terrains.c adds what maps need, cycles.c finds formulas that read each
// other, inputs.c finds those that can be cached, loops.c finds rules that set each other off, and
// lint.c finds other slips.
#ifndef TALUS_WORLD_RULEBOOK_H
#define TALUS_WORLD_RULEBOOK_H

#include "dsl/pack.h"
#include "space/distances.h"

// The keys of `state.world`, and the fields of entries and actions, that the world reads.
// clang-format off
#define TALUS_TERMS(X) \
  X(ACTOR, "actor") X(ALIVE, "alive") X(ALL, "all") X(ALLIES, "allies") X(ALLY, "ally") \
  X(ANCESTRY, "ancestry") X(APPLIED, "applied") X(AT, "at") X(ATTR, "attr") \
  X(ATTRIBUTE, "attribute") X(ATTRIBUTE_BONUSES, "attributeBonuses") X(ATTRIBUTES, "attributes") \
  X(BEARERS, "bearers") X(BLOCKS, "blocks") X(BLOCKS_MOVEMENT, "blocksMovement") \
  X(BLOCKS_SIGHT, "blocksSight") X(CAUSE, "cause") X(COMPONENT, "component") \
  X(COMPONENTS, "components") X(CONDITION_IMMUNITIES, "conditionImmunities") \
  X(CONDITIONS, "conditions") X(COST, "cost") X(CURRENT, "current") \
  X(DAMAGE_INTERACTIONS, "damageInteractions") X(DAMAGE_TYPE, "damageType") X(DAY, "day") \
  X(DAYS, "days") X(DEFAULT, "default") X(DEFAULT_DURATION, "defaultDuration") \
  X(DERIVED, "derived") X(DISPOSITION, "disposition") X(DOSES, "doses") X(ENTITIES, "entities") \
  X(ENTITY, "entity") X(EQUIPMENT, "equipment") X(EVENT, "event") X(EXTEND, "extend") \
  X(FLAGS, "flags") X(FORMULA, "formula") X(FROM, "from") X(GLYPH, "glyph") X(GRID, "grid") \
  X(HOSTILE, "hostile") X(ID, "id") X(IGNORE, "ignore") X(INITIAL, "initial") X(INTENT, "intent") \
  X(INVENTORY, "inventory") X(IS_IN_ROUND, "isInRound") X(IT, "it") X(ITEM, "item") \
  X(JOINED, "joined") X(KEY, "key") X(LEVEL, "level") X(LONGEST, "longest") X(LORE, "lore") \
  X(MAGNITUDE, "magnitude") X(MAP, "map") X(MAPS, "maps") X(MAX, "max") X(MEMORY, "memory") \
  X(MIN, "min") X(MOD, "mod") X(MODIFIER, "modifier") X(MODIFIERS, "modifiers") \
  X(MONSTERS, "monsters") X(MOVE, "move") X(MULTIPLIER, "multiplier") X(NAME, "name") \
  X(OBSERVERS, "observers") X(ON_APPLY, "onApply") X(ON_DEPLETED, "onDepleted") \
  X(ON_EXPIRE, "onExpire") X(ON_TICK, "onTick") X(PACES, "paces") X(PARTY, "party") \
  X(POSITION, "position") X(PROCS, "procs") X(PURSE, "purse") \
  X(QUEUE, "queue") X(REPUTATION, "reputation") X(RES, "res") X(ROUND, "round") \
  X(SEPARATE, "separate") X(SIDE, "side") X(SLOT, "slot") X(SOURCE, "source") \
  X(SPAWNED, "spawned") X(STACK, "stack") X(STACKING, "stacking") X(TARGET, "target") \
  X(TERRAIN, "terrain") X(TICKS, "ticks") X(TIME, "time") X(TO, "to") X(TRAITS, "traits") \
  X(TURN, "turn") X(TURNS, "turns") X(TYPE, "type") X(UNLESS, "unless") X(VALUE, "value") \
  X(WORLD, "world")
// clang-format on

#define TALUS_TERM_CONSTANT(name, text) TALUS_TERM_##name,
typedef enum { TALUS_TERMS(TALUS_TERM_CONSTANT) TALUS_TERM_COUNT } talus_term;

// The sections that the world reads.
typedef enum {
  // The first four are an entity's origins: the entries that give it rules, resistances and
  // modifiers. They count in this order.
  TALUS_ANCESTRIES,
  TALUS_MONSTERS,
  TALUS_ITEMS,
  TALUS_CONDITIONS,
  TALUS_VITAL_RESOURCE,
  TALUS_ROUNDING,
  TALUS_ATTRIBUTES,
  TALUS_RESOURCES,
  TALUS_DERIVED_STATS,
  TALUS_DAMAGE_TYPES,
  TALUS_SENSES,
  TALUS_FACTIONS,
  TALUS_LORE,
  TALUS_TERRAINS,
  TALUS_DIRECTIONS,
  TALUS_CUT_CORNERS,
  TALUS_WORLD_SECTION_COUNT,
  TALUS_ORIGIN_COUNT = TALUS_CONDITIONS + 1,
} talus_world_section;

// A bit for each of those four.
typedef unsigned talus_origins;

extern const char *const talus_world_section_names[TALUS_WORLD_SECTION_COUNT];
// NULL if the dialect lacks it.
const talus_section *talus_world_section_of(const talus_dialect *dialect,
                                            talus_world_section section);

// When a condition ticks.
typedef enum { TALUS_ON_CLOCK, TALUS_AT_TURN_START, TALUS_AT_TURN_END } talus_moment;

// All that the formula of a modifier, a maximum or a derived stat reads.
enum { TALUS_MOST_INPUTS = 4 };
typedef struct {
  uint32_t count;
  uint32_t first_slot;                               // Among the rulebook's known stats.
  const talus_string *attributes[TALUS_MOST_INPUTS]; // NULL stands for the level.
} talus_stat_inputs;

// The fields of an origin, an attribute, a resource or a stat that are read too often to be
// searched for. It is the entry's `note`. Each node may be NULL.
typedef struct {
  const talus_json *min, *max, *initial, *modifier, *modifiers, *stacking, *formula;
  const talus_json *default_duration, *on_apply, *on_tick, *on_expire;
  const talus_json *rules, *interactions, *immunities;
  const talus_json *alive, *components;
  const talus_stat_inputs *inputs; // NULL if its formula may read anything else.
  talus_moment moment;
  bool ticks_with_source; // In its source's turns, and not its bearer's.
  bool observes;          // It has a rule for any part.
} talus_cached_fields;

// Which rules of the pack wait for one event or intent.
typedef struct {
  unsigned parts; // Of talus_part.
  talus_origins origins;
} talus_audience;

// `audiences` is the rulebook's `awaited` or `intercepted`. All zeros if no rule does.
static inline talus_audience talus_audience_of(const talus_table *audiences,
                                               const talus_string *name) {
  const unsigned bits = (unsigned)talus_number_or(talus_table_field(audiences, name), 0);
  return (talus_audience){bits >> TALUS_ORIGIN_COUNT, bits % (1U << TALUS_ORIGIN_COUNT)};
}

static inline const talus_cached_fields *talus_cached_fields_of(const talus_pack_entry *entry) {
  return entry->note;
}

enum { TALUS_KNOWN_STATS = 256 };

// What a formula gave for some values of its inputs, and what working that out took.
typedef struct {
  const talus_stat_inputs *inputs;
  double values[TALUS_MOST_INPUTS], result;
  uint64_t steps;
  uint32_t depth; // Of the evaluation that worked it out.
} talus_known_stat;

typedef struct {
  talus_string *terms[TALUS_TERM_COUNT];
  const talus_pack_section *sections[TALUS_WORLD_SECTION_COUNT];
  const talus_pack_entry *vital;      // Or NULL.
  const talus_json *rounding;         // Or NULL.
  talus_table *awaited, *intercepted; // By event, and by intent. See talus_audience_of.
  // The origins among which some have tick rules, interactions, immunities, or rules for any part.
  talus_origins ticking, resisting, immune, observing;
  bool has_turn_ticks, has_source_ticks; // Among its conditions.
  talus_known_stat *known_stats;         // A cache, for stats.c.
  // Each of the first three goes by a terrain's id and by its glyph.
  talus_table *terrain_positions;
  talus_legend costs, opaque;
  bool has_mixed_costs;
  talus_movement movement;
} talus_rulebook;

// The entry of `rules.terrains` that a cell's value stands for; or NULL.
const talus_pack_entry *talus_terrain_of(const talus_rulebook *book, talus_value cell);

// For a pack that has been checked: adds the faults that only the world can see, and gives it its
// rulebook if it has no errors.
void talus_rulebook_make(talus_pack *pack);

// For talus_rulebook_make.
bool talus_rulebook_read_terrains(talus_pack *pack, talus_rulebook *book);
bool talus_rulebook_find_inputs(talus_pack *pack, const talus_rulebook *book);
void talus_find_cycles(talus_pack *pack, const talus_rulebook *book);
void talus_warn_of_loops(talus_pack *pack, const talus_rulebook *book);
void talus_warn_of_slips(talus_pack *pack, const talus_rulebook *book);

#endif
