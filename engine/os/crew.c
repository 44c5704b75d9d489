#include "os/crew.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

enum { TICK_MILLISECONDS = 100 };

typedef struct {
  const talus_crew *crew;
  uv_loop_t loop;
  uv_timer_t timer;
  uv_signal_t signal;
  uv_async_t finished;
  atomic_size_t working;
  uint64_t start;
} watch;

typedef struct {
  watch *watch;
  size_t number;
  uv_thread_t thread;
} member;

static void leave(watch *w) {
  if (atomic_fetch_sub(&w->working, 1) == 1) uv_async_send(&w->finished);
}

static void run_member(void *argument) {
  member *m = argument;
  m->watch->crew->work(m->watch->crew->context, m->number);
  leave(m->watch);
}

static void on_tick(uv_timer_t *timer) {
  watch *w = timer->loop->data;
  w->crew->tick(w->crew->context, (double)(uv_hrtime() - w->start) / 1e9);
}

static void on_signal(uv_signal_t *signal, int number) {
  (void)number;
  watch *w = signal->loop->data;
  w->crew->interrupt(w->crew->context);
}

static void on_finished(uv_async_t *finished) {
  uv_stop(finished->loop);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, NULL);
}

static int start_watching(watch *w) {
  int status = uv_async_init(&w->loop, &w->finished, on_finished);
  if (!status) status = uv_timer_init(&w->loop, &w->timer);
  if (!status) status = uv_timer_start(&w->timer, on_tick, TICK_MILLISECONDS, TICK_MILLISECONDS);
  if (!status) status = uv_signal_init(&w->loop, &w->signal);
  if (!status) status = uv_signal_start_oneshot(&w->signal, on_signal, SIGINT);
  return status;
}

static int run_members(watch *w, member *members) {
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
  on_tick(&w->timer);
  return status;
}

const char *talus_crew_run(const talus_crew *crew) {
  watch w = {.crew = crew, .start = uv_hrtime()};
  int status = uv_loop_init(&w.loop);
  if (status) return uv_strerror(status);
  w.loop.data = &w;
  member *members = calloc(crew->size, sizeof *members);
  status = members ? start_watching(&w) : UV_ENOMEM;
  if (!status) status = run_members(&w, members);
  free(members);
  uv_walk(&w.loop, close_handle, NULL);
  uv_run(&w.loop, UV_RUN_DEFAULT);
  uv_loop_close(&w.loop);
  return status ? uv_strerror(status) : NULL;
}
