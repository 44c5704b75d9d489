// Types: what a field of an effect, of a pack's entry or of a world action may hold.
// lua/talus/dsl/fields.lua has the form in which they are declared.
#ifndef TALUS_DSL_TYPE_H
#define TALUS_DSL_TYPE_H

#include "core/guess.h"

// The fields of one record are gathered on the stack.
enum { TALUS_MOST_FIELDS = 64 };

typedef enum {
  TALUS_TYPE_ANY,
  TALUS_TYPE_STRING,
  TALUS_TYPE_TEXT, // A string that is not blank.
  TALUS_TYPE_NUMBER,
  TALUS_TYPE_WHOLE,
  TALUS_TYPE_BOOLEAN,
  TALUS_TYPE_ENUM,
  TALUS_TYPE_ID,
  TALUS_TYPE_ENTITY,
  TALUS_TYPE_PLACE,
  TALUS_TYPE_EVENT, // The name of one that a pack may emit.
  TALUS_TYPE_LIST,
  TALUS_TYPE_MAP,
  TALUS_TYPE_RECORD,
  TALUS_TYPE_UNION,
  TALUS_TYPE_SECTION,
  TALUS_TYPE_EXPRESSION, // From here on, programs.
  TALUS_TYPE_PREDICATE,
  TALUS_TYPE_EFFECTS,
  TALUS_TYPE_RULE,
  TALUS_TYPE_COUNT,
} talus_type_kind;

extern const char *const talus_type_names[TALUS_TYPE_COUNT];

typedef struct talus_section talus_section;

// It belongs to its dialect.
typedef struct talus_type {
  talus_type_kind kind;
  uint32_t field_count;
  talus_string *name;       // Of the field; or NULL.
  talus_string *world_name; // The name by which the world reads it; NULL if it is not the world's.
  talus_string *noun;       // What messages call a record, with its article.
  talus_string *hint;       // For a value of the wrong type, or an empty one; or NULL.
  bool is_required;
  bool is_non_empty; // Of a list or a map.
  bool is_literal; // In an effect, it is data and no expression. As an expression, a literal stays
                   // data.
  bool is_open;    // A record that may have other fields, unless they look like slips.
  bool is_fixed;   // A `before` rule can't change it.
  bool may_roll;
  bool may_be_null; // An expression may give null, whatever else it must give.
  talus_value fallback;
  double min, max;
  const talus_table *choices;      // An enum's list.
  const talus_table *binds;        // The list of names that a program may count on.
  const talus_string *binds_from;  // The entry's list or map of more such names; or NULL.
  const talus_string *binds_if;    // A field of the entry: with it, its own name is bound too.
  talus_table *refused;            // Reasons, by the names of fields that a record lacks; or NULL.
  const talus_section *section;    // That an id is in, or that this is.
  const talus_string *within;      // Or else, the list of the same entry that an id is in.
  const struct talus_type *of;     // The items, the values of a map, or what an expression gives.
  const struct talus_type *keys;   // Of a map; or NULL.
  const struct talus_type *fields; // Of a record; or the types of a union.
} talus_type;

// NULL if there is none.
const talus_type *talus_type_field(const talus_type *record, const talus_string *name);

talus_guess talus_type_guess_field(const talus_type *record, const talus_string *name);

// Of the value alone: whether an id exists, and what a table holds, are left to the caller.
bool talus_type_admits(const talus_type *type, talus_value value);

// A quick yes for the commonest cases, in which the value is fit to store too.
static inline bool talus_type_plainly_admits(const talus_type *type, talus_value value) {
  if (value.kind == TALUS_STRING)
    return type->kind == TALUS_TYPE_ENTITY || type->kind == TALUS_TYPE_ID;
  return value.kind == TALUS_NUMBER && type->kind == TALUS_TYPE_NUMBER &&
         value.number >= type->min && value.number <= type->max;
}

// Whether it is a null where an entity or a place is required.
static inline bool talus_is_nobody(const talus_type *field, talus_value value) {
  return value.kind == TALUS_NULL && field->is_required &&
         (field->kind == TALUS_TYPE_ENTITY || field->kind == TALUS_TYPE_PLACE);
}

// As in "must be a number from 1 to 30".
talus_hint talus_type_wanted(const talus_type *type);

// The likely cause of a value that the type doesn't admit; often empty.
talus_hint talus_type_advice(const talus_type *type, talus_value value);

bool talus_looks_like_number(talus_value value);

extern const talus_type talus_any_type;

// Any number that can be stored, and any finite one.
extern const talus_type talus_storable_number_type, talus_number_type;

#endif
