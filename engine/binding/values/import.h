// Copying Lua values into the core.
//
// Nothing is allocated from Lua, and so no finalizer runs, unless the value has a fault. Calls that
// return false have not raised: they have set `heap->error`, with a path that leads from the value
// to its first fault in key order.
#ifndef TALUS_BINDING_VALUES_IMPORT_H
#define TALUS_BINDING_VALUES_IMPORT_H

#include "binding/runtime/runtime.h"
#include "core/store.h"

typedef struct {
  talus_budget *budget;
  int levels; // How many nodes deep the value may be.
  // If not NULL, a store whose open draft the value is bound for. The draft's own nodes are then
  // shared and not copied.
  const talus_store *drafting;
  // It is not bound for the state, so a number need only be finite, and a decoded `{}` is no list.
  bool is_json;
  bool refuses_state; // A view of the state is refused, where a copy would act differently.
} talus_import;

// The caller owns the result.
bool talus_lua_import(lua_State *L, talus_runtime *runtime, int index, const talus_import *how,
                      talus_value *value);
bool talus_lua_import_key(lua_State *L, talus_runtime *runtime, int index, talus_key *key);

// Imports and holds (runtime/held.h), or raises with a path that starts with `name`.
talus_value talus_lua_import_held(lua_State *L, talus_runtime *runtime, int index,
                                  talus_budget *budget, int levels, const char *name);

// The same for JSON or a program's bindings, with the default depth.
talus_value talus_lua_import_json(lua_State *L, talus_runtime *runtime, int index,
                                  talus_budget *budget, const char *name);

void talus_lua_open_import(lua_State *L);

#endif
