#include "os/lookout.h"

#include <stdlib.h>
#include <uv.h>

#include "os/descriptors.h"

// A loop of its own, so that it needs none of the host's.
struct talus_lookout {
  uv_loop_t loop;
  uv_timer_t timer;
  bool has_news;
};

int talus_lookout_open(talus_lookout **opened) {
  talus_lookout *lookout = calloc(1, sizeof *lookout);
  int status = lookout ? talus_reserve_standard_descriptors() : UV_ENOMEM;
  if (!status) status = uv_loop_init(&lookout->loop);
  if (status) {
    free(lookout);
    return status;
  }
  lookout->loop.data = *opened = lookout;
  return uv_timer_init(&lookout->loop, &lookout->timer);
}

static void on_event(uv_fs_event_t *handle, const char *name, int events, int status) {
  (void)name, (void)events, (void)status;
  ((talus_lookout *)handle->loop->data)->has_news = true;
  uv_stop(handle->loop);
}

int talus_lookout_add(talus_lookout *lookout, const char *folder) {
  uv_fs_event_t *handle = malloc(sizeof *handle);
  int status = handle ? uv_fs_event_init(&lookout->loop, handle) : UV_ENOMEM;
  if (!status) return uv_fs_event_start(handle, on_event, folder, 0);
  free(handle);
  return status;
}

static void on_time(uv_timer_t *timer) {
  uv_stop(timer->loop);
}

bool talus_lookout_wait(talus_lookout *lookout, uint64_t milliseconds) {
  uv_update_time(&lookout->loop);
  if (milliseconds) uv_timer_start(&lookout->timer, on_time, milliseconds, 0);
  uv_run(&lookout->loop, milliseconds ? UV_RUN_DEFAULT : UV_RUN_NOWAIT);
  uv_timer_stop(&lookout->timer);
  const bool has_news = lookout->has_news;
  lookout->has_news = false;
  return has_news;
}

static void free_handle(uv_handle_t *handle) {
  if (handle->type == UV_FS_EVENT) free(handle);
}

static void close_handle(uv_handle_t *handle, void *unused) {
  (void)unused;
  uv_close(handle, free_handle);
}

void talus_lookout_close(talus_lookout *lookout) {
  uv_walk(&lookout->loop, close_handle, NULL);
  uv_run(&lookout->loop, UV_RUN_DEFAULT);
  uv_loop_close(&lookout->loop);
  free(lookout);
}
