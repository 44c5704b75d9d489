#include "os/crew.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

enum { TICK_MILLISECONDS = 100 };

struct talus_watch {
  uv_loop_t loop;
  uv_timer_t timer;
  uv_signal_t signal;
  uv_async_t finished;
  bool is_interrupted;
  const talus_crew *crew; // NULL between crews.
  atomic_size_t working;
};

typedef struct {
  talus_watch *watch;
  size_t number;
  uv_thread_t thread;
} member;

static void leave(talus_watch *w) {
  if (atomic_fetch_sub(&w->working, 1) == 1) uv_async_send(&w->finished);
}

static void run_member(void *argument) {
  member *m = argument;
  m->watch->crew->work(m->watch->crew->context, m->number);
  leave(m->watch);
}

static void on_tick(uv_timer_t *timer) {
  talus_watch *w = timer->loop->data;
  if (w->crew) w->crew->tick(w->crew->context);
}

static void on_signal(uv_signal_t *signal, int number) {
  (void)number;
  talus_watch *w = signal->loop->data;
  w->is_interrupted = true;
  if (w->crew) w->crew->interrupt(w->crew->context);
}

static void on_finished(uv_async_t *finished) {
  uv_stop(finished->loop);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, NULL);
}

static int start_watching(talus_watch *w) {
  w->loop.data = w;
  int status = uv_async_init(&w->loop, &w->finished, on_finished);
  if (!status) status = uv_timer_init(&w->loop, &w->timer);
  if (!status) status = uv_timer_start(&w->timer, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
  if (!status) status = uv_signal_init(&w->loop, &w->signal);
  if (!status) status = uv_signal_start_oneshot(&w->signal, on_signal, SIGINT);
  return status;
}

const char *talus_watch_open(talus_watch **opened) {
  talus_watch *w = calloc(1, sizeof *w);
  int status = w ? uv_loop_init(&w->loop) : UV_ENOMEM;
  if (status) {
    free(w);
    return uv_strerror(status);
  }
  status = start_watching(w);
  if (status) {
    talus_watch_close(w);
    return uv_strerror(status);
  }
  *opened = w;
  return NULL;
}

void talus_watch_close(talus_watch *w) {
  uv_walk(&w->loop, close_handle, NULL);
  uv_run(&w->loop, UV_RUN_DEFAULT);
  uv_loop_close(&w->loop);
  free(w);
}

bool talus_watch_is_interrupted(talus_watch *w) {
  if (!w->crew) uv_run(&w->loop, UV_RUN_NOWAIT);
  return w->is_interrupted;
}

static int run_members(talus_watch *w, member *members) {
  int status = 0;
  size_t started = 0;
  atomic_init(&w->working, 1); // This thread, until it has started the rest.
  for (; started < w->crew->size; started++) {
    members[started] = (member){.watch = w, .number = started};
    atomic_fetch_add(&w->working, 1);
    status = uv_thread_create(&members[started].thread, run_member, &members[started]);
    if (status) {
      leave(w);
      w->crew->interrupt(w->crew->context);
      break;
    }
  }
  leave(w);
  uv_run(&w->loop, UV_RUN_DEFAULT);
  for (size_t i = 0; i < started; i++) uv_thread_join(&members[i].thread);
  return status;
}

const char *talus_crew_run(talus_watch *w, const talus_crew *crew) {
  member *members = calloc(crew->size, sizeof *members);
  if (!members) return uv_strerror(UV_ENOMEM);
  if (talus_watch_is_interrupted(w)) crew->interrupt(crew->context);
  w->crew = crew;
  int status = run_members(w, members);
  w->crew = NULL;
  free(members);
  return status ? uv_strerror(status) : NULL;
}
