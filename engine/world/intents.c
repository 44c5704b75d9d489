#include <math.h>
#include <string.h>

#include "core/witness.h"
#include "world/parts.h"

// The entry that the id in that field of that effect names.
static inline const talus_shelved *entry_named(const talus_visit *v, const talus_type *field,
                                               talus_value id) {
  const talus_pack *pack = v->world->pack;
  const talus_section *section = field->section;
  // The program may be of another dialect than the pack.
  if (section->number >= pack->dialect->section_count ||
      pack->dialect->sections[section->number].name != section->name) {
    section = talus_dialect_section(pack->dialect, section->name);
  }
  return section ? talus_shelf_entry(&pack->shelves[section->number], id.string) : NULL;
}

static bool set_flag(talus_visit *v, talus_deed *deed) {
  const talus_value flag = deed->fields[0], value = deed->fields[1];
  deed->is_quiet = talus_is_nothing(value);
  return talus_world_put(v, v->world->flags, flag, talus_is_nothing(value) ? talus_nil() : value) &&
         talus_world_report(v, TALUS_REPORT_FLAG_SET, deed);
}

static bool learn_lore(talus_visit *v, talus_deed *deed) {
  return talus_world_at(v, v->world->lore, deed->fields[0]).kind ||
         (talus_world_put(v, v->world->lore, deed->fields[0], talus_boolean(true)) &&
          talus_world_report(v, TALUS_REPORT_LORE_LEARNED, deed));
}

static bool adjust_reputation(talus_visit *v, talus_deed *deed) {
  const talus_value faction = deed->fields[0];
  double amount = deed->fields[1].number;
  double standing = talus_number_or(talus_world_at(v, v->world->reputation, faction), 0);
  standing = talus_snap(standing + amount, fabs(standing) + fabs(amount));
  deed->is_quiet = amount == 0;
  return talus_world_put(v, v->world->reputation, faction, talus_number(standing)) &&
         talus_world_report(
             v, amount < 0 ? TALUS_REPORT_REPUTATION_LOST : TALUS_REPORT_REPUTATION_GAINED, deed);
}

static bool adjust_currency(talus_visit *v, talus_deed *deed) {
  double purse = talus_world_get(v, v->world->root, TALUS_TERM_PURSE).number;
  double amount = fmax(deed->fields[0].number, -purse);
  deed->fields[0] = talus_number(amount);
  deed->is_quiet = amount == 0;
  return talus_world_set(v, v->world->root, TALUS_TERM_PURSE,
                         talus_number(talus_snap(purse + amount, purse))) &&
         talus_world_report(
             v, amount < 0 ? TALUS_REPORT_CURRENCY_LOST : TALUS_REPORT_CURRENCY_GAINED, deed);
}

static bool set_disposition(talus_visit *v, talus_deed *deed) {
  return talus_world_set(v, deed->entity, TALUS_TERM_DISPOSITION, deed->fields[1]) &&
         talus_world_report(v, TALUS_REPORT_DISPOSITION_CHANGED, deed);
}

static bool move(talus_visit *v, talus_deed *deed) {
  return talus_world_set(v, deed->entity, TALUS_TERM_POSITION, deed->fields[1]) &&
         talus_world_report(v, TALUS_REPORT_MOVED, deed);
}

static bool emit(talus_visit *v, talus_deed *deed) {
  talus_key source = talus_string_key(talus_term_text(v, TALUS_TERM_SOURCE));
  talus_value data;
  return talus_world_report(v, TALUS_REPORT_EMITTED, deed) &&
         talus_dsl_copy(&v->ev, deed->fields[1], &data) &&
         (talus_table_get(data.table, source).kind ||
          talus_scratch_put(&v->ev, data.table, source, v->source)) &&
         talus_world_emit(v, deed->fields[0], data);
}

// In the report, the position takes the place of the source, which every report has anyway.
static bool noise(talus_visit *v, talus_deed *deed) {
  const talus_value cause = v->source;
  if (deed->fields[2].kind) v->source = deed->fields[2];
  // What nobody causes, such as a trap, is heard where its actor is.
  talus_value maker =
      v->source.kind ? v->source : talus_world_get(v, v->ev.scope.given, TALUS_TERM_ACTOR);
  deed->entity = talus_world_entity(v, maker);
  bool ok = talus_dsl_copy(&v->ev, talus_world_get(v, deed->entity, TALUS_TERM_POSITION),
                           &deed->fields[2]) &&
            talus_world_report(v, TALUS_REPORT_NOISE, deed);
  v->source = cause;
  return ok;
}

// In the order of lua/talus/dsl/effects.lua.
static talus_applier *const appliers[] = {
    talus_apply_damage,
    talus_apply_heal,
    talus_apply_adjust_resource,
    talus_apply_condition,
    talus_apply_remove_condition,
    set_flag,
    learn_lore,
    talus_apply_grant_item,
    talus_apply_remove_item,
    adjust_reputation,
    set_disposition,
    adjust_currency,
    move,
    emit,
    noise,
};

static bool refuse(talus_visit *v, const talus_effect *effect, talus_value id, const char *reason) {
  talus_string *text = talus_string_intern(v->ev.heap, reason, strlen(reason));
  talus_value fields[] = {talus_string_value(effect->record.name), talus_string_value(text), id};
  return text && talus_scratch_keep(&v->ev, fields[1]) &&
         talus_world_tell(v, TALUS_REPORT_REFUSED, fields);
}

// `noun` is NULL for an entity.
TALUS_COLD static bool refuse_id(talus_visit *v, const talus_effect *effect,
                                 const talus_string *noun, talus_value id) {
  return refuse(v, effect, id, talus_hint_of("unknown %s", noun ? noun->bytes : "entity").text);
}

// Gives the deed what the value names, if it is an id. False if that is unknown.
static inline bool resolve(talus_visit *v, const talus_type *field, talus_value value,
                           talus_deed *deed) {
  if (value.kind != TALUS_STRING) return true;
  if (field->kind == TALUS_TYPE_ENTITY) return (deed->entity = talus_world_entity(v, value));
  return field->kind != TALUS_TYPE_ID || (deed->entry = entry_named(v, field, value));
}

// The first id within the value that is unknown, and its type; or NULL.
static const talus_type *find_unknown(talus_visit *v, const talus_type *type, talus_value *value) {
  if (!type) return NULL;
  if (value->kind != TALUS_TABLE) return resolve(v, type, *value, &(talus_deed){0}) ? NULL : type;
  talus_table *table = value->table;
  for (talus_entry entry = {0}; talus_dsl_next(&v->ev, table, &entry);) {
    *value = talus_key_value(entry.key);
    const talus_type *unknown = find_unknown(v, type->keys, value);
    if (unknown) return unknown;
    *value = entry.value;
    unknown = find_unknown(v, type->of, value);
    if (unknown) return unknown;
  }
  return NULL;
}

bool talus_world_vet(talus_visit *v, const talus_form *form, talus_table *arguments,
                     bool *is_refused) {
  const talus_type *record = &form->effect->record;
  *is_refused = false;
  for (uint32_t i = 0; v->world && i < record->field_count; i++) {
    talus_value id = talus_table_field(arguments, record->fields[i].name);
    const talus_type *type = find_unknown(v, &record->fields[i], &id);
    if (!type) continue;
    *is_refused = true;
    talus_value noun = type->section ? talus_string_value(type->section->noun) : talus_nil();
    return talus_scratch_add_intent(
        &v->ev, &(talus_intent){TALUS_INTENT_REFUSED, form->effect, form->source, {id, noun}});
  }
  return true;
}

static bool apply_effect(talus_visit *v, talus_intent *intent) {
  const talus_type *record = &intent->effect->record;
  talus_deed deed = {.fields = intent->fields};
  if (v->store->notes &&
      !talus_witness_note(v->store, record->name->bytes, intent->fields, record->field_count))
    return false;
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    if (!resolve(v, field, intent->fields[i], &deed))
      return refuse_id(v, intent->effect, field->section ? field->section->noun : NULL,
                       intent->fields[i]);
  }
  const size_t number = intent->effect->number - TALUS_EFFECT_BUILT_IN;
  return number < sizeof appliers / sizeof *appliers
             ? appliers[number](v, &deed)
             : talus_dsl_fail(&v->ev, NULL, "add one to engine/world/intents.c",
                              "this effect has no applier");
}

static bool apply(talus_visit *v, talus_intent *intent) {
  switch (intent->kind) {
  case TALUS_INTENT_EFFECT: return apply_effect(v, intent);
  case TALUS_INTENT_DISPATCH:
    return talus_host_of(v)->dispatch(v, (size_t)intent->fields[0].number);
  case TALUS_INTENT_CUT_SHORT:
    return refuse(v, intent->effect, intent->fields[0], "too many times");
  default: return refuse_id(v, intent->effect, intent->fields[1].string, intent->fields[0]);
  }
}

bool talus_world_apply(talus_visit *v, size_t first) {
  for (size_t i = first, end = v->ev.scratch->intents.count; i < end; i++) {
    talus_intent intent = v->ev.scratch->intents.items[i]; // A hook may move the list.
    if (!apply(v, &intent)) return talus_dsl_blame(&v->ev, intent.origin);
  }
  return true;
}

bool talus_world_run(talus_visit *v, const talus_program *program, bool *has_run) {
  const talus_scratch_mark mark = talus_scratch_start(&v->ev);
  talus_value verdict = talus_nil();
  bool ok = talus_program_evaluate(&v->ev, program, &verdict) && talus_world_apply(v, mark.intents);
  talus_scratch_end(&v->ev, mark);
  *has_run = verdict.kind == TALUS_TRUE;
  return ok;
}
