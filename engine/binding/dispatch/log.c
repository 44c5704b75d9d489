#include "binding/dispatch/log.h"

#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"

typedef struct {
  talus_value template, data, options, badges, audience;
} parts;

// NULL if there is none.
static const char *fault_of(const parts *p) {
  if (p->template.kind != TALUS_STRING) return "template must be a string";
  if (p->data.kind && p->data.kind != TALUS_TABLE)
    return "data must be a table of the template's values";
  if (p->options.kind && p->options.kind != TALUS_TABLE) return "options must be a table";
  if (!talus_is_audience(p->audience)) return "audience must be a string, or a list of one or more";
  if (p->badges.kind && !talus_is_list_of_strings(p->badges))
    return "badges must be a list of strings, such as { \"crit\" }";
  return NULL;
}

talus_wording *talus_lua_import_wording(lua_State *L, talus_runtime *runtime, talus_budget *budget,
                                        int first, talus_value *data) {
  talus_heap *heap = &runtime->heap;
  parts p = {.template =
                 talus_lua_import_held(L, runtime, first, budget, TALUS_MAX_DEPTH, "template")};
  p.data = talus_lua_import_held(L, runtime, first + 1, budget, TALUS_MAX_DEPTH, "data");
  p.options = talus_lua_import_held(L, runtime, first + 2, budget, TALUS_MAX_DEPTH, "options");
  p.badges = talus_table_get_named(heap, talus_table_in(p.options), "badges");
  p.audience = talus_table_get_named(heap, talus_table_in(p.options), "audience");
  const char *fault = fault_of(&p);
  if (fault) talus_lua_fail(L, TALUS_INVALID_ACTION, "a message's %s", fault);
  if (data) *data = p.data;
  luaL_argcheck(L, data || talus_is_list_of_strings(p.data), first + 1, "expected names");
  talus_wording *wording =
      talus_budget_build(budget, talus_text_weight(p.template))
          ? talus_wording_new(heap, p.template, p.badges, p.audience, data ? NULL : p.data.table)
          : NULL;
  if (!wording) talus_lua_raise(L);
  return wording;
}

static talus_lua_store *check_log(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  talus_lua_note_unlisted(self->runtime);
  return self;
}

typedef struct {
  uint64_t seq;
  int64_t turn;
  talus_value template, data, badges, audience;
} held_message;

// The message whose `seq` is the second argument.
static bool hold_message(lua_State *L, talus_lua_store *self, held_message *held) {
  int64_t seq = talus_lua_check_whole(L, 2, "seq", 0, TALUS_MAX_WHOLE);
  const talus_message *message = talus_log_get(&self->core, (uint64_t)seq);
  if (!message) return false;
  const talus_wording *wording = message->wording;
  *held = (held_message){message->seq,       message->turn,   wording->template,
                         message->values[0], wording->badges, wording->audience};
  const talus_value values[] = {held->template, held->data, held->badges, held->audience};
  for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
    talus_lua_hold(L, self->runtime, talus_retain(values[i]));
  }
  if (!wording->name_count) return true;
  held->data = talus_table_value(
      talus_wording_fill(self->core.heap, wording, message->values, wording->name_count));
  if (!held->data.table) talus_lua_raise(L);
  talus_lua_hold(L, self->runtime, held->data);
  return true;
}

static int native_message_count(lua_State *L) {
  talus_lua_push_number(L, (double)check_log(L)->core.totals.message_count);
  return 1;
}

// peekMessage(store, seq): its template, its audience and the length of its run (core/log.h); or
// nothing if it is gone.
static int native_peek_message(lua_State *L) {
  talus_lua_store *self = check_log(L);
  size_t mark = self->runtime->held.count;
  held_message message;
  if (!hold_message(L, self, &message)) return 0;
  const uint64_t run = talus_log_run(&self->core, message.seq);
  talus_lua_push_value(L, self->runtime, message.template);
  talus_lua_push_copy(L, self->runtime, message.audience);
  talus_lua_push_number(L, (double)run);
  talus_lua_release_held(self->runtime, mark);
  talus_lua_spend(L, self->runtime, 1);
  return 3;
}

// Pushes the text; or releases the held values down to `mark`, and raises.
static void push_rendered(lua_State *L, talus_runtime *runtime, talus_budget *budget, int template,
                          talus_value data, size_t mark) {
  size_t length;
  const char *bytes = lua_tolstring(L, template, &length);
  talus_buffer text = {0};
  bool ok = talus_template_render(budget, bytes, length, data, &text);
  if (!ok) talus_lua_release_held(runtime, mark);
  talus_lua_push_buffer(L, runtime, &text, ok);
  talus_lua_spend(L, runtime, budget->steps);
}

static void set_copy(lua_State *L, talus_runtime *runtime, const char *name, talus_value value) {
  talus_lua_push_copy(L, runtime, value);
  lua_setfield(L, -2, name);
}

static void set_table(lua_State *L, talus_runtime *runtime, const char *name, talus_value value) {
  if (value.kind == TALUS_NIL) {
    lua_newtable(L);
    lua_setfield(L, -2, name);
  } else {
    set_copy(L, runtime, name, value);
  }
}

// readMessage(store, seq, template): the entry, with its text made from that template.
static int native_read_message(lua_State *L) {
  talus_lua_store *self = check_log(L);
  talus_runtime *runtime = self->runtime;
  talus_lua_check_text(L, 3, "a translated template", NULL);
  size_t mark = runtime->held.count;
  held_message message;
  if (!hold_message(L, self, &message)) return 0;
  talus_budget budget = talus_budget_start(&runtime->heap, self->core.budget.limits);
  lua_createtable(L, 0, 8);
  push_rendered(L, runtime, &budget, 3, message.data, mark);
  lua_setfield(L, -2, "text");
  set_copy(L, runtime, "seq", talus_number((double)message.seq));
  set_copy(L, runtime, "turn", talus_number((double)message.turn));
  set_copy(L, runtime, "template", message.template);
  set_copy(L, runtime, "audience", message.audience);
  set_table(L, runtime, "data", message.data);
  set_table(L, runtime, "badges", message.badges);
  talus_lua_release_held(runtime, mark);
  return 1;
}

// render(template, data)
static int native_render(lua_State *L) {
  talus_runtime *runtime = talus_lua_runtime(L);
  talus_lua_check_text(L, 1, "a template", NULL);
  size_t mark = runtime->held.count;
  talus_lua_note_unlisted(runtime); // Views in the data are copied without being watched.
  talus_budget budget = talus_budget_start(&runtime->heap, talus_default_limits());
  talus_value data = talus_lua_import_held(L, runtime, 2, &budget, TALUS_MAX_DEPTH, "data");
  push_rendered(L, runtime, &budget, 1, data, mark);
  talus_lua_release_held(runtime, mark);
  return 1;
}

void talus_lua_open_log(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"messageCount", native_message_count},
      {"peekMessage", native_peek_message},
      {"readMessage", native_read_message},
      {"render", native_render},
      {NULL, NULL},
  };
  talus_lua_set_functions(L, functions);
}
