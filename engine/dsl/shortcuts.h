// Following the usual kinds of path by plain lookups.
//
// Reading is most of what a program does. refs.c can follow any path, a step at a time and through
// the environment. These give the same value without it, or else say that they are unsure, and have
// then changed nothing. They note no reads, so they are unsure in a selector.
#ifndef TALUS_DSL_SHORTCUTS_H
#define TALUS_DSL_SHORTCUTS_H

#include "dsl/evaluators.h"

#define TALUS_UNSURE TALUS_FAILED

// The value at that name, but unsure if a large table must be searched. With no call in it, a
// shortcut has no registers to save.
TALUS_INLINE talus_value talus_try_field(const talus_table *table, const talus_string *name) {
  const talus_key key = talus_string_key(name);
  uint8_t *hint = talus_position_hint(table, key);
  if (TALUS_LIKELY(*hint < table->used && table->entries[*hint].key == key))
    return table->entries[*hint].value;
  if (table->capacity > TALUS_LARGEST_UNINDEXED) return talus_failure();
  for (uint32_t i = 0; i < table->used; i++) {
    if (table->entries[i].key == key) return table->entries[*hint = (uint8_t)i].value;
  }
  return talus_nil();
}

// The same for a step that is a number.
TALUS_INLINE talus_value talus_try_item(const talus_table *list, const talus_path_step *step) {
  const uint64_t position = step->position / 2 - 1;
  return list->node.known_length == list->count && position < list->used &&
                 list->entries[position].key == step->position
             ? list->entries[position].value
             : talus_failure();
}

TALUS_INLINE const talus_binding *talus_binding_named(const talus_evaluation *ev,
                                                      const talus_string *name) {
  const talus_binding *binding = ev->scope.innermost;
  while (binding && binding->name != name) binding = binding->outer;
  return binding;
}

// Its value is nil if nothing is bound to the name.
TALUS_INLINE talus_cursor talus_shortcut_to_binding(const talus_evaluation *ev,
                                                    const talus_string *name) {
  const talus_binding *binding = talus_binding_named(ev, name);
  if (binding) return (talus_cursor){binding->cursor.role, binding->cursor.value};
  return (talus_cursor){TALUS_ROLE_DATA,
                        ev->scope.given ? talus_try_field(ev->scope.given, name) : talus_nil()};
}

// For a root that nothing binds.
TALUS_INLINE talus_value talus_shortcut_to_slice(const talus_evaluation *ev,
                                                 const talus_path_step *root) {
  if (root->name > TALUS_NAME_SOURCE) return talus_failure();
  const talus_value slice = talus_try_field(ev->slices, root->text);
  return !slice.kind || root->sees_every_slice ? slice : talus_failure();
}

TALUS_INLINE talus_value talus_shortcut_through(talus_value value, const talus_path_step *step,
                                                const talus_path_step *end) {
  for (; step < end; step++) {
    // A string may be the id of an entity.
    if (!TALUS_LIKELY(value.kind == TALUS_TABLE))
      return value.kind >= TALUS_STRING ? talus_failure() : talus_nil();
    value = step->position ? talus_try_item(value.table, step)
                           : talus_try_field(value.table, step->text);
  }
  return value;
}

// `shortcut` is the path's, and not TO_ROOT. It is an argument so that each caller can have code
// for just one. Nil if the path leads to nothing.
TALUS_INLINE talus_value talus_take_shortcut(const talus_evaluation *ev, const talus_path *path,
                                             talus_shortcut shortcut) {
  const talus_path_step *root = path->steps, *step = root + 1;
  const talus_cursor bound = talus_shortcut_to_binding(ev, root->text);
  talus_value value = bound.value;
  if (shortcut == TALUS_TO_ID && value.kind == TALUS_STRING &&
      (bound.role == TALUS_ROLE_ENTITY ||
       (bound.role == TALUS_ROLE_DATA && talus_name_is_creature(root->name))))
    return value;
  if (ev->reads) return talus_failure();
  if (value.kind == TALUS_STRING) {
    if ((shortcut != TALUS_TO_MEMBER && shortcut != TALUS_TO_SLICE) ||
        bound.role > TALUS_ROLE_ENTITY)
      return talus_failure();
    value = talus_try_field(ev->entities, bound.value.string);
    if (value.kind != TALUS_TABLE) return talus_failure();
    if (shortcut == TALUS_TO_SLICE) {
      const talus_value slice = talus_try_field(ev->slices, step++->text);
      if (slice.kind != TALUS_TABLE) return slice.kind ? talus_failure() : slice;
      value = talus_try_field(slice.table, bound.value.string);
    }
  } else if (bound.role != TALUS_ROLE_DATA) {
    return talus_failure();
  } else if (!value.kind) {
    value = talus_shortcut_to_slice(ev, root);
  }
  return talus_shortcut_through(value, step, root + path->count);
}

// The same for a path that is only a root, which may be more than a value.
TALUS_INLINE talus_cursor talus_shortcut_to_root(const talus_evaluation *ev,
                                                 const talus_path_step *root) {
  talus_cursor cursor = talus_shortcut_to_binding(ev, root->text);
  if (cursor.role != TALUS_ROLE_DATA) return cursor;
  if (cursor.value.kind == TALUS_STRING && talus_name_is_creature(root->name))
    cursor.role = TALUS_ROLE_ENTITY;
  if (!cursor.value.kind)
    cursor.value = ev->reads ? talus_failure() : talus_shortcut_to_slice(ev, root);
  return cursor;
}

#endif
