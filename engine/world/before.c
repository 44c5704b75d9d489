#include "world/parts.h"

talus_value talus_offer_entity(const talus_world_context *ctx, const talus_offer *offer,
                               talus_term field) {
  const talus_type *record = &offer->effect->record;
  const talus_type *type = talus_type_field(record, talus_term_text(ctx, field));
  const talus_value id = type ? offer->fields[type - record->fields] : talus_nil();
  if (id.kind == TALUS_STRING) return id;
  return field == TALUS_TERM_SOURCE ? offer->source : talus_nil();
}

static bool offer_to_host(talus_world_context *ctx, talus_offer *offer) {
  if (!talus_table_field(ctx->world->host_intents, offer->effect->record.name).kind) return true;
  talus_table *intent = talus_dsl_describe(&ctx->ev, offer);
  talus_value verdict;
  if (!intent || !talus_host_of(ctx)->intercept(ctx, talus_table_value(intent), &verdict))
    return false;
  offer->is_cancelled = verdict.kind == TALUS_FALSE;
  const talus_type *record = &offer->effect->record;
  for (uint32_t i = 0; verdict.kind == TALUS_TABLE && i < record->field_count; i++) {
    const talus_type *field = &record->fields[i];
    if (field->is_fixed &&
        !talus_tree_equal(offer->fields[i], talus_table_field(verdict.table, field->name))) {
      return talus_dsl_fail(&ctx->ev, NULL, field->hint ? field->hint->bytes : "",
                            "%s can be read, but not set", talus_quote(field->name).text);
    }
  }
  return verdict.kind != TALUS_TABLE || talus_dsl_amend(&ctx->ev, offer, verdict.table);
}

bool talus_world_offer(talus_world_context *ctx, talus_offer *offer, const talus_applier *applier) {
  for (int stage = TALUS_SOURCE_STAGE; stage <= TALUS_OTHERS_STAGE; stage++) {
    if (stage == TALUS_TARGET_STAGE && applier && applier->prepare &&
        !applier->prepare(ctx, offer->fields))
      return false;
    if (!talus_world_run_before_rules(ctx, offer, (talus_stage)stage)) return false;
    if (offer->is_cancelled) return true;
  }
  return offer_to_host(ctx, offer);
}
