// Applying the effects by which a linked program logs, announces, dispatches and writes its slice.
#include "core/draft.h"
#include "core/meter.h"
#include "core/priority_queue.h"
#include "world/parts.h"

// Dispatches `{ type = type, [name] = value, data = data }`, with any audience in its `options`.
TALUS_COLD static bool dispatch_as(talus_world_context *ctx, const char *type, const char *name,
                                   talus_value value, talus_value data, talus_value audience) {
  talus_heap *heap = ctx->ev.heap;
  talus_table *action = talus_scratch_table(&ctx->ev);
  talus_table *options =
      action && audience.kind ? talus_table_add_named(heap, action, "options") : NULL;
  if (audience.kind && !(options && talus_table_share_named(heap, options, "audience", audience)))
    return false;
  talus_string *text = action ? talus_string_intern(heap, type, strlen(type)) : NULL;
  return text && talus_scratch_keep(&ctx->ev, talus_string_value(text)) &&
         talus_table_share_named(heap, action, "type", talus_string_value(text)) &&
         talus_table_share_named(heap, action, name, value) &&
         talus_table_share_named(heap, action, "data", data) &&
         talus_host_of(ctx)->dispatch_value(ctx, talus_table_value(action));
}

TALUS_NOINLINE static bool log_message(talus_world_context *ctx, const talus_intent *intent) {
  talus_wording *wording = intent->form->operands[TALUS_LOG_DATA].wording;
  const talus_value none = talus_nil();
  const talus_value *values = wording->name_count ? talus_intent_fields(&ctx->ev, intent) : &none;
  if (!talus_host_of(ctx)->watches_actions(ctx))
    return talus_budget_build(ctx->ev.budget, wording->weight) &&
           (ctx->addresses_lines ? talus_world_log_addressed(ctx, wording, values)
                                 : talus_log_add(ctx->store, wording, values));
  talus_value data, audience;
  return talus_world_address(ctx, wording, values, &data, &audience) &&
         (audience.kind == TALUS_FALSE ||
          dispatch_as(ctx, "talus/log", "template", wording->template, data, audience));
}

// The event's data, from the values that the intent has kept.
static bool make_data(talus_world_context *ctx, const talus_intent *intent, talus_value *data) {
  const talus_form *record = talus_linked_operands(intent->form);
  const talus_value *values = talus_intent_fields(&ctx->ev, intent);
  if (record == intent->form) {
    *data =
        talus_is_nothing(values[TALUS_ANNOUNCE_DATA]) ? talus_nil() : values[TALUS_ANNOUNCE_DATA];
    return true;
  }
  talus_table *table = talus_table_new(ctx->ev.heap, record->count);
  *data = talus_table_value(table);
  bool ok = table && talus_scratch_keep(&ctx->ev, *data);
  for (uint32_t i = 0; ok && i < record->count; i++) {
    ok = talus_is_nothing(values[i]) ||
         talus_table_share(ctx->ev.heap, table, talus_string_key(record->keys[i]->key), values[i]);
  }
  return ok;
}

// An event that nobody hears is not built, so the queue does not count it.
static bool measure_unheard(talus_world_context *ctx, const talus_intent *intent,
                            talus_value name) {
  const talus_string *field = talus_meter_use_field(ctx->store, name), *used = NULL;
  if (!field) return true;
  const talus_form *record = talus_linked_operands(intent->form);
  const talus_value *values = talus_intent_fields(&ctx->ev, intent);
  if (record == intent->form && values[TALUS_ANNOUNCE_DATA].kind == TALUS_TABLE)
    used = talus_string_in(talus_table_at(values[TALUS_ANNOUNCE_DATA].table, field));
  for (uint32_t i = 0; record != intent->form && i < record->count; i++) {
    if (record->keys[i]->key == field) used = talus_string_in(values[i]);
  }
  return talus_meter_add(ctx->store, TALUS_METER_USES, used, 1);
}

TALUS_NOINLINE static bool announce(talus_world_context *ctx, const talus_intent *intent) {
  const talus_host *host = talus_host_of(ctx);
  const talus_value name = intent->form->operands[TALUS_ANNOUNCE_EVENT].constant;
  talus_value data;
  if (host->watches_actions(ctx))
    return make_data(ctx, intent, &data) &&
           dispatch_as(ctx, "talus/emit", "name", name, data, talus_nil());
  const bool is_heard =
      host->hears_events(ctx) || talus_table_at(ctx->world->book->awaited, name.string).kind;
  return talus_budget_build(ctx->ev.budget, TALUS_EVENT_WEIGHT) &&
         (is_heard ? make_data(ctx, intent, &data) && talus_world_announce(ctx, name, data)
                   : measure_unheard(ctx, intent, name));
}

// The slice that a table of the state is in; or NULL, with the error set.
static talus_node *slice_of(talus_world_context *ctx, talus_value table) {
  talus_node *node = table.kind == TALUS_TABLE ? table.node : NULL;
  while (node && node->parent && node->parent != ctx->world->state) node = &node->parent->node;
  if (node && node->parent && node != &ctx->world->root->node && !node->is_clock) return node;
  talus_dsl_set_error(&ctx->ev, NULL, "", "\"in\" must be a table in one of the store's slices");
  return NULL;
}

static bool put(talus_world_context *ctx, talus_table *table, talus_key key, talus_value value) {
  if (talus_is_node(value) || !key) {
    return talus_dsl_fail(&ctx->ev, NULL, "",
                          "\"put\" writes a number, a string, a boolean or null, at a key that is "
                          "a string or a whole number");
  }
  if (value.kind == TALUS_NULL) value = talus_nil();
  return (talus_table_get(table, key).kind ||
          talus_budget_build(ctx->ev.budget, talus_entry_weight(key, value))) &&
         talus_draft_set(ctx->store, table, key, value);
}

static bool prioritise(talus_world_context *ctx, talus_table *queue, talus_value key,
                       talus_value priority) {
  if (key.kind != TALUS_STRING || !(talus_is_nothing(priority) || priority.kind == TALUS_NUMBER))
    return talus_dsl_fail(&ctx->ev, NULL, "",
                          "\"prioritise\" needs a string, and a number or null");
  return priority.kind == TALUS_NUMBER
             ? talus_priority_queue_set(ctx->store, queue, key.string, &priority.number, 1)
             : talus_priority_queue_remove(ctx->store, queue, key.string);
}

TALUS_NOINLINE static bool write_slice(talus_world_context *ctx, talus_effect_kind kind,
                                       const talus_value *fields) {
  talus_node *slice = slice_of(ctx, fields[TALUS_PUT_IN]);
  if (!slice) return false;
  talus_table *table = fields[TALUS_PUT_IN].table;
  const talus_value key = fields[TALUS_PUT_KEY], value = fields[TALUS_PUT_VALUE];
  talus_draft_open(ctx->store, slice);
  if (kind == TALUS_EFFECT_PUT ? put(ctx, table, talus_key_of(key), value)
                               : prioritise(ctx, table, key, value))
    return talus_draft_close(ctx->store);
  talus_draft_abandon(ctx->store);
  return false;
}

bool talus_world_apply_linked(talus_world_context *ctx, const talus_intent *intent) {
  const talus_value *fields = talus_intent_fields(&ctx->ev, intent);
  switch (intent->effect->kind) {
  case TALUS_EFFECT_LOG: return log_message(ctx, intent);
  case TALUS_EFFECT_ANNOUNCE: return announce(ctx, intent);
  case TALUS_EFFECT_PUT:
  case TALUS_EFFECT_PRIORITISE: return write_slice(ctx, intent->effect->kind, fields);
  case TALUS_EFFECT_DISPATCH: return talus_host_of(ctx)->dispatch_value(ctx, fields[0]);
  default:
    if (!ctx->result) return true;
    talus_release(ctx->ev.heap, *ctx->result);
    *ctx->result = talus_is_nothing(fields[0]) ? talus_nil() : talus_retain(fields[0]);
    return true;
  }
}
