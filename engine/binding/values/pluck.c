// Reading one field of every item of a view in a single call, since each call from Lua into C costs
// more than the read itself.
#include "binding/values/pluck.h"

#include "binding/runtime/errors.h"
#include "binding/runtime/held.h"
#include "binding/values/arguments.h"
#include "binding/values/export.h"
#include "binding/values/import.h"
#include "binding/values/view.h"

enum { SOURCE = 1, FIRST_KEY };

// The keys are held from `first` on. Nil if they lead to nothing.
static talus_value follow(talus_runtime *runtime, talus_value value, size_t first, size_t end) {
  for (size_t i = first; i < end; i++) {
    talus_table *table = talus_table_in(value);
    if (!table) return talus_nil();
    const talus_key key = talus_key_of(runtime->held.items[i]);
    value = talus_table_get(table, key);
    talus_lua_note_field(runtime, table, key, value);
  }
  return value;
}

// pluck(view, ...)
static int native_pluck(lua_State *L) {
  const talus_view *view = talus_lua_check_self(L, &talus_table_view_class);
  talus_runtime *runtime = view->runtime;
  talus_table *table = (talus_table *)view->node;
  talus_lua_spend_on_elements(L, table->count);
  const size_t first = runtime->held.count;
  for (int index = FIRST_KEY, top = lua_gettop(L); index <= top; index++) {
    talus_key key;
    if (!talus_lua_import_key(L, runtime, index, &key)) talus_lua_raise(L);
    talus_lua_hold(L, runtime, talus_key_value(key));
  }
  const size_t end = runtime->held.count;
  const uint32_t length = talus_table_length(table);
  lua_createtable(L, (int)length, (int)(table->count - length));
  talus_lua_note_version(runtime, view->node);
  for (uint32_t i = 0; i < table->used; i++) {
    const talus_entry entry = table->entries[i];
    if (!entry.value.kind) continue;
    talus_lua_note_field(runtime, table, entry.key, entry.value);
    const talus_value value = follow(runtime, entry.value, first, end);
    if (!value.kind) continue;
    // Pushing the key may run a finalizer that writes to the state.
    if (value.kind >= TALUS_STRING) talus_lua_hold(L, runtime, talus_retain(value));
    talus_lua_push_value(L, runtime, talus_key_value(entry.key));
    talus_lua_push_value(L, runtime, value);
    lua_rawset(L, -3);
    talus_lua_release_held(runtime, end);
  }
  talus_lua_release_held(runtime, first);
  return 1;
}

void talus_lua_open_plucking(lua_State *L) {
  talus_lua_set_functions(L, (const luaL_Reg[]){{"pluck", native_pluck}, {NULL, NULL}});
}
