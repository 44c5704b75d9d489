#include <string.h>

#include "dsl/checker.h"

enum { LONGEST_POSITION = 15 };

// The steps of a path that are still to be checked.
typedef struct {
  talus_compiler *compiler;
  const talus_json *node;
  const talus_path_step *step, *end;
} walk;

static talus_key position_of(const talus_string *text) {
  if (text->length > LONGEST_POSITION || strspn(text->bytes, "0123456789") != text->length)
    return TALUS_NO_KEY;
  int64_t position = 0;
  for (size_t i = 0; i < text->length; i++) position = position * 10 + (text->bytes[i] - '0');
  return talus_whole_key(position + 1);
}

static bool is_named(const talus_path_step *step, const char *name) {
  return !talus_bytes_compare(step->text->bytes, step->text->length, name, strlen(name));
}

// Odds must hear of any look at the clock, so a path that may lead there has none.
static talus_shortcut shortcut_of(const talus_path *path) {
  const talus_path_step *second = &path->steps[1];
  if (path->dotted_key || is_named(path->steps, "clock")) return TALUS_NO_SHORTCUT;
  if (path->count == 1) return TALUS_TO_ROOT;
  if (second->name == TALUS_NAME_ID) return path->count == 2 ? TALUS_TO_ID : TALUS_NO_SHORTCUT;
  if (second->name >= TALUS_NAME_MOD)
    return second->name <= TALUS_NAME_DERIVED && path->count == 3 ? TALUS_TO_STAT : TALUS_TO_OTHER;
  if (second->name > TALUS_NAME_ID || (second->sees_every_slice && is_named(second, "from")))
    return TALUS_TO_MEMBER;
  const bool is_of_entity = second->sees_every_slice || talus_name_is_creature(path->steps[0].name);
  return is_of_entity && !is_named(second, "applied") && !is_named(second, "components") &&
                 !is_named(second, "clock")
             ? TALUS_TO_SLICE
             : TALUS_TO_OTHER;
}

static bool split(talus_checker *checker, talus_path *path) {
  const char *start = path->text->bytes, *end = start + path->text->length;
  for (uint32_t i = 0; i < path->count; i++) {
    const char *dot = memchr(start, '.', (size_t)(end - start));
    talus_string *text =
        talus_arena_intern(checker->arena, start, (size_t)((dot ? dot : end) - start));
    if (!text) return false;
    path->steps[i] = (talus_path_step){text, position_of(text), talus_name_of(text), false};
    const talus_shape *root = i ? NULL : talus_shapes_find(&checker->dialect->roots, text);
    path->is_open |= root && root->is_open;
    if (i == 1 && dot && path->is_open) {
      path->dotted_key = talus_arena_intern(checker->arena, start, (size_t)(end - start));
      if (!path->dotted_key) return false;
    }
    start += text->length + 1;
  }
  path->shortcut = shortcut_of(path);
  return true;
}

static const talus_path *parse(talus_checker *checker, const talus_json *node, talus_string *text) {
  size_t count = 1;
  bool has_gap = !text->length || text->bytes[0] == '.';
  for (size_t i = 0; i < text->length; i++) {
    count += text->bytes[i] == '.';
    has_gap |= text->bytes[i] == '.' && (i + 1 == text->length || text->bytes[i + 1] == '.');
  }
  bool has_bracket = memchr(text->bytes, '[', text->length);
  if (count > TALUS_MAX_DEPTH) {
    talus_faults_add(checker->faults, talus_at_value(node), "", "a path can have only %d steps",
                     TALUS_MAX_DEPTH);
    return NULL;
  }
  if (has_gap || has_bracket) {
    talus_faults_add(checker->faults, talus_at_value(node),
                     "a path is names and numbers with a dot between each, such as party.0.level",
                     "%s is not a path", talus_quote(text).text);
    return NULL;
  }
  talus_faults_step(checker->faults, count);
  talus_path *path = talus_checker_allocate(checker, sizeof *path + count * sizeof *path->steps);
  if (!path) return NULL;
  *path = (talus_path){.text = text, .count = (uint32_t)count};
  if (!talus_faults_require(checker->faults, split(checker, path))) return NULL;
  talus_checker_remember(checker, checker->path_numbers, text, path);
  return path;
}

// Its steps may have dots, and it can read any slice.
static const talus_path *parse_steps(talus_checker *checker, const talus_json *list) {
  bool is_sound = list->count && list->count <= TALUS_MAX_DEPTH;
  TALUS_JSON_EACH (step, list) is_sound &= step->kind == TALUS_JSON_STRING;
  if (!is_sound) {
    talus_faults_add(checker->faults, talus_at_value(list), "",
                     "the steps of a path must be from 1 to %d strings", TALUS_MAX_DEPTH);
    return NULL;
  }
  talus_path *path =
      talus_checker_allocate(checker, sizeof *path + list->count * sizeof *path->steps);
  if (!path) return NULL;
  talus_heap *heap = checker->arena->heap;
  talus_buffer joined = {0};
  bool ok = true;
  TALUS_JSON_EACH (step, list) {
    talus_string *text = step->string;
    path->steps[path->count++] =
        (talus_path_step){text, position_of(text), talus_name_of(text), true};
    ok = ok && talus_buffer_add(heap, &joined, text->bytes, text->length) &&
         talus_buffer_add_text(heap, &joined, ".");
  }
  path->shortcut = shortcut_of(path);
  path->text = ok ? talus_arena_intern(checker->arena, joined.items, joined.count - 1) : NULL;
  talus_vector_free(heap, &joined);
  return talus_faults_require(checker->faults, path->text) ? path : NULL;
}

static walk onward(walk w) {
  w.step++;
  return w;
}

static void add_fault(walk w, bool is_warning, talus_hint hint, const char *noun) {
  talus_spot spot = talus_with_code(TALUS_FAULT_UNKNOWN_NAME, talus_at_value(w.node));
  talus_faults_add(
      w.compiler->checker->faults, is_warning ? talus_as_warning(spot) : spot, hint.text,
      "%s can't be read%s: there is no %s %s", talus_quote(w.node->string).text,
      is_warning ? " unless the game provides it" : "", noun, talus_quote(w.step->text).text);
}

static bool has_id(walk w, const talus_shape *shape) {
  const talus_checker *checker = w.compiler->checker;
  return talus_check_knows(checker, shape->section, w.step->text) ||
         (shape->is_optional && !checker->sections[shape->section->number].entries.count);
}

// The first step that the shape has no place for, or the end.
static walk find_misfit(walk w, const talus_shape *shape) {
  if (w.step < w.end && shape->section) {
    if (!has_id(w, shape)) return w;
    w.step++;
  }
  if (w.step < w.end && shape->fields &&
      !talus_table_has_item(shape->fields, talus_string_value(w.step->text))) {
    return w;
  }
  w.step = w.end;
  return w;
}

// An id with a dot in it can still be read from an open root.
static bool is_dotted_id(walk w, const talus_shape *shape, const talus_path *path) {
  return path->dotted_key && shape->section &&
         talus_check_knows(w.compiler->checker, shape->section, path->dotted_key);
}

static talus_sort check_shape(walk w, const talus_shape *shape) {
  walk misfit = find_misfit(w, shape);
  if (misfit.step == w.end) {
    bool is_at_leaf = w.end - w.step == (shape->section != NULL);
    return shape->is_number && is_at_leaf ? TALUS_SORT_NUMBER : TALUS_SORT_ANY;
  }
  if (misfit.step == w.step && shape->section) {
    add_fault(w, false, talus_check_guess_id(w.compiler->checker, shape->section, w.step->text),
              shape->section->noun->bytes);
  } else {
    talus_guess guess = talus_guess_start(misfit.step->text);
    talus_guess_try_items(&guess, shape->fields);
    talus_hint hint = talus_guess_hint(&guess);
    if (!guess.tried) hint = talus_hint_of("it ends at %s", talus_quote(misfit.step[-1].text).text);
    add_fault(misfit, false, hint, "field");
  }
  return TALUS_SORT_ANY;
}

// Whether the rest of the path would make sense, had the shape's name been written. If so it was a
// slip; if not, it may be a slice of the game's, which a pack can't know of.
static bool would_fit(walk w, const talus_shape *shape) {
  bool is_leaf = !shape->section && (!shape->fields || !shape->fields->count);
  return (w.step < w.end || is_leaf) && find_misfit(w, shape).step == w.end;
}

// For `actor.hp`: the member that `hp` is in.
static const talus_string *member_holding(walk w) {
  const talus_checker *checker = w.compiler->checker;
  const talus_shapes *members = &checker->dialect->members;
  const talus_shape *first = NULL;
  const talus_string *name = NULL;
  for (uint32_t i = 0; i < members->numbers->used; i++) {
    talus_entry entry = members->numbers->entries[i];
    const talus_shape *shape = &members->list[(size_t)entry.value.number];
    if ((!first || shape < first) && shape->section &&
        talus_section_find(&checker->sections[shape->section->number], w.step->text)) {
      first = shape;
      name = talus_key_string(entry.key);
    }
  }
  return name;
}

static void check_unknown_member(walk w) {
  const talus_checker *checker = w.compiler->checker;
  const talus_shapes *members = &checker->dialect->members;
  const talus_string *holder = w.step + 1 == w.end ? member_holding(w) : NULL;
  talus_guess guess = talus_guess_start(w.step->text);
  talus_guess_try_keys(&guess, checker->arena->heap, members->numbers);
  bool is_slip = guess.nearest && would_fit(onward(w), talus_shapes_find(members, guess.nearest));
  talus_hint hint =
      holder ? talus_hint_of("did you mean \"%s.%s\"?", holder->bytes,
                             talus_excerpt_of(w.step->text->bytes, w.step->text->length).text)
             : talus_guess_hint(&guess);
  add_fault(w, !holder && !is_slip, hint, "entity field");
}

static talus_sort check_entity(walk w) {
  if (w.step == w.end) return TALUS_SORT_ENTITY;
  const talus_shape *shape =
      talus_shapes_find(&w.compiler->checker->dialect->members, w.step->text);
  if (shape) return check_shape(onward(w), shape);
  check_unknown_member(w);
  return TALUS_SORT_ANY;
}

static talus_sort check_sort(walk w, talus_sort sort) {
  if (w.step == w.end) return sort;
  if (sort == TALUS_SORT_ENTITY || sort == TALUS_SORT_ID) return check_entity(w);
  if (sort != TALUS_SORT_PARTY) return TALUS_SORT_ANY;
  if (w.step->position) return check_entity(onward(w));
  add_fault(w, false, talus_hint_of("the party is a list, so read party.0, or use \"forEach\""),
            "field");
  return TALUS_SORT_ANY;
}

// The list or map of the entry that binds more names for this program; or NULL.
static const talus_json *names_in_entry(const talus_compiler *c) {
  const talus_string *field = c->program->type->binds_from;
  return field ? talus_json_field(c->checker->entry, field) : NULL;
}

static const talus_string *name_in(const talus_json *item) {
  return item->key ? item->key : item->kind == TALUS_JSON_STRING ? item->string : NULL;
}

static void check_unknown_root(walk w) {
  const talus_compiler *c = w.compiler;
  const talus_dialect *dialect = c->checker->dialect;
  if (talus_name_is_creature(w.step->name)) {
    bool has_actor = talus_table_has_item(c->program->type->binds,
                                          talus_string_value(dialect->words[TALUS_WORD_ACTOR]));
    add_fault(w, true,
              talus_hint_of("%s", has_actor ? "here the bearer or owner is \"actor\""
                                  : c->program->type->binds_from
                                      ? "list it in the formula's \"params\""
                                      : "no entity is bound here"),
              "binding");
    return;
  }
  talus_guess guess = talus_guess_start(w.step->text);
  if (!talus_faults_may_guess(c->checker->faults)) guess.work = TALUS_MOST_GUESS_WORK;
  for (const talus_local *local = c->locals; local; local = local->outer) {
    if (local->name) talus_guess_try(&guess, local->name);
  }
  if (c->program->type->binds) talus_guess_try_items(&guess, c->program->type->binds);
  TALUS_JSON_EACH (item, names_in_entry(c)) {
    if (name_in(item)) talus_guess_try(&guess, name_in(item));
  }
  talus_guess_try(&guess, dialect->words[TALUS_WORD_PARTY]);
  talus_guess_try_keys(&guess, c->checker->arena->heap, dialect->roots.numbers);
  c->checker->faults->guess_work += guess.work;

  walk rest = onward(w);
  const talus_shape *shape = talus_shapes_find(&dialect->roots, guess.nearest);
  bool is_slip = guess.nearest && (!shape || would_fit(rest, shape));
  if (guess.nearest && rest.step < rest.end && !shape) {
    talus_name name = talus_name_of(guess.nearest);
    if (talus_name_is_creature(name))
      is_slip = talus_shapes_find(&dialect->members, rest.step->text);
    if (name == TALUS_NAME_PARTY) is_slip = rest.step->position;
  }
  add_fault(w, !is_slip, talus_guess_hint(&guess), "root or binding");
}

static talus_sort check_intent(walk w, const talus_type *record) {
  talus_string *const *words = w.compiler->checker->dialect->words;
  if (w.step == w.end) return TALUS_SORT_ANY;
  const talus_string *name = w.step->text;
  const talus_type *field = talus_type_field(record, name);
  if (name == words[TALUS_WORD_SOURCE] || (field && field->kind == TALUS_TYPE_ENTITY))
    return check_sort(onward(w), TALUS_SORT_ID);
  if (!field && name != words[TALUS_WORD_CAUSE] && name != words[TALUS_WORD_OP]) {
    const talus_guess guess = talus_type_guess_field(record, name);
    add_fault(w, false, talus_guess_hint(&guess), "field");
  }
  return TALUS_SORT_ANY;
}

const talus_local *talus_compile_find_local(const talus_compiler *c, const talus_string *name) {
  const talus_local *local = c->locals;
  while (local && local->name != name) local = local->outer;
  return local;
}

const talus_type *talus_compile_intent_field(const talus_compiler *c, const talus_form *form) {
  if (form->code != TALUS_FORM_REF || !form->path || form->path->count != 2) return NULL;
  const talus_local *local = talus_compile_find_local(c, form->path->steps[0].text);
  return local && local->intent ? talus_type_field(local->intent, form->path->steps[1].text) : NULL;
}

bool talus_compile_is_bound(const talus_compiler *c, const talus_string *name) {
  const talus_table *binds = c->program->type->binds;
  if (talus_compile_find_local(c, name) ||
      (binds && talus_table_has_item(binds, talus_string_value((talus_string *)name))))
    return true;
  const talus_string *field = c->program->type->binds_if;
  // The field has a prefix if it has yielded its name.
  const char *colon = field ? strchr(field->bytes, ':') : NULL;
  if (field && !strcmp(colon ? colon + 1 : field->bytes, name->bytes) &&
      talus_json_field(c->checker->entry, field))
    return true;
  const talus_json *names = names_in_entry(c);
  if (names) talus_faults_step(c->checker->faults, names->count);
  TALUS_JSON_EACH (item, names) {
    if (name_in(item) == name) return true;
  }
  return false;
}

static talus_sort check(walk w, const talus_path *path) {
  const talus_compiler *c = w.compiler;
  const talus_path_step *root = w.step;
  const talus_local *local = talus_compile_find_local(c, root->text);
  if (local && local->intent) return check_intent(onward(w), local->intent);
  if (local) return check_sort(onward(w), local->sort);
  if (talus_compile_is_bound(c, root->text))
    return check_sort(onward(w),
                      talus_name_is_creature(root->name) ? TALUS_SORT_ENTITY : TALUS_SORT_ANY);
  if (root->name == TALUS_NAME_PARTY) return check_sort(onward(w), TALUS_SORT_PARTY);
  const talus_shape *shape = talus_shapes_find(&c->checker->dialect->roots, root->text);
  if (!shape) {
    check_unknown_root(w);
    return talus_name_is_creature(root->name) ? check_entity(onward(w)) : TALUS_SORT_ANY;
  }
  return is_dotted_id(w, shape, path) ? TALUS_SORT_ANY : check_shape(onward(w), shape);
}

bool talus_compile_path(talus_compiler *c, const talus_json *node, talus_string *text,
                        talus_form *form) {
  const talus_path *path =
      text ? talus_checker_recall(c->checker, c->checker->path_numbers, text) : NULL;
  if (!path) path = text ? parse(c->checker, node, text) : parse_steps(c->checker, node);
  form->path = path;
  c->program->reads_world = c->program->reads_world || !path ||
                            talus_name_is_creature(path->steps[0].name) ||
                            !talus_compile_is_bound(c, path->steps[0].text);
  if (path && c->checker->sections)
    form->sort = check((walk){c, node, path->steps, path->steps + path->count}, path);
  return path;
}
