#include <math.h>

#include "world/parts.h"

typedef struct {
  const talus_form *form;
  double total;
} summing;

// The members of the map are in key order. NULL if it has none for the id.
static const talus_form *member_for(const talus_form *map, const talus_string *id) {
  // Comparing addresses is much quicker than comparing texts.
  for (uint32_t i = 0; map->count <= TALUS_LARGEST_UNINDEXED; i++) {
    if (i == map->count) return NULL;
    if (map->keys[i]->key == id) return &map->operands[i];
  }
  for (uint32_t low = 0, high = map->count; low < high;) {
    const uint32_t middle = (low + high) / 2;
    const int order =
        talus_key_compare(talus_string_key(id), talus_string_key(map->keys[middle]->key));
    if (!order) return &map->operands[middle];
    if (order < 0) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return NULL;
}

static bool add_origin(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                       void *state) {
  summing *sum = state;
  const talus_form *term =
      member_for(&sum->form->operands[TALUS_SUM_FIRST_MAP + origin->section], origin->entry->id);
  if (!term) return true;
  const talus_binding magnitude = talus_bind(
      ctx, ctx->ev.scope.innermost, TALUS_TERM_MAGNITUDE,
      origin->section == TALUS_CONDITIONS
          ? talus_number(talus_world_magnitude(ctx, entity, talus_string_value(origin->entry->id)))
          : talus_nil());
  talus_value amount;
  ctx->ev.scope.innermost = &magnitude;
  const bool ok = talus_dsl_evaluate(&ctx->ev, term, &amount);
  ctx->ev.scope.innermost = magnitude.outer;
  if (!ok) return false;
  if (amount.kind != TALUS_NUMBER || !talus_is_storable(amount.number)) {
    return talus_dsl_fail(&ctx->ev, term->source, "",
                          "\"sumOver\" needs numbers up to 2^53, not %s",
                          talus_json_quote_value(amount).text);
  }
  sum->total = talus_snap(sum->total + amount.number, fabs(sum->total) + fabs(amount.number));
  return true;
}

bool talus_world_sum_over(talus_world_context *ctx, const talus_query *query, talus_string *id,
                          talus_value *value) {
  summing sum = {query->form, 0};
  const bool ok = talus_dsl_enter_levels(&ctx->ev, TALUS_LEVELS_OF_A_QUERY, query->form->source) &&
                  (!id || talus_world_visit_origins(ctx, talus_string_value(id), query->maps,
                                                    add_origin, &sum));
  talus_dsl_leave_levels(&ctx->ev, TALUS_LEVELS_OF_A_QUERY);
  *value = talus_number(sum.total);
  return ok;
}
