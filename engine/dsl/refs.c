#include "dsl/shortcuts.h"

// A suggestion is not worth searching more keys than this.
enum { MOST_KEYS_GUESSED = 10000 };

static bool is_missing(const talus_cursor *cursor) {
  return cursor->role == TALUS_ROLE_DATA && cursor->value.kind == TALUS_NIL;
}

static talus_cursor binding_of(const talus_evaluation *ev, const talus_string *name) {
  const talus_binding *binding = talus_binding_named(ev, name);
  if (binding) return binding->cursor;
  return (talus_cursor){TALUS_ROLE_DATA,
                        ev->scope.given ? talus_table_at(ev->scope.given, name) : talus_nil()};
}

static bool open_root(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor) {
  *cursor = binding_of(ev, path->steps[0].text);
  if (talus_name_is_creature(path->steps[0].name) && cursor->role == TALUS_ROLE_DATA &&
      cursor->value.kind == TALUS_STRING)
    cursor->role = TALUS_ROLE_ENTITY;
  return !is_missing(cursor) || ev->environment->open(ev, path, cursor);
}

talus_value talus_dsl_bound(const talus_evaluation *ev, const talus_string *name) {
  return binding_of(ev, name).value;
}

static void enter_data(talus_evaluation *ev, talus_cursor *cursor, const talus_path_step *step) {
  talus_value child = talus_nil();
  if (cursor->value.kind == TALUS_TABLE) {
    // Knowing that it is a list lets the next read take a shortcut.
    if (step->position) (void)talus_table_length(cursor->value.table);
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

// For a path that has a shortcut of any kind but TO_ROOT.
static talus_value take_any_shortcut(const talus_evaluation *ev, const talus_path *path) {
  return talus_take_shortcut(ev, path, path->shortcut);
}

talus_value talus_dsl_exists(talus_evaluation *ev, const talus_form *form) {
  const talus_path *path = form->path;
  ev->budget->steps++;
  const talus_value found =
      path->shortcut > TALUS_TO_ROOT ? take_any_shortcut(ev, path) : talus_failure();
  if (found.kind != TALUS_UNSURE) return talus_boolean(!talus_is_nothing(found));
  talus_cursor cursor;
  if (!follow(ev, path, &cursor)) return talus_dsl_fail_at(ev, form);
  return talus_boolean(cursor.role == TALUS_ROLE_DATA ? !talus_is_nothing(cursor.value)
                                                      : !is_unknown_entity(ev, cursor));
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
  const char *advice = talus_name_is_creature(form->path->steps[0].name)
                           ? "bind it to an entity's id; in a pack, only some programs have one"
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

// Such an `else` needs no evaluating, and costs no step.
static bool has_constant_else(const talus_form *form) {
  return form->count && form->operands->code <= TALUS_FORM_CONSTANT;
}

// For a ref whose path has led to nothing.
static bool fall_back(talus_evaluation *ev, const talus_form *form, talus_cursor *cursor) {
  if (has_constant_else(form)) {
    cursor->value = form->operands->constant;
    return true;
  }
  if (form->count) return talus_dsl_locate(ev, form->operands, cursor);
  if (is_missing(cursor) && !form->path->is_open)
    return finds_id(ev, form->path, cursor) || fail_missing(ev, form);
  cursor->value = talus_null();
  return true;
}

// `found` is where a shortcut has led: to nothing, or it is unsure. The step has been spent.
TALUS_NOINLINE static bool finish_locating(talus_evaluation *ev, const talus_form *form,
                                           talus_value found, talus_cursor *cursor) {
  *cursor = (talus_cursor){TALUS_ROLE_DATA, found};
  return ((found.kind != TALUS_UNSURE || follow(ev, form->path, cursor)) &&
          (cursor->role != TALUS_ROLE_DATA || !talus_is_nothing(cursor->value) ||
           fall_back(ev, form, cursor))) ||
         talus_dsl_locate_error(ev, form->source);
}

static inline bool is_something(talus_value found) {
  return found.kind > TALUS_NULL && found.kind != TALUS_UNSURE;
}

bool talus_dsl_locate_ref(talus_evaluation *ev, const talus_form *form, talus_cursor *cursor) {
  const talus_path *path = form->path;
  talus_cursor found = {TALUS_ROLE_DATA, talus_failure()};
  ev->budget->steps++;
  if (path->shortcut == TALUS_TO_ROOT) {
    found = talus_shortcut_to_root(ev, path->steps);
  } else if (path->shortcut) {
    found.value = take_any_shortcut(ev, path);
  }
  if (found.role == TALUS_ROLE_DATA && !is_something(found.value))
    return finish_locating(ev, form, found.value, cursor);
  cursor->role = found.role;
  talus_assign(&cursor->value, &found.value);
  return true;
}

TALUS_NOINLINE static talus_value finish_ref(talus_evaluation *ev, const talus_form *form,
                                             talus_value found) {
  talus_cursor cursor;
  if (!finish_locating(ev, form, found, &cursor)) return talus_failure();
  return cursor.role == TALUS_ROLE_DATA || talus_dsl_value_at(ev, cursor, &cursor.value)
             ? cursor.value
             : talus_dsl_fail_at(ev, form);
}

TALUS_INLINE talus_value end_ref(talus_evaluation *ev, const talus_form *form, talus_value found) {
  ev->budget->steps++;
  if (TALUS_LIKELY(is_something(found))) return found;
  return found.kind != TALUS_UNSURE && has_constant_else(form) ? form->operands->constant
                                                               : finish_ref(ev, form, found);
}

static talus_value read_in_full(talus_evaluation *ev, const talus_form *form) {
  return end_ref(ev, form, talus_failure());
}

static talus_value read_root(talus_evaluation *ev, const talus_form *form) {
  const talus_cursor found = talus_shortcut_to_root(ev, form->path->steps);
  return end_ref(ev, form, found.role == TALUS_ROLE_DATA ? found.value : talus_failure());
}

static talus_value read_id(talus_evaluation *ev, const talus_form *form) {
  return end_ref(ev, form, talus_take_shortcut(ev, form->path, TALUS_TO_ID));
}

static talus_value read_member(talus_evaluation *ev, const talus_form *form) {
  return end_ref(ev, form, talus_take_shortcut(ev, form->path, TALUS_TO_MEMBER));
}

static talus_value read_slice(talus_evaluation *ev, const talus_form *form) {
  return end_ref(ev, form, talus_take_shortcut(ev, form->path, TALUS_TO_SLICE));
}

static talus_value read_other(talus_evaluation *ev, const talus_form *form) {
  return end_ref(ev, form, talus_take_shortcut(ev, form->path, TALUS_TO_OTHER));
}

// Only the environment can work one out, but it need not be asked the way there.
static talus_value read_stat(talus_evaluation *ev, const talus_form *form) {
  const talus_path_step *steps = form->path->steps;
  talus_cursor cursor = talus_shortcut_to_root(ev, steps);
  if (cursor.role != TALUS_ROLE_ENTITY) return read_in_full(ev, form);
  const talus_path_step *rest = ev->environment->enter(ev, &cursor, steps + 1, steps + 3);
  return rest ? end_ref(ev, form, cursor.value) : talus_dsl_fail_at(ev, form);
}

talus_evaluator *talus_ref_evaluator(const talus_form *form) {
  static talus_evaluator *const readers[] = {[TALUS_NO_SHORTCUT] = read_in_full,
                                             [TALUS_TO_ROOT] = read_root,
                                             [TALUS_TO_ID] = read_id,
                                             [TALUS_TO_MEMBER] = read_member,
                                             [TALUS_TO_STAT] = read_stat,
                                             [TALUS_TO_SLICE] = read_slice,
                                             [TALUS_TO_OTHER] = read_other};
  return readers[form->path ? form->path->shortcut : TALUS_NO_SHORTCUT];
}

bool talus_dsl_value_at(talus_evaluation *ev, talus_cursor cursor, talus_value *value) {
  *value = cursor.value;
  if (cursor.role == TALUS_ROLE_DATA) return true;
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
