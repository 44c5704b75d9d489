#include "binding/content/context.h"
#include "binding/content/pack.h"
#include "binding/dispatch/dispatch.h"
#include "binding/runtime/held.h"
#include "binding/time/harness.h"
#include "binding/values/export.h"
#include "binding/values/strings.h"
#include "core/journal.h"
#include "core/meter.h"

// startMeter(store, ...): with the names that core/store.h lists.
static int native_start_meter(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  if (self->is_dispatching)
    talus_lua_fail(L, TALUS_NOT_ALLOWED,
                   "talus.measure can't be called within a dispatch; dispatch within it instead");
  const size_t mark = self->runtime->held.count;
  talus_string *names[TALUS_METER_NAME_COUNT];
  for (int i = 0; i < TALUS_METER_NAME_COUNT; i++) {
    luaL_checktype(L, i + 2, LUA_TSTRING);
    names[i] = talus_lua_intern(L, self->runtime, i + 2);
    if (!names[i]) talus_lua_raise(L);
    talus_lua_hold(L, self->runtime, talus_string_value(names[i]));
  }
  const bool ok = talus_meter_start(&self->core, names);
  talus_lua_release_held(self->runtime, mark);
  if (!ok) talus_lua_raise(L);
  return 0;
}

// The last sample is written like the others, but counts toward no limit and can't be undone.
static bool read_meter(talus_lua_store *self) {
  talus_store *store = &self->core;
  talus_table *health = talus_world_health_by_side(store->heap, self->world);
  if (!health) return false;
  const talus_budget budget = store->budget;
  const size_t changes = store->journal.count;
  store->budget = talus_budget_unlimited(store->heap);
  const bool ok = talus_meter_report(store, health);
  store->budget = budget;
  talus_journal_forget(store, changes);
  talus_node_release(store->heap, &health->node);
  return ok;
}

static void add_fields_of(lua_State *L, const talus_lua_store *self, const talus_program *program) {
  talus_lua_context lc;
  talus_lua_start_reading(L, self->world, &lc);
  talus_value own = talus_nil();
  bool ok = talus_program_evaluate(&lc.world.ev, program, &own);
  for (uint32_t i = 0; ok && own.kind == TALUS_TABLE && i < own.table->used; i++) {
    const talus_entry *entry = &own.table->entries[i];
    ok = talus_table_share(self->core.heap, self->core.metrics, entry->key, entry->value);
  }
  talus_lua_end_context(&lc, ok, talus_nil());
}

// stopMeter(store, more): a view of the metrics, with the fields of what the expression `more`
// gives; nothing if no meter is on. A rollback, an undo or the next call changes what the view
// shows, so read it at once.
static int native_stop_meter(lua_State *L) {
  talus_lua_store *self = talus_lua_check_store(L);
  talus_store *store = &self->core;
  if (!talus_meter_has_started(store)) return 0;
  const talus_lua_program *more = talus_lua_test(L, 2, &talus_program_class);
  const bool ok = read_meter(self);
  talus_meter_stop(store);
  if (!ok) talus_lua_raise(L);
  if (more) add_fields_of(L, self, more->program);
  talus_lua_push_value(L, self->runtime, talus_table_value(store->metrics));
  return 1;
}

void talus_lua_open_meter(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"startMeter", native_start_meter}, {"stopMeter", native_stop_meter}, {NULL, NULL}};
  talus_lua_set_functions(L, functions);
}
