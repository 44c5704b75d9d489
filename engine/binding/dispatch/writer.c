// talus.log.writer: a message prepared once, as a cup is, and written from its values alone.
#include "binding/dispatch/log.h"
#include "binding/runtime/held.h"
#include "binding/values/import.h"

typedef struct {
  const talus_class *class;
  talus_runtime *runtime;
  talus_wording *wording;
} writer;

static const talus_class writer_class = {.name = "a writer", .size = sizeof(writer)};

#define WRITER TALUS_OWN_UPVALUE(1)
#define BY_DISPATCH TALUS_OWN_UPVALUE(2) // function(dispatch, ...)

static int writer_finalize(lua_State *L) {
  writer *self = talus_lua_finalize(L, &writer_class);
  if (self && self->wording) talus_wording_release(&self->runtime->heap, self->wording);
  return 0;
}

// The caller owns those that it counts, also on failure.
static bool import_values(lua_State *L, talus_lua_store *store, const talus_wording *wording,
                          talus_value *values, uint32_t *count) {
  talus_budget *budget = &store->core.budget;
  talus_import how = {.budget = budget, .levels = TALUS_MAX_DEPTH - 1};
  for (uint32_t i = 0; i < wording->name_count; i++) {
    talus_key name = talus_string_key(wording->names[i]);
    bool ok = talus_lua_import(L, store->runtime, (int)i + 1, &how, &values[i]);
    *count += ok;
    if (!ok || !talus_budget_build(budget, talus_entry_weight(name, values[i]))) {
      talus_error_prepend_key(&budget->heap->error, name);
      talus_error_prepend(&budget->heap->error, "data");
      return false;
    }
  }
  return true;
}

// A failure changes nothing, so this needs no savepoint.
static bool write_directly(lua_State *L, const writer *self, talus_lua_store *store) {
  talus_budget *budget = &store->core.budget;
  if (!talus_budget_dispatch(budget, self->runtime->activity.nesting + 1) ||
      !talus_budget_build(budget, TALUS_NODE_WEIGHT + talus_text_weight(self->wording->template))) {
    return false;
  }
  talus_value values[TALUS_MOST_WRITER_VALUES];
  values[0] = talus_nil();
  uint32_t count = 0;
  bool ok = import_values(L, store, self->wording, values, &count) &&
            talus_log_add(&store->core, self->wording, values);
  for (uint32_t i = 0; i < count; i++) talus_release(budget->heap, values[i]);
  return ok;
}

static int write_message(lua_State *L) {
  const writer *self = lua_touserdata(L, WRITER);
  if (!self->class || self->runtime->activity.mode != TALUS_IN_THUNK) {
    talus_lua_fail(
        L, TALUS_NOT_ALLOWED,
        "a log writer can be called only in a thunk; elsewhere, dispatch talus.log.actions.add");
  }
  talus_lua_store *store = talus_lua_store_of(self->runtime->activity.store);
  if (talus_lua_sees_all_actions(store) || store->has_log_handlers) {
    lua_pushvalue(L, BY_DISPATCH);
    lua_insert(L, 1);
    talus_lua_push_dispatch(L, &store->core);
    lua_insert(L, 2);
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
  }
  // No middleware or reaction could see an action, so none is made.
  if (!write_directly(L, self, store)) talus_lua_raise(L);
  return 0;
}

// logWriter(template, names, options, byDispatch)
static int native_log_writer(lua_State *L) {
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_settop(L, 4);
  writer *self = talus_lua_new(L, &writer_class);
  self->runtime = talus_lua_runtime(L);
  talus_budget budget = talus_budget_start(&self->runtime->heap, talus_default_limits());
  size_t mark = self->runtime->held.count;
  self->wording = talus_lua_import_wording(L, self->runtime, &budget, 1, NULL);
  talus_lua_release_held(self->runtime, mark);
  luaL_argcheck(L, self->wording->name_count <= TALUS_MOST_WRITER_VALUES, 2, "too many names");
  lua_pushvalue(L, 4);
  talus_lua_push_function(L, write_message, 2);
  return 1;
}

void talus_lua_open_writers(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__gc", writer_finalize}, {NULL, NULL}};
  static const luaL_Reg functions[] = {{"logWriter", native_log_writer}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
  talus_lua_define_class(L, &writer_class, metamethods);
  lua_pop(L, 1);
}
