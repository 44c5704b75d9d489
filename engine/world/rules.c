#include <math.h>
#include <stdlib.h>

#include "world/parts.h"

// The offer changes only if the rule's effects succeed too. What it sets stays in the scratch.
TALUS_NOINLINE static bool run_before(talus_world_context *ctx, const talus_program *program,
                                      talus_offer *offer) {
  talus_value fields[TALUS_MOST_FIELDS];
  const size_t size = offer->effect->record.field_count * sizeof *fields;
  const size_t first = ctx->ev.scratch->intents.count;
  talus_offer changed = *offer;
  changed.fields = memcpy(fields, offer->fields, size);
  const bool ok = talus_dsl_evaluate_before(&ctx->ev, program, &changed) &&
                  talus_dsl_apply_queued(&ctx->ev, first);
  talus_scratch_drop_intents(ctx->ev.scratch, first);
  if (!ok) return false;
  memcpy(offer->fields, fields, size);
  offer->is_cancelled = changed.is_cancelled;
  return true;
}

bool talus_world_run_hook(talus_world_context *ctx, const talus_hook *hook) {
  const talus_scope scope = ctx->ev.scope;
  const talus_value source = ctx->ev.source, actor = ctx->actor;
  const char **const obstacle = ctx->obstacle;
  ctx->obstacle = NULL;
  ctx->ev.scope = (talus_scope){.innermost = hook->bindings};
  ctx->ev.source = hook->source;
  ctx->actor = talus_nil();
  bool ok = hook->offer     ? run_before(ctx, hook->program, hook->offer)
            : hook->program ? talus_world_run(ctx, hook->program) != TALUS_FAILED
                            : talus_world_reclamp(ctx, hook->bindings->cursor.value);
  ctx->ev.scope = scope;
  ctx->ev.source = source;
  ctx->actor = actor;
  ctx->obstacle = obstacle;
  return ok;
}

static const char *format_for(talus_term field) {
  switch (field) {
  case TALUS_TERM_ON_APPLY: return "onApply of %s";
  case TALUS_TERM_ON_TICK: return "onTick of %s";
  case TALUS_TERM_ON_EXPIRE: return "onExpire of %s";
  default: return "onDepleted of %s";
  }
}

bool talus_world_fire(talus_world_context *ctx, const talus_json *entry, talus_term field,
                      talus_value id, const talus_binding *bindings) {
  const talus_json *effects = talus_entry_field(ctx, entry, field);
  if (!effects || !talus_world_entity(ctx, id)) return true;
  const talus_binding actor = talus_bind(ctx, bindings, TALUS_TERM_ACTOR, id);
  return talus_host_of(ctx)->fire(
      ctx, &(talus_hook){format_for(field), talus_entry_value(ctx, entry, TALUS_TERM_ID).string,
                         effects->note, &actor, ctx->ev.source, NULL});
}

// One entity's copy of a trait or a proc.
typedef struct {
  const talus_json *node;
  talus_value owner;
  talus_origin origin;
  size_t position; // Among its owner's.
} owned_rule;

// The rules that wait for an event, an intent or, with no name, a tick.
typedef struct {
  const talus_string *on, *before;
  talus_origins origins;
  talus_value owner; // Whose are being gathered,
  unsigned parts;    // and for which parts.
  TALUS_VECTOR(owned_rule) rules;
} gathering;

static const talus_rule *rule_of(const talus_json *node) {
  return ((const talus_program *)node->note)->rule;
}

// Whether this copy is among the causes of what is happening.
static bool has_caused(talus_world_context *ctx, const talus_json *node, talus_value owner) {
  for (size_t number = ctx->store->work.job; number; ctx->ev.budget->steps++) {
    const talus_job *job = &ctx->store->jobs.items[number - 1];
    if (job->rule == node && talus_same(job->owner, owner)) return true;
    number = job->cause;
  }
  return false;
}

static bool gather_from(talus_world_context *ctx, talus_table *entity, const talus_origin *origin,
                        void *state) {
  (void)entity;
  gathering *g = state;
  TALUS_JSON_EACH (node, talus_cached_fields_of(origin->entry)->rules) {
    const talus_rule *rule = rule_of(node);
    if (!talus_budget_step(ctx->ev.budget, 1)) return false;
    if (rule->on != g->on || rule->before != g->before || !(rule->as & g->parts) ||
        (talus_rule_is_guarded(rule) && has_caused(ctx, node, g->owner)))
      continue;
    if (!talus_vector_reserve(ctx->ev.heap, &g->rules, 1)) return false;
    g->rules.items[g->rules.count] = (owned_rule){node, g->owner, *origin, g->rules.count};
    g->rules.count++;
  }
  return true;
}

static int compare_rules(const void *one, const void *other) {
  const owned_rule *a = one, *b = other;
  const double first = rule_of(a->node)->priority, second = rule_of(b->node)->priority;
  return first != second ? (first < second) - (first > second)
                         : (a->position > b->position) - (a->position < b->position);
}

static bool gather_owner(talus_world_context *ctx, gathering *g, talus_value owner,
                         unsigned parts) {
  const size_t first = g->rules.count;
  g->owner = owner;
  g->parts = parts;
  if (!talus_world_visit_origins(ctx, owner, parts ? g->origins : 0, gather_from, g)) return false;
  if (g->rules.count - first > 1)
    qsort(g->rules.items + first, g->rules.count - first, sizeof *g->rules.items, compare_rules);
  return true;
}

// Only the source, the target and the observers are looked at, however many entities there are.
static bool gather_stage(talus_world_context *ctx, gathering *g, unsigned parts, talus_stage stage,
                         talus_value source, talus_value target) {
  if (stage == TALUS_SOURCE_STAGE)
    return gather_owner(ctx, g, source, parts & (TALUS_AS_SOURCE | TALUS_AS_ANY));
  if (stage == TALUS_TARGET_STAGE) {
    const unsigned own = TALUS_AS_TARGET | (talus_same(source, target) ? 0 : TALUS_AS_ANY);
    return gather_owner(ctx, g, target, parts & own);
  }
  talus_table *observers =
      parts & TALUS_AS_ANY ? talus_world_part(ctx, ctx->world->root, TALUS_TERM_OBSERVERS) : NULL;
  for (talus_entry entry = {0}; observers && talus_dsl_next(&ctx->ev, observers, &entry);) {
    const talus_value id = talus_key_value(entry.key);
    if (!talus_budget_step(ctx->ev.budget, 1)) return false;
    if (!talus_same(id, source) && !talus_same(id, target) &&
        talus_world_is_alive(ctx, talus_world_entity(ctx, id)) &&
        !gather_owner(ctx, g, id, TALUS_AS_ANY))
      return false;
  }
  return true;
}

// NaN for any but a condition's rule.
static double magnitude_of(talus_world_context *ctx, const owned_rule *rule) {
  return rule->origin.section != TALUS_CONDITIONS
             ? NAN
             : talus_world_magnitude(ctx, talus_world_entity(ctx, rule->owner),
                                     talus_string_value(rule->origin.entry->id));
}

static talus_job job_for(talus_world_context *ctx, talus_job_kind kind, const owned_rule *rule) {
  return (talus_job){
      .kind = kind, .rule = rule->node, .owner = rule->owner, .magnitude = magnitude_of(ctx, rule)};
}

static bool fire_rule(talus_world_context *ctx, const talus_job *job, const talus_binding *bindings,
                      talus_offer *offer) {
  const talus_json *node = job->rule, *list = node - node->parent, *entry = list - list->parent;
  const bool is_proc = list->key == talus_term_text(ctx, TALUS_TERM_PROCS);
  const talus_binding magnitude =
      talus_bind(ctx, bindings, TALUS_TERM_MAGNITUDE, talus_number(job->magnitude));
  const talus_binding actor =
      talus_bind(ctx, isnan(job->magnitude) ? bindings : &magnitude, TALUS_TERM_ACTOR, job->owner);
  return talus_host_of(ctx)->fire(ctx,
                                  &(talus_hook){is_proc ? "proc of %s" : "trait of %s",
                                                talus_entry_value(ctx, entry, TALUS_TERM_ID).string,
                                                node->note, &actor, job->owner, offer});
}

// Thorns have nobody to prick when a rock falls. A rule that asks whether there is anyone still
// runs.
static bool lacks_party(const talus_json *node, talus_name name, talus_value id) {
  const talus_program *program = node->note;
  return id.kind != TALUS_STRING && ((program->needs & ~program->tests) >> name & 1) &&
         talus_rule_is_guarded(program->rule);
}

// With the event or the intent bound already.
static bool fire_for_parties(talus_world_context *ctx, const talus_job *job,
                             const talus_binding *subject, talus_value source, talus_value target,
                             talus_offer *offer) {
  // A game's own slice of that name was there first.
  const bool has_source =
      !talus_table_field(ctx->world->root_names, talus_term_text(ctx, TALUS_TERM_SOURCE)).kind;
  if ((has_source && lacks_party(job->rule, TALUS_NAME_SOURCE, source)) ||
      lacks_party(job->rule, TALUS_NAME_TARGET, target))
    return true;
  const talus_binding by = talus_bind_entity(ctx, subject, TALUS_TERM_SOURCE, source);
  const talus_binding to = talus_bind(ctx, has_source ? &by : subject, TALUS_TERM_TARGET, target);
  return fire_rule(ctx, job, &to, offer);
}

// Free the rules also on failure.
static bool gather_for_event(talus_world_context *ctx, gathering *g, talus_value source,
                             talus_value target) {
  const talus_audience audience = talus_audience_of(ctx->world->book->awaited, g->on);
  const talus_stage last =
      audience.parts == TALUS_AS_SOURCE ? TALUS_SOURCE_STAGE : TALUS_OTHERS_STAGE;
  g->origins = audience.origins;
  bool ok = true;
  for (int stage = TALUS_SOURCE_STAGE; ok && stage <= (int)last; stage++)
    ok = gather_stage(ctx, g, audience.parts, (talus_stage)stage, source, target);
  return ok;
}

bool talus_world_would_trigger(talus_world_context *ctx, talus_value name, talus_value source,
                               talus_value target, bool *would) {
  const uint64_t steps = ctx->ev.budget->steps;
  gathering g = {.on = name.string};
  const bool ok = gather_for_event(ctx, &g, source, target);
  *would = g.rules.count;
  if (ok && *would) ctx->ev.budget->steps = steps;
  talus_vector_free(ctx->ev.heap, &g.rules);
  return ok;
}

bool talus_world_queue_triggers(talus_world_context *ctx, talus_value name, talus_value data) {
  if (!talus_table_at(ctx->world->book->awaited, name.string).kind) return true;
  const talus_value source = talus_world_get(ctx, talus_table_in(data), TALUS_TERM_SOURCE);
  const talus_value target = talus_world_get(ctx, talus_table_in(data), TALUS_TERM_TARGET);
  gathering g = {.on = name.string};
  bool ok = gather_for_event(ctx, &g, source, target);
  for (size_t i = 0; ok && i < g.rules.count; i++) {
    talus_job job = job_for(ctx, TALUS_JOB_TRIGGER, &g.rules.items[i]);
    job.name = name;
    job.payload = data;
    ok = talus_queue_add_job(ctx->store, job);
  }
  talus_vector_free(ctx->ev.heap, &g.rules);
  return ok;
}

bool talus_world_run_trigger(talus_world_context *ctx, talus_job job) {
  talus_table *data = talus_table_in(job.payload);
  const talus_binding event = talus_bind(ctx, NULL, TALUS_TERM_EVENT, job.payload);
  ctx->reads_despawned = true;
  return fire_for_parties(ctx, &job, &event, talus_world_get(ctx, data, TALUS_TERM_SOURCE),
                          talus_world_get(ctx, data, TALUS_TERM_TARGET), NULL);
}

// An earlier rule may have killed the owner, or taken away what gave it this one.
static bool may_still_fire(talus_world_context *ctx, const owned_rule *rule) {
  return talus_world_is_alive(ctx, talus_world_entity(ctx, rule->owner)) &&
         talus_world_still_has(ctx, rule->owner, &rule->origin);
}

static bool fire_before(talus_world_context *ctx, const owned_rule *rule, talus_offer *offer) {
  const talus_value target = talus_offer_entity(ctx, offer, TALUS_TERM_TARGET);
  // An earlier rule may have sent the intent to someone else.
  if (rule_of(rule->node)->as == TALUS_AS_TARGET && !talus_same(rule->owner, target)) return true;
  talus_store *store = ctx->store;
  const size_t running = store->work.job;
  talus_job job = job_for(ctx, TALUS_JOB_BEFORE, rule);
  job.name = talus_string_value(offer->effect->record.name);
  talus_table *table = talus_dsl_describe(&ctx->ev, offer);
  if (!table) return false;
  if (((const talus_program *)rule->node->note)->body.count) {
    if (!talus_queue_add_job(store, job)) return false;
    store->work.job = store->jobs.count;
  }
  const talus_binding intent = talus_bind(ctx, NULL, TALUS_TERM_INTENT, talus_table_value(table));
  const bool ok = fire_for_parties(
      ctx, &job, &intent, talus_offer_entity(ctx, offer, TALUS_TERM_SOURCE), target, offer);
  store->work.job = running;
  return ok;
}

bool talus_world_run_before_rules(talus_world_context *ctx, talus_offer *offer, talus_stage stage) {
  const talus_string *name = offer->effect->record.name;
  const talus_audience audience = talus_audience_of(ctx->world->book->intercepted, name);
  gathering g = {.before = name, .origins = audience.origins};
  bool ok = gather_stage(ctx, &g, audience.parts, stage,
                         talus_offer_entity(ctx, offer, TALUS_TERM_SOURCE),
                         talus_offer_entity(ctx, offer, TALUS_TERM_TARGET));
  for (size_t i = 0; ok && i < g.rules.count && !offer->is_cancelled; i++)
    ok = !may_still_fire(ctx, &g.rules.items[i]) || fire_before(ctx, &g.rules.items[i], offer);
  talus_vector_free(ctx->ev.heap, &g.rules);
  return ok;
}

bool talus_world_run_tick_rules(talus_world_context *ctx, talus_value id) {
  gathering g = {.origins = ctx->world->book->ticking};
  bool ok = gather_owner(ctx, &g, id, TALUS_AS_SOURCE);
  for (size_t i = 0; ok && i < g.rules.count; i++) {
    const owned_rule *rule = &g.rules.items[i];
    if (!may_still_fire(ctx, rule) ||
        (rule->origin.section == TALUS_CONDITIONS &&
         talus_world_given(ctx, id, talus_string_value(rule->origin.entry->id)) ==
             TALUS_GIVEN_ANEW))
      continue;
    const talus_job job = job_for(ctx, TALUS_JOB_TRIGGER, rule);
    ok = fire_rule(ctx, &job, NULL, NULL);
  }
  talus_vector_free(ctx->ev.heap, &g.rules);
  return ok;
}
