#include "os/watcher.h"

#include <stdlib.h>
#include <uv.h>

#include "os/descriptors.h"

// A loop of its own, so that it needs none of the host's.
struct talus_watcher {
  uv_loop_t loop;
  uv_timer_t timer;
  bool has_event;
};

int talus_watcher_open(talus_watcher **opened) {
  talus_watcher *watcher = calloc(1, sizeof *watcher);
  int status = watcher ? talus_reserve_standard_descriptors() : UV_ENOMEM;
  if (!status) status = uv_loop_init(&watcher->loop);
  if (status) {
    free(watcher);
    return status;
  }
  watcher->loop.data = *opened = watcher;
  return uv_timer_init(&watcher->loop, &watcher->timer);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  (void)name, (void)events, (void)status;
  ((talus_watcher *)handle->loop->data)->has_event = true;
  uv_stop(handle->loop);
}

int talus_watcher_add(talus_watcher *watcher, const char *folder) {
  uv_fs_event_t *handle = malloc(sizeof *handle);
  int status = handle ? uv_fs_event_init(&watcher->loop, handle) : UV_ENOMEM;
  if (!status) return uv_fs_event_start(handle, on_event, folder, 0);
  free(handle);
  return status;
}

static void on_time(uv_timer_t *timer) {
  uv_stop(timer->loop);
}

bool talus_watcher_wait(talus_watcher *watcher, uint64_t milliseconds) {
  uv_update_time(&watcher->loop);
  if (milliseconds) uv_timer_start(&watcher->timer, on_time, milliseconds, 0);
  uv_run(&watcher->loop, milliseconds ? UV_RUN_DEFAULT : UV_RUN_NOWAIT);
  uv_timer_stop(&watcher->timer);
  const bool has_event = watcher->has_event;
  watcher->has_event = false;
  return has_event;
}

static void free_handle(uv_handle_t *handle) {
  if (handle->type == UV_FS_EVENT) free(handle);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, free_handle);
}

void talus_watcher_close(talus_watcher *watcher) {
  uv_walk(&watcher->loop, close_handle, NULL);
  uv_run(&watcher->loop, UV_RUN_DEFAULT);
  uv_loop_close(&watcher->loop);
  free(watcher);
}
