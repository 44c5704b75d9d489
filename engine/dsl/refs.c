#include "dsl/operations.h"

// A suggestion is not worth searching more keys than this.
enum { MOST_KEYS_GUESSED = 10000 };

static bool is_missing(const talus_cursor *cursor) {
  return cursor->role == TALUS_ROLE_DATA && cursor->value.kind == TALUS_NIL;
}

static bool open_root(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor) {
  const talus_path_step *root = path->steps;
  *cursor = talus_unpack(talus_as_creature(talus_scope_find(&ev->scope, root->text),
                                           talus_name_is_creature(root->name)));
  return !is_missing(cursor) || ev->environment->open(ev, path, cursor);
}

static void enter_data(talus_evaluation *ev, talus_cursor *cursor, const talus_path_step *step) {
  talus_value child = talus_nil();
  if (cursor->value.kind == TALUS_TABLE) {
    child = talus_dsl_read(ev, cursor->value.table, talus_string_key(step->text));
    if (!child.kind && step->position)
      child = talus_dsl_read(ev, cursor->value.table, step->position);
  }
  bool is_member = cursor->role == TALUS_ROLE_PARTY && child.kind;
  *cursor = (talus_cursor){is_member ? TALUS_ROLE_ENTITY : TALUS_ROLE_DATA, child};
}

static bool walk(talus_evaluation *ev, talus_cursor *cursor, const talus_path_step *step,
                 const talus_path_step *end) {
  while (step < end) {
    if (cursor->role == TALUS_ROLE_DATA && cursor->value.kind == TALUS_STRING &&
        ev->environment->has_entity(ev, cursor->value)) {
      cursor->role = TALUS_ROLE_ENTITY; // A path that goes on from an id reads that entity.
    } else if (cursor->role < TALUS_ROLE_ENTITY) {
      enter_data(ev, cursor, step++);
    } else if (cursor->role == TALUS_ROLE_ENTITY && step->name == TALUS_NAME_ID) {
      // Even nobody has an id, so that an intent for them is refused and the rest go on.
      cursor->role = TALUS_ROLE_DATA;
      step++;
    } else if (!(step = ev->environment->enter(ev, cursor, step, end))) {
      return false;
    }
  }
  return true;
}

static bool enter(talus_evaluation *ev, talus_cursor *cursor, const talus_path_step *step) {
  return walk(ev, cursor, step, step + 1);
}

// Or a flag that was set as "gate.open" would silently read as null.
TALUS_NOINLINE static bool follow_as_one_key(talus_evaluation *ev, const talus_path *path,
                                             talus_cursor *cursor) {
  return open_root(ev, path, cursor) &&
         enter(ev, cursor, &(talus_path_step){.text = path->dotted_key});
}

static bool follow(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor) {
  if (!open_root(ev, path, cursor) || !walk(ev, cursor, path->steps + 1, path->steps + path->count))
    return false;
  return !path->dotted_key || !is_missing(cursor) || follow_as_one_key(ev, path, cursor);
}

static bool is_unknown_entity(talus_evaluation *ev, talus_cursor cursor) {
  return cursor.role == TALUS_ROLE_ENTITY && !ev->environment->has_entity(ev, cursor.value);
}

static void guess_root(talus_evaluation *ev, talus_guess *guess) {
  for (const talus_binding *binding = ev->scope.innermost; binding; binding = binding->outer) {
    if (!is_missing(&binding->cursor)) talus_guess_try(guess, binding->name);
  }
  if (ev->scope.given) talus_guess_try_keys(guess, ev->heap, ev->scope.given);
  talus_table *roots = ev->environment->names(ev, TALUS_ROLE_DATA);
  if (roots) talus_guess_try_keys(guess, ev->heap, roots);
}

static bool fail_without_root(talus_evaluation *ev, const talus_form *form) {
  const talus_string *root = form->path->steps[0].text;
  talus_guess guess = talus_guess_start(root);
  guess_root(ev, &guess);
  const bool sees_every_slice = form->path->steps[0].sees_every_slice && ev->slices->count;
  if (sees_every_slice) talus_guess_try_keys(&guess, ev->heap, (talus_table *)ev->slices);
  const char *advice = talus_name_is_creature(form->path->steps[0].name)
                           ? "bind it to an entity's id; in a pack, only some programs have one"
                       : sees_every_slice
                           ? "bind it, or add the slice of that name to the store's slices"
                       : ev->environment->names(ev, TALUS_ROLE_DATA)
                           ? "bind it, or give the slice of that name scope = \"root\""
                           : "bind it; or, to read a store, evaluate in a thunk or pass its state";
  return talus_dsl_fail(ev, form->source, guess.nearest ? talus_guess_hint(&guess).text : advice,
                        "%s can't be read: nothing is bound to %s",
                        talus_quote(form->path->text).text, talus_quote(root).text);
}

static talus_hint guess_step(talus_evaluation *ev, talus_cursor last, const talus_string *step) {
  talus_table *names = last.role >= TALUS_ROLE_ENTITY   ? ev->environment->names(ev, last.role)
                       : last.value.kind == TALUS_TABLE ? last.value.table
                                                        : NULL;
  talus_guess guess = talus_guess_start(step);
  if (names && names->count <= MOST_KEYS_GUESSED) {
    talus_guess_try_keys(&guess, ev->heap, names);
    ev->budget->steps += names->count + guess.work / TALUS_BYTES_PER_STEP;
  }
  if (guess.nearest && guess.nearest != step) return talus_guess_hint(&guess);
  return talus_hint_of("if it may be missing, give the ref an \"else\"");
}

// Follows the path again, to say where it ends.
TALUS_COLD static bool fail_missing(talus_evaluation *ev, const talus_form *form) {
  const talus_path *path = form->path;
  talus_cursor cursor, last;
  if (!open_root(ev, path, &cursor)) return false;
  if (is_missing(&cursor)) return fail_without_root(ev, form);
  uint32_t i = 0;
  size_t known = 0; // Bytes of the path, with a dot after them.
  do {
    last = cursor;
    if (last.value.kind == TALUS_STRING && last.role == TALUS_ROLE_DATA &&
        ev->environment->has_entity(ev, last.value))
      last.role = TALUS_ROLE_ENTITY;
    known += path->steps[i++].text->length + 1;
    if (!enter(ev, &cursor, &path->steps[i])) return false;
  } while (!is_missing(&cursor) && i + 1 < path->count);
  if (is_unknown_entity(ev, last)) {
    return talus_dsl_fail(ev, form->source, "", "%s can't be read: there is no entity %s",
                          talus_quote(path->text).text, talus_quote(last.value.string).text);
  }
  return talus_dsl_fail(ev, form->source, guess_step(ev, last, path->steps[i].text).text,
                        "%s can't be read: %s has no %s", talus_quote(path->text).text,
                        talus_excerpt_of(path->text->bytes, known - 1).text,
                        talus_quote(path->steps[i].text).text);
}

// Whether the path is `x.id`, where `x` is the id of an entity that has been despawned.
TALUS_COLD static bool finds_id(talus_evaluation *ev, const talus_path *path,
                                talus_cursor *cursor) {
  const talus_path_step *last = &path->steps[path->count - 1];
  return path->count > 1 && last->name == TALUS_NAME_ID && open_root(ev, path, cursor) &&
         walk(ev, cursor, path->steps + 1, last) && cursor->value.kind == TALUS_STRING &&
         ev->environment->names(ev, TALUS_ROLE_DATA);
}

talus_kind talus_dsl_follow(talus_evaluation *ev, const talus_form *form, talus_cursor *cursor) {
  if (!follow(ev, form->path, cursor)) return TALUS_FAILED;
  const bool is_test = form->code == TALUS_FORM_EXISTS;
  if (cursor->role != TALUS_ROLE_DATA)
    return is_test && is_unknown_entity(ev, *cursor) ? TALUS_FALSE : TALUS_TRUE;
  if (!talus_is_nothing(cursor->value)) return TALUS_TRUE;
  if (is_test || form->count) return TALUS_FALSE;
  if (is_missing(cursor) && !form->path->is_open)
    return finds_id(ev, form->path, cursor) || fail_missing(ev, form) ? TALUS_TRUE : TALUS_FAILED;
  cursor->value = talus_null();
  return TALUS_TRUE;
}

bool talus_dsl_make_value(talus_evaluation *ev, talus_cursor cursor, talus_value *value) {
  bool is_party = cursor.role == TALUS_ROLE_PARTY;
  talus_table *names = is_party ? cursor.value.table : ev->environment->names(ev, cursor.role);
  if (!names) return true; // With no world, an entity is only its id.
  talus_table *table = talus_scratch_table(ev);
  if (!table) return false;
  *value = talus_table_value(table);
  for (talus_entry entry = {0}; talus_dsl_next(ev, names, &entry);) {
    talus_cursor child = is_party ? (talus_cursor){TALUS_ROLE_ENTITY, entry.value} : cursor;
    talus_string *text = is_party ? NULL : talus_key_string(entry.key);
    talus_name name = cursor.role == TALUS_ROLE_ENTITY ? talus_name_of(text) : TALUS_NAME_OTHER;
    talus_value made;
    if ((text && !enter(ev, &child, &(talus_path_step){.text = text, .name = name})) ||
        !talus_dsl_value_at(ev, child, &made) || !talus_scratch_put(ev, table, entry.key, made)) {
      return false;
    }
  }
  return true;
}

bool talus_dsl_unpack_value(talus_evaluation *ev, const talus_form *form, talus_value *value) {
  return value->kind != TALUS_FAILED && (talus_dsl_value_at(ev, talus_unpack(*value), value) ||
                                         talus_dsl_locate_error(ev, form->source));
}
