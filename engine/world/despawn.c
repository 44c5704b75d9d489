// A rule that was queued by an event may run after the entities of that event have been despawned.
// So their last values are kept in the store's `transient` table, by id, until the transaction
// ends.
#include "core/draft.h"
#include "core/journal.h"
#include "world/parts.h"

static const talus_report DESPAWNED = {.signature = {"despawned", "target"}};

static bool keep_part(talus_world_context *ctx, talus_table *kept, talus_key name,
                      talus_table *table, talus_value id) {
  return talus_table_share(ctx->ev.heap, kept, name, talus_world_at(ctx, table, id));
}

static bool keep(talus_world_context *ctx, talus_value id) {
  static const talus_term parts[] = {TALUS_TERM_ENTITIES, TALUS_TERM_INVENTORY,
                                     TALUS_TERM_EQUIPMENT};
  if (!ctx->world->book->awaited->count) return true;
  if (!ctx->store->transient) ctx->store->transient = talus_table_new(ctx->ev.heap, 0);
  talus_table *kept = ctx->store->transient ? talus_scratch_table(&ctx->ev) : NULL;
  bool ok = kept;
  for (size_t i = 0; ok && i < sizeof parts / sizeof *parts; i++) {
    ok = keep_part(ctx, kept, talus_whole_key(parts[i]),
                   talus_world_part(ctx, ctx->world->root, parts[i]), id);
  }
  for (talus_entry member = {0};
       ok && talus_dsl_next(&ctx->ev, ctx->world->member_names, &member);) {
    ok = member.value.kind != TALUS_TRUE ||
         keep_part(ctx, kept, member.key,
                   talus_table_in(talus_table_get(ctx->world->state, member.key)), id);
  }
  return ok && talus_journal_set_field(ctx->store, ctx->store->transient,
                                       talus_string_key(id.string), talus_table_value(kept));
}

talus_value talus_world_recall(talus_world_context *ctx, talus_value id, talus_key part) {
  if (!ctx->store->transient || talus_world_entity(ctx, id)) return talus_nil();
  const talus_table *kept = talus_table_in(talus_world_at(ctx, ctx->store->transient, id));
  return kept ? talus_table_get(kept, part) : talus_nil();
}

static bool leave_party(talus_world_context *ctx, talus_value id) {
  talus_table *party = ctx->world->party;
  if (!talus_budget_step(ctx->ev.budget, party->count / TALUS_BYTES_PER_STEP)) return false;
  talus_table_sort(ctx->ev.heap, party);
  // Members mostly leave from one end or the other, so the search goes in from both.
  for (uint32_t first = 0, end = party->count; first < end; first++, end--) {
    if (party->entries[first].value.string == id.string)
      return talus_draft_remove_item(ctx->store, party, first);
    if (party->entries[end - 1].value.string == id.string)
      return talus_draft_remove_item(ctx->store, party, end - 1);
  }
  return true;
}

static bool despawn(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome) {
  talus_value id = talus_action_field(ctx, action, TALUS_TERM_ID);
  if (!talus_world_entity(ctx, id)) {
    *outcome = (talus_outcome){
        .result = talus_boolean(false), .denial = "absent", .why = "there is no such entity"};
    return true;
  }
  return keep(ctx, id) && talus_world_put(ctx, ctx->world->entities, id, talus_nil()) &&
         talus_world_put(ctx, ctx->world->inventory, id, talus_nil()) &&
         talus_world_put(ctx, ctx->world->equipment, id, talus_nil()) && leave_party(ctx, id) &&
         talus_world_note_origins(ctx, id) && talus_world_set_bearer(ctx, id, talus_nil(), false) &&
         talus_world_tell(ctx, &DESPAWNED, &id);
}

const talus_world_action talus_despawn_actions[] = {
    {"world/despawn", despawn, TALUS_REPORTS(&DESPAWNED)},
    {.perform = NULL},
};
