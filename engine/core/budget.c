#include "core/budget.h"

#include <inttypes.h>

talus_limits talus_default_limits(void) {
  return (talus_limits){
      .dispatches = 1000000, .steps = 10000000, .memory = UINT64_C(1) << 30, .questions = 10000};
}

void talus_budget_set_passed(talus_budget *budget, talus_limit limit) {
  const struct {
    uint64_t most;
    const char *what;
  } limits[] = {
      [TALUS_LIMIT_NESTING] = {TALUS_MAX_NESTING,
                               "nested dispatches; if an action dispatches itself on purpose, "
                               "queue it with talus.actions.later"},
      [TALUS_LIMIT_DEPTH] = {TALUS_MAX_DEPTH,
                             "levels of depth in a value, with those of the state or save that "
                             "holds it; keep things side by side and refer to them by id"},
      [TALUS_LIMIT_DISPATCHES] = {budget->limits.dispatches,
                                  "dispatches in one transaction; look for actions that cause "
                                  "each other, or raise limits.dispatches"},
      [TALUS_LIMIT_STEPS] = {budget->limits.steps,
                             "steps of work at once; do less at a time, or raise limits.steps"},
      [TALUS_LIMIT_MEMORY] = {budget->limits.memory,
                              "bytes of state, log and open transaction; remove what the game no "
                              "longer needs, or raise limits.memory"},
      [TALUS_LIMIT_QUESTIONS] = {budget->limits.questions,
                                 "questions in one transaction; look for a loop that asks for "
                                 "ever, or raise limits.questions"},
  };
  if (!budget->passed) budget->passed = limit;
  if (limit == TALUS_HALTED) {
    talus_error_set(&budget->heap->error, TALUS_NOT_ALLOWED,
                    "this action has stopped at a question, and a pcall can't go on from that");
    return;
  }
  talus_error_set(&budget->heap->error, TALUS_LIMIT_EXCEEDED, "more than %" PRIu64 " %s",
                  limits[limit].most, limits[limit].what);
}
