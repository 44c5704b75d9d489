#include "world/parts.h"

bool talus_world_run_hook(talus_world_context *ctx, const talus_hook *hook) {
  const talus_scope scope = ctx->ev.scope;
  const talus_value source = ctx->source;
  ctx->ev.scope = (talus_scope){.innermost = hook->bindings};
  ctx->source = hook->source;
  bool has_run;
  bool ok = hook->program ? talus_world_run(ctx, hook->program, &has_run)
                          : talus_world_reclamp(ctx, hook->bindings->cursor.value);
  ctx->ev.scope = scope;
  ctx->source = source;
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
                         effects->note, &actor, ctx->source});
}

// `node` is a trait or a proc.
static bool fire_rule(talus_world_context *ctx, const talus_json *node, talus_value owner,
                      const talus_binding *bindings) {
  const talus_json *list = node - node->parent, *entry = list - list->parent;
  bool is_trait = list->key == talus_term_text(ctx, TALUS_TERM_TRAITS);
  const talus_binding actor = talus_bind(ctx, bindings, TALUS_TERM_ACTOR, owner);
  return talus_host_of(ctx)->fire(ctx,
                                  &(talus_hook){is_trait ? "trait of %s" : "proc of %s",
                                                talus_entry_value(ctx, entry, TALUS_TERM_ID).string,
                                                node->note, &actor, owner});
}

// An event, or with no name a tick, for the rules of one entity.
typedef struct {
  talus_value owner, name, data;
} trigger_event;

static bool queue_trigger(talus_world_context *ctx, const talus_json *node,
                          const trigger_event *o) {
  if (!talus_queue_add(ctx->store, TALUS_JOB_TRIGGER, o->name, o->data)) return false;
  ctx->store->jobs.items[ctx->store->jobs.count - 1].rule = node;
  return true;
}

static bool offer(talus_world_context *ctx, const talus_json *rules, const trigger_event *o) {
  TALUS_JSON_EACH (node, rules) {
    if (!talus_budget_step(ctx->ev.budget, 1)) return false;
    if (((const talus_program *)node->note)->on != o->name.string) continue;
    if (!o->name.kind && !talus_world_is_alive(ctx, talus_world_entity(ctx, o->owner))) break;
    if (!(o->name.kind ? queue_trigger(ctx, node, o) : fire_rule(ctx, node, o->owner, NULL)))
      return false;
  }
  return true;
}

// Its traits, and then its procs in the order of their slots.
static bool offer_to_rules(talus_world_context *ctx, const trigger_event *o) {
  const talus_json *ancestry = talus_world_ancestry(ctx, talus_world_entity(ctx, o->owner));
  talus_table *slots = talus_table_in(talus_world_at(ctx, ctx->world->equipment, o->owner));
  if (!offer(ctx, talus_entry_field(ctx, ancestry, TALUS_TERM_TRAITS), o)) return false;
  for (talus_entry slot = {0}; slots && talus_dsl_next(&ctx->ev, slots, &slot);) {
    const talus_json *item = talus_world_entry(ctx, TALUS_ITEMS, slot.value);
    if (!talus_budget_step(ctx->ev.budget, 1) ||
        !offer(ctx, talus_entry_field(ctx, item, TALUS_TERM_PROCS), o))
      return false;
  }
  return true;
}

bool talus_world_queue_triggers(talus_world_context *ctx, talus_value name, talus_value data) {
  return !talus_table_field(ctx->world->book->awaited, name.string).kind ||
         offer_to_rules(
             ctx, &(trigger_event){talus_world_get(ctx, talus_table_in(data), TALUS_TERM_SOURCE),
                                   name, data});
}

bool talus_world_run_trigger(talus_world_context *ctx, talus_job job) {
  talus_value owner = talus_world_get(ctx, job.payload.table, TALUS_TERM_SOURCE);
  const talus_binding event = talus_bind(ctx, NULL, TALUS_TERM_EVENT, job.payload);
  const talus_binding target = talus_bind(
      ctx, &event, TALUS_TERM_TARGET, talus_world_get(ctx, job.payload.table, TALUS_TERM_TARGET));
  ctx->reads_despawned = true;
  return fire_rule(ctx, job.rule, owner, &target);
}

bool talus_world_run_tick_rules(talus_world_context *ctx, talus_value id) {
  return offer_to_rules(ctx, &(trigger_event){.owner = id});
}
