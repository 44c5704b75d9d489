// Applying the effects by which a linked program logs, announces, dispatches and writes its slice.
#include "core/meter.h"
#include "world/parts.h"

talus_table *talus_world_new_action(talus_world_context *ctx, const char *type) {
  talus_heap *heap = ctx->ev.heap;
  talus_table *action = talus_scratch_table(&ctx->ev);
  talus_string *text = action ? talus_string_intern(heap, type, strlen(type)) : NULL;
  return text && talus_scratch_keep(&ctx->ev, talus_string_value(text)) &&
                 talus_table_share_named(heap, action, "type", talus_string_value(text))
             ? action
             : NULL;
}

// Dispatches `{ type = type, [name] = value, data = data }`, with any audience in its `options`.
TALUS_COLD static bool dispatch_as(talus_world_context *ctx, const char *type, const char *name,
                                   talus_value value, talus_value data, talus_value audience) {
  talus_heap *heap = ctx->ev.heap;
  talus_table *action = talus_world_new_action(ctx, type);
  talus_table *options =
      action && audience.kind ? talus_table_add_named(heap, action, "options") : NULL;
  if (audience.kind && !(options && talus_table_share_named(heap, options, "audience", audience)))
    return false;
  return action && talus_table_share_named(heap, action, name, value) &&
         talus_table_share_named(heap, action, "data", data) && talus_world_dispatch(ctx, action);
}

TALUS_NOINLINE static bool log_message(talus_world_context *ctx, const talus_form *form,
                                       talus_value *values) {
  talus_wording *wording = form->operands[TALUS_LOG_DATA].wording;
  if (!wording->name_count) values[0] = talus_nil();
  if (!talus_host_of(ctx)->watches_actions(ctx))
    return talus_budget_build(ctx->ev.budget, wording->weight) &&
           (ctx->addresses_lines ? talus_world_log_addressed(ctx, wording, values)
                                 : talus_log_add(ctx->store, wording, values));
  talus_value data, audience;
  return talus_world_address(ctx, wording, values, &data, &audience) &&
         (audience.kind == TALUS_FALSE ||
          dispatch_as(ctx, "talus/log", "template", wording->template, data, audience));
}

// The event's data, from the values of talus_linked_operands.
static bool make_data(talus_world_context *ctx, const talus_form *form, const talus_value *values,
                      talus_value *data) {
  const talus_form *record = talus_linked_operands(form);
  if (record == form) {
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
static bool measure_unheard(talus_world_context *ctx, const talus_form *form,
                            const talus_value *values, talus_value name) {
  const talus_string *field = talus_meter_use_field(ctx->store, name), *used = NULL;
  if (!field) return true;
  const talus_form *record = talus_linked_operands(form);
  if (record == form && values[TALUS_ANNOUNCE_DATA].kind == TALUS_TABLE)
    used = talus_string_in(talus_table_at(values[TALUS_ANNOUNCE_DATA].table, field));
  for (uint32_t i = 0; record != form && !used && i < record->count; i++) {
    if (record->keys[i]->key == field) used = talus_string_in(values[i]);
  }
  return talus_meter_add(ctx->store, TALUS_METER_USES, used, 1);
}

TALUS_NOINLINE static bool announce(talus_world_context *ctx, const talus_form *form,
                                    const talus_value *values) {
  const talus_host *host = talus_host_of(ctx);
  const talus_value name = form->operands[TALUS_ANNOUNCE_EVENT].constant;
  talus_value data;
  if (host->watches_actions(ctx))
    return make_data(ctx, form, values, &data) &&
           dispatch_as(ctx, "talus/emit", "name", name, data, talus_nil());
  const bool is_heard =
      host->hears_events(ctx) || talus_table_at(ctx->world->book->awaited, name.string).kind;
  return talus_budget_build(ctx->ev.budget, TALUS_EVENT_WEIGHT) &&
         (is_heard ? make_data(ctx, form, values, &data) && talus_world_announce(ctx, name, data)
                   : measure_unheard(ctx, form, values, name));
}

static bool is_in_slice(talus_world_context *ctx, talus_value table) {
  const talus_node *node = table.kind == TALUS_TABLE ? table.node : NULL;
  while (node && node->parent && node->parent != ctx->world->state) node = &node->parent->node;
  return node && node->parent && node != &ctx->world->root->node && !node->is_clock;
}

TALUS_COLD static bool refuse_table(talus_world_context *ctx, talus_value table) {
  const char *advice = table.kind != TALUS_TABLE
                           ? "name it with a ref, as in { ref = { \"score\", \"byId\" } }"
                       : talus_is_in_state(table)
                           ? "change the world and the clock with their own effects"
                           : "a binding is a copy within \"steps\", so read the table again there";
  return talus_dsl_fail(&ctx->ev, NULL, advice,
                        "\"in\" must be a table in one of the store's slices");
}

TALUS_NOINLINE static bool put(talus_world_context *ctx, const talus_value *fields) {
  const talus_value table = fields[TALUS_PUT_IN], value = fields[TALUS_PUT_VALUE];
  const talus_key key = talus_dsl_key_of(fields[TALUS_PUT_KEY]);
  if (!is_in_slice(ctx, table)) return refuse_table(ctx, table);
  if (!key)
    return talus_dsl_fail(&ctx->ev, NULL, "", "\"key\" must be " TALUS_KEY_WANTED ", not %s",
                          talus_json_quote_value(fields[TALUS_PUT_KEY]).text);
  return talus_world_put(ctx, table.table, talus_key_value(key),
                         talus_is_nothing(value) ? talus_nil() : value);
}

bool talus_world_apply_linked(talus_world_context *ctx, const talus_intent *intent,
                              talus_value *fields) {
  const talus_form *form = intent->form;
  switch (intent->effect->kind) {
  case TALUS_EFFECT_LOG: return log_message(ctx, form, fields);
  case TALUS_EFFECT_ANNOUNCE: return announce(ctx, form, fields);
  case TALUS_EFFECT_PUT: return put(ctx, fields);
  case TALUS_EFFECT_DISPATCH: return talus_host_of(ctx)->dispatch_value(ctx, fields[0]);
  default:
    if (!ctx->result) return true;
    talus_release(ctx->ev.heap, *ctx->result);
    *ctx->result = talus_is_nothing(fields[0]) ? talus_nil() : talus_retain(fields[0]);
    return true;
  }
}
