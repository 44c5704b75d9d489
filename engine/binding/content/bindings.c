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

// False with the heap's error set.
static inline bool clear_room(talus_runtime *runtime, talus_lua_bindings *room) {
  room->table = (talus_table){.entries = room->entries, .capacity = TALUS_BINDINGS_ROOM};
  return talus_vector_reserve(&runtime->heap, &runtime->held, (size_t)TALUS_BINDINGS_ROOM * 2);
}

// Takes over the reference. There is room to hold it.
static inline talus_string *hold(talus_runtime *runtime, talus_string *string) {
  runtime->held.items[runtime->held.count++] = talus_string_value(string);
  return string;
}

static inline talus_string *hold_copy(talus_runtime *runtime, talus_string *string) {
  return hold(runtime, talus_retain(talus_string_value(string)).string);
}

// Returns the weight of the new entry.
static inline uint64_t add_id(talus_lua_bindings *room, const talus_string *name,
                              talus_string *id) {
  room->entries[room->table.used++] = (talus_entry){talus_string_key(name), talus_string_value(id)};
  room->table.count++;
  return TALUS_ENTRY_WEIGHT + name->length + id->length;
}

// False unless they are a few strings that the runtime knows already. They cost what any other
// import does, since which strings are known must not show; and false if that would pass a limit.
static bool import_ids(lua_State *L, talus_runtime *runtime, int index, talus_budget *budget,
                       talus_lua_bindings *room) {
  if (!clear_room(runtime, room) || has_metatable(L, index)) return false;
  uint64_t built = budget->built + TALUS_NODE_WEIGHT,
           steps = budget->steps + talus_steps_to_build(TALUS_NODE_WEIGHT);
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    talus_string *name = talus_lua_known_string(L, runtime, -2);
    talus_string *id = name ? talus_lua_known_string(L, runtime, -1) : NULL;
    if (!id || room->table.used == TALUS_BINDINGS_ROOM) {
      lua_pop(L, 2);
      return false;
    }
    const uint64_t weight = add_id(room, hold_copy(runtime, name), hold_copy(runtime, id));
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
  if (!lua_istable(lc->L, index) ||
      !import_ids(lc->L, lc->runtime, index, lc->world.ev.budget, room))
    return import_table(lc, index);
  lc->world.ev.scope.given = &room->table;
  return true;
}

TALUS_INLINE bool import_creature(talus_lua_context *lc, int index, talus_term name,
                                  talus_lua_bindings *room) {
  if (lua_isnil(lc->L, index)) return true;
  talus_string *id = talus_lua_intern(lc->L, lc->runtime, index);
  return id && talus_budget_build(lc->world.ev.budget,
                                  add_id(room, lc->world.terms[name], hold(lc->runtime, id)));
}

bool talus_lua_import_creatures(talus_lua_context *lc, int index, talus_lua_bindings *room) {
  lc->world.ev.scope.given = &room->table;
  return clear_room(lc->runtime, room) &&
         talus_budget_build(lc->world.ev.budget, TALUS_NODE_WEIGHT) &&
         import_creature(lc, index, TALUS_TERM_ACTOR, room) &&
         import_creature(lc, index + 1, TALUS_TERM_TARGET, room);
}
