// The repl's line editor. The console has editing and a history of its own, and no completion.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

#include "cli/platform.h"

enum { LONGEST_LINE = 8192, CTRL_D = 4, CTRL_Z = 26 };

// It arrives on another thread, perhaps after the read has returned.
static volatile sig_atomic_t is_interrupted;

static void on_interrupt(int number) {
  (void)number;
  is_interrupted = true;
}

static int edit(lua_State *L) {
  WCHAR wide[LONGEST_LINE];
  char line[3 * LONGEST_LINE + 1];
  DWORD count = 0;
  fputs(luaL_checkstring(L, 1), stdout);
  fflush(stdout);
  is_interrupted = false;
  const talus_interrupt_handler before = talus_platform_on_interrupt(on_interrupt);
  // A console's bytes can't be read as UTF-8, whatever its code page.
  ReadConsoleW(GetStdHandle(STD_INPUT_HANDLE), wide, LONGEST_LINE, &count, NULL);
  for (int waits = 0; !count && !is_interrupted && waits < 20; waits++) Sleep(10);
  talus_platform_on_interrupt(before);
  if (is_interrupted) {
    lua_pushboolean(L, false);
  } else if (!count || wide[0] == CTRL_D || wide[0] == CTRL_Z) {
    lua_pushnil(L);
  } else {
    line[WideCharToMultiByte(CP_UTF8, 0, wide, (int)count, line, sizeof line - 1, NULL, NULL)] = 0;
    lua_pushlstring(L, line, strcspn(line, "\r\n"));
  }
  return 1;
}

void talus_platform_push_line_editor(lua_State *L) {
  lua_pushcfunction(L, edit);
}
