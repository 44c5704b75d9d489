// A pool: threads that do the same work, watched by the thread that started them.
#ifndef TALUS_OS_THREAD_POOL_H
#define TALUS_OS_THREAD_POOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// It hears the first Ctrl-C for as long as it is open, so none is lost between pools. A second one
// ends the process.
typedef struct talus_event_loop talus_event_loop;

// Gives NULL, or why it could not open.
const char *talus_event_loop_open(talus_event_loop **opened);
void talus_event_loop_close(talus_event_loop *w);
bool talus_event_loop_is_interrupted(talus_event_loop *w);

typedef struct {
  size_t size;
  void *context;
  void (*work)(void *context, size_t member); // On each thread; members count from 0.
  // For each thread about ten times a second, while it is stopped in the middle of `work`. So it
  // may do only what a signal handler may.
  void (*preempt)(void *context, size_t member);
  // On the caller's thread:
  void (*tick)(void *context);      // About ten times a second.
  void (*interrupt)(void *context); // On Ctrl-C, or at once if that has come already.
} talus_thread_pool;

// Returns when all the work has. Gives NULL, or why a thread could not start; `interrupt` has then
// been called to stop the others.
const char *talus_thread_pool_run(talus_event_loop *w, const talus_thread_pool *pool);

// ThreadSanitizer holds a signal back until its thread calls the C library, which may be never.
#ifdef __SANITIZE_THREAD__
enum { TALUS_POOL_PREEMPTS = false };
#else
enum { TALUS_POOL_PREEMPTS = true };
#endif

// Nanoseconds of the processor that this thread has had, or on Windows of the clock. A signal
// handler may call it.
uint64_t talus_thread_time(void);

#endif
