// A period of grace: the start of a trial, in which its Lua instructions are not counted.
//
// Counting slows Lua down. But no machine runs more than a few instructions in a nanosecond,
// so a trial that has had little of the processor is within its limit, whatever it did. One that
// outlasts the grace is counted from then on. If that count and the most that the grace can have
// held could together pass the limit, the trial is played again and counted from its start. So time
// decides only how soon the verdict comes, and never what it is.
#ifndef TALUS_SIM_GRACE_H
#define TALUS_SIM_GRACE_H

#include <stdbool.h>
#include <stdint.h>

// It is used by one thread, and its times are in nanoseconds.
typedef struct {
  uint64_t length;              // 0 if trials have none.
  uint64_t marked_at, had_then; // The clock and the thread's time, at or before the trial's start.
} talus_grace;

talus_grace talus_grace_start(uint64_t most_instructions);

// The thread's time since the trial started, or a little more. A signal handler may call it.
uint64_t talus_grace_used(const talus_grace *grace);

// The same as a trial ends, and quicker. The next trial starts now.
uint64_t talus_grace_end_trial(talus_grace *grace);

// The most instructions that can have run in that time.
uint64_t talus_instructions_in(uint64_t time);

#endif
