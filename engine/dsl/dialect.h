// A dialect: the effects, the sections of a pack and the known paths, as Lua has declared them.
// It never changes, and the packs and programs that were compiled with it share it.
#ifndef TALUS_DSL_DIALECT_H
#define TALUS_DSL_DIALECT_H

#include "core/arena.h"
#include "dsl/signature.h"
#include "dsl/type.h"

typedef struct talus_dialect talus_dialect;

typedef enum {
  TALUS_EFFECT_IF,
  TALUS_EFFECT_REPEAT,
  TALUS_EFFECT_FOR_EACH,
  TALUS_EFFECT_LET,
  TALUS_EFFECT_FIRST_OF,
  TALUS_EFFECT_STEPS, // From here to PROPOSE, they are evaluated only when they are applied.
  TALUS_EFFECT_RESOLVE,
  TALUS_EFFECT_CAUSED_BY,
  TALUS_EFFECT_SIMULTANEOUSLY,
  TALUS_EFFECT_TAKE_TURNS,
  TALUS_EFFECT_PROPOSE,
  TALUS_EFFECT_LOG,
  TALUS_EFFECT_ANNOUNCE,
  TALUS_EFFECT_DISPATCH,
  TALUS_EFFECT_RESULT,
  TALUS_EFFECT_PUT,
  TALUS_EFFECT_SUM_OVER, // From here to CALL, they are operators.
  TALUS_EFFECT_LOOKUP,
  TALUS_EFFECT_WEIGHTED,
  TALUS_EFFECT_SELECT,
  TALUS_EFFECT_CALL,
  TALUS_EFFECT_BUILT_IN, // It is its own intent.
  TALUS_EFFECT_CUSTOM,   // The host turns it into intents, or works out its value.
  TALUS_EFFECT_PROPOSAL, // An intent that rules may change, and that the core does not apply.
} talus_effect_kind;

// Where a name can be written. A linked program (pack.h) has names that no other has.
typedef enum {
  TALUS_EFFECT_NAMES,
  TALUS_LINKED_EFFECT_NAMES,
  TALUS_OPERATOR_NAMES,
  TALUS_LINKED_OPERATOR_NAMES,
  TALUS_INTENT_NAMES,
  TALUS_NAMESPACE_COUNT,
} talus_namespace;

// An effect; or anything else that is written as a name and fields, such as a game's own operator.
typedef struct {
  talus_effect_kind kind;
  talus_namespace namespace; // TALUS_NAMESPACE_COUNT if it is in none.
  bool is_bare;              // Its one field is written in place of an object of fields.
  talus_type record; // It has the effect's name, and its fields in the order of its signature. For
                     // an operator, `of` is what it gives.
  uint8_t order[TALUS_MOST_FIELDS]; // Their positions, in the order that they are evaluated.
  const talus_signature *signature; // NULL for a custom one or a proposal.
  const talus_dialect *dialect;
} talus_effect;

struct talus_section {
  uint32_t number;
  talus_string *name; // As `rules.conditions`.
  talus_string *group, *key;
  talus_string *noun; // As `condition`.
  talus_type type;    // The record of an entry; or, for a single setting, its type.
};

// What is known of the steps after a root, or after a member of an entity.
typedef struct {
  const talus_section *section; // The first is an id in it; or NULL.
  bool is_optional;             // Any id will do while the section is empty.
  const talus_table *fields;    // The list of what can come next; NULL for anything.
  bool is_number;
  bool is_open; // A root in which what is missing reads as null, and a key may have dots.
} talus_shape;

typedef struct {
  talus_table *numbers; // By name.
  talus_shape *list;
} talus_shapes;

typedef enum {
  TALUS_WORD_ACTOR,
  TALUS_WORD_TARGET,
  TALUS_WORD_PARTY,
  TALUS_WORD_EVENT,
  TALUS_WORD_INDEX,
  TALUS_WORD_THEN,
  TALUS_WORD_ELSE,
  TALUS_WORD_ID,
  TALUS_WORD_OP,
  TALUS_WORD_FORMAT,
  TALUS_WORD_NAME,
  TALUS_WORD_WHO,
  TALUS_WORD_DATA,
  TALUS_WORD_SOURCE,
  TALUS_WORD_CAUSE,
  TALUS_WORD_INTENT,
  TALUS_WORD_IT,
  TALUS_WORD_CALL,
  TALUS_WORD_PARAMS,
  TALUS_WORD_VALUE,
  TALUS_WORD_HOLDS,
  TALUS_WORD_EFFECTS,
  TALUS_WORD_EXTENDS,
  TALUS_WORD_PREFIXED_EXTENDS, // Each follows its plain word. See talus_entry_directive.
  TALUS_WORD_PATCH,
  TALUS_WORD_PREFIXED_PATCH,
  TALUS_WORD_APPEND,
  TALUS_WORD_PREPEND,
  TALUS_WORD_COUNT,
} talus_word;

struct talus_dialect {
  size_t references;
  talus_arena arena;
  talus_table *declaration;
  talus_string *words[TALUS_WORD_COUNT];
  talus_table *operator_numbers, *section_numbers; // By name.
  talus_table *effect_numbers[TALUS_NAMESPACE_COUNT];
  talus_effect *effects;
  const talus_effect *controls[TALUS_EFFECT_BUILT_IN]; // By kind.
  const talus_section *formulas;
  talus_section *sections;
  uint32_t effect_count, section_count;
  talus_type pack, rule;
  talus_type actions; // A record of the world's actions, by type.
  talus_shapes roots, members;
  talus_table *events; // By name: whether it may have a source or a target.
};

// The declaration is borrowed, and as lua/talus/dsl/declare.lua makes it. The caller owns the
// result; NULL with `heap->error` set.
talus_dialect *talus_dialect_new(talus_heap *heap, talus_table *declaration);
void talus_dialect_release(talus_dialect *dialect);

// Joins a built-in effect to its code. The signature outlasts the dialect. False with `heap->error`
// set.
bool talus_dialect_bind_effect(talus_dialect *dialect, const talus_signature *signature);

// Tries each name of the namespace, in the order that they were declared.
void talus_dialect_guess(const talus_dialect *dialect, talus_namespace namespace,
                         talus_guess *guess);

// Each gives NULL if there is none.
const talus_effect *talus_dialect_effect(const talus_dialect *dialect, talus_namespace namespace,
                                         const talus_string *name);
const talus_section *talus_dialect_section_named(const talus_dialect *dialect, const char *name);
const talus_section *talus_dialect_section(const talus_dialect *dialect, const talus_string *name);
const talus_shape *talus_shapes_find(const talus_shapes *shapes, const talus_string *name);

#endif
