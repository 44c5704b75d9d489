// The repl's line editor, by libedit.
#include "cli/platform.h"

#ifdef TALUS_HAS_LIBEDIT
#include <errno.h>
#include <histedit.h>
#include <locale.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { LINES_KEPT = 1000 };

// The arguments of `edit`.
enum { PROMPT = 1, HISTORY_FILE, COMPLETER };

static lua_State *state_of(EditLine *editor) {
  void *L = NULL;
  el_get(editor, EL_CLIENTDATA, &L);
  return L;
}

static const char *prompt(EditLine *editor) {
  return lua_tostring(state_of(editor), PROMPT);
}

static bool has_waiting_input(void) {
  return poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) > 0;
}

// The completer gets the text before the cursor, and gives what to insert.
static unsigned char complete(EditLine *editor, int key) {
  (void)key;
  // A tab with more input behind it was pasted, and completing there would change the code.
  if (has_waiting_input()) return el_insertstr(editor, "\t") ? CC_ERROR : CC_REFRESH;
  lua_State *L = state_of(editor);
  const LineInfo *line = el_line(editor);
  lua_pushvalue(L, COMPLETER);
  lua_pushlightuserdata(L, (void *)line);
  if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_isstring(L, -1))
    el_insertstr(editor, lua_tostring(L, -1));
  lua_pop(L, 1);
  return CC_REDISPLAY;
}

static int call_completer(lua_State *L) {
  const LineInfo *line = lua_touserdata(L, 1);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushlstring(L, line->buffer, (size_t)(line->cursor - line->buffer));
  lua_call(L, 1, 1);
  return 1;
}

static void configure(EditLine *editor, History *lines) {
  HistEvent event;
  history(lines, &event, H_SETSIZE, LINES_KEPT);
  history(lines, &event, H_SETUNIQUE, 1);
  el_set(editor, EL_EDITOR, "emacs");
  el_set(editor, EL_SIGNAL, 1);
  el_set(editor, EL_PROMPT, prompt);
  el_set(editor, EL_HIST, history, lines);
  el_set(editor, EL_ADDFN, "complete", "Complete a name", complete);
  el_set(editor, EL_BIND, "^I", "complete", NULL);
  el_set(editor, EL_BIND, "^R", "em-inc-search-prev", NULL);
  el_source(editor, NULL);
}

// One editor reads every line, since ending an editor discards the input that is waiting, such as
// the rest of a paste.
typedef struct {
  EditLine *editor;
  History *lines;
} line_editor;

static int close_editor(lua_State *L) {
  line_editor *self = lua_touserdata(L, 1);
  if (self->editor) el_end(self->editor);
  if (self->lines) history_end(self->lines);
  *self = (line_editor){NULL, NULL};
  return 0;
}

// The editor starts at the first line, so that other commands leave the terminal alone.
static bool start_editor(line_editor *self) {
  if (self->editor) return true;
  if (!self->lines) self->lines = history_init();
  if (self->lines) self->editor = el_init("talus", stdin, stdout, stderr);
  if (self->editor) configure(self->editor, self->lines);
  return self->editor;
}

// A signal that has a handler ends the wait for a key, which is all that is wanted.
static void end_wait(int number) {
  (void)number;
}

// NULL at the end of the input, or after Ctrl-C.
static const char *read_line(line_editor *self, const char *history_file, bool *is_interrupted) {
  HistEvent event;
  int count = 0;
  // Another repl may have added to the file since the last line.
  history(self->lines, &event, H_CLEAR);
  history(self->lines, &event, H_LOAD, history_file);
  const talus_interrupt_handler before = talus_platform_on_interrupt(end_wait);
  const char *text = el_gets(self->editor, &count);
  *is_interrupted = !text && count < 0 && errno == EINTR;
  talus_platform_on_interrupt(before);
  if (text && count > 1 && history(self->lines, &event, H_ENTER, text) >= 0)
    history(self->lines, &event, H_SAVE, history_file);
  return text;
}

// edit(prompt, historyFile, completer): a line; false after Ctrl-C; or nil at the end.
static int line_edit(lua_State *L) {
  line_editor *self = lua_touserdata(L, lua_upvalueindex(1));
  luaL_checkstring(L, PROMPT);
  const char *file = luaL_checkstring(L, HISTORY_FILE), *text = NULL;
  bool is_interrupted = false;
  lua_settop(L, COMPLETER);
  lua_pushcclosure(L, call_completer, 1);
  setlocale(LC_CTYPE, ""); // For the width of characters. Nothing else may follow the locale.
  if (start_editor(self)) {
    el_set(self->editor, EL_CLIENTDATA, (void *)L);
    text = read_line(self, file, &is_interrupted);
  }
  setlocale(LC_CTYPE, "C");
  if (text) {
    lua_pushlstring(L, text, strcspn(text, "\n"));
  } else if (is_interrupted) {
    lua_pushboolean(L, false);
  } else {
    lua_pushnil(L);
  }
  return 1;
}

void talus_platform_push_line_editor(lua_State *L) {
  line_editor *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (line_editor){NULL, NULL};
  lua_newtable(L);
  lua_pushcfunction(L, close_editor);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushcclosure(L, line_edit, 1);
}

#else

void talus_platform_push_line_editor(lua_State *L) {
  lua_pushnil(L);
}

#endif
