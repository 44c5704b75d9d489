#include "world/parts.h"

// Evaluates a list of effects, and applies it.
static bool run_block(talus_world_context *ctx, const talus_form *block) {
  talus_evaluation *ev = &ctx->ev;
  const talus_scratch_mark mark = talus_scratch_start(ev);
  ev->cause = ctx->cause;
  bool ok = talus_budget_step(ev->budget, 1);
  ok = talus_dsl_enter_levels(ev, block->depth, block->source) && ok &&
       talus_dsl_run_block(ev, block);
  talus_dsl_leave_levels(ev, block->depth);
  ev->cause = NULL;
  ok = ok && talus_world_apply(ctx, mark.intents);
  talus_scratch_end(ev, mark);
  return ok;
}

static bool run_steps(talus_evaluation *ev, const talus_form *form) {
  for (uint32_t i = 0; i < form->count; i++) {
    if (!run_block((talus_world_context *)ev, &form->operands[i])) return false;
  }
  return true;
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

// Gives the intent as the rules have left it; or NULL, if one has cancelled it.
TALUS_NOINLINE static bool offer_proposal(talus_world_context *ctx, const talus_form *given,
                                          talus_table **intent) {
  talus_evaluation *ev = &ctx->ev;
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
  *intent = offer.is_cancelled ? NULL : talus_dsl_describe(ev, &offer);
  return offer.is_cancelled || *intent;
}

static bool run_proposal(talus_evaluation *ev, const talus_form *form) {
  talus_world_context *ctx = (talus_world_context *)ev;
  talus_table *intent;
  if (!offer_proposal(ctx, &form->operands[TALUS_PROPOSE_FIELDS], &intent)) return false;
  if (!intent) return true;
  const talus_binding binding =
      talus_bind(ctx, ev->scope.innermost, TALUS_TERM_INTENT, talus_table_value(intent));
  ev->scope.innermost = &binding;
  const bool ok = run_block(ctx, &form->operands[TALUS_PROPOSE_THEN]);
  ev->scope.innermost = binding.outer;
  return ok;
}

bool talus_world_apply_closure(talus_world_context *ctx, const talus_intent *intent) {
  const talus_effect_kind kind = intent->effect->kind;
  return talus_dsl_open_closure(&ctx->ev, intent,
                                kind == TALUS_EFFECT_STEPS     ? run_steps
                                : kind == TALUS_EFFECT_PROPOSE ? run_proposal
                                                               : run_simultaneously);
}

// Dispatches `{ type = type, [name] = value, data = data }`.
TALUS_COLD static bool dispatch_as(talus_world_context *ctx, const char *type, const char *name,
                                   talus_value value, talus_value data) {
  talus_heap *heap = ctx->ev.heap;
  talus_table *action = talus_scratch_table(&ctx->ev);
  talus_string *text = action ? talus_string_intern(heap, type, strlen(type)) : NULL;
  return text && talus_scratch_keep(&ctx->ev, talus_string_value(text)) &&
         talus_table_share_named(heap, action, "type", talus_string_value(text)) &&
         talus_table_share_named(heap, action, name, value) &&
         talus_table_share_named(heap, action, "data", data) &&
         talus_host_of(ctx)->dispatch_value(ctx, talus_table_value(action));
}

static bool log_message(talus_world_context *ctx, const talus_intent *intent) {
  talus_wording *wording = intent->form->operands[TALUS_LOG_DATA].wording;
  const talus_value none = talus_nil();
  const talus_value *values = wording->name_count ? talus_intent_fields(&ctx->ev, intent) : &none;
  if (!talus_host_of(ctx)->watches_actions(ctx))
    return talus_budget_build(ctx->ev.budget, wording->weight) &&
           talus_log_add(ctx->store, wording, values);
  talus_table *data = talus_wording_fill(ctx->ev.heap, wording, values, wording->name_count);
  return data && talus_scratch_keep(&ctx->ev, talus_table_value(data)) &&
         dispatch_as(ctx, "talus/log", "template", wording->template, talus_table_value(data));
}

static bool announce(talus_world_context *ctx, talus_value name, talus_value data) {
  if (name.kind != TALUS_STRING)
    return talus_dsl_fail(&ctx->ev, NULL, "", "an event's name must be a string");
  if (data.kind == TALUS_NULL) data = talus_nil();
  return talus_host_of(ctx)->watches_actions(ctx)
             ? dispatch_as(ctx, "talus/emit", "name", name, data)
             : talus_world_emit(ctx, name, data);
}

bool talus_world_apply_linked(talus_world_context *ctx, const talus_intent *intent) {
  const talus_value *fields = talus_intent_fields(&ctx->ev, intent);
  switch (intent->effect->kind) {
  case TALUS_EFFECT_LOG: return log_message(ctx, intent);
  case TALUS_EFFECT_ANNOUNCE:
    return announce(ctx, fields[TALUS_ANNOUNCE_EVENT], fields[TALUS_ANNOUNCE_DATA]);
  case TALUS_EFFECT_DISPATCH: return talus_host_of(ctx)->dispatch_value(ctx, fields[0]);
  default:
    if (!ctx->result) return true;
    talus_release(ctx->ev.heap, *ctx->result);
    *ctx->result = talus_is_nothing(fields[0]) ? talus_nil() : talus_retain(fields[0]);
    return true;
  }
}
