#include "dsl/dialect.h"

#include <string.h>

#include "dsl/form.h"

// The library has checked the declaration, so a part that is not as expected reads as absent.

static talus_value part(const talus_dialect *d, const talus_table *table, const char *name) {
  return talus_table_get_named(d->arena.heap, table, name);
}

static talus_table *table_part(const talus_dialect *d, const talus_table *table, const char *name) {
  return talus_table_in(part(d, table, name));
}

static talus_string *text_part(const talus_dialect *d, const talus_table *table, const char *name) {
  talus_value value = part(d, table, name);
  return value.kind == TALUS_STRING ? value.string : NULL;
}

static bool flag_part(const talus_dialect *d, const talus_table *table, const char *name) {
  return part(d, table, name).kind == TALUS_TRUE;
}

static double bound_part(const talus_dialect *d, const talus_table *table, const char *name,
                         int64_t otherwise) {
  talus_value value = part(d, table, name);
  return value.kind == TALUS_NUMBER ? value.number : (double)otherwise;
}

static uint32_t count_of(const talus_table *table) {
  return table ? table->count : 0;
}

static talus_table *item(const talus_table *list, uint32_t position) {
  return talus_table_in(talus_table_item(list, position));
}

static bool number_name(talus_dialect *d, talus_table *numbers, const talus_string *name,
                        size_t number) {
  return talus_table_put(d->arena.heap, numbers, talus_string_key(name),
                         talus_number((double)number));
}

static talus_type_kind kind_named(const talus_string *name) {
  for (int kind = 0; name && kind < TALUS_TYPE_COUNT; kind++) {
    if (!strcmp(name->bytes, talus_type_names[kind])) return (talus_type_kind)kind;
  }
  return TALUS_TYPE_ANY;
}

static bool read_type(talus_dialect *d, const talus_table *from, talus_type *type);

static bool read_inner_type(talus_dialect *d, const talus_table *from, const talus_type **inner) {
  if (!from) return true;
  talus_type *type = talus_arena_allocate(&d->arena, sizeof *type);
  *inner = type;
  return type && read_type(d, from, type);
}

static bool read_fields(talus_dialect *d, const talus_table *list, talus_type *record) {
  record->field_count = count_of(list);
  talus_type *fields = talus_arena_allocate(&d->arena, record->field_count * sizeof *fields);
  record->fields = fields;
  for (uint32_t i = 0; fields && i < record->field_count; i++) {
    if (!read_type(d, item(list, i), &fields[i])) return false;
  }
  return fields;
}

static bool read_type(talus_dialect *d, const talus_table *from, talus_type *type) {
  *type = (talus_type){.kind = kind_named(text_part(d, from, "type")),
                       .name = text_part(d, from, "name"),
                       .world_name = text_part(d, from, "worldName"),
                       .noun = text_part(d, from, "noun"),
                       .hint = text_part(d, from, "hint"),
                       .is_non_empty = flag_part(d, from, "nonEmpty"),
                       .refused = table_part(d, from, "refused"),
                       .is_required = flag_part(d, from, "required"),
                       .is_literal = flag_part(d, from, "literal"),
                       .is_open = flag_part(d, from, "open"),
                       .is_fixed = flag_part(d, from, "fixed"),
                       .may_roll = flag_part(d, from, "rolls"),
                       .may_be_null = flag_part(d, from, "orNull"),
                       .fallback = part(d, from, "default"),
                       .min = bound_part(d, from, "min", -TALUS_MAX_WHOLE),
                       .max = bound_part(d, from, "max", TALUS_MAX_WHOLE),
                       .choices = table_part(d, from, "values"),
                       .binds = table_part(d, from, "binds"),
                       .binds_if = text_part(d, from, "bindsIf"),
                       .binds_from = text_part(d, from, "bindsFrom"),
                       .section = talus_dialect_section(d, text_part(d, from, "section")),
                       .within = text_part(d, from, "within")};
  return read_inner_type(d, table_part(d, from, "of"), &type->of) &&
         read_inner_type(d, table_part(d, from, "keys"), &type->keys) &&
         read_fields(d, table_part(d, from, type->kind == TALUS_TYPE_UNION ? "types" : "fields"),
                     type);
}

// All are named first, since any may refer to any other.
static bool read_sections(talus_dialect *d, const talus_table *list) {
  d->section_count = count_of(list);
  d->sections = talus_arena_allocate(&d->arena, d->section_count * sizeof *d->sections);
  if (!d->sections) return false;
  for (uint32_t i = 0; i < d->section_count; i++) {
    const talus_table *from = item(list, i);
    talus_section *section = &d->sections[i];
    *section = (talus_section){.number = i,
                               .name = text_part(d, from, "name"),
                               .group = text_part(d, from, "group"),
                               .key = text_part(d, from, "key"),
                               .noun = text_part(d, from, "noun")};
    const talus_string *alias = text_part(d, from, "alias");
    if (!number_name(d, d->section_numbers, section->name, i) ||
        (alias && !number_name(d, d->section_numbers, alias, i)) ||
        (!talus_dialect_section(d, section->key) &&
         !number_name(d, d->section_numbers, section->key, i))) {
      return false;
    }
  }
  for (uint32_t i = 0; i < d->section_count; i++) {
    if (!read_type(d, table_part(d, item(list, i), "type"), &d->sections[i].type)) return false;
  }
  return true;
}

static talus_namespace namespace_named(const talus_string *name) {
  static const char *const names[TALUS_NAMESPACE_COUNT] = {"effect", "linked effect", "operator",
                                                           "linked operator", "intent"};
  int found = 0;
  while (found < TALUS_NAMESPACE_COUNT && !(name && !strcmp(name->bytes, names[found]))) found++;
  return (talus_namespace)found;
}

static bool add_name(talus_dialect *d, talus_namespace namespace, const talus_effect *effect) {
  return namespace == TALUS_NAMESPACE_COUNT ||
         number_name(d, d->effect_numbers[namespace], effect->record.name,
                     (size_t)(effect - d->effects));
}

static bool read_effect(talus_dialect *d, const talus_table *from, talus_effect *effect) {
  const talus_namespace namespace = namespace_named(text_part(d, from, "namespace"));
  *effect = (talus_effect){.kind = namespace == TALUS_INTENT_NAMES ? TALUS_EFFECT_PROPOSAL
                                   : flag_part(d, from, "custom")  ? TALUS_EFFECT_CUSTOM
                                                                   : TALUS_EFFECT_BUILT_IN,
                           .namespace = namespace,
                           .is_bare = flag_part(d, from, "bare"),
                           .dialect = d};
  for (int field = 0; field < TALUS_MOST_FIELDS; field++) effect->order[field] = (uint8_t)field;
  return read_type(d, from, &effect->record) && add_name(d, namespace, effect);
}

static bool read_effects(talus_dialect *d, const talus_table *effects, const talus_table *others) {
  for (int i = 0; i < TALUS_NAMESPACE_COUNT; i++) {
    d->effect_numbers[i] = talus_arena_table(&d->arena);
    if (!d->effect_numbers[i]) return false;
  }
  const uint32_t count = count_of(effects);
  d->effect_count = count + count_of(others);
  d->effects = talus_arena_allocate(&d->arena, d->effect_count * sizeof *d->effects);
  for (uint32_t i = 0; d->effects && i < d->effect_count; i++) {
    if (!read_effect(d, i < count ? item(effects, i) : item(others, i - count), &d->effects[i]))
      return false;
  }
  return d->effects;
}

// A game's own effect may have the same name, so this does not go by a namespace.
static talus_effect *bind_effect(talus_dialect *d, const talus_signature *signature) {
  talus_heap *heap = d->arena.heap;
  const talus_string *name = talus_string_find(heap, signature->name, strlen(signature->name));
  for (talus_effect *effect = d->effects; effect < d->effects + d->effect_count; effect++) {
    if (effect->kind != TALUS_EFFECT_BUILT_IN || effect->record.name != name) continue;
    effect->signature = signature;
    return talus_signature_bind(heap, signature, &effect->record, effect->order) ? effect : NULL;
  }
  talus_signature_refuse(heap, "effect", signature->name, false);
  return NULL;
}

bool talus_dialect_bind_effect(talus_dialect *dialect, const talus_signature *signature) {
  const talus_effect *effect = bind_effect(dialect, signature);
  return effect &&
         (effect->namespace != TALUS_EFFECT_NAMES || add_name(dialect, TALUS_INTENT_NAMES, effect));
}

static bool bind_language(talus_dialect *d) {
  static const char formulas[] = "talus:formulas";
  for (int kind = 0; kind < TALUS_EFFECT_BUILT_IN; kind++) {
    talus_effect *effect = bind_effect(d, &talus_control_signatures[kind]);
    if (!effect) return false;
    effect->kind = (talus_effect_kind)kind;
    d->controls[kind] = effect;
  }
  d->formulas = talus_dialect_section_named(d, formulas);
  if (!d->formulas) return talus_signature_refuse(d->arena.heap, "section", formulas, false);
  return talus_signature_bind(d->arena.heap, &talus_rule_signature, &d->rule, NULL);
}

static bool read_shapes(talus_dialect *d, const talus_table *list, talus_shapes *shapes) {
  shapes->numbers = talus_arena_table(&d->arena);
  shapes->list = talus_arena_allocate(&d->arena, count_of(list) * sizeof *shapes->list);
  if (!shapes->numbers || !shapes->list) return false;
  for (uint32_t i = 0; i < count_of(list); i++) {
    const talus_table *from = item(list, i);
    shapes->list[i] = (talus_shape){talus_dialect_section(d, text_part(d, from, "section")),
                                    flag_part(d, from, "optional"), table_part(d, from, "fields"),
                                    flag_part(d, from, "number"), flag_part(d, from, "open")};
    if (!number_name(d, shapes->numbers, text_part(d, from, "name"), i)) return false;
  }
  return true;
}

static bool name_operators(talus_dialect *d) {
  for (size_t code = TALUS_FIRST_OPERATOR; code <= TALUS_LAST_OPERATOR; code++) {
    const char *text = talus_operators[code].name;
    const talus_string *name = talus_arena_intern(&d->arena, text, strlen(text));
    if (!name || !number_name(d, d->operator_numbers, name, code)) return false;
  }
  return true;
}

static bool read_dialect(talus_dialect *d, talus_table *from) {
  static const char *const words[TALUS_WORD_COUNT] = {
      "actor", "target",      "party",  "event",  "index", "then",    "else",    "id",
      "op",    "format",      "name",   "who",    "data",  "source",  "cause",   "intent",
      "it",    "call",        "params", "value",  "holds", "effects", "extends", "talus:extends",
      "patch", "talus:patch", "append", "prepend"};
  d->declaration = from;
  d->events = table_part(d, from, "events");
  d->operator_numbers = talus_arena_table(&d->arena);
  d->section_numbers = talus_arena_table(&d->arena);
  return d->operator_numbers && d->section_numbers &&
         talus_arena_keep(&d->arena, talus_retain(talus_table_value(from))) &&
         talus_arena_intern_all(&d->arena, words, TALUS_WORD_COUNT, d->words) &&
         name_operators(d) && read_sections(d, table_part(d, from, "sections")) &&
         read_effects(d, table_part(d, from, "effects"), table_part(d, from, "forms")) &&
         read_type(d, table_part(d, from, "pack"), &d->pack) &&
         read_type(d, table_part(d, from, "rule"), &d->rule) &&
         read_type(d, table_part(d, from, "actions"), &d->actions) &&
         read_shapes(d, table_part(d, from, "roots"), &d->roots) &&
         read_shapes(d, table_part(d, from, "members"), &d->members) && bind_language(d);
}

talus_dialect *talus_dialect_new(talus_heap *heap, talus_table *declaration) {
  talus_dialect *dialect = talus_heap_allocate(heap, sizeof *dialect);
  if (!dialect) return NULL;
  *dialect = (talus_dialect){.references = 1, .arena = {.heap = heap}};
  if (read_dialect(dialect, declaration)) return dialect;
  talus_dialect_release(dialect);
  return NULL;
}

void talus_dialect_release(talus_dialect *dialect) {
  if (--dialect->references) return;
  talus_arena_free(&dialect->arena);
  talus_heap_free(dialect->arena.heap, dialect, sizeof *dialect);
}

const talus_effect *talus_dialect_effect(const talus_dialect *dialect, talus_namespace namespace,
                                         const talus_string *name) {
  talus_value number = talus_table_field(dialect->effect_numbers[namespace], name);
  return number.kind ? &dialect->effects[(size_t)number.number] : NULL;
}

void talus_dialect_guess(const talus_dialect *dialect, talus_namespace namespace,
                         talus_guess *guess) {
  for (uint32_t i = 0; i < dialect->effect_count; i++) {
    const talus_effect *effect = &dialect->effects[i];
    if (talus_dialect_effect(dialect, namespace, effect->record.name) == effect)
      talus_guess_try(guess, effect->record.name);
  }
}

const talus_section *talus_dialect_section_named(const talus_dialect *dialect, const char *name) {
  return talus_dialect_section(dialect, talus_string_find(dialect->arena.heap, name, strlen(name)));
}

const talus_section *talus_dialect_section(const talus_dialect *dialect, const talus_string *name) {
  talus_value number = talus_table_field(dialect->section_numbers, name);
  return number.kind ? &dialect->sections[(size_t)number.number] : NULL;
}

const talus_shape *talus_shapes_find(const talus_shapes *shapes, const talus_string *name) {
  talus_value number = talus_table_field(shapes->numbers, name);
  return number.kind ? &shapes->list[(size_t)number.number] : NULL;
}
