// What one transaction has deferred and announced: its queue of jobs and its list of events.
//
// Both only grow until the transaction ends, so a rollback is a truncation, and a job can always
// name the jobs that led to it.
#ifndef TALUS_CORE_QUEUE_H
#define TALUS_CORE_QUEUE_H

#include "core/store.h"

typedef enum {
  TALUS_JOB_LATER,
  TALUS_JOB_ACTION_REACTION,
  TALUS_JOB_EVENT_REACTION,
  TALUS_JOB_TRIGGER,
  // The queue runs neither of these. The first records a rule that ran at once, as the cause of
  // what it did. The second is run by the world, at the end of simultaneous effects.
  TALUS_JOB_BEFORE,
  TALUS_JOB_DEPLETION,
} talus_job_kind;

// Jobs are numbered from 1. The host keeps any code that belongs to a job under its number.
struct talus_job {
  talus_job_kind kind;
  bool is_recoverable; // Its failure need not fail the transaction.
  bool is_taken;       // It has been run, or is running.
  size_t cause;        // The job that queued it, or 0.
  talus_value name;    // The action's type or the event's name; nil for a bare function.
  talus_value payload; // The action, or the event's data.
  // For the world: a rule, the entity that has it, and the magnitude of the condition that it is
  // of.
  const void *rule;
  talus_value owner;
  double magnitude;
};

struct talus_event {
  talus_value name, data;
};

// The values are borrowed, and any nodes among them paid for. On failure these set `heap->error`
// and change nothing.
bool talus_queue_add_job(talus_store *store, talus_job job);
static inline bool talus_queue_add(talus_store *store, talus_job_kind kind, talus_value name,
                                   talus_value payload) {
  return talus_queue_add_job(store, (talus_job){.kind = kind, .name = name, .payload = payload});
}
bool talus_queue_emit(talus_store *store, talus_value name, talus_value data);

// For an event that has been paid for, whether or not anyone listens.
bool talus_queue_add_event(talus_store *store, talus_value name, talus_value data);

// Takes the oldest job after the first `*passed` that is still to be run, and moves past it. Gives
// its number, or 0.
static inline size_t talus_queue_take(talus_store *store, size_t *passed) {
  while (*passed < store->jobs.count) {
    talus_job *job = &store->jobs.items[(*passed)++];
    if (job->is_taken || job->kind > TALUS_JOB_TRIGGER) continue;
    job->is_taken = true;
    return *passed;
  }
  return 0;
}

// Its values are valid until the transaction ends.
static inline talus_job talus_queue_job(const talus_store *store, size_t number) {
  return store->jobs.items[number - 1];
}

// Marks all but the first `count` jobs as recoverable.
void talus_queue_mark_recoverable(talus_store *store, size_t count);

void talus_queue_truncate(talus_store *store, size_t jobs, size_t events);

#endif
