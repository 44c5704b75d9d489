// Applying the effects that are evaluated only then (dsl/closures.c).
#include "world/parts.h"

// Evaluates a list of effects, and applies it.
TALUS_INLINE bool run_block_inline(talus_world_context *ctx, const talus_form *block) {
  talus_evaluation *ev = &ctx->ev;
  const talus_scratch_mark mark = talus_scratch_start(ev);
  ev->cause = ctx->cause;
  ev->budget->steps++;
  bool ok = talus_dsl_enter_levels(ev, block->depth, block->source) &&
            talus_dsl_run_block(ev, block, mark.intents) &&
            talus_dsl_check_steps(ev, block->source);
  talus_dsl_leave_levels(ev, block->depth);
  ok = ok && (ev->scratch->intents.count == mark.intents || talus_world_apply(ctx, mark.intents));
  talus_scratch_end(ev, mark);
  return ok;
}

static bool run_block(talus_world_context *ctx, const talus_form *block) {
  return run_block_inline(ctx, block);
}

static bool run_steps(talus_evaluation *ev, const talus_form *form) {
  for (uint32_t i = 0; i < form->count; i++) {
    if (!run_block_inline((talus_world_context *)ev, &form->operands[i])) return false;
  }
  return true;
}

static bool run_loop(talus_evaluation *ev, const talus_form *form) {
  const talus_form *condition = &form->operands[TALUS_LOOP_WHILE];
  for (;;) {
    const talus_scratch_mark mark = talus_scratch_start(ev);
    bool holds = false;
    const bool ok = talus_dsl_enter_levels(ev, condition->depth, condition->source) &&
                    talus_dsl_holds(ev, condition, &holds) &&
                    talus_dsl_check_steps(ev, condition->source);
    talus_dsl_leave_levels(ev, condition->depth);
    talus_scratch_end(ev, mark);
    if (!ok || !holds) return ok;
    if (!run_block((talus_world_context *)ev, &form->operands[TALUS_LOOP_DO])) return false;
  }
}

static bool run_resolved(talus_evaluation *ev, const talus_form *form) {
  talus_world_context *ctx = (talus_world_context *)ev;
  const size_t first = ctx->store->jobs.count;
  return run_block(ctx, form->operands) &&
         (ctx->store->jobs.count == first || talus_host_of(ctx)->run_jobs(ctx, first));
}

static bool run_caused(talus_evaluation *ev, const talus_form *form) {
  talus_world_context *ctx = (talus_world_context *)ev;
  const talus_form *given = &form->operands[TALUS_CAUSED_BY_SOURCE];
  const talus_value outer = ctx->source;
  talus_value source;
  bool ok = talus_dsl_enter_levels(ev, given->depth, given->source) &&
            talus_dsl_evaluate_field(ev, form, TALUS_CAUSED_BY_SOURCE, &source);
  talus_dsl_leave_levels(ev, given->depth);
  if (ok) ctx->source = source.kind == TALUS_STRING ? source : talus_nil();
  ok = ok && run_block(ctx, &form->operands[TALUS_CAUSED_BY_DO]);
  ctx->source = outer;
  return ok;
}

// Runs each `onDepleted` that has been put off since the store had so many jobs.
static bool run_depletions(talus_world_context *ctx, size_t first) {
  const talus_value source = ctx->source;
  bool ok = true;
  for (size_t i = first, end = ctx->store->jobs.count; ok && i < end; i++) {
    const talus_job job = ctx->store->jobs.items[i];
    if (job.kind != TALUS_JOB_DEPLETION || job.is_taken) continue;
    ctx->store->jobs.items[i].is_taken = true;
    const size_t running = ctx->store->work.job;
    ctx->store->work.job = job.cause;
    ctx->source = job.payload;
    ok = talus_world_fire(ctx, job.rule, TALUS_TERM_ON_DEPLETED, job.owner, NULL);
    ctx->store->work.job = running;
  }
  ctx->source = source;
  return ok;
}

static bool run_simultaneously(talus_evaluation *ev, const talus_form *form) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_work *work = &ctx->store->work;
  const bool is_nested = work->defers_depletion;
  const size_t first = ctx->store->jobs.count;
  work->defers_depletion = true;
  const bool ok = run_block(ctx, form->operands);
  work->defers_depletion = is_nested;
  return ok && (is_nested || run_depletions(ctx, first));
}

// Sets `*intent` to a table of it as the rules have left it; to true, if no effects would read
// that; or to false, if a rule has cancelled it.
TALUS_NOINLINE static bool offer_proposal(talus_world_context *ctx, const talus_form *form,
                                          talus_value *intent) {
  talus_evaluation *ev = &ctx->ev;
  const talus_form *given = &form->operands[TALUS_PROPOSE_FIELDS];
  talus_value fields[TALUS_MOST_FIELDS];
  talus_offer offer = {given->effect, fields, ctx->source, ctx->cause, false};
  bool ok = talus_dsl_enter_levels(ev, given->depth, given->source);
  for (uint32_t i = 0; ok && i < given->count; i++) {
    const uint32_t position = given->effect->order[i];
    ok = talus_dsl_evaluate_field(ev, given, position, &fields[position]);
  }
  talus_dsl_leave_levels(ev, given->depth);
  if (!ok || (talus_world_is_intercepted(ctx->world, given->effect->record.name) &&
              !talus_world_offer(ctx, &offer, NULL)))
    return false;
  if (!talus_dsl_check_steps(ev, given->source)) return false;
  *intent = talus_boolean(!offer.is_cancelled);
  if (offer.is_cancelled || !form->operands[TALUS_PROPOSE_THEN].count) return true;
  *intent = talus_table_value(talus_dsl_describe(ev, &offer));
  return intent->table;
}

static bool run_proposal(talus_evaluation *ev, const talus_form *form) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_value intent;
  if (!offer_proposal(ctx, form, &intent)) return false;
  if (intent.kind != TALUS_TABLE)
    return intent.kind == TALUS_TRUE || run_block(ctx, &form->operands[TALUS_PROPOSE_ELSE]);
  const talus_binding binding = talus_bind(ctx, ev->scope.innermost, TALUS_TERM_INTENT, intent);
  ev->scope.innermost = &binding;
  const bool ok = run_block(ctx, &form->operands[TALUS_PROPOSE_THEN]);
  ev->scope.innermost = binding.outer;
  return ok;
}

static talus_closure_body *const bodies[] = {[TALUS_EFFECT_STEPS] = run_steps,
                                             [TALUS_EFFECT_LOOP] = run_loop,
                                             [TALUS_EFFECT_RESOLVE] = run_resolved,
                                             [TALUS_EFFECT_CAUSED_BY] = run_caused,
                                             [TALUS_EFFECT_SIMULTANEOUSLY] = run_simultaneously,
                                             [TALUS_EFFECT_PROPOSE] = run_proposal};

bool talus_world_apply_closure(talus_world_context *ctx, const talus_intent *intent) {
  talus_string *const cause = ctx->ev.cause;
  const bool ok = talus_dsl_open_closure(&ctx->ev, intent, bodies[intent->effect->kind]);
  ctx->ev.cause = cause;
  return ok;
}

bool talus_world_perform(talus_evaluation *ev, const talus_form *form, size_t pending) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_scratch *scratch = ev->scratch;
  // The levels of this form have been counted as part of its list's, and its body counts them
  // again.
  const uint32_t depth = scratch->depth;
  talus_string *const cause = ev->cause, *const outer = ctx->cause;
  scratch->depth += TALUS_LEVELS_OF_A_CLOSURE - form->depth;
  scratch->applied_at_once++;
  bool ok = true;
  if (scratch->intents.count > pending) {
    ok = talus_world_apply(ctx, pending);
    talus_scratch_drop_intents(scratch, pending);
  }
  ctx->cause = cause;
  ok = ok && (bodies[form->effect->kind](ev, form) || talus_dsl_locate_error(ev, form->source));
  ctx->cause = outer;
  ev->cause = cause;
  scratch->depth = depth;
  return ok;
}
