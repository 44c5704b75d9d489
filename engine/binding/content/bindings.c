// Importing a program's bindings.
#include "binding/content/context.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/import.h"
#include "binding/values/strings.h"
#include "binding/values/view.h"

static bool has_metatable(lua_State *L, int index) {
  if (!lua_getmetatable(L, index)) return false;
  lua_pop(L, 1);
  return true;
}

// False unless they are a few strings that the runtime knows already.
static bool import_ids(lua_State *L, talus_runtime *runtime, int index, talus_lua_bindings *room) {
  enum { ROOM = sizeof room->entries / sizeof *room->entries };
  if (!talus_vector_reserve(&runtime->heap, &runtime->held, (size_t)ROOM * 2) ||
      has_metatable(L, index))
    return false;
  uint32_t count = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1), count++) {
    talus_string *name = talus_lua_known_string(L, runtime, -2);
    talus_string *id = name ? talus_lua_known_string(L, runtime, -1) : NULL;
    if (!id || count == ROOM) {
      lua_pop(L, 2);
      return false;
    }
    room->entries[count] = (talus_entry){talus_string_key(name), talus_string_value(id)};
    talus_value *held = runtime->held.items + runtime->held.count;
    runtime->held.count += 2;
    held[0] = talus_retain(talus_string_value(name));
    held[1] = talus_retain(talus_string_value(id));
  }
  room->table =
      (talus_table){.entries = room->entries, .capacity = ROOM, .used = count, .count = count};
  return true;
}

// What any other import costs, since which strings are known must not show. False if that would
// pass a limit.
static bool pay_for_ids(talus_budget *budget, const talus_table *ids) {
  uint64_t built = budget->built + TALUS_NODE_WEIGHT,
           steps = budget->steps + talus_steps_to_build(TALUS_NODE_WEIGHT);
  for (uint32_t i = 0; i < ids->count; i++) {
    uint64_t weight = TALUS_ENTRY_WEIGHT + talus_key_string(ids->entries[i].key)->length +
                      ids->entries[i].value.string->length;
    built += weight;
    steps += talus_steps_to_build(weight);
  }
  if (built > budget->most_built || steps > budget->limits.steps) return false;
  budget->built = built;
  budget->steps = steps;
  return true;
}

TALUS_NOINLINE static bool import_table(talus_lua_context *lc, int index) {
  talus_error *error = &lc->runtime->heap.error;
  if (!lua_istable(lc->L, index) && !talus_lua_test(lc->L, index, &talus_table_view_class)) {
    return talus_fail(error, TALUS_INVALID_ARGUMENT,
                      "the bindings must be a table such as { actor = \"ada\" }, not %s",
                      talus_lua_describe(lc->L, index).text);
  }
  const talus_import how = {
      .budget = lc->world.ev.budget, .levels = TALUS_MAX_DEPTH, .is_json = true};
  talus_value bindings;
  if (!talus_lua_import(lc->L, lc->runtime, index, &how, &bindings)) {
    talus_error_prepend(error, "bindings");
    return false;
  }
  lc->world.ev.scope.given = bindings.table;
  return talus_lua_try_to_hold(lc->runtime, bindings);
}

bool talus_lua_import_bindings(talus_lua_context *lc, int index, talus_lua_bindings *room) {
  if (!lua_istable(lc->L, index) || !import_ids(lc->L, lc->runtime, index, room) ||
      !pay_for_ids(lc->world.ev.budget, &room->table)) {
    return import_table(lc, index);
  }
  lc->world.ev.scope.given = &room->table;
  return true;
}
