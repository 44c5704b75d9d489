#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "world/parts.h"

static bool applies(talus_world_context *ctx, const talus_json *interaction,
                    const talus_value *fields) {
  const talus_value tags = fields[TALUS_DAMAGE_TAGS];
  talus_value type = talus_entry_value(ctx, interaction, TALUS_TERM_DAMAGE_TYPE);
  if (type.kind && !talus_same(type, fields[TALUS_DAMAGE_TYPE])) return false;
  TALUS_JSON_EACH (tag, tags.kind ? talus_entry_field(ctx, interaction, TALUS_TERM_UNLESS) : NULL) {
    if (!talus_budget_step(ctx->ev.budget, tags.table->count) ||
        talus_table_has_item(tags.table, talus_json_scalar(tag))) {
      return false;
    }
  }
  return true;
}

// The multipliers go on the end of the scratch's values.
static bool gather(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                   void *fields) {
  (void)entity;
  TALUS_JSON_EACH (interaction, talus_cached_fields_of(origin->entry)->interactions) {
    if ((applies(ctx, interaction, fields) &&
         !talus_scratch_keep(&ctx->ev,
                             talus_entry_value(ctx, interaction, TALUS_TERM_MULTIPLIER))) ||
        !talus_budget_step(ctx->ev.budget, 1))
      return false;
  }
  return true;
}

bool talus_world_round_damage(talus_world_context *ctx, double *amount) {
  const talus_json *rounding = ctx->world->book->rounding;
  if (rounding && *amount > 0 && !talus_is_whole(*amount)) {
    const talus_binding value = talus_bind(ctx, NULL, TALUS_TERM_VALUE, talus_number(*amount));
    if (!talus_world_calculate(ctx, rounding, &value, amount)) return false;
  }
  *amount = *amount > 0 ? talus_floor(*amount) : 0;
  return true;
}

// A pack may write a third as 0.3333333333, which is further off than a rounding error.
static double snap_product(double product, double amount) {
  return product != amount && ceil(product) - product < 1e-9 ? ceil(product) : product;
}

static int compare_numbers(const void *one, const void *other) {
  const double a = ((const talus_value *)one)->number, b = ((const talus_value *)other)->number;
  return (a > b) - (a < b);
}

// Rounding makes the order matter, so it goes from the least multiplier up, and follows no id.
static bool multiply_in_steps(talus_world_context *ctx, size_t first, size_t count,
                              double *amount) {
  if (count > 1)
    qsort(ctx->ev.scratch->values.items + first, count, sizeof(talus_value), compare_numbers);
  bool ok = talus_world_round_damage(ctx, amount);
  for (size_t i = first; ok && i < first + count; i++) {
    *amount = fmin(snap_product(*amount * ctx->ev.scratch->values.items[i].number, *amount),
                   (double)TALUS_MAX_WHOLE);
    ok = talus_world_round_damage(ctx, amount);
  }
  return ok;
}

bool talus_world_resist(talus_world_context *ctx, talus_value *fields) {
  talus_scratch *scratch = ctx->ev.scratch;
  const size_t first = scratch->values.count;
  double *amount = &fields[TALUS_DAMAGE_AMOUNT].number;
  if (!talus_world_visit_origins(ctx, fields[TALUS_DAMAGE_TARGET], ctx->world->book->resisting,
                                 gather, fields))
    return false;
  const size_t count = scratch->values.count - first;
  if (ctx->world->book->rounding) return multiply_in_steps(ctx, first, count, amount);
  double product = *amount;
  for (size_t i = first; i < first + count; i++) product *= scratch->values.items[i].number;
  scratch->values.count = first;
  product = snap_product(product, *amount);
  *amount = product > 0 ? fmin(talus_floor(product), DBL_MAX) : 0;
  return true;
}
