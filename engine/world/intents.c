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

const talus_report talus_refused_report = {.signature = {"refused", "op reason id"}};

static bool refuse(talus_world_context *ctx, const talus_effect *effect, talus_value id,
                   const char *reason) {
  talus_string *text = talus_string_intern(ctx->ev.heap, reason, strlen(reason));
  talus_value fields[] = {talus_string_value(effect->record.name), talus_string_value(text), id};
  return text && talus_scratch_keep(&ctx->ev, fields[1]) &&
         talus_world_tell(ctx, &talus_refused_report, fields);
}

// `noun` is NULL for an entity.
TALUS_COLD static bool refuse_id(talus_world_context *ctx, const talus_effect *effect,
                                 const talus_string *noun, talus_value id) {
  return refuse(ctx, effect, id, talus_hint_of("unknown %s", noun ? noun->bytes : "entity").text);
}

// Gives the args what the value names, if it is an id. False if that is unknown.
TALUS_INLINE bool resolve(talus_world_context *ctx, const talus_type *field, talus_value value,
                          talus_effect_args *args) {
  if (value.kind != TALUS_STRING) return true;
  if (field->kind == TALUS_TYPE_ENTITY) return (args->entity = talus_world_entity(ctx, value));
  return field->kind != TALUS_TYPE_ID || (args->entry = entry_named(ctx, field, value));
}

// The first id within the value that is unknown, and its type; or NULL.
static const talus_type *find_unknown(talus_world_context *ctx, const talus_type *type,
                                      talus_value *value) {
  if (!type || type->kind == TALUS_TYPE_EFFECTS) return NULL;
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
    return talus_scratch_add_intent(&ctx->ev, talus_intent_of(TALUS_INTENT_REFUSED, form),
                                    (const talus_value[]){id, noun}, 2);
  }
  return true;
}

// The note has a table of the fields by name.
TALUS_COLD static bool note_intent(talus_world_context *ctx, const talus_type *record,
                                   const talus_value *fields) {
  talus_table *named = talus_table_new(ctx->ev.heap, record->field_count);
  bool ok = named;
  for (uint32_t i = 0; ok && i < record->field_count; i++) {
    ok =
        talus_is_nothing(fields[i]) ||
        talus_table_share(ctx->ev.heap, named, talus_string_key(record->fields[i].name), fields[i]);
  }
  const talus_value values[] = {talus_string_value(record->name), talus_table_value(named)};
  ok = ok && talus_notes_add(ctx->store, "intent", values, 2);
  if (named) talus_node_release(ctx->ev.heap, &named->node);
  return ok;
}

// `*is_refused` is set if an id is unknown.
TALUS_INLINE bool resolve_all(talus_world_context *ctx, const talus_effect *effect,
                              talus_effect_args *args, bool *is_refused) {
  for (uint32_t i = 0; i < effect->record.field_count; i++) {
    const talus_type *field = &effect->record.fields[i];
    if (resolve(ctx, field, args->fields[i], args)) continue;
    *is_refused = true;
    return refuse_id(ctx, effect, field->section ? field->section->noun : NULL, args->fields[i]);
  }
  return true;
}

TALUS_NOINLINE static bool offer_and_apply(talus_world_context *ctx, const talus_effect *effect,
                                           talus_value *fields) {
  const talus_applier *applier = (const talus_applier *)effect->signature;
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  talus_offer offer = {effect, fields, ctx->ev.source, ctx->cause, false};
  talus_effect_args args = {.fields = fields};
  const bool must_survive =
      applier->stops_at_death && talus_world_is_alive(ctx, talus_world_entity(ctx, fields[0]));
  // A rule may have changed an id, or removed an entity, so they are looked up again.
  const bool ok =
      talus_world_offer(ctx, &offer, applier) &&
      (offer.is_cancelled || resolve_all(ctx, effect, &args, &offer.is_cancelled)) &&
      (offer.is_cancelled || (must_survive && !talus_world_is_alive(ctx, args.entity)) ||
       applier->apply(ctx, &args));
  talus_scratch_end(&ctx->ev, mark);
  return ok;
}

TALUS_INLINE bool apply_effect(talus_world_context *ctx, const talus_effect *effect,
                               talus_value *fields) {
  const talus_applier *applier = (const talus_applier *)effect->signature;
  talus_effect_args args = {.fields = fields};
  if (ctx->store->notes && effect->namespace == TALUS_EFFECT_NAMES &&
      !note_intent(ctx, &effect->record, fields))
    return false;
  bool is_refused = false;
  if (!resolve_all(ctx, effect, &args, &is_refused)) return false;
  if (is_refused) return true;
  if (talus_world_is_intercepted(ctx->world, effect->record.name) &&
      (!applier->spares_dead || talus_world_is_alive(ctx, args.entity)))
    return offer_and_apply(ctx, effect, fields);
  return (!applier->prepare || applier->prepare(ctx, fields)) && applier->apply(ctx, &args);
}

TALUS_NOINLINE static bool apply_other(talus_world_context *ctx, const talus_intent *intent,
                                       const talus_value *fields) {
  switch (intent->kind) {
  case TALUS_INTENT_NOTHING: return true;
  case TALUS_INTENT_DISPATCH: return talus_host_of(ctx)->dispatch(ctx, (size_t)fields[0].number);
  case TALUS_INTENT_CUT_SHORT: return refuse(ctx, intent->effect, fields[0], "too many times");
  default: return refuse_id(ctx, intent->effect, fields[1].string, fields[0]);
  }
}

TALUS_NOINLINE static bool apply_with_cause(talus_world_context *ctx, const talus_intent *intent,
                                            talus_value *fields) {
  talus_string *const cause = ctx->cause;
  ctx->cause = intent->cause;
  const bool ok = intent->kind == TALUS_INTENT_EFFECT ? apply_effect(ctx, intent->effect, fields)
                                                      : apply_other(ctx, intent, fields);
  ctx->cause = cause;
  return ok;
}

bool talus_world_apply(talus_evaluation *ev, const talus_intent *intent, talus_value *fields) {
  return (intent->kind == TALUS_INTENT_LINKED ? talus_world_apply_linked : apply_with_cause)(
      (talus_world_context *)ev, intent, fields);
}

talus_kind talus_world_run(talus_world_context *ctx, const talus_program *program) {
  const talus_scratch_mark mark = talus_scratch_start(&ctx->ev);
  const talus_kind verdict = talus_program_run(&ctx->ev, program, true);
  talus_scratch_end(&ctx->ev, mark);
  return verdict;
}
