#include "os/module.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "binding/runtime/compat.h"
#include "os/files.h"
#include "os/watcher.h"

#define WATCHER_CLASS "talus watcher"

// The argument as UTF-8, which libuv needs. On Windows a path from `arg` or `os.getenv` is in the
// system's code page, so one that is not UTF-8 is taken to be in that.
static const char *check_path(lua_State *L, int index) {
  const char *path = luaL_checkstring(L, index);
#ifdef _WIN32
  WCHAR wide[TALUS_LONGEST_PATH];
  char converted[3 * TALUS_LONGEST_PATH];
  if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, path, -1, NULL, 0) &&
      MultiByteToWideChar(CP_ACP, 0, path, -1, wide, TALUS_LONGEST_PATH) &&
      WideCharToMultiByte(CP_UTF8, 0, wide, -1, converted, sizeof converted, NULL, NULL)) {
    lua_pushstring(L, converted);
    lua_replace(L, index);
    path = lua_tostring(L, index);
  }
#endif
  return path;
}

// Those that this process may use.
static int os_cores(lua_State *L) {
#if UV_VERSION_HEX >= 0x012C00
  lua_pushinteger(L, uv_available_parallelism());
#else
  uv_cpu_info_t *cores;
  int count = 1;
  if (!uv_cpu_info(&cores, &count)) uv_free_cpu_info(cores, count);
  lua_pushinteger(L, count > 0 ? count : 1);
#endif
  return 1;
}

// isTerminal(descriptor)
static int os_is_terminal(lua_State *L) {
  lua_pushboolean(L, uv_guess_handle((uv_file)luaL_checkinteger(L, 1)) == UV_TTY);
  return 1;
}

static int os_random_seed(lua_State *L) {
  uint32_t seed;
  int status = uv_random(NULL, NULL, &seed, sizeof seed, 0, NULL);
  if (status) return luaL_error(L, "the system has no randomness to give: %s", uv_strerror(status));
  lua_pushinteger(L, seed);
  return 1;
}

// Writes the names that fit, each ended by a NUL. Nothing may raise while libuv holds them.
static int scan(const char *path, char *names, size_t room, size_t *size) {
  uv_fs_t request;
  uv_dirent_t entry;
  int status = uv_fs_scandir(NULL, &request, path, 0, NULL);
  *size = 0;
  while (status >= 0 && uv_fs_scandir_next(&request, &entry) != UV_EOF) {
    size_t length = strlen(entry.name) + 1;
    if (*size + length <= room) memcpy(names + *size, entry.name, length);
    *size += length;
  }
  uv_fs_req_cleanup(&request);
  return status;
}

// list(path): the names in a folder, in no set order; or nil and the reason.
static int os_list(lua_State *L) {
  const char *path = check_path(L, 1);
  char *names = NULL;
  size_t size = 0;
  for (size_t room = 0;; room = size) {
    names = talus_lua_new_userdata(L, room, false);
    int status = scan(path, names, room, &size);
    if (status < 0) {
      lua_pushnil(L);
      lua_pushstring(L, uv_strerror(status));
      return 2;
    }
    if (size <= room) break;
    lua_pop(L, 1);
  }
  lua_newtable(L);
  for (size_t at = 0, count = 0; at < size; at += strlen(names + at) + 1) {
    lua_pushstring(L, names + at);
    lua_rawseti(L, -2, (lua_Integer)++count);
  }
  return 1;
}

// isSpecial(path): whether it is a folder, or a pipe or a device, which could block a reader for
// ever.
static int os_is_special(lua_State *L) {
  uv_fs_t request;
  int status = uv_fs_stat(NULL, &request, check_path(L, 1), NULL);
  lua_pushboolean(L, status >= 0 && !S_ISREG(request.statbuf.st_mode));
  uv_fs_req_cleanup(&request);
  return 1;
}

static int push_status(lua_State *L, int status) {
  lua_pushboolean(L, !status);
  lua_pushstring(L, status ? uv_strerror(status) : NULL);
  return 2;
}

// read(path, longest): the file's text, or a little more than `longest` of it; nil for a folder; or
// false, the reason, and whether that is that there is no such file.
static int os_read(lua_State *L) {
  uv_fs_t request;
  const char *path = check_path(L, 1);
  const double longest = luaL_checknumber(L, 2);
  luaL_argcheck(L, longest >= 0, 2, "expected a length");
  int status = uv_fs_stat(NULL, &request, path, NULL);
  uv_fs_req_cleanup(&request);
  if (!status && S_ISDIR(request.statbuf.st_mode)) return 0;
  if (!status) {
    const double size = (double)request.statbuf.st_size;
    size_t room = (size_t)(size < longest ? size : longest) + 1, length;
    char *bytes = talus_lua_new_userdata(L, room, false);
    status = talus_file_read(path, bytes, room, &length);
    if (!status) lua_pushlstring(L, bytes, length);
  }
  if (!status) return 1;
  push_status(L, status);
  lua_pushboolean(L, status == UV_ENOENT);
  return 3;
}

// rename(from, to): whether it was renamed, and if not the reason.
static int os_rename(lua_State *L) {
  return push_status(L, talus_file_rename(check_path(L, 1), check_path(L, 2)));
}

// replace(path, text): whether it was written, and if not the reason.
static int os_replace(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 2, &length);
  return push_status(L, talus_file_replace(check_path(L, 1), text, length));
}

// create(path, text): the same, for a file that must be new.
static int os_create(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 2, &length);
  return push_status(L, talus_file_create(check_path(L, 1), text, length));
}

static int os_exists(lua_State *L) {
  lua_pushboolean(L, talus_file_exists(check_path(L, 1)));
  return 1;
}

// canReplace(path): as replace, without writing.
static int os_can_replace(lua_State *L) {
  return push_status(L, talus_file_check(check_path(L, 1)));
}

// realPath(path): from the root and without links; or nil if there is nothing there.
static int os_real_path(lua_State *L) {
  uv_fs_t request;
  char path[TALUS_LONGEST_PATH];
  bool is_found = !uv_fs_realpath(NULL, &request, check_path(L, 1), NULL) &&
                  snprintf(path, sizeof path, "%s", (const char *)request.ptr) < TALUS_LONGEST_PATH;
  uv_fs_req_cleanup(&request);
  lua_pushstring(L, is_found ? path : NULL);
  return 1;
}

// The running program's file; or nil.
static int os_program(lua_State *L) {
  char path[TALUS_LONGEST_PATH];
  size_t size = sizeof path;
  lua_pushstring(L, uv_exepath(path, &size) ? NULL : path);
  return 1;
}

// Seconds from some time in the past.
static int os_now(lua_State *L) {
  lua_pushnumber(L, (double)uv_hrtime() / 1e9);
  return 1;
}

static int os_close_watcher(lua_State *L) {
  talus_watcher **watcher = luaL_checkudata(L, 1, WATCHER_CLASS);
  if (*watcher) talus_watcher_close(*watcher);
  *watcher = NULL;
  return 0;
}

// openWatcher(folders): a watcher, or false and the reason. A folder that has gone is passed over.
static int os_open_watcher(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  talus_watcher **watcher = talus_lua_new_userdata(L, sizeof(talus_watcher *), false);
  *watcher = NULL;
  luaL_getmetatable(L, WATCHER_CLASS);
  lua_setmetatable(L, -2);
  int status = talus_watcher_open(watcher);
  for (int i = 1; (!status || status == UV_ENOENT) && i <= (int)lua_rawlen(L, 1); i++) {
    (void)lua_rawgeti(L, 1, i);
    status = talus_watcher_add(*watcher, check_path(L, lua_gettop(L)));
    lua_pop(L, 1);
  }
  return !status || status == UV_ENOENT ? 1 : push_status(L, status);
}

// awaitEvent(watcher, seconds): whether anything has happened.
static int os_await_event(lua_State *L) {
  talus_watcher **watcher = luaL_checkudata(L, 1, WATCHER_CLASS);
  const double seconds = luaL_checknumber(L, 2);
  luaL_argcheck(L, *watcher && seconds >= 0 && seconds < 1e9, 2, "expected a time to wait");
  lua_pushboolean(L, talus_watcher_wait(*watcher, (uint64_t)(seconds * 1000 + 0.999)));
  return 1;
}

int luaopen_talus_os(lua_State *L) {
  luaL_checkversion(L);
  static const luaL_Reg functions[] = {{"cores", os_cores},
                                       {"isTerminal", os_is_terminal},
                                       {"randomSeed", os_random_seed},
                                       {"list", os_list},
                                       {"read", os_read},
                                       {"rename", os_rename},
                                       {"replace", os_replace},
                                       {"isSpecial", os_is_special},
                                       {"canReplace", os_can_replace},
                                       {"realPath", os_real_path},
                                       {"program", os_program},
                                       {"now", os_now},
                                       {"create", os_create},
                                       {"exists", os_exists},
                                       {"openWatcher", os_open_watcher},
                                       {"awaitEvent", os_await_event},
                                       {"closeWatcher", os_close_watcher},
                                       {NULL, NULL}};
  luaL_newmetatable(L, WATCHER_CLASS);
  lua_pushcfunction(L, os_close_watcher);
  lua_setfield(L, -2, "__gc");
  lua_newtable(L);
  for (const luaL_Reg *function = functions; function->name; function++) {
    lua_pushcfunction(L, function->func);
    lua_setfield(L, -2, function->name);
  }
  return 1;
}
