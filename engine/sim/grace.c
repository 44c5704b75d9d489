#include "sim/grace.h"

#include <uv.h>

#include "os/thread_pool.h"

enum {
  // Lua's quickest instruction takes two cycles or more, and no clock runs at 6 GHz for long.
  MOST_IN_A_NANOSECOND = 3,
  // A thread is looked at only this often, so a shorter grace would often be overrun.
  SHORTEST_GRACE = 100 * 1000 * 1000,
  // Reading the thread's time is a system call, so until this has passed the clock stands in.
  BETWEEN_MARKS = 1000 * 1000,
};

talus_grace talus_grace_start(uint64_t most_instructions) {
  // Two thirds of the allowance are left for a late look, and for the rest of the trial.
  const uint64_t length = most_instructions / MOST_IN_A_NANOSECOND / 3;
  return (talus_grace){TALUS_POOL_PREEMPTS && length >= SHORTEST_GRACE ? length : 0, uv_hrtime(),
                       talus_thread_time()};
}

uint64_t talus_grace_used(const talus_grace *grace) {
  return talus_thread_time() - grace->had_then;
}

uint64_t talus_grace_end_trial(talus_grace *grace) {
  const uint64_t now = uv_hrtime(), before = grace->had_then;
  if (now - grace->marked_at < BETWEEN_MARKS) return now - grace->marked_at;
  grace->marked_at = now;
  grace->had_then = talus_thread_time();
  return grace->had_then - before;
}

uint64_t talus_instructions_in(uint64_t time) {
  return time * MOST_IN_A_NANOSECOND;
}
