#include "world/parts.h"

bool talus_world_run_hook(talus_visit *v, const talus_hook *hook) {
  const talus_scope scope = v->ev.scope;
  const talus_value source = v->source;
  v->ev.scope = (talus_scope){.innermost = hook->bindings};
  v->source = hook->source;
  bool has_run;
  bool ok = hook->program ? talus_world_run(v, hook->program, &has_run)
                          : talus_world_reclamp(v, hook->bindings->cursor.value);
  v->ev.scope = scope;
  v->source = source;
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

bool talus_world_fire(talus_visit *v, const talus_json *entry, talus_term field, talus_value id,
                      const talus_binding *bindings) {
  const talus_json *effects = talus_entry_field(v, entry, field);
  if (!effects || !talus_world_entity(v, id)) return true;
  const talus_binding actor = talus_bind(v, bindings, TALUS_TERM_ACTOR, id);
  return talus_host_of(v)->fire(v, &(talus_hook){format_for(field),
                                                 talus_entry_value(v, entry, TALUS_TERM_ID).string,
                                                 effects->note, &actor, v->source});
}

// `node` is a trait or a proc.
static bool fire_rule(talus_visit *v, const talus_json *node, talus_value owner,
                      const talus_binding *bindings) {
  const talus_json *list = node - node->parent, *entry = list - list->parent;
  bool is_trait = list->key == talus_term_text(v, TALUS_TERM_TRAITS);
  const talus_binding actor = talus_bind(v, bindings, TALUS_TERM_ACTOR, owner);
  return talus_host_of(v)->fire(v, &(talus_hook){is_trait ? "trait of %s" : "proc of %s",
                                                 talus_entry_value(v, entry, TALUS_TERM_ID).string,
                                                 node->note, &actor, owner});
}

// An event, or with no name a tick, for the rules of one entity.
typedef struct {
  talus_value owner, name, data;
} occasion;

static bool queue_trigger(talus_visit *v, const talus_json *node, const occasion *o) {
  if (!talus_queue_add(v->store, TALUS_JOB_TRIGGER, o->name, o->data)) return false;
  v->store->jobs.items[v->store->jobs.count - 1].rule = node;
  return true;
}

static bool offer(talus_visit *v, const talus_json *rules, const occasion *o) {
  TALUS_JSON_EACH (node, rules) {
    if (!talus_budget_step(v->ev.budget, 1)) return false;
    if (((const talus_program *)node->note)->on != o->name.string) continue;
    if (!o->name.kind && !talus_world_is_alive(v, talus_world_entity(v, o->owner))) break;
    if (!(o->name.kind ? queue_trigger(v, node, o) : fire_rule(v, node, o->owner, NULL)))
      return false;
  }
  return true;
}

// Its traits, and then its procs in the order of their slots.
static bool offer_to_rules(talus_visit *v, const occasion *o) {
  const talus_json *ancestry = talus_world_ancestry(v, talus_world_entity(v, o->owner));
  talus_table *slots = talus_table_in(talus_world_at(v, v->world->equipment, o->owner));
  if (!offer(v, talus_entry_field(v, ancestry, TALUS_TERM_TRAITS), o)) return false;
  for (talus_entry slot = {0}; slots && talus_dsl_next(&v->ev, slots, &slot);) {
    const talus_json *item = talus_world_entry(v, TALUS_ITEMS, slot.value);
    if (!talus_budget_step(v->ev.budget, 1) ||
        !offer(v, talus_entry_field(v, item, TALUS_TERM_PROCS), o))
      return false;
  }
  return true;
}

bool talus_world_queue_triggers(talus_visit *v, talus_value name, talus_value data) {
  return !talus_table_field(v->world->book->awaited, name.string).kind ||
         offer_to_rules(v, &(occasion){talus_world_get(v, talus_table_in(data), TALUS_TERM_SOURCE),
                                       name, data});
}

bool talus_world_run_trigger(talus_visit *v, talus_job job) {
  talus_value owner = talus_world_get(v, job.payload.table, TALUS_TERM_SOURCE);
  const talus_binding event = talus_bind(v, NULL, TALUS_TERM_EVENT, job.payload);
  const talus_binding target = talus_bind(v, &event, TALUS_TERM_TARGET,
                                          talus_world_get(v, job.payload.table, TALUS_TERM_TARGET));
  v->reads_despawned = true;
  return fire_rule(v, job.rule, owner, &target);
}

bool talus_world_run_tick_rules(talus_visit *v, talus_value id) {
  return offer_to_rules(v, &(occasion){.owner = id});
}
