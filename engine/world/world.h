// The world: `state.world`, and the pack that gives it meaning. Its parts:
//
//   world.c       finds its tables, and makes every write
//   declared.c    joins its code to the declarations in lua/talus/world/
//   reading.c     what programs see of it
//   stats.c       works out modifiers, maximums and derived stats
//   origins.c     finds the entries that an entity has, and indexes entities by them
//   queries.c     selects entities
//   sums.c        sums over what an entity has
//   intents.c     checks each intent, and hands it to its applier
//   before.c      offers an intent to the rules that may change it
//   compound.c    applies `simultaneously` and `takeTurns`, and offers what is proposed
//   linked.c      applies the rest of the effects of linked programs
//   effects.c     the simple appliers
//   resources.c   damage, healing, and death
//   resistance.c  multiplies and rounds damage
//   conditions.c  applies and removes conditions
//   durations.c   ticks them
//   items.c       inventories and equipment
//   turns.c       says whose turn it is, and opens and closes turns and rounds
//   reports.c     events and log lines
//   rules.c       traits, procs and hooks
//   tick.c        the tick, and what is given during one
//   restore.c     checks and completes a world from a save
//   spawn.c       makes entities
//   despawn.c     removes them, and remembers them for rules that are still queued
//   actions.c     checks the world/ actions, and performs the simple ones
//   index.c       finds entities by cell and by component; space.h lists the parts that use it
//
// This header is for the host; parts.h is for them. A call that returns false has set
// `heap->error`; roll back.
#ifndef TALUS_WORLD_WORLD_H
#define TALUS_WORLD_WORLD_H

#include "core/queue.h"
#include "dsl/evaluation.h"
#include "world/index.h"
#include "world/reports.h"
#include "world/rulebook.h"

// The distance maps that it has made lately. See routes.c.
typedef struct talus_routes talus_routes;
talus_routes *talus_routes_new(talus_heap *heap);
void talus_routes_free(talus_heap *heap, talus_routes *routes);

// It owns the state and the pack, and so can be read after its store has gone.
typedef struct talus_world {
  talus_pack *pack;
  const talus_rulebook *book;
  talus_table *state, *clock, *root;
  talus_table *entities, *inventory, *equipment, *party, *flags, *memory, *reputation, *lore;
  talus_table *names; // Holds the four below. In the first two, a slice's name gives true.
  talus_table *root_names, *member_names, *world_names;
  talus_table *host_intents; // Those that the host may change, as keys.
  bool has_interceptors;     // Among the pack's rules, or in the host.
  talus_limits limits;
  talus_reports reports;
  talus_index *index;
  talus_routes *routes;
} talus_world;

// As talus_dialect_new, with the world's effects, actions, reports and sections joined to their
// code.
talus_dialect *talus_world_new_dialect(talus_heap *heap, talus_table *declaration);

// The state has its `world` already. `names` is a list of four tables, whose keys are the roots,
// the members of an entity, those of `world`, and the intents that the host may change. Both it and
// the pack are borrowed. `index` is that of another world of the same store; or NULL. Free the
// world even if this fails.
bool talus_world_init(talus_world *world, const talus_store *store, talus_pack *pack,
                      talus_table *names, talus_index *index);
void talus_world_free(talus_world *world);

typedef struct talus_world_context talus_world_context;

// A program of the pack's that the world runs by itself.
typedef struct {
  const char *format; // For an error's chain, as "onTick of %s".
  talus_string *name;
  const talus_program *program;  // NULL to bring the actor's resources within their bounds.
  const talus_binding *bindings; // The first is the actor.
  talus_value source;
  talus_offer *offer; // For a `before` rule.
} talus_hook;

// These may run the game's code, so an entity must be looked up again after them.
typedef struct {
  talus_environment environment;
  // Calls talus_world_run_hook, and decides what a failure means.
  bool (*fire)(talus_world_context *ctx, const talus_hook *hook);
  bool (*dispatch)(talus_world_context *ctx, size_t action);
  // An event has been added, and its triggers queued.
  bool (*announce)(talus_world_context *ctx, talus_value name, talus_value data);
  // Dispatches a plain action that a program has made.
  bool (*dispatch_value)(talus_world_context *ctx, talus_value action);
  // Whether the game's code would see a message or an event that came as an action.
  bool (*watches_actions)(talus_world_context *ctx);
  bool (*watches_ticks)(talus_world_context *ctx); // The same for a tick.
  bool (*hears_events)(talus_world_context *ctx);
  // Gives a changed intent, false to cancel it, or nil.
  bool (*intercept)(talus_world_context *ctx, talus_value intent, talus_value *verdict);
  // Gives a line's audience: a string or a list of them, nil for everyone, or false for nobody.
  bool (*address)(talus_world_context *ctx, talus_value template, talus_value data,
                  talus_value *audience);
} talus_host;

// The context of one piece of work, such as running a program. The world may be absent.
struct talus_world_context {
  talus_evaluation ev; // Its environment is that of the host.
  const talus_world *world;
  talus_string *const *terms; // Those of its rulebook.
  talus_store *store;         // NULL if it only looks.
  bool reads_despawned;       // It runs a queued rule, whose entities may be gone.
  bool addresses_lines;       // The host decides who may read each line of the log.
  talus_value actor;     // That the host has bound for the program that it runs; nil in a hook.
  talus_string *cause;   // The entry or the rule behind the intent being applied; or NULL.
  talus_value *result;   // Where a linked program's `result` goes, owned; or NULL.
  const char **obstacle; // Where a `move` says why it was blocked, or that it was not; or NULL.
};

// For a host's environment.
bool talus_world_open(talus_evaluation *ev, const talus_path *path, talus_cursor *cursor);
const talus_path_step *talus_world_enter(talus_evaluation *ev, talus_cursor *cursor,
                                         const talus_path_step *step, const talus_path_step *end);
bool talus_world_stat(talus_evaluation *ev, talus_role role, talus_string *id, talus_table *entity,
                      talus_string *name, talus_value *stat);
bool talus_world_has_entity(talus_evaluation *ev, talus_value id);
talus_table *talus_world_names(talus_evaluation *ev, talus_role role);

bool talus_world_query(talus_evaluation *ev, talus_query *query, talus_string *id,
                       const talus_string *side, talus_value *value);
bool talus_world_measure(talus_evaluation *ev, const talus_form *form, talus_value *value);
bool talus_world_apply(talus_evaluation *ev, const talus_intent *intent, talus_value *fields);
bool talus_world_run_compound(talus_evaluation *ev, const talus_form *form);
bool talus_world_propose(talus_evaluation *ev, talus_offer *offer);
const talus_program *talus_world_formula(talus_evaluation *ev, const talus_string *id);

// If an argument of a custom effect is an unknown id, adds the intent that says so.
bool talus_world_check_ids(talus_world_context *ctx, const talus_form *form, talus_table *arguments,
                           bool *is_refused);

// A table of `mod`, `max` and `derived`, in the scratch; nil if there is no such entity.
bool talus_world_stats(talus_world_context *ctx, talus_value id, talus_value *stats);

// Evaluates effects or a rule, and applies them. The verdict is whether they ran.
talus_kind talus_world_run(talus_world_context *ctx, const talus_program *program);
bool talus_world_run_hook(talus_world_context *ctx, const talus_hook *hook);

bool talus_world_tick(talus_world_context *ctx);

// By side, the sum of its living entities' vital resource. The caller owns it; NULL on failure.
talus_table *talus_world_health_by_side(talus_heap *heap, const talus_world *world);

// Queues each trait and proc that the event fires; and runs one of those jobs.
bool talus_world_queue_triggers(talus_world_context *ctx, talus_value name, talus_value data);
bool talus_world_run_trigger(talus_world_context *ctx, talus_job job);

typedef struct {
  talus_value result;       // In the scratch.
  const char *denial, *why; // A code and a sentence, if the player may not.
  bool has_spawned;         // The result is the id, for talus_world_finish_spawn.
} talus_outcome;

typedef struct {
  const char *type;
  bool (*perform)(talus_world_context *ctx, const talus_table *action, talus_outcome *outcome);
  const talus_report *const *reports; // All that it may make, up to a NULL.
} talus_world_action;

// NULL if the type is not one of the world's.
const talus_world_action *talus_world_find_action(const talus_string *type);

// Checks the form of a saved state's world, and makes each id in it that the pack lacks a key of
// `unknown`.
bool talus_world_inspect(talus_world_context *ctx, talus_table *state, talus_table *unknown);

// Gives every entity the attributes and resources that the pack has gained, and lowers resources to
// new maximums. It makes the world's indexes again.
bool talus_world_complete(talus_world_context *ctx);

// Its type, if it is one of the world's; or NULL.
const talus_string *talus_world_action_type(const talus_world *world, talus_table *action);

// Before it is performed.
bool talus_world_check_action(talus_world_context *ctx, const talus_string *type,
                              talus_table *action);

// Formulas may read slices, so a new entity gets its resources only once they have seen it.
bool talus_world_finish_spawn(talus_world_context *ctx, talus_value id);

#endif
