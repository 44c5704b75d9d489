#include "binding/runtime/errors.h"

#include <stdlib.h>
#include <string.h>

#include "core/queue.h"

enum { MOST_JOBS_SHOWN = 8, MOST_LEVELS_SEARCHED = 64 };

// On Windows `require` joins a module's name with backslashes, whatever package.path has.
static bool is_in_folder(const char *path, const char *folder) {
  for (; *folder; path++, folder++) {
    if (*path != *folder && !(*path == '\\' && *folder == '/')) return false;
  }
  return true;
}

void talus_lua_push_where(lua_State *L) {
  talus_lua_push_shared(L, TALUS_SHARED_LIBRARY_PREFIX);
  const char *library = lua_tostring(L, -1);
  lua_pop(L, 1); // The registry still holds it.
  lua_Debug call;
  for (int level = 1; level < MOST_LEVELS_SEARCHED && lua_getstack(L, level, &call); level++) {
    lua_getinfo(L, "Sl", &call);
    if (call.currentline > 0 && !(library && is_in_folder(call.source, library))) {
      lua_pushfstring(L, "%s:%d", call.short_src, call.currentline);
      return;
    }
  }
  lua_pushnil(L);
}

static void append(lua_State *L) {
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

static void append_jobs(lua_State *L, const talus_store *store, size_t number, int room) {
  static const char *const formats[] = {
      [TALUS_JOB_LATER] = "later %s",
      [TALUS_JOB_ACTION_REACTION] = "reaction to %s",
      [TALUS_JOB_EVENT_REACTION] = "reaction to event %s",
      [TALUS_JOB_TRIGGER] = "trigger on %s",
      [TALUS_JOB_BEFORE] = "rule before %s",
      [TALUS_JOB_DEPLETION] = "depletion of %s",
  };
  talus_job job = talus_queue_job(store, number);
  if (job.cause && room > 1) {
    append_jobs(L, store, job.cause, room - 1);
  } else if (job.cause) {
    lua_pushliteral(L, "...");
    append(L);
  }
  lua_pushfstring(L, formats[job.kind], job.name.kind ? job.name.string->bytes : "(function)");
  append(L);
}

// A `later` job already names the action that it dispatches.
static bool repeats_outer(const talus_frame *frame) {
  const talus_frame *outer = frame->outer;
  if (!outer) return false;
  if (outer->job) return talus_queue_job(outer->store, outer->job).kind == TALUS_JOB_LATER;
  return frame->is_handed_on && frame->name == outer->name;
}

static void append_frames(lua_State *L, const talus_frame *frame) {
  if (frame->outer) append_frames(L, frame->outer);
  if (frame->job) {
    append_jobs(L, frame->store, frame->job, MOST_JOBS_SHOWN);
  } else if (!repeats_outer(frame)) {
    lua_pushfstring(L, frame->format ? frame->format : "%s",
                    frame->name ? frame->name->bytes : "(function)");
    append(L);
  }
}

static void push_error(lua_State *L, const char *code, const char *message) {
  luaL_checkstack(L, 8, "reporting an error");
  lua_createtable(L, 0, 4);
  lua_pushstring(L, code);
  lua_setfield(L, -2, "code");
  lua_pushstring(L, message);
  lua_setfield(L, -2, "message");
  talus_lua_push_where(L);
  lua_setfield(L, -2, "where");
  const talus_frame *frame = talus_lua_runtime(L)->activity.frame;
  if (frame) {
    lua_newtable(L);
    append_frames(L, frame);
    lua_setfield(L, -2, "chain");
  }
  talus_lua_push_shared(L, TALUS_SHARED_ERROR_METATABLE);
  lua_setmetatable(L, -2);
}

static _Noreturn void raise_top(lua_State *L) {
  lua_error(L);
  abort(); // lua_error does not return, but is not declared so.
}

void talus_lua_raise(lua_State *L) {
  talus_error error = talus_lua_runtime(L)->heap.error;
  push_error(L, talus_code_name(error.code), error.message);
  if (error.path[0]) {
    lua_pushstring(L, error.path);
    lua_setfield(L, -2, "path");
  }
  if (error.column) {
    lua_pushinteger(L, (lua_Integer)error.column);
    lua_setfield(L, -2, "column");
  }
  raise_top(L);
}

void talus_lua_raise_at(lua_State *L, const char *prefix) {
  talus_error_prepend(&talus_lua_runtime(L)->heap.error, prefix);
  talus_lua_raise(L);
}

void talus_lua_raise_again(lua_State *L, talus_runtime *runtime) {
  runtime->is_raising_again = true;
  raise_top(L);
}

bool talus_lua_is_error(lua_State *L, int index) {
  if (!lua_istable(L, index) || !lua_getmetatable(L, index)) return false;
  talus_lua_push_shared(L, TALUS_SHARED_ERROR_METATABLE);
  bool is_error = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return is_error;
}

// Not luaL_traceback, which names functions in the order of `pairs`.
static void push_frames(lua_State *L) {
  lua_pushliteral(L, "");
  lua_Debug call;
  for (int level = 1; level < MOST_LEVELS_SEARCHED && lua_getstack(L, level, &call); level++) {
    lua_getinfo(L, "Sln", &call);
    if (call.currentline <= 0) continue;
    lua_pushfstring(L, "%s:%d: in ", call.short_src, call.currentline);
    if (call.name) {
      lua_pushfstring(L, "%s\n", call.name);
    } else {
      lua_pushfstring(L, call.linedefined ? "the function at line %d\n" : "the main chunk\n",
                      call.linedefined);
    }
    lua_concat(L, 3);
  }
}

static bool is_raised_again(lua_State *L, const talus_runtime *runtime, int index) {
  talus_lua_push_shared(L, TALUS_SHARED_LAST_ERROR);
  bool is_same = lua_rawequal(L, -1, index);
  lua_pop(L, 1);
  return is_same && runtime->is_raising_again;
}

void talus_lua_push_traceback(lua_State *L, int index) {
  talus_runtime *runtime = talus_lua_find_runtime(L);
  bool is_known = is_raised_again(L, runtime, lua_absindex(L, index));
  runtime->is_raising_again = false;
  if (is_known) {
    talus_lua_push_shared(L, TALUS_SHARED_LAST_TRACEBACK);
  } else {
    push_frames(L);
  }
}

// The message handler of every dispatch. It makes an error of anything but a table.
static int on_error(lua_State *L) {
  lua_settop(L, 1);
  if (!lua_istable(L, 1)) {
    if (!lua_isstring(L, 1) && !luaL_callmeta(L, 1, "__tostring")) {
      lua_pushfstring(L, "a rule raised a %s value", luaL_typename(L, 1));
    }
    push_error(L, "rule_error", lua_tostring(L, -1));
    lua_replace(L, 1);
    lua_settop(L, 1);
  }
  const talus_runtime *runtime = talus_lua_runtime(L);
  if (runtime->keeps_tracebacks) {
    bool is_new = !is_raised_again(L, runtime, 1);
    talus_lua_push_traceback(L, 1);
    talus_lua_set_shared(L, TALUS_SHARED_LAST_TRACEBACK);
    lua_pushvalue(L, 1);
    talus_lua_set_shared(L, TALUS_SHARED_LAST_ERROR);
    if (is_new && talus_lua_push_shared(L, TALUS_SHARED_ERROR_WATCHER) == LUA_TFUNCTION) {
      lua_pushvalue(L, 1);
      lua_pcall(L, 1, 0, 0); // Its own failure must not hide this one.
    }
    lua_settop(L, 1);
  }
  return 1;
}

// The field stays on the stack, which keeps the text alive.
static const char *text_field(lua_State *L, const char *name) {
  return lua_getfield(L, 1, name) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
}

static void add_chain(lua_State *L, int chain) {
  for (int i = 1; lua_rawgeti(L, chain, i) == LUA_TSTRING; i++) {
    lua_pushstring(L, i == 1 ? "\n  while dispatching " : " > ");
    lua_insert(L, -2);
    lua_concat(L, 3);
  }
  lua_pop(L, 1);
}

// As Lua's own messages do: `file:12: ...`.
static bool starts_with_place(const char *message) {
  const char *end = strstr(message, ": "), *line = end;
  while (line && line > message && talus_is_digit(line[-1])) line--;
  return line && line < end && line > message && line[-1] == ':';
}

static int error_tostring(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  const char *code = text_field(L, "code"), *message = text_field(L, "message");
  const char *path = text_field(L, "path"), *where = text_field(L, "where");
  bool has_chain = lua_getfield(L, 1, "chain") == LUA_TTABLE;
  int chain = lua_gettop(L);
  if (!message) message = "";
  if (path && strstr(message, lua_pushfstring(L, "(at %s)", path))) path = NULL;

  lua_pushfstring(L, where && !starts_with_place(message) ? "%s: " : "", where);
  lua_pushstring(L, message);
  lua_pushfstring(L, path ? " (at %s)" : "", path);
  lua_pushfstring(L, " [%s]", code ? code : "error");
  lua_concat(L, 4);
  if (has_chain) add_chain(L, chain);
  return 1;
}

// So that `"failed: " .. err` works, as it does with a string.
static int error_concat(lua_State *L) {
  lua_settop(L, 2);
  for (int i = 1; i <= 2; i++) {
    if (!lua_istable(L, i)) continue;
    if (!luaL_callmeta(L, i, "__tostring"))
      return luaL_error(L, "attempt to concatenate a table value");
    lua_replace(L, i);
  }
  lua_concat(L, 2);
  return 1;
}

// raise(code, message, path)
static int native_raise(lua_State *L) {
  if (lua_type(L, 1) != LUA_TSTRING || lua_type(L, 2) != LUA_TSTRING ||
      !(lua_isnoneornil(L, 3) || lua_type(L, 3) == LUA_TSTRING)) {
    talus_lua_fail(L, TALUS_INVALID_ARGUMENT,
                   "talus.raise takes a code, a message and an optional path, all strings");
  }
  lua_settop(L, 3);
  push_error(L, lua_tostring(L, 1), lua_tostring(L, 2));
  lua_pushvalue(L, 3);
  lua_setfield(L, -2, "path");
  raise_top(L);
}

// watchErrors(fn): with `keeps_tracebacks`, fn(err) runs before a failing dispatch is rolled back.
static int native_watch_errors(lua_State *L) {
  lua_settop(L, 1);
  talus_lua_set_shared(L, TALUS_SHARED_ERROR_WATCHER);
  return 0;
}

// Called from the library's init.lua: chunks from that folder are Talus's own.
static int native_mark_library(lua_State *L) {
  lua_Debug caller;
  if (!lua_getstack(L, 1, &caller) || !lua_getinfo(L, "S", &caller)) return 0;
  const char *file = strstr(caller.source, "init.lua");
  if (!file) return 0;
  lua_pushlstring(L, caller.source, (size_t)(file - caller.source));
  talus_lua_set_shared(L, TALUS_SHARED_LIBRARY_PREFIX);
  return 0;
}

void talus_lua_open_errors(lua_State *L) {
  static const luaL_Reg metamethods[] = {
      {"__tostring", error_tostring}, {"__concat", error_concat}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"raise", native_raise},
                                       {"watchErrors", native_watch_errors},
                                       {"markLibrary", native_mark_library},
                                       {NULL, NULL}};
  lua_newtable(L);
  talus_lua_set_functions(L, metamethods);
  talus_lua_set_shared(L, TALUS_SHARED_ERROR_METATABLE);
  talus_lua_push_function(L, on_error, 0);
  talus_lua_set_shared(L, TALUS_SHARED_ON_ERROR);
  talus_lua_set_functions(L, functions);
}
