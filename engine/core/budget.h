// Limits, and what one transaction or query has spent of them.
//
// Everything is counted in logical units, never in time or real allocations, so a limit is passed
// at the same point on every machine. A passed limit stays passed until the budget is restarted.
#ifndef TALUS_CORE_BUDGET_H
#define TALUS_CORE_BUDGET_H

#include "core/heap.h"

enum {
  TALUS_MAX_NESTING = 32, // Lua 5.4 allows 200 nested C calls, and a dispatch can take five.
  TALUS_MAX_DEPTH = 100,  // Bounds every recursion over a value.
  TALUS_BYTES_PER_STEP = 64,
};

typedef struct {
  uint64_t dispatches, steps, memory, questions;
} talus_limits;

typedef enum {
  TALUS_WITHIN_LIMITS,
  TALUS_LIMIT_NESTING,
  TALUS_LIMIT_DEPTH,
  TALUS_LIMIT_DISPATCHES,
  TALUS_LIMIT_STEPS,
  TALUS_LIMIT_MEMORY,
  TALUS_LIMIT_QUESTIONS,
  // This is no limit, but it too stops a run in a way that a rule can't catch and go on from. The
  // run has paused, or a question has failed.
  TALUS_HALTED,
} talus_limit;

typedef struct {
  talus_heap *heap;
  talus_limits limits;
  uint64_t dispatches, steps;
  uint64_t built;      // The weight (tree.h) of all that has been made and is still held.
  uint64_t most_built; // Where a runaway is stopped.
  talus_limit passed;
} talus_budget;

talus_limits talus_default_limits(void);

static inline talus_budget talus_budget_start(talus_heap *heap, talus_limits limits) {
  return (talus_budget){.heap = heap, .limits = limits, .most_built = limits.memory};
}

// For work that only the host's memory bounds.
static inline talus_budget talus_budget_unlimited(talus_heap *heap) {
  return talus_budget_start(heap,
                            (talus_limits){.steps = UINT64_MAX / 2, .memory = UINT64_MAX / 2});
}

// For talus_budget_pass.
TALUS_COLD void talus_budget_set_passed(talus_budget *budget, talus_limit limit);

// These return false, with `heap->error` set, when a limit is passed.

static inline bool talus_budget_pass(talus_budget *budget, talus_limit limit) {
  talus_budget_set_passed(budget, limit);
  return false;
}

static inline bool talus_budget_check(talus_budget *budget) {
  return !budget->passed || talus_budget_pass(budget, budget->passed);
}

static inline bool talus_budget_step(talus_budget *budget, uint64_t steps) {
  budget->steps += steps;
  return budget->steps <= budget->limits.steps || talus_budget_pass(budget, TALUS_LIMIT_STEPS);
}

static inline uint64_t talus_steps_to_build(uint64_t weight) {
  return 1 + weight / TALUS_BYTES_PER_STEP;
}

// One element of that weight is made.
static inline bool talus_budget_build(talus_budget *budget, uint64_t weight) {
  budget->built += weight;
  if (budget->built > budget->most_built) return talus_budget_pass(budget, TALUS_LIMIT_MEMORY);
  return talus_budget_step(budget, talus_steps_to_build(weight));
}

// The same, but it does nothing, and sets no error, if that would pass a limit.
TALUS_INLINE bool talus_budget_try_build(talus_budget *budget, uint64_t weight) {
  const uint64_t built = budget->built + weight;
  const uint64_t steps = budget->steps + talus_steps_to_build(weight);
  if (!TALUS_LIKELY(built <= budget->most_built && steps <= budget->limits.steps)) return false;
  budget->built = built;
  budget->steps = steps;
  return true;
}

static inline bool talus_budget_dispatch(talus_budget *budget, int nesting) {
  if (!talus_budget_check(budget)) return false;
  if (nesting > TALUS_MAX_NESTING) return talus_budget_pass(budget, TALUS_LIMIT_NESTING);
  return ++budget->dispatches <= budget->limits.dispatches ||
         talus_budget_pass(budget, TALUS_LIMIT_DISPATCHES);
}

#endif
