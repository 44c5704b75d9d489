#include "cli/process.h"

#include <signal.h>
#include <uv.h>

#include "binding/runtime/compat.h"

#define CHILD_CLASS "talus child"

enum { STREAMS = 3, SIGNALLED = 128 };

// A loop of its own, as a watcher has.
typedef struct {
  uv_loop_t loop;
  uv_process_t process;
  uv_signal_t ending; // The child must not outlive us.
  bool is_open, is_running;
  lua_Integer code;
} child;

static void on_child_exit(uv_process_t *process, int64_t status, int signal) {
  child *self = process->loop->data;
  self->is_running = false;
  self->code = signal ? SIGNALLED + signal : status;
}

static void on_ending(uv_signal_t *handle, int number) {
  child *self = handle->loop->data;
  if (self->is_running) uv_process_kill(&self->process, SIGKILL);
  uv_signal_stop(handle);
  raise(number);
}

// stop(child): ends it, if it has not ended.
static int process_stop(lua_State *L) {
  child *self = luaL_checkudata(L, 1, CHILD_CLASS);
  if (!self->is_open) return 0;
  if (self->is_running) uv_process_kill(&self->process, SIGKILL);
  while (self->is_running) uv_run(&self->loop, UV_RUN_ONCE);
  uv_close((uv_handle_t *)&self->process, NULL);
  uv_close((uv_handle_t *)&self->ending, NULL);
  uv_run(&self->loop, UV_RUN_DEFAULT);
  uv_loop_close(&self->loop);
  self->is_open = false;
  return 0;
}

// start(program, ...): a child.
static int process_start(lua_State *L) {
  const int count = lua_gettop(L);
  char **words = lua_newuserdatauv(L, ((size_t)count + 1) * sizeof *words, 0);
  for (int i = 0; i < count; i++) words[i] = (char *)luaL_checkstring(L, i + 1);
  words[count] = NULL;
  child *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (child){.is_open = false};
  luaL_setmetatable(L, CHILD_CLASS);

  uv_stdio_container_t streams[STREAMS];
  for (int i = 0; i < STREAMS; i++)
    streams[i] = (uv_stdio_container_t){.flags = UV_INHERIT_FD, .data.fd = i};
  const uv_process_options_t options = {.exit_cb = on_child_exit,
                                        .file = luaL_checkstring(L, 1),
                                        .args = words,
                                        .stdio_count = STREAMS,
                                        .stdio = streams};
  int status = uv_loop_init(&self->loop);
  if (!status) status = uv_signal_init(&self->loop, &self->ending);
  if (!status) {
    self->loop.data = self;
    self->is_open = true;
    uv_signal_start(&self->ending, on_ending, SIGTERM);
    status = uv_spawn(&self->loop, &self->process, &options);
  }
  self->is_running = !status;
  return status ? luaL_error(L, "can't start %s: %s", options.file, uv_strerror(status)) : 1;
}

// exitCode(child): nil while it runs.
static int process_exit_code(lua_State *L) {
  child *self = luaL_checkudata(L, 1, CHILD_CLASS);
  if (self->is_open) uv_run(&self->loop, UV_RUN_NOWAIT);
  if (self->is_running) return 0;
  lua_pushinteger(L, self->code);
  return 1;
}

int luaopen_talus_cli_process(lua_State *L) {
  static const luaL_Reg functions[] = {{"start", process_start},
                                       {"stop", process_stop},
                                       {"exitCode", process_exit_code},
                                       {NULL, NULL}};
  luaL_newmetatable(L, CHILD_CLASS);
  lua_pushcfunction(L, process_stop);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  luaL_setfuncs(L, functions, 0);
  return 1;
}
