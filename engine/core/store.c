#include "core/store.h"

#include "core/checkpoint.h"
#include "core/clock.h"
#include "core/continuation.h"
#include "core/dice.h"
#include "core/history.h"
#include "core/journal.h"
#include "core/log.h"
#include "core/meter.h"
#include "core/queue.h"

talus_store_options talus_store_defaults(void) {
  return (talus_store_options){.seed = 1, .log_limit = 1000, .limits = talus_default_limits()};
}

bool talus_store_init(talus_store *store, talus_heap *heap, talus_table *state,
                      talus_store_options options) {
  *store = (talus_store){.heap = heap,
                         .state = state,
                         .budget = talus_budget_start(heap, options.limits),
                         .log_limit = options.log_limit};
  state->node.is_state = true;
  store->forced_answers = talus_table_new(heap, 0);
  if (!store->forced_answers || !talus_clock_init(store) || !talus_dice_init(store, options.seed))
    return false;
  store->totals.state_weight = talus_tree_weight(talus_node_value(&state->node));
  return store->totals.state_weight <= options.limits.memory ||
         talus_budget_pass(&store->budget, TALUS_LIMIT_MEMORY);
}

static void drop_transient(talus_store *store) {
  if (store->transient) talus_node_release(store->heap, &store->transient->node);
  store->transient = NULL;
}

void talus_store_free(talus_store *store) {
  drop_transient(store);
  if (store->notes) talus_node_release(store->heap, &store->notes->node);
  talus_meter_stop(store);
  if (store->metrics) talus_node_release(store->heap, &store->metrics->node);
  talus_history_clear(store);
  talus_vector_free(store->heap, &store->history.edits);
  talus_journal_forget(store, 0);
  talus_transcript_free(store->heap, &store->transcript);
  talus_continuation_release(store->heap, store->pause);
  if (store->forced_answers) talus_node_release(store->heap, &store->forced_answers->node);
  talus_queue_truncate(store, 0, 0);
  talus_log_free(store);
  talus_dice_free(store);
  talus_priority_index_free(store->heap, &store->turn_order);
  talus_node_release(store->heap, &store->state->node);
  talus_vector_free(store->heap, &store->journal);
  talus_vector_free(store->heap, &store->jobs);
  talus_vector_free(store->heap, &store->events);
}

talus_savepoint talus_store_begin(talus_store *store) {
  talus_budget *budget = &store->budget;
  drop_transient(store);
  budget->dispatches = budget->steps = budget->built = 0;
  budget->passed = TALUS_WITHIN_LIMITS;
  // A full store needs room to build its smaller replacement.
  budget->most_built = budget->limits.memory + store->totals.state_weight;
  return talus_store_savepoint(store);
}

void talus_store_rollback(talus_store *store, const talus_savepoint *savepoint) {
  talus_transcript *transcript = &store->transcript;
  if (transcript->switched && !store->oracle) talus_dice_note_real_draws(store, transcript);
  if (transcript->old_events > savepoint->events) transcript->old_events = savepoint->events;
  talus_journal_undo(store, savepoint->changes);
  talus_queue_truncate(store, savepoint->jobs, savepoint->events);
  store->totals = savepoint->totals;
  store->budget.built = savepoint->built;
  talus_dice_recount_streams(store);
  store->span++;
}

bool talus_store_check(talus_store *store, const talus_savepoint *start) {
  talus_budget *budget = &store->budget;
  if (!talus_budget_check(budget)) return false;
  // Whatever was replaced or dropped is still held by the journal.
  uint64_t held = talus_held_weight(&start->totals) + budget->built;
  // A message may share strings that the transaction did not build.
  uint64_t kept = store->totals.state_weight + store->totals.log_weight;
  if (kept > held) held = kept;
  bool shrank = store->totals.state_weight < start->totals.state_weight;
  return held <= budget->limits.memory || shrank || !budget->built ||
         talus_budget_pass(budget, TALUS_LIMIT_MEMORY);
}

void talus_store_commit(talus_store *store, const talus_savepoint *start) {
  // The questions of a paused run will be asked again.
  if (!store->pause) store->totals.questions += (uint32_t)store->transcript.answered;
  if (store->history.limit) talus_history_add(store, start);
  talus_store_keep(store);
}

void talus_store_keep(talus_store *store) {
  if (store->has_checkpoint) {
    talus_checkpoint_compact(store);
  } else {
    talus_journal_forget(store, 0);
  }
  store->span++;
}

void talus_store_end(talus_store *store) {
  talus_transcript *transcript = &store->transcript;
  transcript->path = 0;
  transcript->inputs.has_handler_acted = false;
  if (transcript->answered || transcript->replaying || transcript->switched)
    talus_transcript_clear(store->heap, transcript);
  drop_transient(store);
  talus_queue_truncate(store, 0, 0);
  talus_vector_trim(store->heap, &store->journal);
  talus_vector_trim(store->heap, &store->jobs);
  talus_vector_trim(store->heap, &store->events);
}
