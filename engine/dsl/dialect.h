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
  TALUS_EFFECT_BUILT_IN, // It is its own intent.
  TALUS_EFFECT_CUSTOM,   // The host turns it into intents.
} talus_effect_kind;

typedef struct {
  talus_effect_kind kind;
  talus_type record; // It has the effect's name, and its fields in the order of its signature.
  uint8_t order[TALUS_MOST_FIELDS]; // Their positions, in the order that they are evaluated.
  const talus_signature *signature; // NULL for a custom one.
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
  TALUS_WORD_COUNT,
} talus_word;

struct talus_dialect {
  size_t references;
  talus_arena arena;
  talus_table *declaration;
  talus_string *words[TALUS_WORD_COUNT];
  talus_table *operator_numbers, *effect_numbers, *section_numbers; // By name.
  talus_effect *effects;
  talus_section *sections;
  uint32_t effect_count, section_count;
  talus_type pack, rule;
  talus_type actions; // A record of the world's actions, by type.
  talus_shapes roots, members;
  talus_table *events; // Those that are declared, as keys.
};

// The declaration is borrowed, and as lua/talus/dsl/declare.lua makes it. The caller owns the
// result; NULL with `heap->error` set.
talus_dialect *talus_dialect_new(talus_heap *heap, talus_table *declaration);
void talus_dialect_release(talus_dialect *dialect);

// Joins a built-in effect to its code. The signature outlasts the dialect. False with `heap->error`
// set.
bool talus_dialect_bind_effect(talus_dialect *dialect, const talus_signature *signature);

// Each gives NULL if there is none.
const talus_effect *talus_dialect_effect(const talus_dialect *dialect, const talus_string *name);
const talus_section *talus_dialect_section(const talus_dialect *dialect, const talus_string *name);
const talus_shape *talus_shapes_find(const talus_shapes *shapes, const talus_string *name);

#endif
