#include "core/draft.h"
#include "core/number.h"
#include "world/parts.h"

static talus_table *part(const talus_world *world, const talus_table *table, talus_term term) {
  return talus_table_field(table, world->book->terms[term]).table;
}

bool talus_world_init(talus_world *world, const talus_store *store, talus_pack *pack,
                      talus_table *names, talus_index *index) {
  *world = (talus_world){.pack = pack,
                         .book = pack->rulebook,
                         .state = talus_retain(talus_table_value(store->state)).table,
                         .clock = store->clock,
                         .names = talus_retain(talus_table_value(names)).table,
                         .root_names = talus_table_item(names, 0).table,
                         .member_names = talus_table_item(names, 1).table,
                         .world_names = talus_table_item(names, 2).table,
                         .host_intents = talus_table_item(names, 3).table,
                         .limits = store->budget.limits};
  pack->references++;
  world->has_interceptors = world->host_intents->count || world->book->intercepted->count;
  world->root = part(world, world->state, TALUS_TERM_WORLD);
  world->entities = part(world, world->root, TALUS_TERM_ENTITIES);
  world->inventory = part(world, world->root, TALUS_TERM_INVENTORY);
  world->equipment = part(world, world->root, TALUS_TERM_EQUIPMENT);
  world->party = part(world, world->root, TALUS_TERM_PARTY);
  world->flags = part(world, world->root, TALUS_TERM_FLAGS);
  world->memory = part(world, world->root, TALUS_TERM_MEMORY);
  world->reputation = part(world, world->root, TALUS_TERM_REPUTATION);
  world->lore = part(world, world->root, TALUS_TERM_LORE);
  world->index = index ? talus_index_retain(index) : talus_index_new(store->heap, world->entities);
  world->routes = talus_routes_new(store->heap);
  if (!world->index || !world->routes || !talus_world_read_reports(pack->dialect, &world->reports))
    return false;
  for (size_t i = 0; i < world->reports.forms.count; i++) {
    talus_report_form *form = &world->reports.forms.items[i];
    form->is_awaited =
        form->event.kind && talus_table_field(world->book->awaited, form->event.string).kind;
  }
  return true;
}

void talus_world_free(talus_world *world) {
  if (!world->pack) return;
  talus_heap *heap = world->pack->arena.heap;
  if (world->index) talus_index_release(world->index);
  talus_routes_free(heap, world->routes);
  talus_node_release(heap, &world->state->node);
  talus_node_release(heap, &world->names->node);
  talus_reports_free(heap, &world->reports);
  talus_pack_release(world->pack);
}

TALUS_NOINLINE static bool write_copy(talus_world_context *ctx, talus_table *table, talus_key key,
                                      talus_value value) {
  int levels = TALUS_MAX_DEPTH - talus_tree_depth(&table->node);
  if (!talus_tree_copy(ctx->ev.budget, value, levels, &value)) return false;
  bool ok = talus_state_put(ctx->store, table, key, value);
  talus_release(ctx->ev.heap, value);
  return ok;
}

TALUS_COLD static bool refuse_number(talus_world_context *ctx, talus_value key, double number) {
  return talus_fail(&ctx->ev.heap->error, TALUS_INVALID_VALUE,
                    "%s would be %s, and a number past 2^53 can't be stored",
                    talus_json_quote_value(key).text, talus_numeral_of(number).text);
}

bool talus_world_put(talus_world_context *ctx, talus_table *table, talus_value key,
                     talus_value value) {
  talus_key slot = key.kind == TALUS_STRING ? talus_string_key(key.string)
                                            : talus_whole_key((int64_t)key.number);
  if (value.kind == TALUS_NUMBER && !talus_is_storable(value.number))
    return refuse_number(ctx, key, value.number);
  return talus_is_node(value) ? write_copy(ctx, table, slot, value)
                              : talus_state_put(ctx->store, table, slot, value);
}

talus_table *talus_world_new_table(talus_world_context *ctx, const talus_entry *entries,
                                   size_t count) {
  talus_heap *heap = ctx->ev.heap;
  talus_table *table = talus_table_new(heap, count);
  bool ok = table && talus_table_reserve(heap, table, count);
  uint64_t weight = TALUS_NODE_WEIGHT;
  for (const talus_entry *entry = entries; entry < entries + count; entry++) {
    const talus_value value = entry->value;
    if (!value.kind) continue;
    weight += talus_entry_weight(entry->key, value);
    if (!ok) {
      if (talus_is_node(value)) talus_node_release(heap, value.node);
      continue;
    }
    talus_table_push(table, entry->key)->value = talus_is_node(value) ? value : talus_retain(value);
    table->count++;
    if (talus_is_node(value)) talus_set_parent_slot(value.node, table, entry->key);
  }
  if (ok && talus_budget_build(ctx->ev.budget, weight)) return table;
  if (table) talus_node_release(heap, &table->node);
  return NULL;
}

bool talus_world_put_new(talus_world_context *ctx, talus_table *table, talus_value key,
                         talus_table *made) {
  if (!made) return false;
  const bool ok =
      talus_state_replace(ctx->store, table, talus_string_key(key.string), talus_table_value(made));
  talus_node_release(ctx->ev.heap, &made->node);
  return ok;
}

talus_table *talus_world_make(talus_world_context *ctx, talus_table *table, talus_value key,
                              size_t room) {
  talus_table *made = talus_table_in(talus_world_at(ctx, table, key));
  if (made) return made;
  made = talus_budget_build(ctx->ev.budget, TALUS_NODE_WEIGHT) ? talus_table_new(ctx->ev.heap, room)
                                                               : NULL;
  return talus_world_put_new(ctx, table, key, made) ? made : NULL;
}
