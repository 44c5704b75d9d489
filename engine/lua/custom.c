// Intents that Lua makes: those of a game's own effects, and lists made by hand.
#include <string.h>

#include "lua/arguments.h"
#include "lua/export.h"
#include "lua/import.h"
#include "lua/view.h"
#include "lua/visit.h"

typedef struct {
  talus_lua_visit *lv;
  const talus_form *form; // NULL for a list made by hand.
  talus_table *arguments;
} errand;

// The gatherer's arguments.
enum { ACTIONS = 1, INTENTS, ERRAND };

static _Noreturn void raise_for(lua_State *L, const errand *e, int position) {
  talus_error *error = &e->lv->runtime->heap.error;
  if (e->form) {
    talus_json_blame(error, e->form->source, "");
    talus_lua_raise(L);
  }
  if (position) talus_error_prepend_key(error, talus_whole_key(position));
  talus_lua_raise_at(L, "intents");
}

// The intent is on top.
static bool add_dispatch(lua_State *L, talus_evaluation *ev) {
  if (lua_getfield(L, -1, "action") == LUA_TNIL)
    return talus_dsl_fail(ev, NULL, "", "a \"dispatch\" intent needs an \"action\"");
  if (lua_isnil(L, ACTIONS)) {
    lua_newtable(L);
    lua_replace(L, ACTIONS);
  }
  size_t number = lua_rawlen(L, ACTIONS) + 1;
  lua_rawseti(L, ACTIONS, (lua_Integer)number);
  return talus_scratch_add_intent(
      ev, &(talus_intent){.kind = TALUS_INTENT_DISPATCH, .fields = {talus_number((double)number)}});
}

static bool is_dispatch(lua_State *L) {
  bool is = lua_getfield(L, -1, "op") == LUA_TSTRING && !strcmp(lua_tostring(L, -1), "dispatch");
  lua_pop(L, 1);
  return is;
}

// The intent is on top.
static bool add_intent(lua_State *L, const errand *e) {
  talus_evaluation *ev = &e->lv->visit.ev;
  if (!lua_istable(L, -1)) {
    return talus_dsl_fail(ev, NULL, "", "an intent must be a table with an \"op\", not %s",
                          talus_lua_describe(L, -1).text);
  }
  if (is_dispatch(L)) return add_dispatch(L, ev);
  const talus_dialect *dialect =
      e->form ? e->form->effect->dialect : e->lv->visit.world->pack->dialect;
  const talus_import how = {.budget = ev->budget, .levels = TALUS_MAX_DEPTH, .is_json = true};
  talus_value intent;
  return talus_lua_import(L, e->lv->runtime, -1, &how, &intent) && talus_scratch_keep(ev, intent) &&
         talus_dsl_add_handmade(ev, dialect, intent.table, e->form ? e->form->source : NULL);
}

// Replaces the intents with what the effect's function returns.
static void call_effect(lua_State *L, const errand *e) {
  const talus_world *world = e->lv->visit.world;
  if (lua_rawgetp(L, TALUS_VIEWS_UPVALUE, e->form->effect->dialect) != LUA_TTABLE)
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "this program's dialect has been collected");
  (void)lua_getfield(L, -1, e->form->effect->record.name->bytes);
  talus_lua_push_copy(L, e->lv->runtime, talus_table_value(e->arguments));
  talus_lua_push_value(L, e->lv->runtime, world ? talus_table_value(world->state) : talus_nil());
  lua_call(L, 2, 1);
  lua_replace(L, INTENTS);
}

// How many there are, if they are a list.
static bool count_intents(lua_State *L, const errand *e, int *count) {
  const talus_view *view = talus_lua_test(L, INTENTS, &talus_table_view_class);
  if (view) {
    talus_lua_push_copy(L, e->lv->runtime, talus_node_value(view->node));
    lua_replace(L, INTENTS);
  }
  *count = 0;
  if (e->form && lua_isnil(L, INTENTS)) return true;
  bool is_list = lua_istable(L, INTENTS);
  for (lua_pushnil(L); is_list && lua_next(L, INTENTS); lua_pop(L, 1)) ++*count;
  for (int i = 1; is_list && i <= *count; i++) {
    is_list = lua_rawgeti(L, INTENTS, i) != LUA_TNIL;
    lua_pop(L, 1);
  }
  return is_list || talus_dsl_fail(&e->lv->visit.ev, NULL, "",
                                   "intents must be a list with no gaps, such as "
                                   "{ { op = \"learnLore\", entry = \"tides\" } }");
}

static int gather(lua_State *L) {
  const errand *e = lua_touserdata(L, ERRAND);
  if (e->form) call_effect(L, e);
  int count;
  if (!count_intents(L, e, &count)) raise_for(L, e, 0);
  for (int i = 1; i <= count; i++) {
    lua_settop(L, ERRAND);
    (void)lua_rawgeti(L, INTENTS, i);
    if (!add_intent(L, e)) raise_for(L, e, i);
  }
  lua_settop(L, ACTIONS);
  return 1;
}

// `intents` is 0 if the errand has a function to make them.
static bool call_gatherer(const errand *e, int intents) {
  talus_lua_visit *lv = e->lv;
  lua_State *L = lv->L;
  if (!talus_lua_make_room(lv)) return false;
  size_t held = lv->runtime->held.count;
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  int handler = lua_gettop(L);
  talus_lua_push_shared(L, TALUS_SHARED_INTENT_GATHERER);
  lua_pushvalue(L, lv->actions);
  lua_pushvalue(L, intents ? intents : lv->actions);
  lua_pushlightuserdata(L, (void *)e);
  bool ok = lua_pcall(L, ERRAND, 1, handler) == LUA_OK;
  lua_remove(L, handler);
  talus_lua_let_go(lv->runtime, held);
  if (ok) lua_replace(L, lv->actions);
  return ok || talus_lua_host_failed(lv);
}

bool talus_lua_gather_intents(talus_lua_visit *lv, int index) {
  return call_gatherer(&(errand){.lv = lv}, index);
}

bool talus_lua_expand(talus_evaluation *ev, const talus_form *form, talus_table *arguments) {
  talus_lua_visit *lv = (talus_lua_visit *)ev;
  bool is_refused;
  if (!talus_world_vet(&lv->visit, form, arguments, &is_refused)) return false;
  if (is_refused) return true;

  talus_activity *activity = &lv->runtime->activity;
  const talus_activity outer = *activity;
  const talus_frame frame = {
      .outer = outer.frame, .name = form->effect->record.name, .format = "effect %s"};
  if (outer.frame) activity->frame = &frame;
  activity->mode = TALUS_IN_OBSERVER;
  activity->subject = lv->visit.world ? &lv->visit.world->state->node : NULL;
  if (!outer.query && !outer.store) activity->query = ev->budget;
  bool ok = talus_budget_dispatch(ev->budget, ++activity->nesting) &&
            call_gatherer(&(errand){lv, form, arguments}, 0);
  *activity = outer;
  return ok;
}

void talus_lua_open_visits(lua_State *L) {
  talus_lua_push_function(L, gather, 0);
  talus_lua_set_shared(L, TALUS_SHARED_INTENT_GATHERER);
}
