// The appliers of the effects that need no file of their own.
#include <math.h>

#include "core/tree.h"
#include "world/parts.h"

static const talus_report FLAG_SET = {.signature = {"flagSet", "flag value"}};

static bool set_flag(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value flag = args->fields[0], value = args->fields[1];
  args->is_quiet = talus_is_nothing(value);
  return talus_world_put(ctx, ctx->world->flags, flag,
                         talus_is_nothing(value) ? talus_nil() : value) &&
         talus_world_report(ctx, &FLAG_SET, args);
}

static const talus_report LORE_LEARNED = {.signature = {"loreLearned", "entry"}};

static bool learn_lore(talus_world_context *ctx, talus_effect_args *args) {
  return talus_world_at(ctx, ctx->world->lore, args->fields[0]).kind ||
         (talus_world_put(ctx, ctx->world->lore, args->fields[0], talus_boolean(true)) &&
          talus_world_report(ctx, &LORE_LEARNED, args));
}

static const talus_report REPUTATION_GAINED = {.signature = {"reputationGained", "faction amount"}};
static const talus_report REPUTATION_LOST = {.signature = {"reputationLost", "faction amount"},
                                             .is_loss = true};

static bool adjust_reputation(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value faction = args->fields[0];
  double amount = args->fields[1].number;
  double standing = talus_number_or(talus_world_at(ctx, ctx->world->reputation, faction), 0);
  standing = talus_snap(standing + amount, fabs(standing) + fabs(amount));
  args->is_quiet = amount == 0;
  return talus_world_put(ctx, ctx->world->reputation, faction, talus_number(standing)) &&
         talus_world_report(ctx, amount < 0 ? &REPUTATION_LOST : &REPUTATION_GAINED, args);
}

static const talus_report CURRENCY_GAINED = {.signature = {"currencyGained", "amount"}};
static const talus_report CURRENCY_LOST = {.signature = {"currencyLost", "amount"},
                                           .is_loss = true};

static bool adjust_currency(talus_world_context *ctx, talus_effect_args *args) {
  double purse = talus_world_get(ctx, ctx->world->root, TALUS_TERM_PURSE).number;
  double amount = fmax(args->fields[0].number, -purse);
  args->fields[0] = talus_number(amount);
  args->is_quiet = amount == 0;
  return talus_world_set(ctx, ctx->world->root, TALUS_TERM_PURSE,
                         talus_number(talus_snap(purse + amount, purse))) &&
         talus_world_report(ctx, amount < 0 ? &CURRENCY_LOST : &CURRENCY_GAINED, args);
}

static const talus_report DISPOSITION_CHANGED = {.signature = {"dispositionChanged", "target to"}};

static bool set_disposition(talus_world_context *ctx, talus_effect_args *args) {
  return talus_world_set(ctx, args->entity, TALUS_TERM_DISPOSITION, args->fields[1]) &&
         talus_world_report(ctx, &DISPOSITION_CHANGED, args);
}

static const talus_report EMITTED = {.signature = {"emitted", "event data"}};

static bool emit(talus_world_context *ctx, talus_effect_args *args) {
  talus_key source = talus_string_key(talus_term_text(ctx, TALUS_TERM_SOURCE));
  talus_value data;
  return talus_world_report(ctx, &EMITTED, args) &&
         talus_dsl_copy(&ctx->ev, args->fields[1], &data) &&
         (talus_table_get(data.table, source).kind ||
          talus_scratch_put(&ctx->ev, data.table, source, ctx->ev.source)) &&
         talus_world_emit(ctx, args->fields[0], data);
}

static const talus_report NOISE = {.signature = {"noise", "sense loudness position"}};

// In the report, the position takes the place of the source, which every report has anyway.
static bool noise(talus_world_context *ctx, talus_effect_args *args) {
  const talus_value cause = ctx->ev.source;
  if (args->fields[2].kind) ctx->ev.source = args->fields[2];
  // What nobody causes, such as a falling rock, is heard where its actor is.
  const talus_value maker = ctx->ev.source.kind ? ctx->ev.source : ctx->actor;
  args->entity = talus_world_entity(ctx, maker);
  bool ok = talus_dsl_copy(&ctx->ev, talus_world_get(ctx, args->entity, TALUS_TERM_POSITION),
                           &args->fields[2]) &&
            talus_world_report(ctx, &NOISE, args);
  ctx->ev.source = cause;
  return ok;
}

const talus_applier talus_other_appliers[] = {
    {{"setFlag", "flag value"}, set_flag, .reports = TALUS_REPORTS(&FLAG_SET)},
    {{"learnLore", "entry"}, learn_lore, .reports = TALUS_REPORTS(&LORE_LEARNED)},
    {{"adjustReputation", "faction amount"},
     adjust_reputation,
     .reports = TALUS_REPORTS(&REPUTATION_GAINED, &REPUTATION_LOST)},
    {{"adjustCurrency", "amount"},
     adjust_currency,
     .reports = TALUS_REPORTS(&CURRENCY_GAINED, &CURRENCY_LOST)},
    {{"setDisposition", "target to"},
     set_disposition,
     .reports = TALUS_REPORTS(&DISPOSITION_CHANGED)},
    {{"emit", "event data"}, emit, .reports = TALUS_REPORTS(&EMITTED)},
    {{"noise", "sense loudness source"}, noise, .reports = TALUS_REPORTS(&NOISE)},
    {.apply = NULL},
};
