// The effects that hold others, and that need the world: `simultaneously` and `propose`.
#include "world/parts.h"

// Evaluates a list of effects, and applies it.
static bool run_block(talus_world_context *ctx, const talus_form *block) {
  talus_evaluation *ev = &ctx->ev;
  const talus_scratch_mark mark = talus_scratch_start(ev);
  ev->budget->steps++;
  const bool ok = talus_dsl_run_block(ev, block, mark.intents) &&
                  talus_dsl_check_steps(ev, block->source) && talus_world_apply(ev, mark.intents);
  talus_scratch_end(ev, mark);
  return ok;
}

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

bool talus_world_run_simultaneously(talus_evaluation *ev, const talus_form *form) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_work *work = &ctx->store->work;
  const bool is_nested = work->defers_depletion;
  const size_t first = ctx->store->jobs.count;
  work->defers_depletion = true;
  const bool ok = run_block(ctx, form->operands);
  work->defers_depletion = is_nested;
  return ok && (is_nested || run_depletions(ctx, first));
}

bool talus_world_propose(talus_evaluation *ev, const talus_form *form, talus_value *fields,
                         talus_value *intent) {
  talus_world_context *ctx = (talus_world_context *)ev;
  const talus_form *given = &form->operands[TALUS_PROPOSE_FIELDS];
  talus_offer offer = {given->effect, fields, ctx->ev.source, ev->cause, false};
  if ((talus_world_is_intercepted(ctx->world, given->effect->record.name) &&
       !talus_world_offer(ctx, &offer, NULL)) ||
      !talus_dsl_check_steps(ev, given->source))
    return false;
  *intent = talus_boolean(!offer.is_cancelled);
  if (offer.is_cancelled || !form->operands[TALUS_PROPOSE_THEN].count) return true;
  *intent = talus_table_value(talus_dsl_describe(ev, &offer));
  return intent->table;
}
