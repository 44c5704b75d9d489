// The effects that hold others, and that need the world: `simultaneously`, `takeTurns` and
// `propose`.
#include "world/parts.h"

// Runs each `onDepleted` that has been put off since the store had so many jobs.
static bool run_depletions(talus_world_context *ctx, size_t first) {
  const talus_value source = ctx->ev.source;
  bool ok = true;
  for (size_t i = first, end = ctx->store->jobs.count; ok && i < end; i++) {
    const talus_job job = ctx->store->jobs.items[i];
    if (job.kind != TALUS_JOB_DEPLETION || job.is_taken) continue;
    ctx->store->jobs.items[i].is_taken = true;
    const size_t running = ctx->store->work.job;
    ctx->store->work.job = job.cause;
    ctx->ev.source = job.payload;
    ok = talus_world_fire(ctx, job.rule, TALUS_TERM_ON_DEPLETED, job.owner, NULL);
    ctx->store->work.job = running;
  }
  ctx->ev.source = source;
  return ok;
}

static bool run_simultaneously(talus_world_context *ctx, const talus_form *form) {
  talus_work *work = &ctx->store->work;
  const bool is_nested = work->defers_depletion;
  const size_t first = ctx->store->jobs.count;
  work->defers_depletion = true;
  const bool ok = talus_dsl_run_block(&ctx->ev, form->operands, true);
  work->defers_depletion = is_nested;
  return ok && (is_nested || run_depletions(ctx, first));
}

bool talus_world_run_compound(talus_evaluation *ev, const talus_form *form) {
  return (form->effect->kind == TALUS_EFFECT_TAKE_TURNS
              ? talus_world_take_turns
              : run_simultaneously)((talus_world_context *)ev, form);
}

bool talus_world_propose(talus_evaluation *ev, talus_offer *offer) {
  talus_world_context *ctx = (talus_world_context *)ev;
  return !talus_world_is_intercepted(ctx->world, offer->effect->record.name) ||
         talus_world_offer(ctx, offer, NULL);
}
