// What a program reads from: the names that are bound for it, and the cursors that they hold.
#ifndef TALUS_DSL_SCOPE_H
#define TALUS_DSL_SCOPE_H

#include "core/table.h"

// An entity has stats that are worked out when they are read, so a path is followed with a cursor,
// and only where it ends is a value made.
typedef enum {
  TALUS_ROLE_DATA,   // The value itself; nil if there is none.
  TALUS_ROLE_PARTY,  // A list of ids, each of which reads as an entity.
  TALUS_ROLE_ENTITY, // An id. From here on, only the environment can look inside.
  TALUS_ROLE_WORLD,
  TALUS_ROLE_MOD, // These three of the entity with that id.
  TALUS_ROLE_MAX,
  TALUS_ROLE_DERIVED,
} talus_role;

typedef struct {
  talus_role role;
  talus_value value;
} talus_cursor;

// A cursor is packed into a value by putting its role above its kind. So data is the same packed.
enum {
  TALUS_ROLE_SHIFT = 8,
  TALUS_PACKED_ENTITY = TALUS_STRING | TALUS_ROLE_ENTITY << TALUS_ROLE_SHIFT,
};

static inline talus_value talus_pack_cursor(const talus_cursor *cursor) {
  return (talus_value){.kind = cursor->value.kind | (uint64_t)cursor->role << TALUS_ROLE_SHIFT,
                       .number = cursor->value.number};
}

static inline talus_cursor talus_unpack(talus_value packed) {
  return (talus_cursor){(talus_role)(packed.kind >> TALUS_ROLE_SHIFT),
                        {.kind = (uint8_t)packed.kind, .number = packed.number}};
}

// An id that is bound to `actor` or `target` is that entity.
TALUS_INLINE talus_value talus_as_creature(talus_value packed, bool is_creature) {
  if (is_creature && packed.kind == TALUS_STRING) packed.kind = TALUS_PACKED_ENTITY;
  return packed;
}

typedef struct talus_binding {
  const struct talus_binding *outer;
  const talus_string *name;
  talus_cursor cursor;
} talus_binding;

// The names that a program can read besides the built-in roots. It borrows them.
typedef struct {
  const talus_binding *innermost;
  talus_table *given; // Looked at last; or NULL.
} talus_scope;

// The packed cursor that is bound to the name; or nil.
TALUS_INLINE talus_value talus_scope_find(const talus_scope *scope, const talus_string *name) {
  for (const talus_binding *binding = scope->innermost; binding; binding = binding->outer) {
    if (binding->name == name) return talus_pack_cursor(&binding->cursor);
  }
  return scope->given ? talus_table_at(scope->given, name) : talus_nil();
}

#endif
