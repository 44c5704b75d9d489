// The store: state, dice, log and queue, and the transactions that change them together.
//
// It knows nothing of actions or reducers; the binding drives it. Its parts are worked on through
// journal.h, draft.h, dice.h, log.h, queue.h, clock.h, hash.h, edit.h, history.h, snapshot.h,
// checkpoint.h, transcript.h, continuation.h, notes.h and meter.h.
#ifndef TALUS_CORE_STORE_H
#define TALUS_CORE_STORE_H

#include "core/priority_queue.h"
#include "core/transcript.h"
#include "core/tree.h"

typedef struct talus_change talus_change;
typedef struct talus_message talus_message;
typedef struct talus_edit talus_edit;
typedef struct talus_continuation talus_continuation;
typedef struct talus_job talus_job;
typedef struct talus_event talus_event;

typedef struct {
  talus_generator generator;
  uint64_t name_hash;
  uint64_t saved_in_span; // The journal saves a generator only once in each span.
} talus_stream;

typedef struct {
  talus_message *message;
} talus_log_slot;

// All that a rollback restores by plain copying. The rest is in the journal. Every dispatch copies
// it, so it is kept to 64 bytes.
typedef struct {
  uint64_t state_weight, log_weight;
  uint64_t state_writes;
  uint64_t message_count; // Ever added; the last one's `seq`.
  uint64_t log_start;     // The count when the log was last emptied.
  uint64_t seed;
  uint32_t oracle_draws; // By this an oracle knows which of its draws have been rolled back.
  uint32_t questions;    // Since the dice were seeded, but for those of the run in progress.
  uint32_t next_forced, forced_end;
} talus_totals;

static inline uint64_t talus_held_weight(const talus_totals *totals) {
  return totals->state_weight + totals->log_weight;
}

typedef struct talus_savepoint {
  talus_totals totals;
  uint64_t built;
  size_t changes, jobs, events;
} talus_savepoint;

typedef struct {
  talus_node *root; // NULL when no draft is open.
  size_t first_change;
  bool touched_nodes;   // A node was written, so closing has work to do.
  bool changed_parents; // A node was put in a table other than its parent.
} talus_draft;

// The edits from `first` up to `next` can be undone, and the later ones redone.
typedef struct {
  TALUS_VECTOR(talus_edit) edits;
  size_t first, next, limit;
  uint64_t weight;
} talus_history;

// What is in progress in a transaction. Each dispatch puts it back as it found it, and a
// lookahead starts with its own.
typedef struct {
  size_t job;              // That is running; or 0.
  talus_table *due;        // The actions that a tick has yet to dispatch; or NULL.
  struct talus_tick *tick; // The world's; or NULL.
  bool defers_depletion;   // Simultaneous effects are being applied.
} talus_work;

typedef enum {
  TALUS_METER_DAMAGE, // These three are totals by name.
  TALUS_METER_HEALING,
  TALUS_METER_USES,
  TALUS_METER_HEALTH, // By side, a list of samples. All are equally long.
  TALUS_METER_TABLE_COUNT,
  TALUS_METER_TOTALS_COUNT = TALUS_METER_HEALTH,
} talus_meter_table;

typedef enum {
  TALUS_METER_NO_NAME,   // The name for what has none.
  TALUS_METER_USE_EVENT, // The event that is a use,
  TALUS_METER_USE_FIELD, // and its field that says of what.
  TALUS_METER_NAME_COUNT,
} talus_meter_name;

// See meter.h. It owns all of these, and is all zeros unless a game is being measured.
typedef struct {
  talus_table *tables[TALUS_METER_TABLE_COUNT];
  talus_string *names[TALUS_METER_NAME_COUNT];
  // The journal saves a total only once in each span. These have a bit for the position of each
  // that it has saved in this one.
  uint64_t span, saved[TALUS_METER_TOTALS_COUNT];
} talus_meter;

typedef struct talus_store {
  talus_heap *heap;
  talus_table *state;
  talus_totals totals;
  talus_budget budget;
  talus_draft draft;

  talus_table *clock, *scheduled; // Borrowed from the state, which never loses them.
  talus_key turn_key;
  talus_priority_index turn_order; // The world's, whichever pack that has.

  TALUS_VECTOR(talus_change) journal;
  uint64_t span; // Rises at each savepoint, rollback and commit.

  TALUS_VECTOR(talus_stream) streams; // The main one is first.
  talus_table *stream_numbers;        // Of the others, by name.
  TALUS_VECTOR(talus_value) forced;
  // The seed of its first roll since the host cleared `has_rolled`. No rollback takes it back.
  uint64_t first_rolled_seed;
  bool has_rolled;
  talus_oracle *oracle; // Stands in for all the dice while odds are worked out; or NULL.

  talus_transcript transcript;
  talus_continuation *pause;   // NULL unless the store is waiting for an answer.
  talus_table *forced_answers; // See transcript.h.

  TALUS_VECTOR(talus_log_slot) log; // A ring.
  size_t log_limit;

  TALUS_VECTOR(talus_job) jobs;
  size_t next_job;
  talus_work work;
  TALUS_VECTOR(talus_event) events;

  // For the host, which writes it through the journal. It rolls back, but is no part of the state,
  // and is dropped when the transaction ends. NULL until the host makes it.
  talus_table *transient;

  talus_history history;
  talus_table *notes; // See notes.h. NULL unless a tool is watching.
  talus_meter meter;
  talus_table *metrics; // What the meter last reported; or NULL.

  bool has_checkpoint, is_in_trial;
  talus_savepoint checkpoint;
  uint64_t built_since_compaction;
  size_t changes_after_compaction;
  uint64_t trial_seed;
} talus_store;

typedef struct {
  uint64_t seed;
  size_t log_limit;
  talus_limits limits;
} talus_store_options;

talus_store_options talus_store_defaults(void);

// Takes over `state`, adding the clock to it. On failure, sets `heap->error`; free the store
// either way. The store is at rest between transactions.
bool talus_store_init(talus_store *store, talus_heap *heap, talus_table *state,
                      talus_store_options options);
void talus_store_free(talus_store *store);

// A transaction is: begin; any work, with nested savepoints; check; commit or rollback; end.

// Starts a fresh budget, and returns the savepoint to check against and to roll back to.
talus_savepoint talus_store_begin(talus_store *store);

static inline talus_savepoint talus_store_savepoint(talus_store *store) {
  store->span++;
  return (talus_savepoint){store->totals, store->budget.built, store->journal.count,
                           store->jobs.count, store->events.count};
}

// Can't fail. Steps and dispatches stay spent.
void talus_store_rollback(talus_store *store, const talus_savepoint *savepoint);

// False, with `heap->error` set, if the transaction has passed a limit and must not commit.
bool talus_store_check(talus_store *store, const talus_savepoint *start);

// Can't fail. The events stay readable until the end.
void talus_store_commit(talus_store *store, const talus_savepoint *start);

// The same, but it is no step of the history.
void talus_store_keep(talus_store *store);

void talus_store_end(talus_store *store);

#endif
