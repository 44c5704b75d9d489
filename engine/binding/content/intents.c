// Intents that Lua makes: those of a game's own effects, and lists made by hand.
#include <string.h>

#include "binding/content/context.h"
#include "binding/content/pack.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/view.h"

typedef struct {
  talus_lua_context *lc;
  const talus_form *form; // NULL for a list made by hand.
  talus_table *arguments;
  talus_value *value; // For an operator.
} request;

// The gatherer's arguments.
enum { ACTIONS = 1, INTENTS, REQUEST };

static _Noreturn void raise_for(lua_State *L, const request *r, int position) {
  talus_error *error = &r->lc->runtime->heap.error;
  if (r->form) {
    talus_json_locate_error(error, r->form->source, "");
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
  const talus_value field = talus_number((double)number);
  return talus_scratch_add_intent(ev, (talus_intent){.kind = TALUS_INTENT_DISPATCH}, &field, 1);
}

static bool is_dispatch(lua_State *L) {
  bool is = lua_getfield(L, -1, "op") == LUA_TSTRING && !strcmp(lua_tostring(L, -1), "dispatch");
  lua_pop(L, 1);
  return is;
}

// The intent is on top.
static bool add_intent(lua_State *L, const request *r) {
  talus_evaluation *ev = &r->lc->world.ev;
  if (!lua_istable(L, -1)) {
    return talus_dsl_fail(ev, NULL, "", "an intent must be a table with an \"op\", not %s",
                          talus_lua_describe(L, -1).text);
  }
  if (is_dispatch(L)) return add_dispatch(L, ev);
  const talus_dialect *dialect =
      r->form ? r->form->effect->dialect : r->lc->world.world->pack->dialect;
  const talus_import how = {.budget = ev->budget, .levels = TALUS_MAX_DEPTH, .is_json = true};
  talus_value intent;
  return talus_lua_import(L, r->lc->runtime, -1, &how, &intent) && talus_scratch_keep(ev, intent) &&
         talus_dsl_add_handmade(ev, dialect, intent.table, r->form);
}

// The arguments are on top, with bindings in place of the effects that the form holds. Each becomes
// an action that runs them. `functions` is the dialect's table of those.
static void wrap_held_effects(lua_State *L, const request *r, int functions) {
  const talus_world_context *ctx = &r->lc->world;
  for (uint32_t i = 0; i < r->form->count; i++) {
    if (r->form->operands[i].code != TALUS_FORM_HELD) continue;
    const char *name = r->form->effect->record.fields[i].name->bytes;
    lua_createtable(L, 0, 4);
    lua_pushliteral(L, "talus/run");
    lua_setfield(L, -2, "type");
    talus_lua_push_program(L, functions, r->form->operands[i].program);
    lua_setfield(L, -2, "program");
    (void)lua_getfield(L, -2, name);
    lua_setfield(L, -2, "bindings");
    talus_lua_push_value(L, r->lc->runtime,
                         ctx->store && !ctx->ev.source.kind ? talus_boolean(false)
                                                            : ctx->ev.source);
    lua_setfield(L, -2, "source");
    lua_setfield(L, -2, name);
  }
}

// Replaces the intents with what the function of the effect or the operator returns.
static void call_effect(lua_State *L, const request *r) {
  const talus_world *world = r->lc->world.world;
  if (lua_rawgetp(L, TALUS_VIEWS_UPVALUE, r->form->effect->dialect) != LUA_TTABLE)
    talus_lua_fail(L, TALUS_NOT_ALLOWED, "this program's dialect has been collected");
  const int functions = lua_gettop(L);
  (void)lua_getfield(L, functions, r->form->effect->record.noun->bytes);
  talus_lua_push_copy(L, r->lc->runtime, talus_table_value(r->arguments));
  wrap_held_effects(L, r, functions);
  talus_lua_push_value(L, r->lc->runtime, world ? talus_table_value(world->state) : talus_nil());
  lua_call(L, 2, 1);
  lua_replace(L, INTENTS);
}

// How many there are, if they are a list.
static bool count_intents(lua_State *L, const request *r, int *count) {
  const talus_view *view = talus_lua_test(L, INTENTS, &talus_table_view_class);
  if (view) {
    talus_lua_push_copy(L, r->lc->runtime, talus_node_value(view->node));
    lua_replace(L, INTENTS);
  }
  *count = 0;
  if (r->form && lua_isnil(L, INTENTS)) return true;
  bool is_list = lua_istable(L, INTENTS);
  for (lua_pushnil(L); is_list && lua_next(L, INTENTS); lua_pop(L, 1)) ++*count;
  for (int i = 1; is_list && i <= *count; i++) {
    is_list = lua_rawgeti(L, INTENTS, i) != LUA_TNIL;
    lua_pop(L, 1);
  }
  return is_list || talus_dsl_fail(&r->lc->world.ev, NULL, "",
                                   "intents must be a list with no gaps, such as "
                                   "{ { op = \"learnLore\", entry = \"tides\" } }");
}

static bool import_value(lua_State *L, const request *r) {
  talus_evaluation *ev = &r->lc->world.ev;
  const talus_import how = {.budget = ev->budget, .levels = TALUS_MAX_DEPTH, .is_json = true};
  const uint64_t built = ev->budget->built;
  const bool ok = talus_lua_import(L, r->lc->runtime, INTENTS, &how, r->value);
  ev->scratch->weight += ev->budget->built - built;
  return ok && talus_scratch_keep(ev, *r->value);
}

static int gather(lua_State *L) {
  const request *r = lua_touserdata(L, REQUEST);
  if (r->form) call_effect(L, r);
  int count = 0;
  if (!(r->value ? import_value(L, r) : count_intents(L, r, &count))) raise_for(L, r, 0);
  for (int i = 1; i <= count; i++) {
    lua_settop(L, REQUEST);
    (void)lua_rawgeti(L, INTENTS, i);
    if (!add_intent(L, r)) raise_for(L, r, i);
  }
  lua_settop(L, ACTIONS);
  return 1;
}

// `intents` is 0 if the request has a function to make them.
static bool call_gatherer(const request *r, int intents) {
  talus_lua_context *lc = r->lc;
  lua_State *L = lc->L;
  if (!talus_lua_make_room(lc)) return false;
  size_t held = lc->runtime->held.count;
  talus_lua_push_shared(L, TALUS_SHARED_ON_ERROR);
  int handler = lua_gettop(L);
  talus_lua_push_shared(L, TALUS_SHARED_INTENT_GATHERER);
  lua_pushvalue(L, lc->actions);
  lua_pushvalue(L, intents ? intents : lc->actions);
  lua_pushlightuserdata(L, (void *)r);
  bool ok = lua_pcall(L, REQUEST, 1, handler) == LUA_OK;
  lua_remove(L, handler);
  talus_lua_release_held(lc->runtime, held);
  if (ok) lua_replace(L, lc->actions);
  return ok || talus_lua_host_failed(lc);
}

bool talus_lua_gather_intents(talus_lua_context *lc, int index) {
  return call_gatherer(&(request){.lc = lc}, index);
}

// The game's function can only look. `format` names it in an error's chain.
static bool call_observer(const request *r, const char *format) {
  talus_lua_context *lc = r->lc;
  talus_budget *budget = lc->world.ev.budget;
  talus_activity *activity = &lc->runtime->activity;
  const talus_activity outer = *activity;
  const talus_frame frame = {
      .outer = outer.frame, .name = r->form->effect->record.name, .format = format};
  if (outer.frame) activity->frame = &frame;
  activity->mode = TALUS_IN_OBSERVER;
  activity->subject = lc->world.world ? &lc->world.world->state->node : NULL;
  if (!outer.query && (!outer.store || outer.reads)) activity->query = budget;
  bool ok = talus_budget_dispatch(budget, ++activity->nesting) && call_gatherer(r, 0);
  *activity = outer;
  return ok;
}

bool talus_lua_expand(talus_evaluation *ev, const talus_form *form, talus_table *arguments) {
  talus_lua_context *lc = (talus_lua_context *)ev;
  bool is_refused;
  return talus_world_check_ids(&lc->world, form, arguments, &is_refused) &&
         (is_refused || call_observer(&(request){lc, form, arguments, NULL}, "effect %s"));
}

bool talus_lua_compute(talus_evaluation *ev, const talus_form *form, talus_table *arguments,
                       talus_value *value) {
  return call_observer(&(request){(talus_lua_context *)ev, form, arguments, value}, "operator %s");
}

void talus_lua_open_intents(lua_State *L) {
  talus_lua_push_function(L, gather, 0);
  talus_lua_set_shared(L, TALUS_SHARED_INTENT_GATHERER);
}
