#include "cli/line.h"

#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <string.h>

#include "sim/trial.h"

// A signal handler can reach nothing else.
static lua_State *volatile interruptible;

static void stop(lua_State *L, lua_Debug *event) {
  (void)event;
  talus_guard_stop(L, "interrupted");
}

static void on_interrupt(int number) {
  (void)number;
  // As in Lua's own interpreter, this is all that is safe here.
  if (interruptible) lua_sethook(interruptible, stop, LUA_MASKCOUNT, 1);
}

// Without SA_RESTART, so that it also ends the wait for a key. If the code is stuck in C, a second
// one ends the process.
static struct sigaction catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)SA_RESETHAND}, before;
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, &before);
  return before;
}

// call(fn): as pcall, with the error as text. Ctrl-C is an error.
static int line_call(lua_State *L) {
  lua_pushcfunction(L, talus_trial_on_error);
  lua_insert(L, 1);
  const struct sigaction before = catch_interrupts();
  interruptible = L;
  const bool ok = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 1) == LUA_OK;
  interruptible = NULL;
  sigaction(SIGINT, &before, NULL);
  lua_sethook(L, NULL, 0, 0);
  luaL_checkstack(L, 1, "too many results");
  lua_pushboolean(L, ok);
  lua_replace(L, 1);
  return lua_gettop(L);
}

#ifdef TALUS_HAS_LIBEDIT
#include <histedit.h>
#include <poll.h>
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

// NULL at the end of the input, or after Ctrl-C.
static const char *read_line(line_editor *self, const char *history_file, bool *is_interrupted) {
  HistEvent event;
  int count = 0;
  // Another repl may have added to the file since the last line.
  history(self->lines, &event, H_CLEAR);
  history(self->lines, &event, H_LOAD, history_file);
  const struct sigaction before = catch_interrupts();
  const char *text = el_gets(self->editor, &count);
  *is_interrupted = !text && count < 0 && errno == EINTR;
  sigaction(SIGINT, &before, NULL);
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

static void push_edit(lua_State *L) {
  line_editor *self = lua_newuserdatauv(L, sizeof *self, 0);
  *self = (line_editor){NULL, NULL};
  lua_newtable(L);
  lua_pushcfunction(L, close_editor);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_pushcclosure(L, line_edit, 1);
}
#endif

int luaopen_talus_cli_line(lua_State *L) {
  lua_newtable(L);
  lua_pushcfunction(L, line_call);
  lua_setfield(L, -2, "call");
#ifdef TALUS_HAS_LIBEDIT
  push_edit(L);
  lua_setfield(L, -2, "edit");
#endif
  return 1;
}
