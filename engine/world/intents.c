#include <math.h>
#include <string.h>

#include "core/notes.h"
#include "world/parts.h"

// The entry that the id in that field of that effect names.
static inline const talus_pack_entry *entry_named(const talus_world_context *ctx,
                                                  const talus_type *field, talus_value id) {
  const talus_pack *pack = ctx->world->pack;
  const talus_section *section = field->section;
  // The program may be of another dialect than the pack.
  if (section->number >= pack->dialect->section_count ||
      pack->dialect->sections[section->number].name != section->name) {
    section = talus_dialect_section(pack->dialect, section->name);
  }
  return section ? talus_section_entry(&pack->sections[section->number], id.string) : NULL;
}

static bool set_flag(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value flag = args->fields[0], value = args->fields[1];
  args->is_quiet = talus_is_nothing(value);
  return talus_world_put(ctx, ctx->world->flags, flag,
                         talus_is_nothing(value) ? talus_nil() : value) &&
         talus_world_report(ctx, TALUS_REPORT_FLAG_SET, args);
}

static bool learn_lore(talus_world_context *ctx, talus_effect_args *args) {
  return talus_world_at(ctx, ctx->world->lore, args->fields[0]).kind ||
         (talus_world_put(ctx, ctx->world->lore, args->fields[0], talus_boolean(true)) &&
          talus_world_report(ctx, TALUS_REPORT_LORE_LEARNED, args));
}

static bool adjust_reputation(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value faction = args->fields[0];
  double amount = args->fields[1].number;
  double standing = talus_number_or(talus_world_at(ctx, ctx->world->reputation, faction), 0);
  standing = talus_snap(standing + amount, fabs(standing) + fabs(amount));
  args->is_quiet = amount == 0;
  return talus_world_put(ctx, ctx->world->reputation, faction, talus_number(standing)) &&
         talus_world_report(
             ctx, amount < 0 ? TALUS_REPORT_REPUTATION_LOST : TALUS_REPORT_REPUTATION_GAINED, args);
}

static bool adjust_currency(talus_world_context *ctx, talus_effect_args *args) {
  double purse = talus_world_get(ctx, ctx->world->root, TALUS_TERM_PURSE).number;
  double amount = fmax(args->fields[0].number, -purse);
  args->fields[0] = talus_number(amount);
  args->is_quiet = amount == 0;
  return talus_world_set(ctx, ctx->world->root, TALUS_TERM_PURSE,
                         talus_number(talus_snap(purse + amount, purse))) &&
         talus_world_report(
             ctx, amount < 0 ? TALUS_REPORT_CURRENCY_LOST : TALUS_REPORT_CURRENCY_GAINED, args);
}

static bool set_disposition(talus_world_context *ctx, talus_effect_args *args) {
  return talus_world_set(ctx, args->entity, TALUS_TERM_DISPOSITION, args->fields[1]) &&
         talus_world_report(ctx, TALUS_REPORT_DISPOSITION_CHANGED, args);
}

static bool move(talus_world_context *ctx, talus_effect_args *args) {
  return talus_world_set(ctx, args->entity, TALUS_TERM_POSITION, args->fields[1]) &&
         talus_world_report(ctx, TALUS_REPORT_MOVED, args);
}

static bool emit(talus_world_context *ctx, talus_effect_args *args) {
  talus_key source = talus_string_key(talus_term_text(ctx, TALUS_TERM_SOURCE));
  talus_value data;
  return talus_world_report(ctx, TALUS_REPORT_EMITTED, args) &&
         talus_dsl_copy(&ctx->ev, args->fields[1], &data) &&
         (talus_table_get(data.table, source).kind ||
          talus_scratch_put(&ctx->ev, data.table, source, ctx->source)) &&
         talus_world_emit(ctx, args->fields[0], data);
}

// In the report, the position takes the place of the source, which every report has anyway.
static bool noise(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value cause = ctx->source;
  if (args->fields[2].kind) ctx->source = args->fields[2];
  // What nobody causes, such as a trap, is heard where its actor is.
  talus_value maker =
      ctx->source.kind ? ctx->source : talus_world_get(ctx, ctx->ev.scope.given, TALUS_TERM_ACTOR);
  args->entity = talus_world_entity(ctx, maker);
  bool ok = talus_dsl_copy(&ctx->ev, talus_world_get(ctx, args->entity, TALUS_TERM_POSITION),
                           &args->fields[2]) &&
            talus_world_report(ctx, TALUS_REPORT_NOISE, args);
  ctx->source = cause;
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

static bool refuse(talus_world_context *ctx, const talus_effect *effect, talus_value id,
                   const char *reason) {
  talus_string *text = talus_string_intern(ctx->ev.heap, reason, strlen(reason));
  talus_value fields[] = {talus_string_value(effect->record.name), talus_string_value(text), id};
  return text && talus_scratch_keep(&ctx->ev, fields[1]) &&
         talus_world_tell(ctx, TALUS_REPORT_REFUSED, fields);
}

// `noun` is NULL for an entity.
TALUS_COLD static bool refuse_id(talus_world_context *ctx, const talus_effect *effect,
                                 const talus_string *noun, talus_value id) {
  return refuse(ctx, effect, id, talus_hint_of("unknown %s", noun ? noun->bytes : "entity").text);
}

// Gives the args what the value names, if it is an id. False if that is unknown.
static inline bool resolve(talus_world_context *ctx, const talus_type *field, talus_value value,
                           talus_effect_args *args) {
  if (value.kind != TALUS_STRING) return true;
  if (field->kind == TALUS_TYPE_ENTITY) return (args->entity = talus_world_entity(ctx, value));
  return field->kind != TALUS_TYPE_ID || (args->entry = entry_named(ctx, field, value));
}

// The first id within the value that is unknown, and its type; or NULL.
static const talus_type *find_unknown(talus_world_context *ctx, const talus_type *type,
                                      talus_value *value) {
  if (!type) return NULL;
  if (value->kind != TALUS_TABLE)
    return resolve(ctx, type, *value, &(talus_effect_args){0}) ? NULL : type;
  talus_table *table = value->table;
  for (talus_entry entry = {0}; talus_dsl_next(&ctx->ev, table, &entry);) {
    *value = talus_key_value(entry.key);
    const talus_type *unknown = find_unknown(ctx, type->keys, value);
    if (unknown) return unknown;
    *value = entry.value;
    unknown = find_unknown(ctx, type->of, value);
    if (unknown) return unknown;
  }
  return NULL;
}

bool talus_world_check_ids(talus_world_context *ctx, const talus_form *form, talus_table *arguments,
                           bool *is_refused) {
  const talus_type *record = &form->effect->record;
  *is_refused = false;
  for (uint32_t i = 0; ctx->world && i < record->field_count; i++) {
    talus_value id = talus_table_field(arguments, record->fields[i].name);
    const talus_type *type = find_unknown(ctx, &record->fields[i], &id);
    if (!type) continue;
    *is_refused = true;
    talus_value noun = type->section ? talus_string_value(type->section->noun) : talus_nil();
    return talus_scratch_add_intent(
        &ctx->ev, &(talus_intent){TALUS_INTENT_REFUSED, form->effect, form->source, {id, noun}});
  }
  return true;
}

static bool apply_effect(talus_world_context *ctx, talus_intent *intent) {
  const talus_type *record = &intent->effect->record;
  talus_effect_args args = {.fields = intent->fields};
  if (ctx->store->notes &&
      !talus_notes_add(ctx->store, record->name->bytes, intent->fields, record->field_count))
    return false;
  for (uint32_t i = 0; i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    if (!resolve(ctx, field, intent->fields[i], &args))
      return refuse_id(ctx, intent->effect, field->section ? field->section->noun : NULL,
                       intent->fields[i]);
  }
  const size_t number = intent->effect->number - TALUS_EFFECT_BUILT_IN;
  return number < sizeof appliers / sizeof *appliers
             ? appliers[number](ctx, &args)
             : talus_dsl_fail(&ctx->ev, NULL, "add one to engine/world/intents.c",
                              "this effect has no applier");
}

static bool apply(talus_world_context *ctx, talus_intent *intent) {
  switch (intent->kind) {
  case TALUS_INTENT_EFFECT: return apply_effect(ctx, intent);
  case TALUS_INTENT_DISPATCH:
    return talus_host_of(ctx)->dispatch(ctx, (size_t)intent->fields[0].number);
  case TALUS_INTENT_CUT_SHORT:
    return refuse(ctx, intent->effect, intent->fields[0], "too many times");
  default: return refuse_id(ctx, intent->effect, intent->fields[1].string, intent->fields[0]);
  }
}

bool talus_world_apply(talus_world_context *ctx, size_t first) {
  for (size_t i = first, end = ctx->ev.scratch->intents.count; i < end; i++) {
    talus_intent intent = ctx->ev.scratch->intents.items[i]; // A hook may move the list.
    if (!apply(ctx, &intent)) return talus_dsl_locate_error(&ctx->ev, intent.origin);
  }
  return true;
}

bool talus_world_run(talus_world_context *ctx, const talus_program *program, bool *has_run) {
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  talus_value verdict = talus_nil();
  bool ok =
      talus_program_evaluate(&ctx->ev, program, &verdict) && talus_world_apply(ctx, mark.intents);
  talus_scratch_end(&ctx->ev, mark);
  *has_run = verdict.kind == TALUS_TRUE;
  return ok;
}
