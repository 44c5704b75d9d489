#include "os/thread_pool.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <uv.h>

enum { TICK_MILLISECONDS = 100 };

typedef struct {
  talus_event_loop *loop;
  size_t number;
  uv_thread_t thread;
} member;

struct talus_event_loop {
  uv_loop_t loop;
  uv_timer_t timer;
  uv_signal_t signal;
  uv_async_t finished;
  bool is_interrupted;
  const talus_thread_pool *pool; // NULL between pools.
  const member *members;
  size_t started;
  atomic_size_t working;
};

#ifdef _WIN32

// Windows counts a thread's own time only in steps of 16 ms, which could be too little. The clock
// can't be.
uint64_t talus_thread_time(void) {
  return uv_hrtime();
}

static void accept_preemption(const member *m) {
  (void)m;
}

static void preempt(const member *m) {
  if (SuspendThread(m->thread) == (DWORD)-1) return;
  // The thread may run on for a moment. This call returns only once it has stopped.
  CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL};
  if (GetThreadContext(m->thread, &registers))
    m->loop->pool->preempt(m->loop->pool->context, m->number);
  ResumeThread(m->thread);
}

#else

// Its default action is to do nothing, and debuggers pass it on in silence.
#define PREEMPTION_SIGNAL SIGURG

static _Thread_local const member *own_member;

uint64_t talus_thread_time(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static void on_preemption(int number) {
  (void)number;
  const int error = errno;
  const member *m = own_member;
  if (m) m->loop->pool->preempt(m->loop->pool->context, m->number);
  errno = error;
}

// NULL ends it.
static void accept_preemption(const member *m) {
  struct sigaction action = {.sa_handler = on_preemption, .sa_flags = SA_RESTART};
  sigset_t signals;
  own_member = m;
  sigemptyset(&action.sa_mask);
  sigaction(PREEMPTION_SIGNAL, &action, NULL);
  sigemptyset(&signals);
  sigaddset(&signals, PREEMPTION_SIGNAL);
  pthread_sigmask(SIG_UNBLOCK, &signals, NULL);
}

static void preempt(const member *m) {
  pthread_kill(m->thread, PREEMPTION_SIGNAL);
}

#endif

static void leave(talus_event_loop *w) {
  if (atomic_fetch_sub(&w->working, 1) == 1) uv_async_send(&w->finished);
}

static void run_member(void *argument) {
  member *m = argument;
  accept_preemption(m);
  m->loop->pool->work(m->loop->pool->context, m->number);
  accept_preemption(NULL);
  leave(m->loop);
}

static void on_tick(uv_timer_t *timer) {
  talus_event_loop *w = timer->loop->data;
  if (!w->pool) return;
  for (size_t i = 0; TALUS_POOL_PREEMPTS && i < w->started; i++) preempt(&w->members[i]);
  w->pool->tick(w->pool->context);
}

static void on_signal(uv_signal_t *signal, int number) {
  (void)number;
  talus_event_loop *w = signal->loop->data;
  w->is_interrupted = true;
  if (w->pool) w->pool->interrupt(w->pool->context);
}

static void on_finished(uv_async_t *finished) {
  uv_stop(finished->loop);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, NULL);
}

static int start_handles(talus_event_loop *w) {
  w->loop.data = w;
  int status = uv_async_init(&w->loop, &w->finished, on_finished);
  if (!status) status = uv_timer_init(&w->loop, &w->timer);
  if (!status) status = uv_timer_start(&w->timer, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
  if (!status) status = uv_signal_init(&w->loop, &w->signal);
  if (!status) status = uv_signal_start_oneshot(&w->signal, on_signal, SIGINT);
  return status;
}

const char *talus_event_loop_open(talus_event_loop **opened) {
  talus_event_loop *w = calloc(1, sizeof *w);
  int status = w ? uv_loop_init(&w->loop) : UV_ENOMEM;
  if (status) {
    free(w);
    return uv_strerror(status);
  }
  status = start_handles(w);
  if (status) {
    talus_event_loop_close(w);
    return uv_strerror(status);
  }
  *opened = w;
  return NULL;
}

void talus_event_loop_close(talus_event_loop *w) {
  uv_walk(&w->loop, close_handle, NULL);
  uv_run(&w->loop, UV_RUN_DEFAULT);
  uv_loop_close(&w->loop);
  free(w);
}

bool talus_event_loop_is_interrupted(talus_event_loop *w) {
  if (!w->pool) uv_run(&w->loop, UV_RUN_NOWAIT);
  return w->is_interrupted;
}

static int run_members(talus_event_loop *w, member *members) {
  int status = 0;
  size_t started = 0;
  atomic_init(&w->working, 1); // This thread, until it has started the rest.
  for (; started < w->pool->size; started++) {
    members[started] = (member){.loop = w, .number = started};
    atomic_fetch_add(&w->working, 1);
    status = uv_thread_create(&members[started].thread, run_member, &members[started]);
    if (status) {
      leave(w);
      w->pool->interrupt(w->pool->context);
      break;
    }
  }
  w->members = members;
  w->started = started;
  leave(w);
  uv_run(&w->loop, UV_RUN_DEFAULT);
  for (size_t i = 0; i < started; i++) uv_thread_join(&members[i].thread);
  return status;
}

const char *talus_thread_pool_run(talus_event_loop *w, const talus_thread_pool *pool) {
  member *members = calloc(pool->size, sizeof *members);
  if (!members) return uv_strerror(UV_ENOMEM);
  if (talus_event_loop_is_interrupted(w)) pool->interrupt(pool->context);
  w->pool = pool;
  int status = run_members(w, members);
  w->pool = NULL;
  free(members);
  return status ? uv_strerror(status) : NULL;
}
