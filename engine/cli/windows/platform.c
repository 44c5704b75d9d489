// talus.manifest makes UTF-8 the program's code page, so its arguments, its environment and the
// paths that it gives the C library need no conversion.
#include "cli/platform.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

// No Windows shell expands *.shard, so this asks the C library to.
int _dowildcard = -1; // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static UINT code_page_before;

// The console outlives the program.
static void restore_console(void) {
  fflush(NULL);
  SetConsoleOutputCP(code_page_before);
}

static void start_output(FILE *stream, DWORD which) {
  _setmode(_fileno(stream), _O_BINARY);
  DWORD mode;
  HANDLE console = GetStdHandle(which);
  if (!GetConsoleMode(console, &mode)) return;
  // Otherwise a console is given one byte at a time, which would split a character.
  setvbuf(stream, NULL, _IONBF, 0);
  if (!SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    _putenv("TERM=dumb"); // So that no colour codes are written to it.
}

int talus_platform_start(void) {
  start_output(stdout, STD_OUTPUT_HANDLE);
  start_output(stderr, STD_ERROR_HANDLE);
  // Into a file or a pipe, this library holds back even standard error.
  setvbuf(stderr, NULL, _IONBF, 0);
  code_page_before = GetConsoleOutputCP();
  if (SetConsoleOutputCP(CP_UTF8)) atexit(restore_console);
  return 0;
}

// The C library's temporary files are at the root of the drive, where a user may not write.
static const char *push_temporary_path(lua_State *L) {
  char folder[4 * MAX_PATH], path[4 * MAX_PATH];
  if (!GetTempPathA(sizeof folder, folder) || !GetTempFileNameA(folder, "lua", 0, path))
    luaL_error(L, "can't make a temporary file; check the folder that TMP names");
  return lua_pushstring(L, path);
}

static int os_tmpname(lua_State *L) {
  push_temporary_path(L);
  return 1;
}

static int close_stream(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  return luaL_fileresult(L, !fclose(stream->f), NULL);
}

static int io_tmpfile(lua_State *L) {
  const char *path = push_temporary_path(L);
  luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
  stream->closef = NULL;
  luaL_setmetatable(L, LUA_FILEHANDLE);
  stream->f = fopen(path, "w+bD"); // D removes it when it is closed, or the process ends.
  if (!stream->f) return luaL_fileresult(L, false, path);
  stream->closef = close_stream;
  return 1;
}

static void replace(lua_State *L, const char *library, const char *name, lua_CFunction function) {
  lua_getglobal(L, library);
  lua_pushcfunction(L, function);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

void talus_platform_open(lua_State *L) {
  replace(L, "os", "tmpname", os_tmpname);
  replace(L, "io", "tmpfile", io_tmpfile);
}

talus_interrupt_handler talus_platform_on_interrupt(talus_interrupt_handler handler) {
  return signal(SIGINT, handler);
}
